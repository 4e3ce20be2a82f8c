"""Finding the header among the first rows of a sheet or a text file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from itertools import zip_longest

from vestibstats.errors import InputError
from vestibstats.tables.laboratory import RESULT_IN_WORDS
from vestibstats.tables.spelling import MISSING, NO_RESULT, NUMBER, name_key, number_text, tidy

ROWS_SEARCHED = 100
ROWS_COMPARED = 25  # with a row that may be part of the header
NEARLY_AS_FULL = 0.75

Row = Sequence[object]


@dataclass(frozen=True)
class Heading:
    names: list[str]
    labels: list[str]  # as many as names, and empty where the header gives none
    rows: int  # the data start after this many rows
    absent: bool = False  # the names look like the first patient's values


class Header:
    """Knows a header by the study's names and patterns; without any, by being full of words."""

    def __init__(self, expected: Sequence[str], given: Sequence[str] = ()) -> None:
        """`given` names the columns of a file that has no header."""
        keys = {name_key(name) for name in [*expected, *given]}
        self.given = [tidy(name) for name in given]
        self._names = keys
        # A pattern without a fixed part would match any row.
        self._patterns = [re.compile(translate(k)) for k in keys if "*" in k and k.strip("*?")]
        self._key = cache(self._key_if_named)  # the first rows repeat most of their cells

    def named(self, cells: Row) -> int:
        """How many of the study's columns a row names."""
        return len({key for cell in cells if isinstance(cell, str) and (key := self._key(cell))})

    def _key_if_named(self, cell: str) -> str:
        key = name_key(cell.strip('" '))
        return key if key in self._names or any(p.match(key) for p in self._patterns) else ""

    def find(self, rows: Sequence[Row]) -> int:
        named = [self.named(row) for row in rows]
        most = max(named)
        words = [
            len({cell for cell in row if _is_word(cell)}) if count == most else -1
            for row, count in zip(rows, named, strict=True)
        ]
        if words.count(max(words)) == 1:
            return words.index(max(words))
        # The data are words too, and the header may have a cell without a name.
        enough = NEARLY_AS_FULL * max(words)
        return next(index for index, count in enumerate(words) if count >= enough)

    def read(self, source: str, grid: Sequence[Row]) -> Heading:
        if self.given and not self._has_own(grid):
            width = max(at + 1 for row in grid for at, cell in enumerate(row) if cell != "")
            if width != len(self.given):
                raise InputError(
                    f"header: {len(self.given)} names are given, but {source} has {width} "
                    "columns. Give one name for each, in the file's order."
                )
            return Heading(self.given, [""] * width, 0)
        at = self.find(grid)
        rows = [[_text(cell) for cell in row] for row in grid[max(at - 1, 0) : at + ROWS_COMPARED]]
        above = rows.pop(0) if at else []
        names, *below = rows
        if len(below) > 1 and _continues(names, below[0], below[1:]):
            return self._joined(names, below[0], at + 2)
        if any(above) and self._needs(above, names):
            return self._joined(above, names, at + 1)
        skipped = 0
        while below[skipped : skipped + 1] == [names]:  # cells merged down
            skipped += 1
        absent = not self.named(names) and _like_a_patient(names, below)
        return Heading(names, [""] * len(names), at + 1 + skipped, absent)

    def _has_own(self, grid: Sequence[Row]) -> bool:
        """Whether a file has a header after all, as one of further patients may."""
        first, *others = map(self.named, grid)
        alone = first and not any(others) and all(_is_word(cell) or not cell for cell in grid[0])
        return bool(alone) or 2 * max([first, *others]) > len(self.given)

    def _needs(self, upper: list[str], lower: list[str]) -> bool:
        """Whether the row above the names is part of the header, rather than a title."""
        if self.named(self._joined(upper, lower, 0).names) > self.named(lower):
            return True
        repeats = len(set(filter(None, lower))) < len(list(filter(None, lower)))
        gaps = any(over and not under for over, under in zip(upper, lower, strict=False))
        return (repeats or gaps) and any(upper[1:])

    def _joined(self, upper: list[str], lower: list[str], rows: int) -> Heading:
        """Each column takes the name that the study uses, or else the shortest that is its own."""
        times, names, labels, span = Counter(lower), [], [], ""
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        groups = any(under and not over for over, under in pairs) or any(
            over and count > 1 for over, count in Counter(upper).items()
        )
        for over, under in pairs:
            span = over or (span if under and groups else "")
            both = span if under in ("", span) else f"{span} {under}".strip()
            own = span
            if groups:
                own = under if under and times[under] == 1 and _is_word(under) else both
            exact = [name for name in (both, under, over) if name_key(name) in self._names]
            if groups and both != span:
                exact = [name for name in exact if name != over and times[name] < 2]
            name = next(iter(exact), both if self.named([both]) > self.named([own]) else own)
            names.append(name)
            explained = not groups and name == over and under not in ("", over)
            labels.append(_label(over, under) if explained else "")
            if under in ("", over):
                span = ""
        return Heading(names, labels, rows)


