"""Every model at each site and in each external cohort, and the subgroups' further tables."""

from vestibstats.render.cells import Cell
from vestibstats.render.document import Block, Table
from vestibstats.report import side_by_side
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Line, grouped, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import accuracy, external, sites, subgroups
from vestibstats.report.topics.subjects import COMPARED, Subject, groups_of, subjects
from vestibstats.results.estimates import TOO_FEW, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC


def topic(brief: Brief) -> Topic:
    say = brief.prose("supplement/groups")
    return Topic(
        sections=[
            section("external-details", "External cohorts", *_external(brief, say)),
            section("site-details", "Sites", *_sites(brief, say)),
            section("subgroup-details", "Subgroups", *_subgroups(brief)),
        ]
    )


def _shown(brief: Brief, family: Family) -> list[Subject]:
    return [own for own in subjects(brief, family) if own.model in accuracy.shown_models(brief)]


def _cell(row: Row | None) -> Cell:
    return None if row and row.method == TOO_FEW else cell(row)


def _line(label: str, subject: Subject, family: Family, group: str = "") -> Line:
    return [label, *(_cell(subject.row(family, measure, group)) for measure in COMPARED)]


def _external(brief: Brief, say: Prose) -> list[Block | None]:
    if not (names := list(brief.cohort.external)):
        return []
    shown = _shown(brief, Family.EXTERNAL)

    def line(subject: Subject, name: str) -> Line:
        gap = shown[0].row(Family.EXTERNAL_PAIRED, AUC, name, versus=subject.model)
        cells = _line(subject.name, subject, Family.EXTERNAL, name)
        return [*cells, _cell(gap)] if brief.learns else cells

    body = grouped({name: [line(own, name) for own in shown] for name in names})
    stub, further = ("Model", ["AUC: primary minus this"]) if brief.learns else ("Test", [])
    header = [stub, *map(heading, COMPARED), *further]
    models = table(say, "external-models", header, body, explain=True)
    case_mix = _case_mix(brief, say, names[: external.MOST_ON_PAGE_ONE])
    return [models, case_mix, *external.further(brief)]


def _case_mix(brief: Brief, say: Prose, names: list[str]) -> Table | None:
    groups, columns = [side_by_side.DEVELOPMENT, *names], [*brief.cohort.described, *brief.cohort.X]
    lines = [line for own in columns for line in side_by_side.characteristic(brief, own, groups)]
    lines += side_by_side.not_taken(brief, groups)
    return table(say, "case-mix", ["Characteristic", "Development", *names], lines)


def _sites(brief: Brief, say: Prose) -> list[Table | None]:
    if not (names := groups_of(brief, Family.SITE)):
        return []
    many, body = len(names) > sites.MOST_TABULATED, {}
    for subject in _shown(brief, Family.SITE):
        # With many sites, the baselines get their averages alone.
        in_full = subject.model == brief.primary or not many
        body[subject.name] = [
            *(_line(name, subject, Family.SITE, name) for name in names if in_full),
            *(_line(words, subject, own) for own, words in sites.pooled(names).items()),
        ]
    header = ["Site", *map(heading, COMPARED)]
    details = table(say, "site-details", header, grouped(body), explain=True)
    return [sites.sizes_table(brief) if many else None, details]


def _subgroups(brief: Brief) -> list[Table | None]:
    primary = [own for own in subjects(brief, Family.SUBGROUP) if own.model == brief.primary]
    names = ["subgroups", *(f"subgroups-{number}" for number in range(2, len(primary) + 1))]
    tables = list(map(subgroups.groups_table, names, primary))
    return tables[1:] if subgroups.fits_the_report(brief) else tables
