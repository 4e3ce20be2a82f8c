"""Telling numbers from words, and reading them with the table's decimal mark."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vestibstats.tables.column import Column, Floats, Mask, matches, plain_numbers
from vestibstats.tables.laboratory import RESULT_IN_WORDS
from vestibstats.tables.spelling import tidy
from vestibstats.tables.table import Table

SIGNIFICANT_DIGITS = 12
VALUES_SAMPLED = 1_000  # of each column, for the decimal mark
SPACES = " \u00a0\u202f\u2009'’"
# Digits with any marks: meant as a number, whether or not it can be read as one.
NUMBER_LIKE = (
    rf"[+−-]?(?:(?:[0-9]{{1,3}}(?:[.,{SPACES}][0-9]{{3}})+|[0-9]+)(?:[.,][0-9]*)?|[.,][0-9]+)"
    r"(?:e[+-]?[0-9]+)?"
)
EITHER_WAY = r"[+−-]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # 1.234 is a decimal or a thousand
BAND = r"[0-9.,]+ *%? *(?:[-–]|to) *<?[0-9.,]+ *%?"
MARK_NAMES = {".": "point", ",": "comma"}
NO_NUMBERS = (
    "is not a number, and neither is any other cell. If they are grades, list them from the lowest "
    "under `ordered`. If they are calls, name them under given.positive and given.negative, "
    "without a cut-off."
)
UNCLEAR = (
    "could be a decimal or have a thousands separator. Add `decimal: point` or `decimal: comma` "
    "to the study, as the file has it."
)


def is_numeric(column: Column, missing: Mask, also: Mask | None = None) -> bool:
    """Whether most filled cells are numbers, or what a laboratory writes in their place.

    `also` marks further such values. An empty column counts as numeric.
    """
    present = column.present(missing)
    plain = ~np.isnan(column.numbers)
    if plain[present].all():
        return True
    plain |= column.matches(NUMBER_LIKE)
    half = column.counts[present].sum() / 2
    if column.counts[plain & present].sum() > half:
        return True
    with_signs = column.matches(rf"(?:1 *[:/] *{NUMBER_LIKE})|(?:{NUMBER_LIKE}) *%")
    measured = ((plain | with_signs) & present).sum()
    if measured < 2:
        return False
    results = plain | column.matches(RESULT_IN_WORDS) | (False if also is None else also)
    if results[present].all():
        return True
    # Bands such as "<3", "3-5" and "6" are categories.
    banded = (column.matches(BAND) & present).any()
    return bool(measured > 2 and not banded and column.counts[results & present].sum() > half)


@dataclass(frozen=True)
class Notation:
    """How a table writes its numbers."""

    mark: str = "."
    stated: bool = False  # by the study. Only then can 1,234 be a thousand.

    @classmethod
    def of(cls, table: Table, numeric: list[Column], stated: str | None) -> "Notation":
        if stated:
            return cls("," if stated == "comma" else ".", stated=True)
        texts = [column.text[:VALUES_SAMPLED] for column in numeric]
        sample = pa.concat_arrays([pa.array([], pa.string()), *texts])
        sample = pc.utf8_trim(sample, "<>=≤≥% ")
        clear = ~matches(sample, EITHER_WAY)
        points, commas = (
            (
                matches(sample, rf"[+−-]?[0-9]*[{mark}][0-9]+(e[+-]?[0-9]+)?|{_grouped(mark)}")
                & clear
            ).sum()
            for mark in ".,"
        )
        if not points and not commas and table.separator == ";":
            for column in numeric:
                if (unclear := column.matches(f"[<>=≤≥ ]*{EITHER_WAY} *%?")).any():
                    raise table.fault(column, unclear, UNCLEAR)
        return cls("," if commas > points else ".")

    def read(self, table: Table, column: Column, skipped: Mask, digits: pa.Array | None) -> Floats:
        """Each distinct value as a number. Anything else is refused, unless it is `skipped`.

        `digits` is the column's text without its signs, if it has any.
        """
        numbers = column.numbers
        if self.mark == "," or digits is not None:
            parsed = self._parse(column.text if digits is None else digits)
            numbers = np.where(np.isnan(column.stored), parsed, column.stored)
        wrong = np.isnan(numbers) & column.present(skipped)
        if wrong.any():
            if (
                np.isnan(numbers).all()
                and len(column.filled) > 1
                and not column.matches("[^a-z]*[0-9][^a-z]*").any()
            ):
                raise table.fault(column, wrong, NO_NUMBERS)
            value = column.first(wrong)
            written = (digits and digits[value].as_py()) or column.written(value)
            raise table.fault(column, wrong, self._problem(tidy(written)))
        return np.where(skipped, np.nan, numbers)

    def _parse(self, text: pa.Array) -> Floats:
        other = "," if self.mark == "." else "."
        text = pc.replace_substring(text, "−", "-")
        grouped = matches(text, _grouped(self.mark, or_whole=self.stated))
        text = pc.if_else(grouped, pc.replace_substring_regex(text, f"[{other}{SPACES}]", ""), text)
        text = pc.if_else(pc.match_substring(text, other), "", text)
        return plain_numbers(pc.replace_substring(text, self.mark, "."))

    def _problem(self, written: str) -> str:
        if not self.stated and re.fullmatch(
            rf"[+−-]?[1-9][0-9]*([.,{SPACES}][0-9]{{3}})+", written
        ):
            return UNCLEAR
        if re.fullmatch(NUMBER_LIKE, written, re.IGNORECASE):
            return (
                f"does not fit this table's decimal {MARK_NAMES[self.mark]}. Use one decimal "
                "mark throughout."
            )
        return (
            "is not a number, though the column is numeric. Correct the cell, or list the value: "
            "under `below_range` or `above_range` if it is a result too low or too high to "
            "measure, and under `missing` only if there was no result."
        )


def _grouped(mark: str, or_whole: bool = False) -> str:
    """A number with thousands separators, where `mark` is the decimal mark."""
    separators = ".,".replace(mark, "") + SPACES
    optional = "?" if or_whole else ""
    return rf"[+−-]?[1-9][0-9]{{0,2}}([{separators}][0-9]{{3}})+([{mark}][0-9]+){optional}"


def rounded(numbers: Floats) -> Floats:
    """Formats keep 15 to 17 digits. Without the last few they agree, and 0.1 + 0.2 is 0.3."""
    with np.errstate(all="ignore"):
        places = SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0**places
        exact_scale = (places >= 0) & (places <= 22)
        return np.where(exact_scale, np.round(numbers * scale) / scale, numbers) + 0.0
