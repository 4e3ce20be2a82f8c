"""One subject's share of each part of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from vestibstats.render.document import Block, Section


@dataclass(frozen=True)
class Topic:
    """Whatever is blank or None does not arise in the study, and is passed over."""

    finding: str = ""  # for the abstract's results
    conclusion: str = ""
    cautions: Sequence[str] = ()
    data: Sequence[str] = ()  # paragraphs of the Methods, on the data
    models: Sequence[str] = ()  # on the models
    statistics: Sequence[str] = ()  # and on the statistical analysis
    sections: Sequence[Section | None] = ()
    extras: Sequence[Block | None] = ()  # can be placed, but are in no document


def section(name: str, title: str, *blocks: Block | None) -> Section | None:
    """Of the blocks that arise; None if none does."""
    kept = [block for block in blocks if block]
    return Section(name, title, kept) if kept else None


def sections_of(topics: Sequence[Topic]) -> list[Section]:
    return [own for topic in topics for own in topic.sections if own]


def extras_of(topics: Sequence[Topic]) -> list[Block]:
    return [own for topic in topics for own in topic.extras if own]
