"""Rows that are one patient: copies count once, and anything less certain is refused."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from vestibstats.cohort.chance import Codes, equal_rows, too_detailed, too_many_pairs
from vestibstats.cohort.classes import NEITHER, Classes
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.rows import patient_codes
from vestibstats.errors import InputError
from vestibstats.study.options import Study
from vestibstats.tables.column import Mask
from vestibstats.tables.identifiers import tells_patients_apart
from vestibstats.tables.spelling import NO_RESULT, counted, quoted
from vestibstats.tables.table import Table

COPIES = "Copies of another row"
RISK = "One patient's rows would leak across folds and narrow the intervals."
KEEP = "If they are different patients, state `repeated_rows: keep`."
SPARSE = 1_000  # ids this far apart, on average, do not coincide at two hospitals
FEWEST_SHARED_IDS = 10


def copies(table: Table, study: Study, X: pd.DataFrame, y: Classes) -> Mask:
    """The rows to leave out, because another row has the same patient's results and outcome."""
    left_out = np.zeros(len(X), dtype=bool)
    if study.repeated_rows == "keep":
        return left_out
    first = equal_rows(X)
    shared = np.bincount(first)[first] > 1
    if not shared.any():
        return left_out
    sure, detailed = too_detailed(X, first)
    rows = pd.DataFrame({"results": first, "y": y})
    if study.cluster:
        rows["patient"] = patient_codes(table, study.cluster)
        return _copies_across_patients(table, rows[detailed], sure)
    # Where the results alone could be chance, only a shared id makes two rows one patient.
    rows = rows[shared]
    own = rows.index.to_numpy()
    if study.id:
        own = patient_codes(
            Table(table.source, [table[study.id]], table.rows).take(shared), study.id
        )
    rows["patient"] = np.where(detailed[shared], -1, own)
    rows = rows[rows.duplicated(["results", "patient"], keep=False)]
    labelled = rows[(rows["y"] != NEITHER) & sure[rows.index]]
    _refuse_two_outcomes(table, labelled[labelled.groupby("results")["y"].transform("nunique") > 1])
    has_label = rows.groupby(["results", "patient"])["y"].transform("max") != NEITHER
    left_out[rows.index] = rows.duplicated() | (has_label & (rows["y"] == NEITHER))
    _refuse_excess_pairs(table, first, y, np.flatnonzero(~left_out & ~detailed))
    return left_out


def _refuse_excess_pairs(table: Table, first: Codes, y: Classes, rows: Codes) -> None:
    """No one pair is sure to be a copy, so none can be left out."""
    groups = pd.factorize(first[rows] * 3 + y[rows])[0]
    sizes = np.bincount(groups)
    if too_many_pairs(sizes):
        one, other = table.rows[rows[groups == np.argmax(sizes == 2)]]
        raise InputError(
            f"{table.source} has {(sizes == 2).sum():,} pairs of rows with the same results and "
            f"outcome, such as rows {one} and {other}. That is far more than chance gives. {RISK} "
            f"Delete the copies, or name the column of patients as `cluster`. {KEEP}"
        )


def _copies_across_patients(table: Table, rows: pd.DataFrame, sure: Mask) -> Mask:
    """A patient's own rows may be equal. Those entered again under another id are copies."""
    later = rows["patient"] != rows.groupby("results")["patient"].transform("first")
    results = pd.MultiIndex.from_frame(rows[["results", "y"]])
    unmatched = rows[later & ~results.isin(results[~later]) & (rows["y"] != NEITHER)]
    doubtful = rows["results"].isin(unmatched["results"])
    _refuse_two_outcomes(table, rows[doubtful & sure[rows.index]])
    return np.isin(np.arange(len(table.rows)), rows.index[later & ~doubtful])


def _refuse_two_outcomes(table: Table, rows: pd.DataFrame) -> None:
    if rows.empty:
        return
    group = rows[rows["results"] == rows["results"].iloc[0]].drop_duplicates("y")
    raise InputError(
        f"{table.source}, rows {' and '.join(map(str, table.rows[group.index[:2]]))} have the "
        "same results, in too much detail to be chance, but different outcomes "
        f"({counted(len(rows), 'row')} are like this). {RISK} Correct or delete the wrong row, "
        f"or name the column of patients as `cluster`. {KEEP}"
    )


