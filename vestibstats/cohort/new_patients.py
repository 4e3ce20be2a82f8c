"""Patients to classify, read with the columns, types and levels of a study's cohort."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.predictors import Predictors
from vestibstats.cohort.rows import patient_rows, read_ids
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Column
from vestibstats.tables.readers import read_table
from vestibstats.tables.spelling import counted, quoted, value_key
from vestibstats.tables.table import Names, Table


@dataclass(frozen=True, eq=False)
class NewPatients:
    X: pd.DataFrame
    ids: pd.Series | None  # if the file has the study's id column
    rows: NDArray[np.int64]
    warnings: list[str]


def load_new_patients(cohort: Cohort, path: str | Path | pd.DataFrame) -> NewPatients:
    """Every row is a patient. The outcome is not needed, and ids may repeat."""
    study = cohort.study
    if isinstance(path, pd.DataFrame):
        table = Table.from_frame("the DataFrame", path)
    else:
        expected = [*study.columns, *filter(None, [study.id])]
        own_file = study.data and study.data.resolve() == Path(path).resolve()
        table = read_table(Path(path), expected, study.sheet if own_file else None, study.encoding)
    table, _ = patient_rows(table)
    names = Names(table.names, f"a column of {table.source}")
    found = {name: own for name in study.columns if (own := names.find(name))}
    warnings = _absent_tests(cohort, table, found)
    # A column that was empty in the cohort has no type, and no model uses it.
    columns = [
        _as_in_the_study(table[own], name, cohort.value_labels.get(name, {}))
        for name, own in found.items()
        if cohort.X[name].notna().any()
    ]
    predictors = Predictors(replace(table, columns=columns), study)
    numeric = {column.name: cohort.X[column.name].dtype == float for column in columns}
    X = predictors.read(list(numeric), numeric)
    X = X.reindex(index=range(len(table.rows)), columns=cohort.X.columns)
    for name, trained in cohort.X.select_dtypes("category").items():
        levels = {value_key(level): level for level in trained.cat.categories}
        cells = X[name].astype(object)
        X[name] = cells.map({v: levels.get(value_key(v)) for v in cells.dropna().unique()}).astype(
            trained.dtype
        )
        if unseen := int((cells.notna() & X[name].isna()).sum()):
            warnings.append(
                f"{name!r} was read as missing for {counted(unseen, 'patient')}: the value is not "
                f"one that the study has ({quoted(list(levels.values()))})."
            )
    id_column = study.id and names.find(study.id)
    ids = read_ids(table[id_column]).rename(study.id) if id_column else None
    return NewPatients(X, ids, table.rows, warnings + predictors.warnings)


def _as_in_the_study(column: Column, name: str, value_labels: dict[str, str]) -> Column:
    """Bare codes take the study's labels, unless those are numerals that a code could pass for."""
    numerals = any(value_key(label) in value_labels for label in value_labels.values())
    if column.value_labels or numerals:
        value_labels = column.value_labels
    return replace(column, name=name, value_labels=value_labels)


def _absent_tests(cohort: Cohort, table: Table, found: dict[str, str]) -> list[str]:
    if not found:
        raise InputError(
            f"{table.source} has none of the study's columns, such as "
            f"{quoted(cohort.study.columns[:3])}. Give it the header of the study's table."
        )
    spare = [name for name in table.names if name not in found.values()]
    warnings = []
    for test, columns in cohort.tests.items():
        absent = [name for name in columns if name not in found]
        if len(absent) == len(columns):
            warnings.append(
                f"{table.source} has no column of the test {test!r}, so it counts as not taken."
                f"{did_you_mean(absent[0], spare)}"
            )
        elif absent:
            raise InputError(
                f"{table.source} has columns of the test {test!r} but lacks {quoted(absent)}."
                f"{did_you_mean(absent[0], spare)} Add each, empty if it was not measured."
            )
    return warnings
