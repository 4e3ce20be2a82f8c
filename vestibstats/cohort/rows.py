"""Which rows of a table are the study's patients: one row each, and nothing but patients."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.errors import InputError
from vestibstats.study.options import Study, Visit
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.levels import ISO_DATE
from vestibstats.tables.spelling import quoted, value_key
from vestibstats.tables.table import Table

LAST_ROWS = 10  # searched for notes and totals
END_OF_VISITS = {"first": "min", "last": "max"}
WITHOUT_VISIT = "Rows of patients without the chosen visit"
SUMMARY_WORD = r"(grand |sub)?totals?|sum|summe|gesamt|mean|average|median|std\.? ?dev|count"


def patient_rows(table: Table, outcome: str | None = None) -> tuple[Table, int]:
    """The table without its empty rows and the notes below it, and how many notes there were."""
    filled = np.zeros(len(table.rows), dtype=np.int32)
    for column in table.columns:
        filled += ~column.blank[column.codes]
    kept, notes = filled > 0, table.notes
    for row in np.flatnonzero(kept)[::-1][:LAST_ROWS]:
        if filled[row] > 1 or len(table.columns) < 3 or not _is_note(table, row):
            break
        kept[row] = False
        notes += 1
    if not kept.any():
        raise InputError(f"{table.source} has no rows of data below its header.")
    table = table.take(kept)
    _refuse_totals(table, outcome)
    return table, notes


def _is_note(table: Table, row: int) -> bool:
    (column,) = (c for c in table.columns if not c.blank[c.codes[row]])
    value = column.codes[row]
    return bool(column.counts[value] == 1 and re.search(r"\S \D", column.written(value)))


def _refuse_totals(table: Table, outcome: str | None) -> None:
    """A row of totals would pass for one more patient, with extreme results."""
    for row in range(max(1, len(table.rows) - LAST_ROWS), len(table.rows)):
        cells = [(c, c.codes[row]) for c in table.columns if not c.blank[c.codes[row]]]
        if any(c.name == outcome and c.counts[value] > 1 for c, value in cells):
            continue
        column, value = cells[0]
        headed = column.counts[value] == 1 and re.fullmatch(
            rf"({SUMMARY_WORD})\s*:?", column.written(value), re.IGNORECASE
        )
        if headed or (row == len(table.rows) - 1 and _adds_up(cells)):
            raise InputError(
                f"{table.source}, row {table.rows[row]} looks like a row of totals or averages, "
                "not a patient. Delete it."
            )


def _adds_up(cells: list[tuple[Column, np.int32]]) -> bool:
    """Whether each number in the row is the sum of the rest of its column."""
    numeric = [(c, value) for c, value in cells if not np.isnan(c.numbers[value])]
    return len(numeric) > 1 and all(
        len(c.filled) > 3 and np.isclose(np.nansum(c.numbers * c.counts), 2 * c.numbers[value])
        for c, value in numeric
    )


def repeats(table: Table) -> Mask:
    """The rows that equal an earlier row in every column."""
    rows = np.arange(len(table.rows))
    groups = np.zeros(len(rows), dtype=np.int64)
    for column in table.columns:
        # Most rows are told apart by the first few columns, and drop out here.
        identity = _identity(column.take(rows))
        groups = pd.factorize(groups * (identity.max(initial=0) + 1) + identity)[0]
        shared = np.bincount(groups)[groups] > 1
        rows, groups = rows[shared], groups[shared]
        if not len(rows):
            break
    repeated = np.zeros(len(table.rows), dtype=bool)
    repeated[rows[pd.Index(groups).duplicated()]] = True
    return repeated


def _identity(column: Column) -> NDArray[np.int64]:
    """A number for each cell, the same for cells that differ only in spelling."""
    exact = np.where(np.abs(column.numbers) < 1e15, column.numbers, np.nan)
    identity = pd.factorize(exact)[0] + 1
    words = np.flatnonzero(np.isnan(exact) & ~column.blank)
    keys = np.array([column.key(value) for value in words], dtype=object)
    identity[words] = len(identity) + 1 + pd.factorize(keys)[0]
    return np.asarray(identity[column.codes], dtype=np.int64)


def read_ids(column: Column) -> pd.Series:
    """As text, so that 007 keeps its zeros; missing where the cell is empty."""
    written = column.text.to_pandas().str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)
    stored = np.flatnonzero(~np.isnan(column.stored))
    written.iloc[stored] = [column.written(value) for value in stored]
    return written.mask(column.blank).take(column.codes).reset_index(drop=True).rename(column.name)


def patient_codes(table: Table, name: str) -> NDArray[np.intp]:
    """A number for each row, the same for rows with one id."""
    column = table[name]
    if column.blank[column.codes].any():
        raise table.fault(
            column,
            column.blank,
            "is no id. Give the patient one, or delete the row if it holds units or a note.",
        )
    if np.isnan(column.stored[column.filled]).any():
        return np.asarray(pd.factorize(read_ids(column).str.lower())[0])
    return np.asarray(pd.factorize(column.codes)[0])


def chosen_rows(table: Table, study: Study) -> tuple[Table, dict[str, int]]:
    """The rows that `repeated_rows: drop` and `visit` keep, and the numbers left out by reason."""
    excluded = {}
    if study.repeated_rows == "drop":
        repeated = repeats(table)
        excluded["Exact repeats of an earlier row"] = int(repeated.sum())
        table = table.take(~repeated)
    if study.id and study.visit:
        patients = patient_codes(table, study.id)
        kept = _chosen_visits(table, study.visit, patients)
        seen = np.isin(patients, patients[kept])
        excluded["Other visits of the same patients"] = int((seen & ~kept).sum())
        excluded[WITHOUT_VISIT] = int((~seen).sum())
        table = table.take(kept)
    return table, excluded


def _chosen_visits(table: Table, visit: Visit, patients: NDArray[np.intp]) -> Mask:
    end = END_OF_VISITS.get(value_key(visit.keep))
    if end is None:
        return chosen_visit(table, visit)
    several = np.bincount(patients)[patients] > 1
    when = pd.Series(visit_order(table, visit, several))
    return np.asarray(~several | (when == when.groupby(patients).transform(end)))


def chosen_visit(table: Table, visit: Visit) -> Mask:
    """The rows of the one visit that the study names."""
    column = table[visit.column]
    kept: Mask = column.among([visit.keep])[column.codes]
    if not kept.any():
        raise InputError(
            f"visit.keep: no row of {table.source} has {visit.keep!r} in {column.name!r}. Use "
            f"first, last, or one of {quoted([column.shown(v) for v in column.filled[:50]])}."
        )
    return kept


def visit_order(table: Table, visit: Visit, needed: Mask) -> Floats:
    """A number for each row that rises with time. The `needed` rows must have one."""
    column = table[visit.column]
    dated = column.matches(ISO_DATE)
    if dated.any():
        text = column.text.to_pandas().where(dated)
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        order = np.asarray(dates.rank(method="dense"), dtype=float)
    else:
        # Written as text, 3.2021 could be a month.
        order = np.where(column.matches(r"[0-9]+\.[0-9]{4}"), np.nan, column.numbers)
    unordered = np.isnan(order) & (np.bincount(column.codes[needed], minlength=len(order)) > 0)
    if unordered.any():
        raise table.fault(
            column,
            unordered,
            f"does not say which visit is the {visit.keep}. Use visit numbers, or dates written "
            "as 2024-01-31, or give visit.keep the name of one visit.",
        )
    return order[column.codes]
