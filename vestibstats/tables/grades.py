"""Columns whose levels have an order: ordered factors, labelled scales and declared grades."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from vestibstats.tables.column import Column, Mask, plain_numbers
from vestibstats.tables.spelling import NUMBER, value_key, value_text

FEWEST_GRADES = 3
LONG_SCALE = 7
GRADING_WORD = (
    r"[0-9]|\b(no|none|not|absent|normal|minimal|trace|slight\w*|little|mild\w*|some\w*|moderate\w*"
    r"|marked|severe\w*|profound|extreme\w*|very|worst|low\w*|medium|intermediate|high\w*|small"
    r"|large|poor|fair|good|excellent|worse|same|better|never|rarely|seldom|occasional\w*|often"
    r"|frequent\w*|usually|always|(dis)?agree|neutral|neither|(un)?likely|possibl\w+|probabl\w+"
    r"|definite\w*|benign|suspicious|malignant|borderline|equivocal|weak\w*|strong\w*|grade|stage"
    r"|i{1,3}|iv)\b"
)


def labelled_codes(column: Column) -> dict[float, str]:
    """The labels of numeric codes, in the codes' order."""
    labels = column.value_labels.items()
    return dict(sorted((float(code), text) for code, text in labels if re.fullmatch(NUMBER, code)))


def fully_labelled(column: Column, missing: Mask) -> bool:
    values = np.flatnonzero(column.present(missing))
    return 0 < len(values) <= 2 * len(column.value_labels) and all(
        column.key(value) in column.value_labels or column.written(value) in column.value_labels
        for value in values
    )


def reads_as_a_scale(labels: dict[float, str]) -> bool:
    """For formats that do not say: whether the labels grade something, rather than name it."""
    graded = sum(bool(re.search(GRADING_WORD, text.lower())) for text in labels.values())
    counts_from_zero = len(labels) >= LONG_SCALE and list(labels) == list(range(len(labels)))
    return len(labels) >= FEWEST_GRADES and (2 * graded > len(labels) or counts_from_zero)


def by_its_numerals(column: Column, missing: Mask) -> Column | None:
    """The column with its labels in place of its codes, if the labels are all numbers."""
    if not column.value_labels or not fully_labelled(column, missing):
        return None
    shown = pa.array([column.shown(value) for value in range(len(missing))])
    numbers = plain_numbers(shown)
    if np.isnan(numbers[column.present(missing)]).any():
        return None
    return replace(column, text=pa.repeat("", len(numbers)), stored=numbers, value_labels={})


def grades_in_file(column: Column, missing: Mask, no_result: list[str]) -> dict[str, float] | None:
    """Each level with its number, in order. None if the file gives the levels no order."""
    dropped = {value_key(word) for word in no_result}
    dropped |= {value_key(column.shown(value)) for value in np.flatnonzero(missing)}
    present = np.flatnonzero(column.present(missing))
    if column.order:
        labels = column.value_labels
        levels = [value_text(labels.get(value_key(level), level)) for level in column.order]
        return numbered([level for level in levels if value_key(level) not in dropped], column)
    if np.isnan(column.numbers[present]).any():
        return None
    codes = {float(column.numbers[value]): column.shown(value) for value in present}
    # A grade that nobody has keeps its place, but only between grades that somebody has.
    for code, text in labelled_codes(column).items():
        if min(codes) < code < max(codes) and not {value_key(text), value_key(str(code))} & dropped:
            codes.setdefault(code, value_text(text))
    grades: dict[str, float] = {}
    for code, text in sorted(codes.items()):
        grades.setdefault(text, code)
    return grades


def numbered(levels: list[str], column: Column) -> dict[str, float]:
    """Levels take their codes if those rise with them, and otherwise 1, 2, 3 and so on."""
    levels = list(dict.fromkeys(levels))
    by_label = {value_key(text): code for code, text in labelled_codes(column).items()}
    for codes in (
        plain_numbers(pa.array(levels, pa.string())),
        np.array([by_label.get(value_key(level), np.nan) for level in levels]),
    ):
        if not np.isnan(codes).any() and (np.diff(codes) > 0).all():
            return dict(zip(levels, codes.tolist(), strict=True))
    return {level: float(place) for place, level in enumerate(levels, 1)}


def misleading_numerals(grades: dict[str, float]) -> bool:
    """Whether the levels' names hold numbers other than their codes, as "Grade 0" coded 1 does."""
    found = {code: re.search(r"[0-9]+(\.[0-9]+)?", level) for level, code in grades.items()}
    return any(digits and float(digits[0]) != code for code, digits in found.items())
