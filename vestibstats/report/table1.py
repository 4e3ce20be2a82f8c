"""The patients' characteristics by class: a short table for the report, and the full one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from vestibstats import units
from vestibstats.render.cells import Cell, Group, Number
from vestibstats.render.document import Table
from vestibstats.report.brief import CLASSES, Brief
from vestibstats.report.cells import quartiles, tally
from vestibstats.results import quantities
from vestibstats.results.estimates import TOO_FEW, WITHHELD, Row
from vestibstats.results.keys import Family, Patients
from vestibstats.tables.spelling import NO, YES, value_key
from vestibstats.tables.table import Names

MOST_ROWS = 15


@dataclass(frozen=True)
class Entry:
    """One column's lines."""

    block: Sequence[Cell] | Group
    withholds: bool

    @property
    def n_rows(self) -> int:
        return 1 + len(self.block.rows) if isinstance(self.block, Group) else 1


def short_table(brief: Brief) -> Table:
    entries = {column: _entry(brief, column) for column in _short_list(brief)}
    more = len(entries) < len(_columns(brief))
    return _table(brief, "characteristics", list(entries.values()), more)


def full_table(brief: Brief) -> Table | None:
    """The columns that the short table has no room for."""
    shown = _short_list(brief)
    entries = [_entry(brief, column) for column in _columns(brief) if column not in shown]
    return _table(brief, "characteristics-further", entries, False) if entries else None


def _columns(brief: Brief) -> list[str]:
    return [*brief.cohort.described, *brief.cohort.X]


def _short_list(brief: Brief) -> list[str]:
    """The study's choice; or else the described columns, then a column of each test in turn."""
    columns = _columns(brief)
    if asked := brief.study.report.table1:
        return Names(columns, "a described or measured column").matching(asked, "report.table1")
    in_turn = [own for turn in zip_longest(*brief.cohort.tests.values()) for own in turn if own]
    chosen, room = set(), MOST_ROWS
    for column in dict.fromkeys(
        [*brief.cohort.described, *(brief.cohort.defined_by or []), *in_turn]
    ):
        if room and (needed := _entry(brief, column).n_rows) <= room:
            chosen.add(column)
            room -= needed
    return [column for column in columns if column in chosen]


def _classes(brief: Brief) -> list[Patients]:
    """A handful of unlabelled patients would be a column of withheld figures."""
    several = brief.count(Patients.UNLABELLED) >= 2 * brief.study.statistics.smallest_group
    return list(CLASSES if several else CLASSES[:2])


def _table(brief: Brief, name: str, entries: list[Entry], more: bool) -> Table:
    say, cohort = brief.prose("patients"), brief.cohort
    names = brief.class_names
    header = [f"{names[own]} (n = {units.COUNT(brief.count(own))})" for own in _classes(brief)]
    withholds = any(entry.withholds for entry in entries)
    positives = not brief.learns and len(cohort.markers) < len(cohort.tests)
    people: list[Cell] = ["Patients", *(Number(brief.people(own)) for own in _classes(brief)), ""]
    return Table(
        name,
        say(name),
        ["Characteristic", *header, "Missing"],
        [*([people] if brief.people() else []), *(entry.block for entry in entries)],
        notes=[
            say("characteristics-note", withholds=withholds, more=more, counts_positives=positives)
        ],
    )


def _entry(brief: Brief, column: str) -> Entry:
    rows = brief.estimates.select(Family.CHARACTERISTICS, test=column)
    everyone = [row for row in rows if row.key.patients is Patients.ALL]
    by_class = [[row for row in rows if row.key.patients is own] for own in _classes(brief)]
    label, missing = brief.cohort.label(column), Number(everyone[0].estimate)
    withholds = any(row.method in (TOO_FEW, WITHHELD) for own in by_class for row in own)
    if everyone[1].key.measure == quantities.MEDIAN:
        return Entry([label, *(quartiles(*own[1:]) for own in by_class), missing], withholds)

    fewest, binary = brief.study.statistics.smallest_group, len(everyone) <= 3
    lines = {
        row.key.level: [_count(own[at], fewest, binary) for own in by_class]
        for at, row in enumerate(everyone[1:], start=1)
    }
    if binary and (named := [level for level in lines if level]):  # one of two levels says it all
        level = _level_to_show(named)
        if value_key(level) in NO and "" in lines:  # so the few who were pooled have the finding
            return Entry([label, *lines[""], missing], withholds)
        words = label if value_key(level) in YES else f"{label}: {level}"
        return Entry([words, *lines[level], missing], withholds)
    levels = [[level or "Other", *cells, ""] for level, cells in lines.items()]
    return Entry(Group([label, *[""] * len(by_class), missing], levels), withholds)


def _level_to_show(levels: list[str]) -> str:
    """The one that says yes; or else the last that does not say no."""
    return max(reversed(levels), key=lambda own: (value_key(own) in YES, value_key(own) not in NO))


def _count(row: Row, fewest: int, binary: bool) -> Cell:
    if row.method == TOO_FEW:
        return f"<{fewest}"
    if row.method == WITHHELD and binary:  # the other level has too few
        return f">{units.COUNT(row.n - fewest)}"
    return tally(row) if row.estimable else None
