"""From a column of words or codes to positive, negative and neither."""

import numpy as np
from numpy.typing import NDArray

from vestibstats.errors import InputError, did_you_mean
from vestibstats.study.options import Outcome
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.levels import MAX_LEVELS
from vestibstats.tables.spelling import NO, NO_RESULT, YES, natural_order, quoted, value_key
from vestibstats.tables.table import Table

POSITIVE, NEGATIVE, NEITHER, UNNAMED, NAMED_TWICE = 1, 0, -1, -2, -3

Classes = NDArray[np.int8]


def classify(column: Column, missing: Mask, named: dict[int, list[str]]) -> Classes:
    """The class of each distinct value.

    A word names the values with that label; failing that, with that code; failing that, another
    spelling of yes or no that nothing else names.
    """
    values = np.flatnonzero(column.counts)[:MAX_LEVELS]
    by_label: dict[str, list[int]] = {}
    by_code: dict[str, list[int]] = {}
    for value in values:
        by_label.setdefault(value_key(column.shown(value)), []).append(value)
        by_code.setdefault(column.key(value), []).append(value)
    words = [(kind, value_key(word)) for kind, listed in named.items() for word in listed]
    claimed = {key for _, key in words}
    classes = np.full(len(missing), UNNAMED, dtype=np.int8)
    for kind, key in words:
        synonyms = next((group - claimed for group in (YES, NO) if key in group), frozenset())
        found = by_label.get(key) or by_code.get(key)
        for value in found or [v for s in synonyms for v in by_label.get(s, []) if not missing[v]]:
            classes[value] = kind if classes[value] in (UNNAMED, kind) else NAMED_TWICE
    classes[(classes == UNNAMED) & (missing | (column.counts == 0))] = NEITHER
    return classes


def classify_apart(
    table: Table, column: Column, missing: Mask, named: dict[int, list[str]]
) -> Classes:
    """The same, where no value may be in two classes."""
    classes = classify(column, missing, named)
    if (classes == NAMED_TWICE).any():
        raise table.fault(
            column,
            classes == NAMED_TWICE,
            "is named as two different classes. Name each value once, and use either the file's "
            "labels or its codes.",
        )
    return classes


def read_outcome(
    table: Table, outcome: Outcome, missing: Mask, both_classes: bool = True
) -> tuple[Classes, Outcome]:
    """Each patient's label, and the outcome with its negative value and its names filled in."""
    column = table[outcome.column]
    named = {POSITIVE: outcome.positive, NEGATIVE: outcome.negative, NEITHER: outcome.unlabelled}
    classes = classify_apart(table, column, missing, named)
    for kind, option in ((POSITIVE, "positive"), (NEGATIVE, "negative")):
        if both_classes and named[kind] and not (classes == kind).any():
            present = distinct_values(column, ~missing)
            raise InputError(
                f"outcome.{option}: no patient in {table.source} has {quoted(named[kind])} in "
                f"column {column.name!r}, which holds {quoted(present) or 'nothing'}."
                f"{did_you_mean(named[kind][0], present)}"
            )
    others = distinct_values(column, classes == UNNAMED)
    if not outcome.negative:
        if not others:
            raise InputError(
                f"Column {column.name!r} of {table.source} has no negative patient: a blank is an "
                "unlabelled one. Give the patients without the disease a value of their own."
            )
        if len(others) > 1 or (value_key(others[0]) in NO_RESULT and outcome.positive != ["+"]):
            raise InputError(
                f"outcome.negative is needed: besides the positive value, column {column.name!r} "
                f"of {table.source} holds {quoted(others)}. List the values that mean "
                "negative there, and any that mean unknown under outcome.unlabelled."
            )
        classes[classes == UNNAMED] = NEGATIVE
        named[NEGATIVE] = others
    elif others:
        first = column.shown(column.first(classes == UNNAMED))
        raise table.fault(
            column,
            classes == UNNAMED,
            f"is an outcome that the study does not name."
            f"{did_you_mean(first, outcome.positive + outcome.negative)} Correct the cell, or "
            "list the value under outcome.positive, outcome.negative or outcome.unlabelled.",
        )
    names = {
        "negative": named[NEGATIVE],
        "positive_name": outcome.positive_name or _class_name(column, named[POSITIVE]),
        "negative_name": outcome.negative_name or _class_name(column, named[NEGATIVE]),
    }
    return classes[column.codes], outcome.model_copy(update=names)


def distinct_values(column: Column, wanted: Mask) -> list[str]:
    shown = map(column.shown, np.flatnonzero(wanted & (column.counts > 0))[:MAX_LEVELS])
    return sorted({value_key(text): text for text in shown}.values(), key=natural_order)


def _class_name(column: Column, words: list[str]) -> str:
    """A bare code or a yes says nothing in a sentence, so the column's name goes with it."""
    labels = {value_key(label) for label in column.value_labels.values()}
    names = [
        word if value_key(word) in labels else column.value_labels.get(value_key(word), word)
        for word in words
    ]
    telling = all(any(map(str.isalpha, n)) and value_key(n) not in YES | NO for n in names)
    return " or ".join(names) if telling else f"{column.name} = {' or '.join(names)}"
