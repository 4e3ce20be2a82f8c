"""Which model suits a table, and which of its values may be codes for no result."""

import numpy as np

from vestibstats.cohort.calls import USUAL_CALLS, fitting_words, indeterminate
from vestibstats.cohort.classes import distinct_values
from vestibstats.cohort.kinds import kind_of
from vestibstats.cohort.schema import CallWords, ColumnRules
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.missing_codes import could_be_real, suspect_codes, suspect_words
from vestibstats.tables.redcap import has_events_or_instances
from vestibstats.tables.spelling import NO_RESULT, exact_text, natural_order, value_key
from vestibstats.tables.table import Table

DEMOGRAPHIC = r"age(_.*)?|sex|gender"
MOST_MARKERS = 6
WORTH_COTRAINING = 0.05  # the share of patients who are unlabelled


def holds_calls(column: Column, outcome: Column) -> bool:
    """Whether a column has only words for the two calls. Bare codes could be any finding."""
    words = [word for word in distinct_values(outcome, ~outcome.blank) if not word.isdecimal()]
    own = CallWords(positive=words, negative=[])
    no_call = _no_result(column) | indeterminate(column, ColumnRules(calls=own))
    fitting = fitting_words(column, no_call, own)
    worded = np.isnan(column.numbers[column.filled]).all() or column.value_labels
    return bool(worded and fitting and fitting != USUAL_CALLS[0])


def suits_given(columns: list[Column], outcome: Column) -> bool:
    """Calls, or a few markers, are better judged as they stand than fed to a model."""
    markers = [column for column in columns if not holds_calls(column, outcome)]
    return bool(columns) and len(markers) <= MOST_MARKERS and all(map(_is_marker, markers))


def _is_marker(column: Column) -> bool:
    missing = _no_result(column)
    varied = column.present(missing).sum() > 3
    return bool(varied and kind_of(column, missing, ColumnRules()) in ("numeric", "ordered"))


def needs_cotraining(table: Table, outcome: Column) -> bool:
    unlabelled = outcome.counts[outcome.blank].sum() / len(outcome.codes)
    return bool(unlabelled >= WORTH_COTRAINING and not has_events_or_instances(table))


def _no_result(column: Column) -> Mask:
    return column.blank | column.among(suspected_codes(column))


def suspected_codes(column: Column) -> list[str]:
    suspect = suspect_words(column, column.blank)
    if np.isfinite(column.numbers).any():
        numbers = np.where(suspect | np.isinf(column.numbers), np.nan, column.numbers)
        codes = suspect_codes(numbers, column.counts)
        suspect |= np.isin(
            numbers, [code for code in codes if not could_be_real(column.name, code)]
        )
    # The other words for no result may be results: "Undetermined" is one, in PCR.
    plain = sorted(phrase for phrase in NO_RESULT if phrase.startswith("not "))
    suspect |= column.among(plain)
    found = {
        value_key(w): exact_text(w)
        for w in map(column.written, np.flatnonzero(suspect & (column.counts > 0)))
    }
    return sorted(found.values(), key=natural_order)
