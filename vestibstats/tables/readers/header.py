"""Finding the header among the first rows of a sheet or a text file."""

import re
from collections.abc import Sequence
from fnmatch import translate

from vestibstats.tables.spelling import NUMBER, name_key

ROWS_SEARCHED = 100
NEARLY_AS_FULL = 0.75


class Header:
    """Knows a header by the study's names and patterns; without any, by being full of words."""

    def __init__(self, expected: Sequence[str]) -> None:
        keys = {name_key(name) for name in expected}
        self._names = keys
        # A pattern without a fixed part would match any row.
        self._patterns = [re.compile(translate(k)) for k in keys if "*" in k and k.strip("*?")]

    def named(self, cells: Sequence[object]) -> int:
        """How many of the study's columns a row names."""
        keys = {name_key(cell.strip('" ')) for cell in cells if isinstance(cell, str)}
        return sum(k in self._names or any(p.match(k) for p in self._patterns) for k in keys)

    def find(self, rows: Sequence[Sequence[object]]) -> int:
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


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and not re.fullmatch(
        rf'[\s"]*({NUMBER})?[\s"]*', cell.replace(",", ".")
    )
