"""What a table holds. A cell keeps its value and its unit apart until a writer prints it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan

from vestibstats.units import COUNT, Unit


@dataclass(frozen=True)
class Number:
    """`95.6`, or with limits `95.6 (93.9 to 96.9)`. NaN prints as "not estimable"."""

    value: float
    unit: Unit = COUNT
    low: float = nan
    high: float = nan
    reason: str = ""  # why it is not estimable, for a note under the table


@dataclass(frozen=True)
class Fraction:
    """`717/750`."""

    k: int
    n: int


@dataclass(frozen=True)
class Tally:
    """A count with its share of `n`: `717 (95.6%)`."""

    k: int
    n: int


@dataclass(frozen=True)
class Markdown:
    """Words that may refer to a table or cite. Users' text must enter through `text()`."""

    source: str


# A string is plain text. None is a cell that does not apply, and prints as a dash.
Cell = str | Number | Fraction | Tally | Markdown | None


@dataclass(frozen=True)
class Group:
    """Rows set in by a step under a heading.

    The heading is words that span the table, or a row of its own cells.
    """

    heading: str | Sequence[Cell]
    rows: Sequence["Sequence[Cell] | Group"]


def cells_of(rows: Sequence[Sequence[Cell] | Group]) -> Iterator[Cell]:
    """Every cell in reading order, the groups' headings included."""
    for row in rows:
        if isinstance(row, Group):
            yield from [row.heading] if isinstance(row.heading, str) else row.heading
            yield from cells_of(row.rows)
        else:
            yield from row
