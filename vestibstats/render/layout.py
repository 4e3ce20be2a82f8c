"""A table's cells as they are printed, line by line. Every writer starts from this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

from vestibstats.render.cells import Cell, Fraction, Group, Markdown, Number, Tally
from vestibstats.units import COUNT, PERCENT

DOES_NOT_APPLY = "–"


@dataclass(frozen=True)
class Figures:
    """A printed number: `95`, `.6` and `(93.9 to 96.9)`. A column lines up after `whole`."""

    whole: str
    rest: str = ""
    bracket: str = ""  # the cell may break before this, and nowhere else

    @property
    def parts(self) -> list[str]:
        return [part for part in (self.whole + self.rest, self.bracket) if part]

    @property
    def tail(self) -> str:
        """Everything after `whole`."""
        return f"{self.rest} {self.bracket}" if self.bracket else self.rest

    def __str__(self) -> str:
        return self.whole + self.tail


Printed = str | Figures | Markdown


@dataclass(frozen=True)
class Line:
    depth: int  # the number of groups that it is inside
    cells: Sequence[Printed]


@dataclass(frozen=True)
class Heading:
    """Words that span the table."""

    depth: int
    words: str


@dataclass(frozen=True)
class Layout:
    header: Sequence[str]
    body: Sequence[Line | Heading]
    spanners: Sequence[tuple[str, int]]
    notes: Sequence[str]
    text_columns: int

    @property
    def lines(self) -> list[Line]:
        return [line for line in self.body if isinstance(line, Line)]


def flattened(
    rows: Sequence[Sequence[Cell] | Group], columns: int, depth: int = 0
) -> Iterator[Line | Heading]:
    """A row with too few cells ends in empty ones."""
    for row in rows:
        first = row.heading if isinstance(row, Group) else row
        if isinstance(first, str):
            yield Heading(depth, first)
        elif len(first) > columns:
            raise ValueError(f"A row has {len(first)} cells under {columns} headers: {first}")
        else:
            yield Line(depth, [*map(printed, first), *[""] * (columns - len(first))])
        if isinstance(row, Group):
            yield from flattened(row.rows, columns, depth + 1)


def printed(cell: Cell) -> Printed:
    match cell:
        case None:
            return DOES_NOT_APPLY
        case Number():
            return _number(cell)
        case Fraction():
            return Figures(COUNT(cell.k), f"/{COUNT(cell.n)}")
        case Tally():
            share = f"({PERCENT.in_words(cell.k / cell.n)})" if cell.n else ""
            return Figures(COUNT(cell.k), "", share)
    return cell


def _number(cell: Number) -> Printed:
    if isnan(cell.value):
        return cell.unit(cell.value)
    whole, rest = cell.unit.digits(cell.value)
    if isnan(cell.low) or isnan(cell.high):
        return Figures(whole, rest)
    return Figures(whole, rest, f"({cell.unit.limits(cell.low, cell.high)})")
