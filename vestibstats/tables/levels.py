"""Nominal columns: one level for each value however it is spelt, and what may not be a level."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.identifiers import (
    named_like_a_name,
    named_like_a_person,
    named_like_an_id,
    named_like_personal_text,
    posing_as_measurements,
)
from vestibstats.tables.spelling import NO, YES, natural_order, value_key
from vestibstats.tables.table import Table

MAX_LEVELS = 1_000
MAX_UNDECLARED_LEVELS = 100
FEW_LEVELS = 10
LONGEST_UNDECLARED_LEVEL = 120

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
ISO_DATE = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}(?:[ T][0-9].*)?"
DATE = (
    rf"{ISO_DATE}|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.](?:[0-9]{{2}}){{1,2}}(?: [0-9].*)?"
    rf"|[0-9]{{1,2}}[-. ]*{_MONTH}[-,. ]*[0-9]{{2,4}}|{_MONTH}\.? [0-9]{{1,2}},? [0-9]{{4}}"
    r"|[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
)
EMAIL = r"\w@[\w-]+\.[a-z]{2}"
SPREADSHEET_ERROR = r"#(?:div/0!|value!|ref!|name\?|num!|spill!|calc!|#+)"
GENOTYPE = r"([a-z])[/|]?\1"  # such as AA, Aa and aa


def is_free_text(column: Column, missing: Mask) -> bool:
    """Whether a column of words holds names, codes or notes rather than findings."""
    values = np.flatnonzero(column.present(missing))
    if len(values) > MAX_LEVELS or _names_people(column, missing):
        return True
    if named_like_a_name(column.name) and len(values) > 2:
        return True
    levels: Counter[str] = Counter()
    for value in values:
        levels[value_key(column.shown(value))] += column.counts[value]
    hardly_repeat = 2 * len(levels) > levels.total()
    said_once = sum(n == 1 and any(map(str.isalpha, level)) for level, n in levels.items())
    named_so = named_like_an_id(column.name) or named_like_personal_text(column.name)
    return bool(
        len(levels) > MAX_UNDECLARED_LEVELS
        or said_once >= FEW_LEVELS
        or said_once == len(levels) >= FEW_LEVELS / 2
        or (hardly_repeat and len(levels) >= FEW_LEVELS)
        or (named_so and (hardly_repeat or len(levels) >= FEW_LEVELS))
        or any(len(level) > LONGEST_UNDECLARED_LEVEL or re.search(EMAIL, level) for level in levels)
    )


def _names_people(column: Column, missing: Mask) -> bool:
    """A column such as has_telephone holds only yes and no."""
    if not named_like_a_person(column.name):
        return False
    values = np.flatnonzero(column.present(missing))
    return len(values) > 2 or not any(value_key(column.shown(v)) in YES | NO for v in values)


def holds_dates(column: Column) -> bool:
    return column.dates or 2 * int(column.matches(DATE).sum()) > len(column.filled)


def holds_genotypes(column: Column) -> bool:
    """Whether letter case is what tells the values apart."""
    values = [column.written(value) for value in column.filled[: FEW_LEVELS + 1]]
    mixed = any(value not in (value.lower(), value.upper()) for value in values)
    return mixed and sum(bool(re.fullmatch(GENOTYPE, v, re.IGNORECASE)) for v in values) > 1


def refuse_identifiers(table: Table, column: Column, missing: Mask) -> None:
    """What no option of a study can make a finding."""
    present = column.present(missing)
    unique = present.sum() >= 3 * FEW_LEVELS and present.sum() > 0.9 * column.counts[present].sum()
    # A hospital's code is an id too, but many patients share each.
    varied = present.sum() >= FEW_LEVELS and present.sum() > 0.45 * column.counts[present].sum()
    numbered = varied and (
        named_like_an_id(column.name) or posing_as_measurements(column, column.numbers)
    )
    if _names_people(column, missing) or column.dates or unique or numbered:
        what = "dates" if holds_dates(column) else "identifiers or free text"
        raise InputError(
            f"{table.source}, column {column.name!r} looks like {what}, which a report must not "
            "print. Take it out of the study, or replace it with a measurement or with groups."
        )


def identifies(column: Column) -> bool:
    """Whether a column's values could point to a patient."""
    if np.isfinite(column.numbers[column.filled]).all():
        return posing_as_measurements(column, column.numbers) is not None
    return holds_dates(column) or is_free_text(column, column.blank)


def check_levels(table: Table, column: Column, missing: Mask, declared: bool) -> None:
    """Levels are printed in tables and rules, so names, notes and dates must not become levels."""
    present = column.present(missing)
    if (errors := column.matches(SPREADSHEET_ERROR) & present).any():
        raise table.fault(
            column, errors, "is a spreadsheet error. Mend the formula, or list it under `missing`."
        )
    if declared:
        refuse_identifiers(table, column, missing)
        if present.sum() > MAX_LEVELS:
            raise InputError(
                f"{table.source}, column {column.name!r}: {present.sum():,} different values; a "
                f"nominal column may have {MAX_LEVELS:,}. Group them, or take it out of `tests`."
            )
        return
    if (dates := (column.matches(DATE) | column.dates) & present).any():
        raise table.fault(
            column,
            dates,
            "is a date or a time, which cannot be a predictor. Replace the column with a number, "
            "such as age in years, or take it out of `tests`.",
        )
    if is_free_text(column, missing):
        if _names_people(column, missing):
            refuse_identifiers(table, column, missing)
        with_digits = column.matches(r"[^a-z]*[0-9].*") & present
        nearly_numbers = present & np.isnan(column.numbers)
        if nearly_numbers.any() and 2 * with_digits.sum() > present.sum():
            raise table.fault(
                column,
                nearly_numbers,
                "is not a plain number, and the column has too many values to be categories. "
                "Remove the units, and list words for no result under `missing`.",
            )
        refuse_identifiers(table, column, missing)
        raise InputError(
            f"{table.source}, column {column.name!r} looks like identifiers or free text, which "
            "a report must not print. Take it out of `tests`, or list it under `nominal` if its "
            "values are findings."
        )


def read_levels(column: Column, missing: Mask) -> pd.Categorical:
    """Levels are sorted, whatever the format's own order, and take their commonest spelling."""
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for value in np.flatnonzero(column.present(missing)):
        shown = column.shown(value)
        keys[value] = shown if column.exact else value_key(shown)
        spellings.setdefault(keys[value], Counter())[shown] += column.counts[value]
    order = {key: place for place, key in enumerate(sorted(spellings, key=natural_order))}
    codes = np.full(len(missing), -1, dtype=np.int32)
    codes[list(keys)] = [order[key] for key in keys.values()]
    levels = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in order]
    return pd.Categorical.from_codes(codes[column.codes], pd.Index(levels, dtype="str"))


def matched_levels(
    own: pd.Categorical, levels: list[str], ordered: bool, exact: bool
) -> pd.Categorical:
    """The same cells with these levels. A cell that is none of them becomes missing."""
    alike: dict[str, list[int]] = {}
    for place, level in enumerate(levels):
        alike.setdefault(value_key(level), []).append(place)

    def place_of(level: str) -> int:
        if level in levels:
            return levels.index(level)
        places = alike.get(value_key(level), [])
        # A code such as 250.10 is not 250.1, though a spreadsheet does turn 01 into 1.
        another_code = exact and re.fullmatch(rf"[0-9]+\.[0-9]+|(?i:{GENOTYPE})", level)
        return places[0] if len(places) == 1 and not another_code else -1

    codes = np.array([*map(place_of, own.categories), -1])[own.codes]
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"), ordered=ordered)
