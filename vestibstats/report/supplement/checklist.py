"""Where the two documents address each item of the guidelines, and what is left to the authors."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import yaml

from vestibstats.render.cells import Cell, Group, Markdown
from vestibstats.render.document import Section, Table, text
from vestibstats.report.brief import Brief
from vestibstats.report.prose import TEMPLATES, Prose


class Item(NamedTuple):
    """templates/supplement/checklists.yml describes the fields."""

    number: str
    wording: str
    see: Sequence[str] = ()
    topic: str = ""
    answered_in: str = ""
    remark: str = ""


@cache
def guidelines() -> dict[str, dict[str, list[Item]]]:
    """By the table's name, then by heading."""
    written = yaml.safe_load((TEMPLATES / "supplement" / "checklists.yml").read_text("utf-8"))
    return {
        name: {
            heading: [Item(str(number), **fields) for number, fields in items.items()]
            for heading, items in groups.items()
        }
        for name, groups in written.items()
    }


def section(brief: Brief, placed: set[str]) -> Section:
    """`placed` holds the identifiers of both documents' sections, tables and figures."""
    say, about = brief.prose("supplement/checklist"), brief.study.report.about
    tables, unanswered = [], 0
    for name in ("stard", "tripod") if brief.learns else ("stard",):
        body = []
        for heading, items in guidelines()[name].items():
            lines: list[list[Cell]] = [
                [own.number, own.wording, Markdown(_where(say, own, placed, about))]
                for own in items
            ]
            body.append(Group(heading, lines))
            unanswered += sum(not text(about.get(own.topic, "")) for own in items if own.topic)
        header = ["Item", "Topic", "Where addressed"]
        tables.append(Table(name, say(name), header, body, text_columns=3))
    return Section("checklist", "Reporting checklists", [say("opening", open=unanswered), *tables])


def _where(say: Prose, item: Item, placed: set[str], about: Mapping[str, str]) -> str:
    answer = text(about.get(item.topic, ""))
    see = [*filter(None, [answer and item.answered_in]), *item.see]
    parts = [", ".join(f"@{own}" for own in dict.fromkeys(see) if own in placed), item.remark]
    if answer and not item.answered_in:
        parts.append(answer)
    elif item.topic and not answer:
        parts.append(say("further" if any(parts) else "to-supply"))
    # Not a full stop: Markdown reads an opening "@label." as the mark of a numbered example.
    return "; ".join(filter(None, parts)) or say("absent")