def refuse_repeated_patients(table: Table, study: Study, measures: Collection[str]) -> None:
    """No id may join rows that the analysis would take for different patients."""
    units = patient_codes(table, study.cluster) if study.cluster else np.arange(len(table.rows))
    if study.id:
        remedy = (
            "They also share the visit to keep. Delete one, correct its visit, or keep both "
            f"with `cluster: {study.id}`."
            if study.visit
            else f"Keep them together with `cluster: {study.id}`, or choose one row for each "
            "patient with `visit: {column: ..., keep: first}`."
        )
        _refuse_shared(table, study.id, patient_codes(table, study.id), units, remedy)
    if study.repeated_rows == "keep":
        return
    known = {*measures, study.id, study.cluster, study.site, study.outcome.column}
    for column in table.columns:
        if column.name and column.name not in known and tells_patients_apart(column):
            unknown = column.blank | column.matches("|".join(NO_RESULT))
            ids = np.where(unknown[column.codes], -1, column.codes)
            remedy = (
                f"Keep them together with `cluster: {column.name}`, or choose one row for each "
                f"patient with `id: {column.name}` and `visit: {{column: ..., keep: first}}`. "
                f"{KEEP}"
            )
            _refuse_shared(table, column.name, ids, units, remedy)


def _refuse_shared(table: Table, name: str, ids: Codes, units: Codes, remedy: str) -> None:
    rows = np.flatnonzero(ids >= 0)
    one_unit = np.zeros(ids.max() + 1, dtype=units.dtype)
    one_unit[ids[rows]] = units[rows]
    parted = rows[one_unit[ids[rows]] != units[rows]]
    if not len(parted):
        return
    column, one = table[name], parted[0]
    other = np.argmax((ids == ids[one]) & (units != units[one]))
    raise InputError(
        f"{table.source}, rows {table.rows[one]} and {table.rows[other]}, column {name!r}: the id "
        f"{quoted([column.written(column.codes[one])])} is repeated "
        f"({np.isin(ids, ids[parted]).sum():,} rows share an id). {RISK} {remedy}"
    )


def refuse_shared_patients(
    own: Cohort, other: Cohort, name: str, ids: tuple[pd.Series, pd.Series] | None
) -> None:
    """A model judged on patients that it was fitted on is not judged externally."""
    if own.study.repeated_rows == "keep":
        return
    X, size = pd.concat([own.X, other.X], ignore_index=True), len(own.X)
    first = equal_rows(X)
    twin = np.where((too_detailed(X, first)[0] & (first < size))[size:], first[size:], -1)
    if ids is not None:
        twin = np.maximum(twin, _same_id(*ids, first[:size], first[size:]))
    if (shared := np.flatnonzero(twin >= 0)).size:
        raise InputError(
            f"external.{name}: {counted(len(shared), 'row')} of this table seem to be in `data` "
            f"too. Its row {other.rows[shared[0]]} has the id or the results of row "
            f"{own.rows[twin[shared[0]]]} there. Delete such patients from one of the tables. "
            f"{KEEP}"
        )


def _same_id(own: pd.Series, other: pd.Series, own_results: Codes, results: Codes) -> Codes:
    """Each hospital may number its patients from 1, so running numbers need equal results too."""
    own, other = own.str.lower().drop_duplicates(), other.str.lower()
    twin = other.map(pd.Series(own.index, own)).fillna(-1).to_numpy(dtype=np.intp)
    numbers = own.str.extract(r"([0-9]{1,15})[^0-9]*$", expand=False).astype(float)
    if numbers.isna().all() or numbers.sort_values().diff().median() > SPARSE:
        return np.asarray(twin)
    agree = (own_results[twin] == results)[twin >= 0]
    varied = len(np.unique(results[twin >= 0])) > 1
    same = len(agree) >= FEWEST_SHARED_IDS and agree.all() and varied
    return np.asarray(twin) if same else np.full(len(twin), -1)
