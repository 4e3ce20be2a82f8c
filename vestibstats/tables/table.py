"""A table as read from any format, and the limits on its size."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.spelling import name_key, natural_order, quoted, tidy

MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 250_000_000
FIRST_ROW = 2  # of data, in a spreadsheet whose first row is the header

Rows = NDArray[np.int64]  # as a spreadsheet numbers them


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # its name in messages
    columns: list[Column]
    rows: Rows
    separator: str = ""  # of a text file
    sheet: str | None = None  # of a workbook that has several
    notes: int = 0  # lines of text below the table that the reader passed over
    headerless: bool = False  # the names look like the first patient's values

    @classmethod
    def from_frame(cls, source: str, frame: pd.DataFrame) -> Self:
        check_size(source, *frame.shape)
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        columns = [Column.from_series(tidy(str(name)), cells) for name, cells in frame.items()]
        return cls(source, columns, np.arange(len(frame)) + FIRST_ROW).with_own_names()

    def with_own_names(self) -> Self:
        """Columns that share a name are numbered, unless their cells are the same too."""
        columns = []
        for name, (first, *others) in self._by_name.items():
            if name and not all(_same_cells(first, other) for other in others):
                columns += [(c, numbered(name, at)) for at, c in enumerate([first, *others], 1)]
            else:
                columns += [(first, name), *((other, "") for other in others)]
        names = dict(columns)
        renamed = [c if names[c] == c.name else replace(c, name=names[c]) for c in self.columns]
        return replace(self, columns=renamed)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns if column.name]

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        columns: dict[str, list[Column]] = {}
        for column in self.columns:
            columns.setdefault(column.name, []).append(column)
        return columns

    def __getitem__(self, name: str) -> Column:
        column, *others = self._by_name[name]
        if others:
            raise InputError(
                f"{self.source} has {len(others) + 1} columns named {name!r}. "
                "Give each its own name."
            )
        if column.unreadable:
            raise InputError(
                f"{self.source}, column {name!r} holds lists, not one value for each patient. "
                "Save it as a plain column, or take it out of the study."
            )
        return column

    def take(self, rows: Mask) -> Self:
        if rows.all():
            return self
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, rows=self.rows[rows])

    def with_columns(self, columns: list[Column]) -> Self:
        """Each replaces the column of its name, or is added."""
        new = {column.name: column for column in columns}
        kept = [new.get(column.name, column) for column in self.columns]
        return replace(self, columns=kept + [c for c in columns if c.name not in self._by_name])

    def fault(self, column: Column, wrong: Mask, problem: str) -> InputError:
        """An error at the first cell whose value is `wrong`; `problem` follows the value."""
        at = np.flatnonzero(wrong[column.codes])
        written = column.written(column.codes[at[0]])
        rows = self.rows if column.rows is None else column.rows
        others = ", ".join(map(str, rows[at[1:4]])) + (", ..." if len(at) > 4 else "")
        also = f" The same goes for {'rows' if len(at) > 2 else 'row'} {others}" if others else ""
        return InputError(
            f"{self.source}, row {rows[at[0]]}, column {column.name!r}: "
            f"{quoted([written]) if written else 'an empty cell'} {problem}"
            f"{also}{'.' if 1 < len(at) <= 4 else ''}"
        )


class Names:
    """The columns, or the tests, among which a study's spellings are looked up."""

    def __init__(self, names: list[str], what: str) -> None:
        self.names = list(dict.fromkeys(names))
        self.what = what  # completes "'x' is not ..."
        self._by_key: dict[str, list[str]] = {}
        for name in self.names:
            self._by_key.setdefault(name_key(name), []).append(name)

    def find(self, name: str) -> str | None:
        alike = self._by_key.get(name_key(name), [])
        if tidy(name) in alike:
            return tidy(name)
        if len(alike) > 1:
            raise InputError(f"{name!r} could be any of {quoted(alike)}. Spell it as one of them.")
        if not alike and name_key(numbered(name, 2)) in self._by_key:
            raise InputError(
                f"The table has at least 2 columns named {name!r}. In the study, call the first "
                f"{numbered(name, 1)!r} and the second {numbered(name, 2)!r}, or rename them."
            )
        return alike[0] if alike else None

    def one(self, name: str, option: str) -> str:
        found = self.find(name)
        if found is None:
            raise InputError(f"{option}: {name!r} is not {self.what}.{self._hint(name)}")
        return found

    def matching(self, patterns: list[str], option: str) -> list[str]:
        """A name stands for itself even if it looks like a pattern.

        A pattern's matches are sorted, so that no result depends on the file's column order.
        """
        found = []
        for pattern in patterns:
            if self.find(pattern) or not set(pattern) & set("*?["):
                found.append(self.one(pattern, option))
                continue
            folded = name_key(pattern)
            keys = [key for key in self._by_key if fnmatchcase(key, folded)]
            if not keys:
                raise InputError(
                    f"{option}: the pattern {pattern!r} matches nothing that is {self.what}."
                    f"{self._hint(pattern)}"
                )
            found += sorted((name for key in keys for name in self._by_key[key]), key=natural_order)
        return list(dict.fromkeys(found))

    def _hint(self, name: str) -> str:
        return did_you_mean(name, self.names) or f" Choose from {quoted(self.names, 12)}."


def numbered(name: str, place: int) -> str:
    return f"{name} ({place})"


def _same_cells(one: Column, other: Column) -> bool:
    return bool(
        np.array_equal(one.codes, other.codes)
        and np.array_equal(one.stored, other.stored, equal_nan=True)
        and one.text.equals(other.text)
    )


def check_size(source: str, rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"{source} has {count:,} {unit}; the limit is {limit:,}. "
                "Save the study's own patients and columns as a smaller file."
            )
