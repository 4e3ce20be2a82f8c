"""What the writers of the three formats have in common.

Each writes a block as markup of its own format, so that users' text is never parsed. Only
Markdown is left for Pandoc, because it may refer to tables and cite.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from vestibstats.render.document import Table

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")
_MARKDOWN = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>[^`]*)`|(?P<reference>@(?:tbl|fig|sec)-[\w-]*\w)"
    r"| ?\[@(?!tbl-|fig-|sec-)[^\]]*\]|\*+|\$"
)


@dataclass(frozen=True)
class Prose:
    markdown: str
    style: str = ""  # of the paragraph, in Word


Markup = list[str | Prose]


def printable(words: str) -> str:
    """Without control characters, which a Word file cannot hold."""
    return _CONTROL.sub(" ", words)


def joined(markup: Markup) -> Markup:
    """With neighbouring strings made one, since Quarto visits every piece many times."""
    pieces: Markup = []
    for is_string, group in groupby(markup, lambda piece: isinstance(piece, str)):
        run = list(group)
        pieces += ["".join(map(str, run))] if is_string else run
    return pieces


def plain(markdown: str, labels: Mapping[str, str]) -> str:
    """A report's Markdown as plain text, for where there is no Pandoc. Citations are dropped."""

    def replace(match: re.Match[str]) -> str:
        if reference := match["reference"]:
            kind, name = reference[1:].split("-", 1)
            noun = {"tbl": "table", "fig": "figure", "sec": "section"}[kind]
            return labels.get(reference[1:], f"{noun} “{name}”")
        return match["escaped"] or match["code"] or ""

    return _MARKDOWN.sub(replace, markdown)


def is_heading(table: Table, position: int) -> bool:
    """Whether this row heads the rows that follow it."""
    return len(table.rows[position]) == 1 < len(table.header)


def indents(table: Table) -> list[int]:
    """The steps by which each row is set in: one under a heading, one for two leading spaces."""
    steps, under_heading = [], False
    for position, row in enumerate(table.rows):
        under_heading |= is_heading(table, position)
        steps.append(under_heading + row[0].startswith("  "))
    return steps
