"""Every model at each site and in each external cohort, and the subgroups' further tables."""

from collections.abc import Sequence

from vestibstats.render.cells import Cell
from vestibstats.render.document import Block, Section, Table
from vestibstats.report import side_by_side
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import cell, heading, reasons
from vestibstats.report.supplement.parts import grouped, prose, section
from vestibstats.report.topics import accuracy, external, sites, subgroups
from vestibstats.report.topics.subjects import COMPARED, Subject, groups_of, subjects
from vestibstats.results.estimates import TOO_FEW, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC

Rows = dict[str, dict[str, list[Row | None]]]  # by heading, then by line


def _sections(brief: Brief) -> list[Section]:
    return [
        *section("external-details", "External cohorts", *_external(brief)),
        *section("site-details", "Sites", *_sites(brief)),
        *section("subgroup-details", "Subgroups", *_subgroups(brief)),
    ]


def _shown(brief: Brief, family: Family) -> list[Subject]:
    return [own for own in subjects(brief, family) if own.model in accuracy.shown_models(brief)]


def _measured(subject: Subject, family: Family, group: str = "") -> list[Row | None]:
    return [subject.row(family, measure, group) for measure in COMPARED]


def _table(brief: Brief, name: str, stub: str, rows: Rows, further: Sequence[str] = ()) -> Table:
    say = prose(brief, "groups", learns=brief.study.kind.learns)

    def shown(row: Row | None) -> Cell:
        return None if row and row.method == TOO_FEW else cell(row)

    body = {
        title: [[label, *map(shown, line)] for label, line in lines.items()]
        for title, lines in rows.items()
    }
    every = (row for lines in rows.values() for line in lines.values() for row in line)
    notes = [say(f"{name}-note"), *reasons(own for own in every if own and own.method != TOO_FEW)]
    header = [stub, *map(heading, COMPARED), *further]
    return Table(name, say(name), header, grouped(body), notes=notes)


def _external(brief: Brief) -> list[Block]:
    if not (names := list(brief.cohort.external)):
        return []
    shown, learns = _shown(brief, Family.EXTERNAL), brief.study.kind.learns

    def line(subject: Subject, name: str) -> list[Row | None]:
        gap = shown[0].row(Family.EXTERNAL_PAIRED, AUC, name, versus=subject.model)
        return _measured(subject, Family.EXTERNAL, name) + ([gap] if learns else [])

    rows = {name: {own.name: line(own, name) for own in shown} for name in names}
    further = ["AUC: primary minus this"] if learns else []
    models = _table(brief, "external-models", "Model" if learns else "Test", rows, further)
    return [models, _case_mix(brief, names[: external.MOST_ON_PAGE_ONE]), *external.further(brief)]


def _case_mix(brief: Brief, names: list[str]) -> Table:
    groups, say = [side_by_side.DEVELOPMENT, *names], prose(brief, "groups")
    columns = [*brief.cohort.described, *brief.cohort.X]
    lines = [line for own in columns for line in side_by_side.characteristic(brief, own, groups)]
    lines += side_by_side.not_taken(brief, groups)
    header = ["Characteristic", "Development", *names]
    return Table("case-mix", say("case-mix"), header, lines, notes=[say("case-mix-note")])


def _sites(brief: Brief) -> list[Block]:
    if not (names := groups_of(brief, Family.SITE)):
        return []
    rows: Rows = {}
    for subject in _shown(brief, Family.SITE):
        # With many sites, the baselines get their averages alone.
        in_full = subject.model == brief.primary or len(names) <= sites.MOST_TABULATED
        lines = {name: _measured(subject, Family.SITE, name) for name in names if in_full}
        pooled = list(sites.POOLED.items())[: 1 + (len(names) > 2)]
        rows[subject.name] = lines | {words: _measured(subject, own) for own, words in pooled}
    sizes = [sites.sizes_table(brief)] if len(names) > sites.MOST_TABULATED else []
    return [*sizes, _table(brief, "site-details", "Site", rows)]


def _subgroups(brief: Brief) -> list[Block]:
    primary = [own for own in subjects(brief, Family.SUBGROUP) if own.model == brief.primary]
    names = ["subgroups", *(f"subgroups-{number}" for number in range(2, len(primary) + 1))]
    tables: list[Block] = list(map(subgroups.table, names, primary))
    return tables[1:] if subgroups.fits_the_report(brief) else tables


TOPIC = Topic(sections=_sections)
