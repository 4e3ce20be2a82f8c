"""One column of a table as read, before anything is made of its values."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from vestibstats.tables.spelling import (
    INVISIBLE,
    MISSING,
    NUMBER,
    exact_text,
    number_text,
    tidy,
    value_key,
    value_text,
)

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

LARGEST_EXACT_INTEGER = 2**53
_PADDING = '"' + INVISIBLE + "".join(filter(str.isspace, map(chr, range(0x3001))))


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as codes into the distinct values, so that each value is examined once.

    Every array but `codes` has one entry for each distinct value.
    """

    name: str
    codes: NDArray[np.int32]
    text: pa.Array  # empty where the file stores a number, or nothing
    stored: Floats  # NaN unless the file stores a number
    label: str = ""
    value_labels: dict[str, str] = field(default_factory=dict)  # by value_key of the code
    nominal: bool = False  # the file says so: a factor, a categorical
    order: tuple[str, ...] = ()  # a factor's levels, as the file lists them
    scale: Literal["ordinal", "interval"] | None = None  # the file says that the order matters
    exact: bool = False  # values that differ in letter case or in their zeros are distinct
    dates: bool = False  # the file says so, whatever the cells look like
    unreadable: bool = False  # its cells are lists or the like
    rows: NDArray[np.int64] | None = None  # in the file, where they are not the table's

    @classmethod
    def from_text(cls, name: str, cells: pa.ChunkedArray) -> Self:
        encoded = cells.combine_chunks().dictionary_encode()
        text = pc.utf8_trim(encoded.dictionary, _PADDING)
        return cls(name, encoded.indices.to_numpy(), text, np.full(len(text), np.nan))

    @classmethod
    def from_series(cls, name: str, cells: pd.Series) -> Self:
        try:
            codes, values = pd.factorize(cells)
        except (TypeError, NotImplementedError):  # cells that hold lists
            codes, values = pd.factorize(cells.map(str))
        distinct = np.asarray(values) if values.dtype.kind in "iuf" else values.to_numpy(object)
        if distinct.dtype == np.float32:
            # By way of its shortest decimal, so that 3.14 does not become 3.1400001.
            distinct = distinct.astype(str).astype(float)
        if distinct.dtype.kind == "f" or (
            distinct.dtype.kind in "iu" and (np.abs(distinct) < LARGEST_EXACT_INTEGER).all()
        ):
            stored, text = distinct.astype(float), pa.repeat("", len(distinct) + 1)
        else:
            pairs = [_number_or_text(value) for value in distinct.tolist()]
            stored = np.array([number for number, _ in pairs], dtype=float)
            text = pc.utf8_trim(pa.array([*(words for _, words in pairs), ""]), _PADDING)
        codes = np.where(codes < 0, len(stored), codes).astype(np.int32)
        column = cls(name, codes, text, np.append(stored, np.nan))
        if not isinstance(cells.dtype, pd.CategoricalDtype):
            return column
        order = tuple(tidy(str(level)) for level in cells.cat.categories)
        scale: Literal["ordinal"] | None = "ordinal" if cells.cat.ordered else None
        return replace(column, nominal=True, order=order, scale=scale)

    @classmethod
    def empty(cls, name: str, rows: int) -> Self:
        return cls(name, np.zeros(rows, dtype=np.int32), pa.array([""]), np.array([np.nan]))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.stored))

    @cached_property
    def blank(self) -> Mask:
        """Empty, or one of the usual spellings of missing."""
        spelt = pc.is_in(pc.ascii_lower(self.text), pa.array(MISSING))
        blank: Mask = spelt.to_numpy(zero_copy_only=False) & np.isnan(self.stored)
        return blank

    @cached_property
    def numbers(self) -> Floats:
        """The values that are plain numbers with a decimal point; NaN for the others."""
        return np.where(np.isnan(self.stored), plain_numbers(self.text), self.stored)

    @cached_property
    def filled(self) -> NDArray[np.intp]:
        """The values that occur and are not blank."""
        return np.flatnonzero(~self.blank & (self.counts > 0))

    def present(self, missing: Mask) -> Mask:
        """The values that occur and are not `missing`."""
        return ~missing & (self.counts > 0)

    def first(self, values: Mask) -> int:
        """Which of these values the earliest row has."""
        return int(self.codes[np.argmax(values[self.codes])])

    def matches(self, pattern: str) -> Mask:
        return matches(self.text, pattern)

    def written(self, value: int | np.integer) -> str:
        """A value as the file has it."""
        number = float(self.stored[value])
        return tidy(self.text[value].as_py()) if np.isnan(number) else number_text(number)

    def key(self, value: int | np.integer) -> str:
        return value_key(self.written(value))

    def shown(self, value: int | np.integer) -> str:
        """A value in print: its label, if it has one."""
        written, labels = self.written(value), self.value_labels
        words = labels and (labels.get(written) or labels.get(value_key(written)))
        return (exact_text if self.exact else value_text)(words or written)

    def among(self, spellings: list[str]) -> Mask:
        """The values that are one of these, by code or by label."""
        if not spellings:
            return np.zeros(len(self.stored), dtype=bool)
        exactly = np.zeros(len(self.stored), dtype=bool)
        if self.exact:
            exactly |= pc.is_in(self.text, pa.array(spellings)).to_numpy(zero_copy_only=False)
            met = self.text.filter(pa.array(exactly)).to_pylist()
            spellings = [spelling for spelling in spellings if spelling not in met]
        keys = {value_key(spelling) for spelling in spellings}
        keys |= {code for code, label in self.value_labels.items() if value_key(label) in keys}
        numbers = plain_numbers(pa.array(list(keys), pa.string()))
        found = np.isin(self.numbers, numbers[~np.isnan(numbers)])
        for value in np.flatnonzero(np.isnan(self.numbers) & (self.counts > 0)):
            found[value] = self.key(value) in keys
        return found | exactly

    def take(self, rows: Mask | NDArray[np.intp]) -> Self:
        codes = self.codes[rows]
        kept = np.bincount(codes, minlength=len(self.stored)) > 0
        renumbered = (np.cumsum(kept) - 1).astype(np.int32)[codes]
        text = self.text.filter(pa.array(kept))
        own_rows = None if self.rows is None else self.rows[rows]
        return replace(self, codes=renumbered, text=text, stored=self.stored[kept], rows=own_rows)

    def blanked(self, rows: Mask) -> Self:
        """With these cells emptied."""
        codes = np.where(rows, len(self.stored), self.codes).astype(np.int32)
        text = pa.concat_arrays([self.text, pa.array([""])])
        return replace(self, codes=codes, text=text, stored=np.append(self.stored, np.nan))


def matches(text: pa.Array, pattern: str) -> Mask:
    """Which texts match as a whole, in any letter case."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def plain_numbers(text: pa.Array) -> Floats:
    plain = matches(text, NUMBER)
    numbers = np.full(len(text), np.nan)
    numbers[plain] = pc.cast(text.filter(pa.array(plain)), pa.float64()).to_numpy()
    return numbers


def _number_or_text(value: object) -> tuple[float, str]:
    if isinstance(value, bool | np.bool_):
        return np.nan, str(value).lower()
    if isinstance(value, int) and abs(value) >= LARGEST_EXACT_INTEGER:
        return np.nan, str(value)
    if isinstance(value, Real | Decimal):
        return float(value), ""
    return np.nan, value.decode(errors="replace") if isinstance(value, bytes) else str(value)
