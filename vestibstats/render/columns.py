"""The widths of a table's columns on paper, and where its numbers line up. Lengths are in ems."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from vestibstats.render.document import Table
from vestibstats.render.markup import indents, is_heading, plain

TEXT_WIDTH_POINTS = 482  # A4 less its margins; Letter is a little wider
SIZES_POINTS = (9.0, 8.5, 8.0)
PADDING = 0.9
INDENT = 0.9
BOLD = 1.08
# A word longer than this is broken, and a label is squeezed below it only as a last resort.
LABEL_WIDTH = 11.0
SHORT_TABLE_LINES = 24

# `95.6 (93.9 to 96.9)`, `<0.001`, `717/750`: up to the units digit, the rest, and the interval.
_NUMBER = re.compile(
    r"([<>≤≥+−-]?(?:\d[\d,]*|∞))"
    r"([\d.,/%†‡*]*(?: to [<>+−-]?[\d.,∞%]+)?)"
    r"( [(\[][^()\[\]]{1,24}[)\]])?"
)


@dataclass(frozen=True)
class Number:
    whole: str
    rest: str
    interval: str  # with its leading space, the only place at which the cell may break


@dataclass(frozen=True)
class Column:
    width: float
    # The room that its numbers need before and after the units digit. None if they
    # cannot line up; the cells are then centred.
    numbers: tuple[float, float] | None


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    size_points: float
    unbroken_width: float  # the least at which no number breaks
    short: bool  # whether to keep the table on one page


def as_number(cell: str) -> Number | None:
    match = _NUMBER.fullmatch(cell)
    return Number(*match.groups("")) if match else None


def width_of(words: str) -> float:
    """Close to the width in a Times-like font, and exact for digits."""
    return sum(map(_letter_width, words))


def lay_out(table: Table, room_points: float = TEXT_WIDTH_POINTS) -> Layout:
    """Give up, in this order: one-line headers, type size, one-line labels, one-line numbers."""
    cells = [_cells(table, column) for column in range(len(table.header))]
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
        max(ceil(width_of(cell) / width) for cell, width in zip(row, widths, strict=True))
        for row in zip(*cells, strict=True)
    )
    headings = len(table.rows) - len(cells[0])
    return Layout(columns, size, unbroken, lines + headings <= SHORT_TABLE_LINES)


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


def _cells(table: Table, column: int) -> list[str]:
    cells = [row[column].strip() for at, row in enumerate(table.rows) if not is_heading(table, at)]
    if column in table.markdown_columns:
        return [plain(re.sub(r"@(tbl|fig|sec)-[\w-]+", "Section 0.0", c), {}) for c in cells]
    return cells


def _widest(texts: Iterable[str]) -> float:
    return max(map(width_of, texts), default=0)


def _number_room(cells: Sequence[str]) -> tuple[float, float] | None:
    """None where the numbers are too unlike to line up, such as counts among intervals."""
    numbers = list(filter(None, map(as_number, cells)))
    if len({bool(number.interval) for number in numbers}) != 1:
        return None
    return _widest(n.whole for n in numbers), _widest(n.rest + n.interval for n in numbers)


def _stages(table: Table, column: int, cells: Sequence[str]) -> list[float]:
    """Widths from the narrowest that holds the column to one in which nothing wraps."""
    header = table.header[column]
    is_text = column < table.text_columns
    numbers = [] if is_text else list(filter(None, map(as_number, cells)))
    words = [word for cell in cells if is_text or not as_number(cell) for word in cell.split()]
    indent = 0 if column else INDENT * max(indents(table), default=0)
    whole = _widest(cells) + indent
    needs = [
        max(
            min(LABEL_WIDTH, max(_widest(words) + indent, BOLD * _widest(header.split()))),
            _widest(part for n in numbers for part in (n.whole + n.rest, n.interval)),
        ),
        0 if numbers else min(whole, LABEL_WIDTH),
        max(sum(_number_room(cells) or ()), _widest(filter(as_number, cells))) if numbers else 0,
        max(min(whole, 2 * LABEL_WIDTH), min(0.6 * BOLD * width_of(header), LABEL_WIDTH)),
        whole,
        BOLD * width_of(header),
    ]
    return [max(needs[: stage + 1]) + PADDING for stage in range(len(needs))]


def _with_spanners(table: Table, stage: Sequence[float]) -> tuple[float, ...]:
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
