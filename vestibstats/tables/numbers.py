"""Telling numbers from words, and reading them with the table's decimal mark."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vestibstats.tables.column import Column, Floats, Mask, matches, plain_numbers
from vestibstats.tables.table import Table

SIGNIFICANT_DIGITS = 12
VALUES_SAMPLED = 1_000  # of each column, for the decimal mark
INFINITE = r"[+−-]?(?:inf|infinity|∞)"
SPACES = " \u00a0\u202f\u2009'’"
# Digits with any marks: meant as a number, whether or not it can be read as one.
NUMBER_LIKE = (
    rf"[+−-]?(?:(?:[0-9]{{1,3}}(?:[.,{SPACES}][0-9]{{3}})+|[0-9]+)(?:[.,][0-9]*)?|[.,][0-9]+)"
    rf"(?:e[+-]?[0-9]+)?|{INFINITE}"
)
EITHER_WAY = r"[+−-]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # 1.234 is a decimal or a thousand
MARK_NAMES = {".": "point", ",": "comma"}
UNCLEAR = (
    "could be a decimal or have a thousands separator. Add `decimal: point` or `decimal: comma` "
    "to the study, as the file has it."
)


def is_numeric(column: Column, missing: Mask) -> bool:
    """Whether most filled cells are numbers. An empty column counts as numeric."""
    numeric = ~np.isnan(column.numbers)
    if not (numeric | missing).all():
        numeric |= column.matches(NUMBER_LIKE)
    filled = column.counts[~missing].sum()
    return bool(filled == 0 or 2 * column.counts[numeric & ~missing].sum() > filled)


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
                if (unclear := column.matches(EITHER_WAY)).any():
                    raise table.fault(column, unclear, UNCLEAR)
        return cls("," if commas > points else ".")

    def read(self, table: Table, column: Column, missing: Mask) -> Floats:
        """Each distinct value as a number. Anything that is neither that nor missing is refused."""
        numbers = column.numbers
        if self.mark == "," or (np.isnan(numbers) & ~missing).any():
            numbers = np.where(np.isnan(column.stored), self._parse(column.text), column.stored)
        wrong = ~np.isfinite(numbers) & ~missing & (column.counts > 0)
        if wrong.any():
            first = np.argmax(wrong[column.codes])
            written = column.written(column.codes[first])
            raise table.fault(column, wrong, self._problem(written, on_top=first == 0))
        return rounded(np.where(missing, np.nan, numbers))

    def _parse(self, text: pa.Array) -> Floats:
        other = "," if self.mark == "." else "."
        text = pc.replace_substring(text, "−", "-")
        grouped = matches(text, _grouped(self.mark, or_whole=self.stated))
        text = pc.if_else(grouped, pc.replace_substring_regex(text, f"[{other}{SPACES}]", ""), text)
        text = pc.if_else(pc.match_substring(text, other), "", text)
        return plain_numbers(pc.replace_substring(text, self.mark, "."))

    def _problem(self, written: str, on_top: bool) -> str:
        if re.fullmatch(rf"{INFINITE}|[+-]?[0-9.,]+e\+?[0-9]{{3,}}", written, re.IGNORECASE):
            return "is infinite. Correct the value or empty the cell."
        if not self.stated and re.fullmatch(
            rf"[+−-]?[1-9][0-9]*([.,{SPACES}][0-9]{{3}})+", written
        ):
            return UNCLEAR
        if re.fullmatch(NUMBER_LIKE, written, re.IGNORECASE):
            return (
                f"does not fit this table's decimal {MARK_NAMES[self.mark]}. Use one decimal "
                "mark throughout, or list the column under `nominal` if it holds codes."
            )
        if written[0] in "<>≤≥":
            return (
                "is a limit, not a number. Replace it with the number that the analysis should "
                "use, or list the column under `nominal`."
            )
        return (
            "is not a number, though the column is numeric. Correct the cell, list the value "
            "under `missing`, or list the column under `nominal`."
            + " If this row holds units or a second header, delete it."
            * bool(on_top)
        )


def _grouped(mark: str, or_whole: bool = False) -> str:
    """A number with thousands separators, where `mark` is the decimal mark."""
    separators = ".,".replace(mark, "") + SPACES
    return rf"[+−-]?[1-9][0-9]{{0,2}}([{separators}][0-9]{{3}})+([{mark}][0-9]+){'?' * or_whole}"


def rounded(numbers: Floats) -> Floats:
    """Formats keep 15 to 17 digits. Without the last few they agree, and 0.1 + 0.2 is 0.3."""
    with np.errstate(all="ignore"):
        places = SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0**places
        exact_scale = (places >= 0) & (places <= 22)
        return np.where(exact_scale, np.round(numbers * scale) / scale, numbers) + 0.0
