"""From one table to a cohort: the study's own table, or an external one read by its rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vestibstats.cohort import cautions
from vestibstats.cohort.classes import read_outcome
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.columns import ColumnReader
from vestibstats.cohort.cut_offs import with_numbered_cut_offs
from vestibstats.cohort.derive import Derivation
from vestibstats.cohort.exclusions import without_excluded
from vestibstats.cohort.groups import read_sites, read_subgroups
from vestibstats.cohort.instruments import join_rows
from vestibstats.cohort.new_patients import real_zeros, with_absent_tests, with_value_labels
from vestibstats.cohort.repeats import COPIES, copies, refuse_repeated_patients
from vestibstats.cohort.rows import chosen_rows, patient_codes, patient_rows, read_ids
from vestibstats.cohort.schema import ColumnRules, Schema
from vestibstats.errors import InputError
from vestibstats.study.options import Study
from vestibstats.tables import redcap
from vestibstats.tables.spelling import YES, counted, name_key
from vestibstats.tables.table import Rows, Table


@dataclass(frozen=True, eq=False)
class Assembled:
    cohort: Cohort
    rules: dict[str, ColumnRules]  # of every column, settled for those that were read
    patients: pd.Series | None  # the ids by which a patient could be found in another table


def assemble(
    table: Table, study: Study, derivation: Derivation, own: Assembled | None = None
) -> Assembled:
    """`own` is the study's own table, when this one is external."""
    table, notes = patient_rows(table, study.outcome.column)
    marker = _simulation_marker(table)
    simulated = study.simulated or marker is not None
    rules = own.rules if own else _stated_rules(study, table, simulated)
    reader = ColumnReader(dict(rules), study.decimal, ids={study.id, study.cluster})
    table, excluded, undefined, warnings = _study_rows(table, study, derivation, reader, not own)
    table, absent = with_absent_tests(table, study.tests, derivation)

    no_outcome = reader.missing(table[study.outcome.column])
    y, outcome = read_outcome(table, study.outcome, no_outcome, both_classes=not own)
    study = study.model_copy(update={"outcome": outcome})
    if not own and not study.kind.learns:
        # The calls may borrow the outcome's negative value, which is now known.
        reader.known = _stated_rules(study, table, simulated)
    earlier_warnings = reader.warnings.copy()
    X = reader.read(table, study.columns)
    kept = ~copies(table, study, X, y)
    if not kept.all():
        table, y = table.take(kept), y[kept]
        reader.warnings = earlier_warnings  # those of the first reading counted the copies
        X = reader.read(table, study.columns)
    excluded[COPIES] = int((~kept).sum())
    if not own:
        study = with_numbered_cut_offs(study, reader.settled)
    given = {} if study.kind.learns else {test: of[0] for test, of in study.tests.items()}
    unclear = {test: reader.indeterminate[name][table[name].codes] for test, name in given.items()}
    shown = [*study.describe, *study.subgroups]
    measures = derivation.behind([*study.columns, *shown, *study.derive])
    refuse_repeated_patients(table, study, measures)

    clusters = patient_codes(table, study.cluster) if study.cluster else None
    described = reader.read(table, [name for name in study.describe if name not in X])
    subgroups = {n: read_subgroups(table, n, cuts, reader) for n, cuts in study.subgroups.items()}
    sites = read_sites(table, study.site, clusters, reader) if study.site else None
    schema = own.cohort.schema if own else _schema(study, derivation, reader.settled)
    _check_probabilities(table, study, X)

    warnings += absent + reader.warnings + cautions.idle_columns(X)
    warnings += cautions.leaks(X, y, outcome.defined_by or [])
    if notes:
        warnings.append(f"Text below the table was left out ({counted(notes, 'line')}).")
    used = {*measures, *study.exclude, outcome.column, study.id, study.cluster, study.site, marker}
    used.add(study.visit.column if study.visit else None)
    printed = [*X, *shown, *filter(None, [study.site])]
    undefined_counts = {n: int(np.isin(rows, table.rows).sum()) for n, rows in undefined.items()}
    cohort = Cohort(
        study=study,
        X=X,
        y=y,
        tests=study.tests,
        positive=schema.positive,
        negative=schema.negative,
        rows=table.rows,
        schema=schema,
        ids=read_ids(table[study.id]) if study.id else None,
        labels={n: label for n in printed if (label := reader.label(table[n])) not in ("", n)},
        defined_by=outcome.defined_by,
        simulated=simulated,
        excluded={reason: count for reason, count in excluded.items() if count},
        unused_columns=[name for name in table.names if name not in used],
        warnings=list(dict.fromkeys(warnings)),
        clusters=clusters,
        described=described,
        subgroups=subgroups,
        sites=sites,
        undefined={name: count for name, count in undefined_counts.items() if count},
        beyond_range=reader.beyond_range(table.rows),
        markers=[test for test, name in given.items() if schema.columns[name].kind != "call"],
        indeterminate=pd.DataFrame(unclear, X.index),
    )
    patient = study.cluster or study.id
    patients = read_ids(table[patient]) if patient and (own or study.external) else None
    return Assembled(cohort, reader.known | reader.settled, patients)


