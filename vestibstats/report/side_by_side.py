"""The development cohort beside external ones: their patients, and the accuracy in each."""

from collections.abc import Sequence
from functools import partial

from vestibstats.render.cells import Group, Number, Tally
from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading, quartiles, tally
from vestibstats.report.prose import capital
from vestibstats.report.tables import Line, table
from vestibstats.report.topics.subjects import COMPARED, Subject, leading
from vestibstats.results import measures, quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import Measure

DEVELOPMENT = ""  # as a `group`
MOST_DESCRIBED = 4  # columns, in the report; the supplement has them all
MOST_TESTS = 8
QUARTILES = [(own, "") for own in (quantities.MEDIAN, quantities.Q1, quantities.Q3)]
OF_RISKS = (measures.MEAN_RISK, measures.OBSERVED, measures.INTERCEPT, measures.SLOPE)


def _family(own: Family, group: str) -> Family:
    return Family.EXTERNAL_PATIENTS if group else own


def _count(brief: Brief, group: str, measure: Measure, patients: Patients | None = None) -> int:
    row = brief.estimates.get(
        _family(Family.FLOW, group), "", measure, patients=patients, group=group
    )
    return int(row.estimate) if row else 0


def head_counts(brief: Brief, group: str) -> dict[str, int]:
    """`patients` is 0 unless a patient may have several rows."""
    return {
        "rows": _count(brief, group, quantities.PATIENTS),
        "patients": _count(brief, group, quantities.DISTINCT, Patients.ALL),
        "excluded": _count(brief, group, quantities.EXCLUDED),
        **{own.value: _count(brief, group, quantities.SIZE_OF[own]) for own in list(Patients)[1:]},
    }


def cohorts_table(brief: Brief, name: str, cohorts: list[str]) -> Table | None:
    groups, subjects = [DEVELOPMENT, *cohorts], leading(brief, Family.EXTERNAL)
    described = list(brief.cohort.described)[:MOST_DESCRIBED]
    patients = [
        *_sizes(brief, groups),
        *(line for column in described for line in characteristic(brief, column, groups)),
        *(not_taken(brief, groups) if len(brief.cohort.tests) <= MOST_TESTS else []),
    ]
    body, risks = [Group("Cohort", patients)], False
    for subject in subjects:
        lines = _accuracy(subject, groups)
        risks |= measures.SLOPE in lines
        cells: list[Line] = [[heading(own), *map(cell, rows)] for own, rows in lines.items()]
        body.append(Group(subject.name, cells))
    say, header = brief.prose("external", cohorts=cohorts), ["", "Development", *cohorts]
    return table(say, name, header, body, passage="external", explain=True, risks=risks)


def _sizes(brief: Brief, groups: Sequence[str]) -> list[Line]:
    counts = [head_counts(brief, group) for group in groups]
    labels = {"patients": "Patients", "rows": capital(f"{brief.noun}s"), "unlabelled": "Unlabelled"}
    lines: list[Line] = [
        [label, *(Number(own[key]) for own in counts)]
        for key, label in labels.items()
        if any(own[key] for own in counts)
    ]
    return [*lines, ["Cases", *(Tally(own["positive"], own["labelled"]) for own in counts)]]


def not_taken(brief: Brief, groups: Sequence[str]) -> list[Line]:
    lines: list[Line] = []
    for test in brief.cohort.tests:
        find = partial(brief.estimates.one, model="", test=test, patients=Patients.ALL)
        rows = [
            find(_family(Family.MISSING, own), measure=quantities.NOT_TAKEN, group=own)
            for own in groups
        ]
        if any(row.k for row in rows):
            lines.append([f"Without {brief.test(test)}", *map(tally, rows)])
    return lines


def characteristic(brief: Brief, column: str, groups: Sequence[str]) -> list[Line]:
    """One line for a measurement, and one for each level of a category."""
    by_group = []
    for group in groups:
        family = _family(Family.CHARACTERISTICS, group)
        rows = brief.estimates.select(family, test=column, patients=Patients.ALL, group=group)
        by_group.append({(row.key.measure, row.key.level): row for row in rows})
    label, keys = brief.cohort.label(column), dict.fromkeys(key for own in by_group for key in own)
    if QUARTILES[0] in by_group[0]:
        return [[label, *(quartiles(*map(own.get, QUARTILES)) for own in by_group)]]
    levels = [level for measure, level in keys if measure == quantities.LEVEL]
    return [
        [f"{label}: {level}", *(tally(own.get((quantities.LEVEL, level))) for own in by_group)]
        for level in (levels[1:] if len(levels) == 2 else levels)
    ]


def _accuracy(subject: Subject, groups: Sequence[str]) -> dict[Measure, list[Row | None]]:
    def internal(measure: Measure) -> Row | None:
        families = (Family.METHOD, Family.ACCURACY, Family.CALIBRATION)
        return next(filter(None, (subject.row(own, measure) for own in families)), None)

    wanted = [*COMPARED, measures.PPV, measures.NPV]
    if subject.row(Family.EXTERNAL, measures.MEAN_RISK, groups[-1]):
        wanted += OF_RISKS
    lines = {
        own: [internal(own), *(subject.row(Family.EXTERNAL, own, group) for group in groups[1:])]
        for own in wanted
    }
    return {own: rows for own, rows in lines.items() if any(rows)}
