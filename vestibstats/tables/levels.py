"""Nominal columns: one level for each value however it is spelt, and what may not be a level."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.identifiers import named_like_an_id
from vestibstats.tables.spelling import name_key, natural_order, value_key
from vestibstats.tables.table import Table

MAX_LEVELS = 1_000
MAX_UNDECLARED_LEVELS = 100
FEW_LEVELS = 10
LONGEST_UNDECLARED_LEVEL = 120
SMALLEST_DATE_SERIAL = 10_000  # 1927, as spreadsheets count days

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
ISO_DATE = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}(?:[ T][0-9].*)?"
DATE = (
    rf"{ISO_DATE}|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.](?:[0-9]{{2}}){{1,2}}(?: [0-9].*)?"
    rf"|[0-9]{{1,2}}[-. ]*{_MONTH}[-,. ]*[0-9]{{2,4}}|{_MONTH}\.? [0-9]{{1,2}},? [0-9]{{4}}"
    r"|[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
)
EMAIL = r"\w@[\w-]+\.[a-z]{2}"
SPREADSHEET_ERROR = r"#(?:div/0!|value!|ref!|name\?|num!|spill!|calc!|#+)"
_DATE_NAME = r"(.*_)?(date|dob|datum|birthdate|timestamp)(_.*)?"
_PERSONAL_NAME = (
    r"((patient|first|last|full|given|family|sur|fore)_?)?name|name_.*|initials|e-?mail"
    r"|(tele)?phone|address|post_?code|zip(_?code)?|(.*_)?(notes?|comments?|remarks?)"
)


def posing_as_measurements(column: Column, numbers: Floats) -> str | None:
    """What a column of numbers holds, if its name and values agree that they measure nothing."""
    present = ~np.isnan(numbers) & (column.counts > 0)
    values = numbers[present]
    if len(values) < 3:
        return None
    varied = len(values) >= FEW_LEVELS or 2 * len(values) > column.counts[present].sum()
    if named_like_an_id(column.name) and varied and (values % 1 == 0).all():
        return "identifiers"
    if re.fullmatch(_DATE_NAME, name_key(column.name)) and np.median(values) > SMALLEST_DATE_SERIAL:
        return "dates"
    return None


def is_free_text(column: Column, missing: Mask) -> bool:
    """Whether a column of words holds names, codes or notes rather than findings."""
    values = np.flatnonzero(~missing & (column.counts > 0))
    if len(values) > MAX_LEVELS:
        return True
    levels: Counter[str] = Counter()
    for value in values:
        levels[value_key(column.shown(value))] += column.counts[value]
    hardly_repeat = 2 * len(levels) > levels.total()
    said_once = sum(n == 1 and any(map(str.isalpha, level)) for level, n in levels.items())
    named_so = named_like_an_id(column.name) or re.fullmatch(_PERSONAL_NAME, name_key(column.name))
    return bool(
        len(levels) > MAX_UNDECLARED_LEVELS
        or said_once >= FEW_LEVELS
        or said_once == len(levels) >= FEW_LEVELS / 2
        or (hardly_repeat and len(levels) >= FEW_LEVELS)
        or (named_so and (hardly_repeat or len(levels) >= FEW_LEVELS))
        or any(len(level) > LONGEST_UNDECLARED_LEVEL or re.search(EMAIL, level) for level in levels)
    )


def identifies(column: Column) -> bool:
    """Whether a column's values could point to a patient."""
    if np.isfinite(column.numbers[column.filled]).all():
        return posing_as_measurements(column, column.numbers) is not None
    return bool(column.matches(DATE).any()) or is_free_text(column, column.blank)


def check_levels(table: Table, column: Column, missing: Mask, declared: bool) -> None:
    """Levels are printed in tables and rules, so names, notes and dates must not become levels."""
    present = ~missing & (column.counts > 0)
    if (errors := column.matches(SPREADSHEET_ERROR) & present).any():
        raise table.fault(
            column, errors, "is a spreadsheet error. Mend the formula, or list it under `missing`."
        )
    if declared:
        if present.sum() > MAX_LEVELS:
            raise InputError(
                f"{table.source}, column {column.name!r}: {present.sum():,} different values; a "
                f"nominal column may have {MAX_LEVELS:,}. Group them, or take it out of `tests`."
            )
        return
    if (dates := column.matches(DATE) & present).any():
        raise table.fault(
            column,
            dates,
            "is a date or a time, which cannot be a predictor. Replace the column with a number, "
            "such as age in years, or take it out of `tests`.",
        )
    if is_free_text(column, missing):
        with_digits = column.matches(r"[^a-z]*[0-9].*") & present
        nearly_numbers = present & np.isnan(column.numbers)
        if nearly_numbers.any() and 2 * with_digits.sum() > present.sum():
            raise table.fault(
                column,
                nearly_numbers,
                "is not a plain number, and the column has too many values to be categories. "
                "Remove units and signs, list words for no result under `missing`, or list the "
                "column under `nominal`.",
            )
        raise InputError(
            f"{table.source}, column {column.name!r} looks like identifiers or free text, which "
            "a report must not print. Take it out of `tests`, or list it under `nominal` if its "
            "values are findings."
        )


def read_levels(column: Column, missing: Mask) -> pd.Categorical:
    """Levels are sorted, whatever the format's own order, and take their commonest spelling."""
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for value in np.flatnonzero(~missing & (column.counts > 0)):
        shown = column.shown(value)
        keys[value] = value_key(shown)
        spellings.setdefault(keys[value], Counter())[shown] += column.counts[value]
    order = {key: place for place, key in enumerate(sorted(spellings, key=natural_order))}
    codes = np.full(len(missing), -1, dtype=np.int32)
    codes[list(keys)] = [order[key] for key in keys.values()]
    levels = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in order]
    return pd.Categorical.from_codes(codes[column.codes], pd.Index(levels, dtype="str"))
