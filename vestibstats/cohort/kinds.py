"""What kind of column its cells make it, where the study does not say."""

import numpy as np

from vestibstats.cohort.calls import fitting_words, some_calls
from vestibstats.cohort.schema import ColumnRules, Kind
from vestibstats.tables import grades
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.numbers import is_numeric


def kind_of(column: Column, missing: Mask, rules: ColumnRules) -> Kind:
    if rules.settled and rules.kind:
        return rules.kind
    if missing[column.counts > 0].all():
        return "call" if rules.calls else "numeric" if rules.marker else "empty"
    if rules.kind:
        return rules.kind
    kind = _by_cells(column, missing, rules)
    if rules.marker:
        return "ordered" if kind == "ordered" or _labelled_grades(column, missing) else "numeric"
    if rules.calls is None:
        return kind
    if kind == "nominal" or fitting_words(column, missing, rules.calls):
        return "call"
    # Calls with a stray third value must be refused, not analysed as scores.
    return "call" if some_calls(column, missing, rules.calls) else kind


def _labelled_grades(column: Column, missing: Mask) -> bool:
    return grades.fully_labelled(column, missing) and not grades.by_its_numerals(column, missing)


def _by_cells(column: Column, missing: Mask, rules: ColumnRules) -> Kind:
    present = column.present(missing)
    several = present.sum() >= grades.FEWEST_GRADES
    if column.nominal:
        return "ordered" if column.scale == "ordinal" else "nominal"
    if not grades.fully_labelled(column, missing):
        stated = column.among(rules.below_range + rules.above_range)
        return "numeric" if not column.dates and is_numeric(column, missing, stated) else "nominal"
    if grades.by_its_numerals(column, missing):
        return "numeric" if several else "nominal"
    if not several or np.isnan(column.numbers[present]).any():
        return "nominal"
    labels = {
        float(column.numbers[value]): column.shown(value) for value in np.flatnonzero(present)
    }
    graded = column.scale or grades.reads_as_a_scale(dict(sorted(labels.items())))
    return "ordered" if graded else "nominal"
