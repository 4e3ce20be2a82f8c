"""Accuracy in each kind of patient, with the differences and the tests of heterogeneity."""

from collections.abc import Sequence

from vestibstats import units
from vestibstats.render.cells import Cell, Group, Number
from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading, p_cell
from vestibstats.report.prose import Prose, capital, joined
from vestibstats.report.tables import table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.subjects import COMPARED, Subject, leading
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Subgroups
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, Measure
from vestibstats.results.quantities import HETEROGENEITY_OF

SUBGROUP, DIFFERENCE = Family.SUBGROUP, Family.SUBGROUP_DIFFERENCE
HETEROGENEITY = Family.SUBGROUP_HETEROGENEITY
MOST_GROUPS = 12  # with more, the table is in the supplement
MOST_NAMED = 4


def _words(brief: Brief, column: str) -> str:
    """The column's label within a sentence. A capital stays unless the column's name lacks it."""
    label = brief.cohort.label(column)
    lowered = label[:1].lower() + label[1:]
    return lowered if lowered.startswith(column) else label


def fits_the_report(brief: Brief) -> bool:
    return sum(len(own.groups) for own in brief.analysis.every(Subgroups)) <= MOST_GROUPS


def _tests(brief: Brief) -> list[Row]:
    """From the most significant to the least."""
    tests = [row for row in brief.estimates.select(HETEROGENEITY) if row.estimable]
    return sorted(tests, key=lambda row: row.p_value)


def _differing(brief: Brief, say: Prose) -> list[str]:
    return [
        say(
            "differs",
            row=row,
            subject=Subject(brief, row.key.model, row.key.test).phrase,
            column=_words(brief, row.key.group),
        )
        for row in _tests(brief)
        if brief.significant(row)
    ]


def topic(brief: Brief) -> Topic:
    if not brief.cohort.subgroups:
        return Topic()
    say = brief.prose("subgroups", columns=[_words(brief, own) for own in brief.cohort.subgroups])
    exhibits, subjects = brief.analysis.every(Subgroups), leading(brief, SUBGROUP)
    differing = _differing(brief, say)
    gaps = [row for own in RATES for row in brief.estimates.select(DIFFERENCE, measure=own)]
    reach = max((max(-row.conf_low, row.conf_high) for row in gaps), default=0)
    words = joined(
        say("opening", table=bool(subjects)),
        say(
            "verdict",
            tests=_tests(brief),
            differing=differing[:MOST_NAMED],
            more=max(len(differing) - MOST_NAMED, 0),
            reach=units.MARGIN.in_words(reach) if reach else "",
        ),
        *(say("left-out", column=_words(brief, own.column), own=own) for own in exhibits),
    )
    shown = groups_table("subgroups", subjects[0]) if subjects and fits_the_report(brief) else None
    return Topic(
        finding=say("finding", differing=differing[:2], more=len(differing) > 2)
        if differing
        else "",
        statistics=[say("methods")],
        sections=[section("subgroups", "Subgroups (exploratory)", words, shown)],
    )


def groups_table(name: str, subject: Subject) -> Table | None:
    brief = subject.brief
    exhibits = [own for own in brief.analysis.every(Subgroups) if own.groups]
    groups = [group for own in exhibits for group in own.groups.values()]
    wanted = [own for own in COMPARED if subject.row(SUBGROUP, own, groups[0])]
    body = [
        Group(capital(brief.cohort.label(own.column)), _lines(subject, own, wanted))
        for own in exhibits
    ]
    header = ["Group", "Cases", "Non-cases", *map(heading, wanted)]
    say = brief.prose("subgroups", subject=subject.phrase)
    return table(say, name, header, body, passage="subgroups")


def _lines(subject: Subject, own: Subgroups, wanted: Sequence[Measure]) -> list[list[Cell]]:
    fewest, levels = subject.brief.study.statistics.smallest_group, _levels(own)
    lines: list[list[Cell]] = []
    for level, group in own.groups.items():
        sizes = subject.class_sizes(SUBGROUP, group) or (0, 0)
        behind = dict(zip(COMPARED, (*sizes, min(sizes)), strict=True))
        cells = [
            cell(subject.row(SUBGROUP, measure, group)) if behind[measure] >= fewest else "too few"
            for measure in wanted
        ]
        lines.append([level, *(_size(size, fewest) for size in sizes), *cells])
    gaps = subject.brief.estimates.select(DIFFERENCE, model=subject.model, test=subject.test)
    for group, versus in dict.fromkeys((row.key.group, row.key.versus) for row in gaps):
        if group in levels:
            rows = (subject.row(DIFFERENCE, measure, group, versus=versus) for measure in wanted)
            lines.append([f"{levels[group]} minus {levels[versus]}", "", "", *map(cell, rows)])
    tests = [subject.row(HETEROGENEITY, HETEROGENEITY_OF[of], own.column) for of in wanted]
    if any(tests):
        plain = [p_cell(row.p_value) if row else None for row in tests]
        adjusted = [p_cell(row.p_adjusted) if row else None for row in tests]
        lines += [["Heterogeneity, p", "", "", *plain], ["Adjusted p", "", "", *adjusted]]
    return lines


def _levels(own: Subgroups) -> dict[str, str]:
    """Each group's name in a difference."""
    return {group: f"({level})" if " " in level else level for level, group in own.groups.items()}


def _size(count: int, fewest: int) -> Cell:
    return f"<{fewest}" if 0 < count < fewest else Number(count)