def _label(name: str, beneath: str) -> str:
    """Beneath a name stands its unit, or a question in full."""
    return beneath if " " in beneath else f"{name} ({beneath.strip('()[]')})"


def _text(cell: object) -> str:
    return number_text(cell) if isinstance(cell, float) else tidy(str(cell))


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and not re.fullmatch(
        rf'[\s"]*({NUMBER})?[\s"]*', cell.replace(",", ".")
    )


def _is_blank(cell: str) -> bool:
    return cell.lower() in MISSING


def _columns(rows: list[list[str]]) -> list[list[str]]:
    return [[c for c in cells if not _is_blank(c)] for cells in zip_longest(*rows, fillvalue="")]


def _numeric(cells: list[str]) -> bool:
    return 2 * sum(map(_is_word, cells)) < len(cells)


def _continues(upper: list[str], lower: list[str], body: list[list[str]]) -> bool:
    """Whether the row beneath the names holds more names, or units, rather than a patient."""
    if len(lower) < 2:
        return False
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    if pairs[0][0] and pairs[0][1] in ("", pairs[0][0]) and any(u and not o for o, u in pairs):
        # Names that span several columns may stand above numbers, such as frequencies.
        spans = zip(pairs[1:], pairs, strict=False)
        if sum(bool(u and not o and before[1]) for (o, u), before in spans) > 1:
            return True
    if not all(_is_word(cell) or not cell for cell in lower):
        return False
    columns = zip(lower, _columns(body), strict=False)
    filled = [(cell, cells) for cell, cells in columns if not _is_blank(cell)]
    over_numbers = [cell for cell, cells in filled if _numeric(cells)]
    a_result = any(
        cell.lower() in NO_RESULT - {"-"} or re.fullmatch(RESULT_IN_WORDS, cell, re.IGNORECASE)
        for cell in over_numbers
    )
    # One stray word in a table of words is a slip, but beneath an empty id it is a unit.
    enough = len(over_numbers) > 1 or (over_numbers and lower[0] in ("", upper[0]))
    spanned = lower[0] in ("", upper[0]) and any(u and not o for o, u in pairs)
    recurs = any(cell in cells for cell, cells in filled)
    return bool(enough or spanned) and not a_result and not recurs


def _like_a_patient(names: list[str], body: list[list[str]]) -> bool:
    """Whether some names are like the cells beneath them, and none stands out from its column."""
    alike = 0
    for name, cells in zip(names, _columns(body), strict=False):
        if _is_blank(name) or not cells:
            continue
        if _numeric(cells):
            if _is_word(name) and not re.fullmatch(RESULT_IN_WORDS, name, re.IGNORECASE):
                return False
            alike += 1
        elif name in cells:
            alike += 1
    return 2 * alike > len(names)
