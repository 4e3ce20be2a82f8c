"""What the writers of the three formats have in common.

Each writes a block as markup of its own format, so that users' text is never parsed. Only
Markdown is left for Pandoc, because it may refer to tables and cite.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

NOUNS = {"tbl": "table", "fig": "figure", "sec": "section"}  # by an identifier's prefix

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
CalloutKind = Literal["note", "warning"]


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


def plain(markdown: str, labels: Mapping[str, str], unlabelled: str = "") -> str:
    """A report's Markdown as plain text, for where there is no Pandoc. Citations are dropped.

    A reference without a label reads as `unlabelled`, or else by its name.
    """

    def replace(match: re.Match[str]) -> str:
        if reference := match["reference"]:
            kind, name = reference[1:].split("-", 1)
            return labels.get(reference[1:], unlabelled or f"{NOUNS[kind]} “{name}”")
        return match["escaped"] or match["code"] or ""

    return _MARKDOWN.sub(replace, markdown)
