"""Where the report addresses each item of the guidelines, and what it leaves to the authors."""

from collections.abc import Mapping, Sequence

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.sections.checklist_items import STARD, TRIPOD, Item

TO_SUPPLY = "author to supply"


def section(analysis: Analysis, placed: set[str]) -> Section:
    """`placed` holds the labels of the report's sections, tables and figures."""
    about = analysis.cohort.study.report.about
    tables = [_table("stard", "STARD 2015 checklist.", STARD, placed, about)]
    words = "@tbl-stard lists the items of STARD 2015 [@bossuyt2015]"
    if analysis.cohort.study.model != "given":
        caption = "TRIPOD+AI items on the development of a model."
        tables.append(_table("tripod", caption, TRIPOD, placed, about))
        words += ", and @tbl-tripod a selection from TRIPOD+AI [@collins2024] on model development"
    words += (
        ". The wording is our own short form; the guidelines’ text is what counts. A pointer "
        "shows where an item is addressed, and is no claim of compliance."
    )
    if open_items := sum(
        row[-1].endswith(f"{TO_SUPPLY}*") for table in tables for row in table.rows
    ):
        words += (
            f" {numbers.counted(open_items, 'item needs', 'items need')} what only the authors "
            "know."
        )
    blocks: list[Block] = [words, *tables]
    return Section("checklist", "Reporting checklist", blocks)


def _table(
    name: str,
    caption: str,
    items: Mapping[str, Sequence[Item]],
    placed: set[str],
    about: Mapping[str, str],
) -> Table:
    rows: list[list[str]] = []
    for heading, group in items.items():
        rows += [[heading], *([i.number, i.wording, _where(i, placed, about)] for i in group)]
    return Table(
        name,
        caption,
        ["Item", "Topic", "Where addressed"],
        rows,
        text_columns=3,
    )


def _where(item: Item, placed: set[str], about: Mapping[str, str]) -> str:
    pointers = ", ".join(f"@{label}" for label in item.labels.split() if label in placed)
    parts = [part for part in (pointers, item.remark) if part]
    if answer := text(about.get(item.topic, "")):
        parts.append(answer)
    elif item.topic:
        parts.append(f"*further detail: {TO_SUPPLY}*" if parts else f"*{TO_SUPPLY}*")
    # Not a full stop: Markdown reads an opening "@label." as the mark of a numbered example.
    return "; ".join(parts) or "Not in this report"
