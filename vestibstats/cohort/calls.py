"""The columns of a `given` study that hold calls: positive, negative or neither."""

import numpy as np

from vestibstats.cohort.classes import NEGATIVE, NEITHER, POSITIVE, UNNAMED, Classes, classify
from vestibstats.cohort.schema import CallWords, ColumnRules
from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.spelling import NO, quoted, value_key
from vestibstats.tables.table import Table

ONE_OR_ZERO = CallWords(positive=["1"], negative=["0"])


def call_words(table: Table, column: Column, missing: Mask, rules: ColumnRules) -> CallWords:
    """The study's words for the calls. Where they do not fit, 1 and 0 speak for themselves."""
    words = rules.calls or ONE_OR_ZERO
    if rules.settled:
        return words
    if not words.stated and NO & set(map(value_key, words.positive)):
        raise InputError(
            f"The outcome's positive value is {quoted(words.positive)}, which in a test's "
            "column usually means negative. State given.positive and given.negative."
        )
    fits = [UNNAMED not in _classes(table, column, missing, w) for w in (words, ONE_OR_ZERO)]
    return ONE_OR_ZERO if fits == [False, True] else words


def read_calls(
    table: Table, column: Column, missing: Mask, words: CallWords, settled: bool
) -> Floats:
    classes = _classes(table, column, missing, words)
    if (classes == UNNAMED).any():
        scores = " If the column holds scores, list it under `numeric` or `ordered`."
        raise table.fault(
            column,
            classes == UNNAMED,
            f"is neither a positive call ({quoted(words.positive)}) nor a negative one "
            f"({quoted(words.negative)}). List it under given.positive, given.negative or "
            f"given.indeterminate, or under `missing` if the test was not done."
            f"{'' if settled else scores}",
        )
    for value in np.flatnonzero(classes == POSITIVE):
        if not words.stated and value_key(column.shown(value)) in NO | {"negative", "normal"}:
            raise table.fault(
                column,
                classes == POSITIVE,
                f"is the outcome's positive code, but here it means {column.shown(value)!r}. "
                "State given.positive and given.negative.",
            )
    return np.where(classes == NEITHER, np.nan, classes.astype(float))[column.codes]


def _classes(table: Table, column: Column, missing: Mask, words: CallWords) -> Classes:
    return classify(table, column, missing, {POSITIVE: words.positive, NEGATIVE: words.negative})
