"""What a report is made of, before any format is chosen.

Prose, captions, notes and section titles are Markdown, where `@tbl-NAME`, `@fig-NAME`,
`@sec-NAME` and `[@key]` refer and cite; users' text must enter them through `text()`.
Everything else (string cells, headers, alt text, the report's title, values) is plain text.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from vestibstats.render.cells import Cell, Group
from vestibstats.render.layout import Layout, flattened
from vestibstats.render.markup import CalloutKind
from vestibstats.render.notebook import table_html
from vestibstats.study.presentation import Presentation

if TYPE_CHECKING:
    from plotnine import ggplot
    from plotnine.composition import Compose

# Journal column widths: 89 mm, 140 mm and 183 mm.
WIDTH_INCHES = {"single": 3.5, "middle": 5.5, "double": 7.2}
SIMULATED_MARK = "Simulated data"  # in the running header, and inside each figure
SIMULATED_SENTENCE = "The data are simulated."  # in a caption that stands outside the report


def text(words: object) -> str:
    """Markdown that reads as exactly these words, on one line."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(words).split()))


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class Table:
    name: str  # lower case with hyphens, unique in the report; referred to as @tbl-NAME
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell] | Group]
    # A heading above the header: (words, number of columns), covering every column.
    spanners: Sequence[tuple[str, int]] = ()
    notes: Sequence[str] = ()
    text_columns: int = 1  # the leading columns, set flush left

    def layout(self) -> Layout:
        body = list(flattened(self.rows, len(self.header)))
        return Layout(self.header, body, self.spanners, self.notes, self.text_columns)

    def _repr_html_(self) -> str:
        return table_html(self.caption, self.layout())


@dataclass(frozen=True)
class Figure:
    name: str  # referred to as @fig-NAME
    caption: str
    alt: str
    plot: Callable[[], "ggplot | Compose"]  # called when needed; `a | b | c` sets panels in a row
    width: Literal["single", "middle", "double"] = "double"
    height_inches: float = 3.2

    def sized_plot(self) -> "ggplot | Compose":
        """The plot at the size that it has in the report."""
        from plotnine import theme  # slow to import

        return self.plot() + theme(figure_size=(WIDTH_INCHES[self.width], self.height_inches))


@dataclass(frozen=True)
class Abstract:
    """A structured abstract."""

    parts: Sequence[tuple[str, str]]  # a plain label, such as "Objective", and its Markdown


@dataclass(frozen=True)
class Callout:
    title: str
    body: str
    kind: CalloutKind = "note"


@dataclass(frozen=True)
class Listing:
    """Plain text in a fixed-width font."""

    content: str


@dataclass(frozen=True)
class Section:
    name: str  # referred to as @sec-NAME
    title: str
    blocks: Sequence["Block"]


Block = str | Table | Figure | Abstract | Callout | Listing | Section


@dataclass(frozen=True)
class Report:
    title: str
    summary: Sequence[Block]  # comes before the numbered sections
    sections: Sequence[Section]
    supplement: Sequence[Section] = ()  # a second document, numbered S1, S2 and so on
    subtitle: str = ""
    simulated: bool = False
    presentation: Presentation = field(default_factory=Presentation)
    values: Mapping[str, str] = field(default_factory=dict)  # live numbers for manuscripts
    # From an identifier, such as "tbl-headline", to the one that holds its content. An alias is
    # passed over if the report has a block of its name, or lacks its target.
    aliases: Mapping[str, str] = field(default_factory=dict)
    extras: Sequence[Block] = ()  # can be placed and have files, but stand in neither document

    def blocks(self) -> list[Block]:
        """Every block in reading order, and then the extras."""
        return list(walk([*self.summary, *self.sections, *self.supplement, *self.extras]))

    def named(self) -> dict[str, Table | Figure | Section]:
        """Everything that can be placed or referred to, by identifier. The aliases come last."""
        own: dict[str, Table | Figure | Section] = {}
        for block in self.blocks():
            if isinstance(block, Table | Figure | Section):
                if identifier(block) in own:
                    raise ValueError(f"The report has more than one {identifier(block)}.")
                own[identifier(block)] = block
        return own | {a: own[to] for a, to in self.aliases.items() if a not in own and to in own}

    def tables(self) -> dict[str, Table]:
        """By name or alias, with the captions that they have outside the report."""
        return {
            name.removeprefix("tbl-"): replace(block, caption=self.caption(block))
            for name, block in self.named().items()
            if isinstance(block, Table)
        }

    def figures(self) -> dict[str, Figure]:
        """By name or alias."""
        return {
            name.removeprefix("fig-"): block
            for name, block in self.named().items()
            if isinstance(block, Figure)
        }

    def caption(self, block: Table | Figure) -> str:
        """The caption outside the report, where no running header marks simulated data."""
        caption = sentence(block.caption)
        return f"{caption} {SIMULATED_SENTENCE}" if self.simulated else caption


def sentence(words: str) -> str:
    """With a full stop at its end."""
    words = words.strip()
    return words if words.endswith((".", "?")) else f"{words}."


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
