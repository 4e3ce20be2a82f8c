"""The widths of a table's columns on paper, and where its numbers line up. Lengths are in ems."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from vestibstats.render.cells import Markdown
from vestibstats.render.layout import Figures, Layout, Printed
from vestibstats.render.markup import plain

TEXT_WIDTH_POINTS = 482  # A4 less its margins; Letter is a little wider
SIZES_POINTS = (9.0, 8.5, 8.0)
PADDING = 0.9
INDENT = 0.9
BOLD = 1.08
# A word longer than this is broken, and a label is squeezed below it only as a last resort.
LABEL_WIDTH = 11.0
SHORT_TABLE_LINES = 24


@dataclass(frozen=True)
class Column:
    width: float
    # The room that its numbers need before and after the units digit. None if they
    # cannot line up; the cells are then centred.
    numbers: tuple[float, float] | None


@dataclass(frozen=True)
class Fit:
    columns: list[Column]
    size_points: float
    unbroken_width: float  # the least at which no number breaks
    height_lines: int

    @property
    def short(self) -> bool:
        """Whether to keep the table on one page."""
        return self.height_lines <= SHORT_TABLE_LINES


def width_of(words: str) -> float:
    """Close to the width in a Times-like font, and exact for digits."""
    return sum(map(_letter_width, words))


def fit(table: Layout, room_points: float = TEXT_WIDTH_POINTS) -> Fit:
    """Give up, in this order: one-line headers, type size, one-line labels, one-line numbers."""
    cells = [[line.cells[at] for line in table.lines] for at in range(len(table.header))]
    stages = list(zip(*(_stages(table, *column) for column in enumerate(cells)), strict=True))
    stages = [_with_spanners(table, stage) for stage in stages]
    tightest, _, unbroken, comfortable, *_ = map(sum, stages)
    size = next((s for s in SIZES_POINTS if comfortable * s <= room_points), SIZES_POINTS[-1])
    size = min(size, room_points / tightest)
    widths = _fill(stages, room_points / size)

    columns = []
    for position, width in enumerate(widths):
        room = _number_room(cells[position]) if position >= table.text_columns else None
        columns.append(
            Column(width, room if room and sum(room) + PADDING <= width + 1e-6 else None)
        )
    lines = sum(
        max(ceil(_widest([cell]) / width) for cell, width in zip(row, widths, strict=True))
        for row in zip(*cells, strict=True)
    )
    headings = len(table.body) - len(table.lines)
    return Fit(columns, size, unbroken, lines + headings)


def _letter_width(letter: str) -> float:
    if letter in " .,":
        return 0.25
    if letter in "fijlrtI:;'!|/()[]-":
        return 0.32
    if letter in "mwMW%@—" or unicodedata.east_asian_width(letter) in "WF":
        return 0.95
    if letter.isupper():
        return 0.7
    return 0.5 if letter.isascii() and letter.isalnum() else 0.56


def _words(cell: Printed) -> str:
    return plain(cell.source, {}, "Section 0.0") if isinstance(cell, Markdown) else str(cell)


def _widest(cells: Iterable[Printed]) -> float:
    return max((width_of(_words(cell)) for cell in cells), default=0)


def _number_room(cells: Sequence[Printed]) -> tuple[float, float] | None:
    """None where the numbers are too unlike to line up, such as counts among intervals."""
    numbers = [cell for cell in cells if isinstance(cell, Figures)]
    if len({bool(number.bracket) for number in numbers}) != 1:
        return None
    return _widest(n.whole for n in numbers), _widest(n.tail for n in numbers)


def _stages(table: Layout, column: int, cells: Sequence[Printed]) -> list[float]:
    """Widths from the narrowest that holds the column to one in which nothing wraps."""
    header = table.header[column]
    numbers = [cell for cell in cells if isinstance(cell, Figures)]
    words = [w for cell in cells if not isinstance(cell, Figures) for w in _words(cell).split()]
    indent = 0 if column else INDENT * max((line.depth for line in table.lines), default=0)
    whole = _widest(cells) + indent
    needs = [
        max(
            min(LABEL_WIDTH, max(_widest(words) + indent, BOLD * _widest(header.split()))),
            _widest(part for number in numbers for part in number.parts),
        ),
        0 if numbers else min(whole, LABEL_WIDTH),
        max(sum(_number_room(cells) or ()), _widest(numbers)),
        max(min(whole, 2 * LABEL_WIDTH), min(0.6 * BOLD * width_of(header), LABEL_WIDTH)),
        whole,
        BOLD * width_of(header),
    ]
    return [max(needs[: stage + 1]) + PADDING for stage in range(len(needs))]


def _with_spanners(table: Layout, stage: Sequence[float]) -> tuple[float, ...]:
    """Widened where the longest word of a spanner would not fit over its columns."""
    widths: list[float] = []
    for words, span in table.spanners:
        below = stage[len(widths) : len(widths) + span]
        lack = min(LABEL_WIDTH, BOLD * _widest(words.split())) + PADDING - sum(below)
        widths += [width + max(lack, 0) / span for width in below]
    return tuple(widths or stage)


def _fill(stages: Sequence[Sequence[float]], room: float) -> list[float]:
    """The widths, between two stages or beyond the last, that add up to `room`."""
    beyond = [width + room for width in stages[-1]]
    low, high = next(pair for pair in pairwise([*stages, beyond]) if sum(pair[1]) > room + 1e-6)
    share = (room - sum(low)) / (sum(high) - sum(low))
    return [start + share * (end - start) for start, end in zip(low, high, strict=True)]
