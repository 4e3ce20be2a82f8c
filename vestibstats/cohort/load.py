"""From a study and its table to a checked cohort."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from vestibstats.cohort import cautions
from vestibstats.cohort.classes import Classes, read_outcome
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.predictors import Predictors, missing_values
from vestibstats.cohort.rows import one_row_each, patient_rows, read_ids
from vestibstats.errors import InputError
from vestibstats.study.file import read_study, study_text, validate_study
from vestibstats.study.options import Study
from vestibstats.study.resolve import check_against_values, resolve
from vestibstats.tables.readers import WORKBOOKS, read_table
from vestibstats.tables.spelling import YES, counted, name_key
from vestibstats.tables.table import Table


def load_cohort(
    study: str | os.PathLike[str] | Mapping[str, Any] | Study, data: pd.DataFrame | None = None
) -> Cohort:
    """Read and check a study's patients. `data` takes the place of the study's data file."""
    if isinstance(study, str | os.PathLike):
        text = study_text(Path(study))
        study = read_study(Path(study))
    else:
        study = study if isinstance(study, Study) else validate_study(study)
        text = _as_yaml(study)
    if data is not None:
        study = study.model_copy(update={"data": None, "sheet": None})
    table, digest = _read(study, data)
    if len(table.rows):
        study = resolve(study, table)
    table, notes = patient_rows(table, study.outcome.column)
    table, excluded = one_row_each(table, study)

    y, outcome = read_outcome(
        table, study.outcome, missing_values(table[study.outcome.column], study)
    )
    study = study.model_copy(update={"outcome": outcome})
    predictors = Predictors(table, study)
    X = predictors.read(study.columns)
    check_against_values(study, X)
    _check_enough_cases(study, y)

    warnings = predictors.warnings + cautions.idle_columns(X)
    warnings += cautions.leaks(X, y, outcome.defined_by or [])
    if not study.id and study.repeated_rows == "keep":
        warnings += cautions.unnamed_repeats(table, X)
    if notes:
        warnings.append(f"Text below the table was left out ({counted(notes, 'line')}).")
    marker = _simulation_marker(table)
    simulated = study.simulated or marker is not None
    used = {*X.columns, outcome.column, study.id, study.visit and study.visit.column, marker}
    return Cohort(
        study=study,
        X=X,
        y=y,
        tests=study.tests,
        positive=str(outcome.positive_name),
        negative=str(outcome.negative_name),
        rows=table.rows,
        ids=read_ids(table[study.id]) if study.id else None,
        labels=_labels(study, table, simulated),
        defined_by=outcome.defined_by,
        simulated=simulated,
        excluded=excluded,
        unused_columns=[name for name in table.names if name not in used],
        warnings=warnings,
        data_sha256=digest,
        study_text=text,
        value_labels={name: of for name in X.columns if (of := table[name].value_labels)},
    )


def _read(study: Study, data: pd.DataFrame | None) -> tuple[Table, str]:
    if data is not None:
        if not isinstance(data, pd.DataFrame):
            raise InputError("`data` must be a pandas DataFrame. Name a file in the study instead.")
        table = Table.from_frame("the DataFrame", data)
        digest = hashlib.sha256()
        for column in table.columns:
            digest.update(repr((column.name, column.nominal)).encode())
            digest.update(column.codes.tobytes() + column.stored.tobytes())
            digest.update("\0".join(column.text.to_numpy(zero_copy_only=False)).encode())
        return table, digest.hexdigest()
    if study.data is None:
        raise InputError("The study names no data file. Add, for example, `data: cohort.csv`.")
    if study.sheet and study.data.suffix.lower() not in WORKBOOKS:
        raise InputError(f"sheet: {study.data.name} is not a workbook. Remove this option.")
    patterns = [pattern for listed in study.tests.values() for pattern in listed]
    expected = [study.outcome.column, *filter(None, [study.id]), *patterns]
    table = read_table(study.data, expected, study.sheet, study.encoding)
    with study.data.open("rb") as file:
        return table, hashlib.file_digest(file, "sha256").hexdigest()


def _as_yaml(study: Study) -> str:
    options = study.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(options, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _check_enough_cases(study: Study, y: Classes) -> None:
    outcome = study.outcome
    count, name = min(
        (int((y == 1).sum()), outcome.positive_name), (int((y == 0).sum()), outcome.negative_name)
    )
    if study.kind.learns and count < study.folds:
        remedy = f"Set `folds: {count}` in the study" if count > 1 else "More cases are needed"
        raise InputError(
            f"The class {name!r} has {counted(count, 'patient')}, too few for {study.folds} folds: "
            f"each fold needs one. {remedy}."
        )


def _simulation_marker(table: Table) -> str | None:
    """The column in which the simulator marks every row, if the table has it."""
    for column in table.columns:
        if name_key(column.name) == "simulated" and all(
            column.key(value) in YES for value in np.flatnonzero(column.counts)
        ):
            return column.name
    return None


def _labels(study: Study, table: Table, simulated: bool) -> dict[str, str]:
    known: Mapping[str, str] = {}
    if simulated:
        from vestibstats.cohort.simulator import LABELS as known
    labels = {
        name: study.labels.get(name) or table[name].label or known.get(name_key(name), name)
        for name in study.columns
    }
    return {name: label for name, label in labels.items() if label != name}
