"""What a table holds. A cell keeps its value and its unit apart until a writer prints it."""

from collections.abc import Sequence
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
    mark: str = ""  # a sign that leads to one of the table's notes, such as †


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