def _study_rows(
    table: Table, study: Study, derivation: Derivation, reader: ColumnReader, own_table: bool
) -> tuple[Table, dict[str, int], dict[str, Rows], list[str]]:
    """The rows to analyse, with their derived columns.

    Also the numbers left out by reason, the rows where each formula is undefined, and warnings.
    Rows go as early as they can, so that no cell of an excluded row stops the study.
    """
    rules, excluded = reader.known, Counter[str]()
    outcome, bookkeeping = study.outcome.column, redcap.bookkeeping(table)

    def without(table: Table, names: Iterable[str]) -> Table:
        wanted = {name: study.exclude[name] for name in names if name in study.exclude}
        table, counts = without_excluded(table, wanted, reader, own_table)
        excluded.update(counts)
        return table

    used = derivation.behind([*study.columns, outcome])
    table = without(with_value_labels(table, rules), bookkeeping)
    table, warnings = redcap.without_unfilled_forms(table, used, outcome, real_zeros(rules))
    if joined := join_rows(table, used, study.visit, keep_all=bool(study.cluster)):
        table, warnings = joined.table, warnings + joined.warnings
        excluded.update(joined.excluded)
        study = study.model_copy(update={"visit": None})
    table = without(table, (n for n in study.exclude if n not in (*bookkeeping, *study.derive)))
    table, undefined = derivation.apply(table, reader)
    table = without(with_value_labels(table, {n: rules[n] for n in study.derive}), study.derive)
    table, visits = chosen_rows(table, study)
    return table, dict(excluded) | visits, undefined, warnings


def _stated_rules(study: Study, table: Table, simulated: bool) -> dict[str, ColumnRules]:
    rules = {name: ColumnRules.stated(study, name) for name in [*table.names, *study.derive]}
    if simulated:
        from vestibstats.cohort.simulator import ALL_LABELS

        for column in table.columns:
            if (label := ALL_LABELS.get(name_key(column.name))) and not column.label:
                own = rules[column.name]
                rules[column.name] = own.model_copy(update={"label": own.label or label})
    return rules


def _schema(study: Study, derivation: Derivation, settled: Mapping[str, ColumnRules]) -> Schema:
    needed = derivation.behind(study.columns)
    return Schema(
        tests=study.tests,
        columns={name: settled[name] for name in needed},
        positive=str(study.outcome.positive_name),
        negative=str(study.outcome.negative_name),
        derive={name: formula for name, formula in study.derive.items() if name in needed},
        id=study.id or study.cluster,
        outcome=study.outcome.column,
        visit=study.visit,
        clustered=bool(study.cluster),
        header=study.header,
        row_name=study.row_name,
        encoding=study.encoding,
        decimal=study.decimal,
        sheets={study.data.name: study.sheet} if study.data and study.sheet else {},
    )


def _check_probabilities(table: Table, study: Study, X: pd.DataFrame) -> None:
    for test in study.given.probability:
        (name,) = study.tests[test]
        if X[name].dtype != float or not X[name].dropna().between(0, 1).all():
            raise InputError(
                f"given.probability: column {name!r} of {table.source} has values outside 0 to 1. "
                f"If they are percentages, use a column from `derive: {{share: {name} / 100}}`."
            )


def _simulation_marker(table: Table) -> str | None:
    """The column in which the simulator marks every row, if the table has it."""
    for column in table.columns:
        if name_key(column.name) == "simulated" and all(
            column.key(value) in YES for value in np.flatnonzero(column.counts)
        ):
            return column.name
    return None
