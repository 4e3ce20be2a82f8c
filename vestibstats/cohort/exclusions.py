"""The rows that a study leaves out by value, each rule with its reason in print."""

import re
from collections.abc import Mapping

import numpy as np

from vestibstats.cohort.classes import POSITIVE, classify, distinct_values
from vestibstats.cohort.columns import ColumnReader
from vestibstats.cohort.schema import CutOff
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.levels import identifies
from vestibstats.tables.spelling import MISSING, NUMBER, quoted
from vestibstats.tables.table import Table

SIGNS = {
    "<": (np.less, "below"),
    ">": (np.greater, "above"),
    **dict.fromkeys(("<=", "≤"), (np.less_equal, "at most")),
    **dict.fromkeys((">=", "≥"), (np.greater_equal, "at least")),
}


def without_excluded(
    table: Table, rules: Mapping[str, list[str]], reader: ColumnReader, own_table: bool
) -> tuple[Table, dict[str, int]]:
    """A row counts under the first rule that it meets."""
    left_out, counts = np.zeros(len(table.rows), dtype=bool), {}
    for name, values in rules.items():
        column, met, words = table[name], np.zeros_like(left_out), []
        for value in values:
            rows, word = _meeting(table, column, value, reader, own_table)
            met |= rows
            words.append(word)
        reason = f"{reader.label(column) or name} is {' or '.join(words)}"
        if name in reader.ids or identifies(column):
            reason = f"Listed by {name} in the study"
        counts[reason] = int((met & ~left_out).sum())
        left_out |= met
    if left_out.all():
        raise InputError(f"`exclude` leaves no row of {table.source}. It lists the rows to drop.")
    return table.take(~left_out), counts


def _meeting(
    table: Table, column: Column, value: str, reader: ColumnReader, own_table: bool
) -> tuple[Mask, str]:
    missing = reader.missing(column)
    if value.lower() in MISSING:
        return missing[column.codes], "missing"
    found = column.among([value]) & (column.counts > 0)
    limit = re.fullmatch(rf"({'|'.join(SIGNS)}) *({NUMBER})", value)
    if limit and (not found.any() or np.isfinite(column.numbers).any()):
        compare, words = SIGNS[limit[1]]
        cut_off = CutOff.of(compare, float(limit[2]))
        numbers = reader.numbers(table, column.name, [cut_off])
        return compare(numbers, cut_off.value), f"{words} {limit[2]}"
    if not found.any():
        found = classify(column, missing, {POSITIVE: [value]}) == POSITIVE
    if not found.any() and value.lower() in ("missing", "blank"):
        return missing[column.codes], "missing"
    # Nobody may have a listed code or finding, but a word that nobody has is usually misspelt.
    if not found.any() and own_table and not np.isfinite(column.numbers[column.filled]).all():
        present = [] if identifies(column) else distinct_values(column, ~missing)
        raise InputError(
            f"exclude.{column.name}: no row of {table.source} has {value!r}. The column holds "
            f"{quoted(present) or 'other ids'}.{did_you_mean(value, present)} "
            "Correct the value or remove it."
        )
    labelled = found.any() and column.value_labels
    return found[column.codes], column.shown(np.argmax(found)) if labelled else value
