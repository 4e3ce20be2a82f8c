"""Further patients, read with the columns, types and levels of a study's own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from vestibstats.cohort.columns import ColumnReader
from vestibstats.cohort.derive import Derivation
from vestibstats.cohort.instruments import join_rows
from vestibstats.cohort.rows import patient_rows, read_ids
from vestibstats.cohort.schema import ColumnRules, Schema
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Column
from vestibstats.tables.readers import read_table
from vestibstats.tables.redcap import without_unfilled_forms
from vestibstats.tables.spelling import counted, quoted, value_key
from vestibstats.tables.table import Names, Rows, Table


@dataclass(frozen=True, eq=False)
class NewPatients:
    X: pd.DataFrame
    ids: pd.Series | None  # if the file has the study's id column
    rows: Rows
    warnings: list[str]


def load_new_patients(schema: Schema, path: str | Path | pd.DataFrame) -> NewPatients:
    """Every row is a patient. The outcome is not needed, and ids may repeat."""
    expected = [*schema.columns, *filter(None, [schema.id])]
    if isinstance(path, pd.DataFrame):
        table = Table.from_frame("the DataFrame", path)
    else:
        path = Path(path)
        table = read_table(
            path, expected, schema.sheets.get(path.name), schema.encoding, schema.header
        )
    table, _ = patient_rows(table)
    table = respelt(table, expected)
    table, notes = without_unfilled_forms(
        table, schema.columns, schema.outcome, real_zeros(schema.columns)
    )
    visit = schema.visit if schema.visit and schema.visit.column in table.names else None
    if joined := join_rows(table, schema.columns, visit, schema.clustered):
        table, notes = joined.table, notes + joined.warnings
    table = with_value_labels(table, schema.columns)
    reader = ColumnReader(schema.columns, schema.decimal)
    derivation = Derivation(schema.derive, schema.columns)
    table, undefined = derivation.apply(table, reader)
    table, warnings = with_absent_tests(table, schema.tests, derivation)
    X = reader.read(table, schema.predictors)
    warnings += [
        f"{name!r} is missing for {counted(len(rows), 'patient')}: its formula is undefined "
        "there, as in a division by zero."
        for name, rows in undefined.items()
        if len(rows)
    ]
    ids = read_ids(table[schema.id]) if schema.id and schema.id in table.names else None
    return NewPatients(X, ids, table.rows, list(dict.fromkeys(notes + warnings + reader.warnings)))


def respelt(table: Table, names: Iterable[str]) -> Table:
    """The table with the study's spelling of these names."""
    own = Names(table.names, f"a column of {table.source}")
    spelling = {found: name for name in names if (found := own.find(name))}
    columns = [replace(c, name=spelling.get(c.name, c.name)) for c in table.columns]
    return replace(table, columns=columns)


def real_zeros(rules: Mapping[str, ColumnRules]) -> list[str]:
    return [name for name, own in rules.items() if own.real_zero]


def with_value_labels(table: Table, rules: Mapping[str, ColumnRules]) -> Table:
    """The table with the study's words for its codes, and its way of telling levels apart."""
    changed = [
        replace(column, value_labels=_labels(column, own), exact=own.exact)
        for column in table.columns
        if (own := rules.get(column.name)) and (own.value_labels or own.file_labels or own.exact)
    ]
    return table.with_columns(changed)


def _labels(column: Column, rules: ColumnRules) -> dict[str, str]:
    """Bare codes take the study's labels, unless those are numerals that a code could pass for."""
    if not column.value_labels:
        known = rules.file_labels
        numerals = any(known.get(value_key(words), words) != words for words in known.values())
        return rules.value_labels if numerals else known | rules.value_labels
    # The study may name a value by the label that the file gives it.
    by_label = {k: words for k, words in rules.value_labels.items() if k not in column.value_labels}
    own = {code: by_label.get(value_key(text), text) for code, text in column.value_labels.items()}
    return own | rules.value_labels


def with_absent_tests(
    table: Table, tests: Mapping[str, list[str]], derivation: Derivation
) -> tuple[Table, list[str]]:
    """The table with empty columns for each test that it lacks, and a warning for each."""
    present, warnings, absent = set(table.names), [], []
    predictors = [name for names in tests.values() for name in names]
    spare = [name for name in table.names if name not in derivation.behind(predictors)]
    for test, names in tests.items():
        lacking = [name for name in names if name not in present]
        if not lacking:
            continue
        needed = [
            n for n in derivation.behind(lacking) if n not in {*present, *derivation.formulas}
        ]
        hint = did_you_mean(needed[0], spare)
        # A source such as age may be there for the sake of another test.
        others = derivation.behind(name for name in predictors if name not in names)
        if present & (set(derivation.behind(names)) - set(others) | set(names)):
            raise InputError(
                f"{table.source} has columns of the test {test!r} but lacks {quoted(needed)}."
                f"{hint} Add each, empty if it was not measured."
            )
        warnings.append(
            f"{table.source} has no column of the test {test!r}, so it counts as not taken.{hint}"
        )
        absent += lacking
    if len(absent) == len(predictors):
        raise InputError(
            f"{table.source} has none of the study's columns, such as {quoted(predictors[:3])}. "
            "Give it the header of the study's table."
        )
    return table.with_columns([Column.empty(name, len(table.rows)) for name in absent]), warnings
