"""The columns of a `given` study that hold calls: positive, negative or neither."""

import re

import numpy as np

from vestibstats.cohort.classes import (
    NEGATIVE,
    NEITHER,
    POSITIVE,
    UNNAMED,
    classify,
    classify_apart,
)
from vestibstats.cohort.schema import CallWords, ColumnRules
from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.levels import MAX_LEVELS, refuse_identifiers
from vestibstats.tables.spelling import NO, quoted, value_key
from vestibstats.tables.table import Table

# These speak for themselves, where the study's words do not fit a column.
USUAL_CALLS = (
    CallWords(positive=["1"], negative=["0"]),
    CallWords(
        positive=["positive", "pos", "+", "detected", "reactive"],
        negative=["negative", "neg", "not detected", "non-reactive", "nonreactive"],
    ),
)
INDETERMINATE = (
    r"equivocal|indeterminate|inconclusive|borderline|invalid|uninterpretable|non-?diagnostic"
    r"|gr[ae]y ?zone"
)
MOST_VALUES_OF_CALLS = 3  # the two calls, and one that is neither


def indeterminate(column: Column, rules: ColumnRules) -> Mask:
    """The values that the study names so, and the usual words unless it names them otherwise."""
    found = column.among(rules.indeterminate)
    graded = rules.kind == "ordered" or column.scale == "ordinal"
    if not (rules.calls or rules.marker) or graded:
        return found
    labels = [
        text for text in column.value_labels.values() if re.fullmatch(INDETERMINATE, text.lower())
    ]
    usual = column.matches(INDETERMINATE)
    if len(column.value_labels) <= MOST_VALUES_OF_CALLS:
        usual = usual | column.among(labels)
    if not usual.any():
        return found
    calls = [*rules.calls.positive, *rules.calls.negative] if rules.calls else []
    return found | (usual & ~column.among(rules.missing + calls))


def fitting_words(column: Column, missing: Mask, words: CallWords) -> CallWords | None:
    """The words that name every value of the column, if any do."""
    if len(column.filled) > MAX_LEVELS:
        return None
    for tried in (words, *USUAL_CALLS):
        named = [*tried.positive, *tried.negative]
        if UNNAMED not in classify(column, missing, {POSITIVE: named}):
            return tried
    return None


def some_calls(column: Column, missing: Mask, words: CallWords) -> bool:
    """Whether most of a column's values are calls, and both calls are among them."""
    present = column.present(missing)
    if present.sum() > max(MOST_VALUES_OF_CALLS, 2 * len(words.positive + words.negative) - 1):
        return False
    return any(
        column.among(tried.positive).any() and column.among(tried.negative).any()
        for tried in (words, *USUAL_CALLS)
    )


def call_words(table: Table, column: Column, missing: Mask, rules: ColumnRules) -> CallWords:
    words = rules.calls or USUAL_CALLS[0]
    if rules.settled:
        return words
    if not words.stated and NO & set(map(value_key, words.positive)):
        raise InputError(
            f"The outcome's positive value is {quoted(words.positive)}, which in a test's "
            "column usually means negative. State given.positive and given.negative."
        )
    if fitting := fitting_words(column, missing, words):
        return fitting
    refuse_identifiers(table, column, missing)
    return words


def read_calls(
    table: Table, column: Column, missing: Mask, words: CallWords, settled: bool
) -> Floats:
    named = {POSITIVE: words.positive, NEGATIVE: words.negative}
    classes = classify_apart(table, column, missing, named)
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
