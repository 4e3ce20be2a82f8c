"""What a report is made of, before any format is chosen.

Prose, captions, notes and section titles are Markdown, where `@tbl-NAME`, `@fig-NAME`,
`@sec-NAME` and `[@key]` refer and cite; users' text must enter them through `text()`.
Everything else (cells, headers, alt text, the report's title, values) is plain text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from vestibstats.study.presentation import Presentation

if TYPE_CHECKING:
    from plotnine import ggplot

# Journal column widths: 89 mm, 140 mm and 183 mm.
WIDTH_INCHES = {"single": 3.5, "middle": 5.5, "double": 7.2}


def text(words: object) -> str:
    """Markdown that reads as exactly these words, on one line."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(words).split()))


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class Table:
    name: str  # lower case with hyphens, unique in the report; referred to as @tbl-NAME
    caption: str
    header: Sequence[str]
    # A row of one cell is the heading of the rows that follow it. A row whose first cell starts
    # with two spaces is set in by a step.
    rows: Sequence[Sequence[str]]
    # A heading above the header: (words, number of columns), covering every column.
    spanners: Sequence[tuple[str, int]] = ()
    notes: Sequence[str] = ()
    text_columns: int = 1  # the leading columns, set flush left
    markdown_columns: Sequence[int] = ()  # positions whose body cells are Markdown

    def _repr_html_(self) -> str:
        from vestibstats.render.notebook import table_html  # which imports this module

        return table_html(self)


@dataclass(frozen=True)
class Figure:
    name: str  # referred to as @fig-NAME
    caption: str  # on simulated data, the report adds that to every caption
    alt: str
    plot: Callable[[], "ggplot"]  # called when needed; the size below is applied to it
    width: Literal["single", "middle", "double"] = "double"
    height_inches: float = 3.2


@dataclass(frozen=True)
class Callout:
    title: str
    body: str
    kind: Literal["note", "warning"] = "note"


@dataclass(frozen=True)
class Listing:
    """Plain text in a fixed-width font."""

    content: str


@dataclass(frozen=True)
class Section:
    name: str  # referred to as @sec-NAME
    title: str
    blocks: Sequence["Block"]


Block = str | Table | Figure | Callout | Listing | Section


@dataclass(frozen=True)
class Report:
    title: str
    summary: Sequence[Block]  # the first page
    sections: Sequence[Section]
    appendices: Sequence[Section] = ()  # they follow the references
    subtitle: str = ""
    simulated: bool = False
    presentation: Presentation = field(default_factory=Presentation)
    values: dict[str, str] = field(default_factory=dict)  # live numbers for manuscripts

    def blocks(self) -> list[Block]:
        """Every block in reading order."""
        return list(walk([*self.summary, *self.sections, *self.appendices]))

    def caption(self, block: Table | Figure) -> str:
        """The caption as printed: it ends in a full stop, and says if the data are simulated."""
        caption = block.caption.strip()
        caption += "" if caption.endswith((".", "?")) else "."
        return f"{caption} The data are simulated." if self.simulated else caption


def identifier(block: Table | Figure | Section) -> str:
    """What a cross-reference names, after its `@`."""
    prefix = {Table: "tbl", Figure: "fig", Section: "sec"}[type(block)]
    return f"{prefix}-{block.name}"


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections too."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
