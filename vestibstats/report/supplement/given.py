"""The tests of a `given` study: their counts and further measures, and each against the others."""

from functools import partial

from vestibstats.render.cells import Group
from vestibstats.render.document import Block, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, discordant, fraction, heading, p_cell, p_cells, size
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose
from vestibstats.report.supplement import each_test
from vestibstats.report.supplement.parts import TWO_BY_TWO, bounds, measures_table, whole_cohort
from vestibstats.report.tables import Header, Line, by_rate, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.subjects import Subject
from vestibstats.results import markers, measures
from vestibstats.results.calls import GIVEN
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, SENSITIVITY, YOUDEN, Measure
from vestibstats.study.options import OVERALL

TESTS_IN_A_TABLE = 3
EVERY = [own for own in measures.STANDARD if own not in (measures.PPV, measures.NPV)]
FURTHER = (measures.PPV, measures.NPV, YOUDEN, measures.AUC)


def topic(brief: Brief) -> Topic:
    lines, say = Lines(brief), brief.prose("supplement/given")
    tests = [Subject(brief, GIVEN, name, lines.label(name)) for name in lines.deciding]
    further = (
        measures_table(say, "two-by-two", "Test", tests, TWO_BY_TWO, Family.ACCURACY),
        measures_table(say, "measures", "Test", tests, (*measures.AT_PREVALENCE, YOUDEN)),
    )
    by_vote = lines.primary == OVERALL  # then the section on biases has the bounds
    lacking = (
        _indeterminate(lines, say),
        whole_cohort(say, "Test", {"": tests}, everyone=False),
        None if by_vote else bounds(say, "Test", tests),
    )
    paired = *_paired(lines, say), _combinations(lines, say), _grades(brief, say)
    sections = [
        section("measures", "Further measures of accuracy", *further),
        section("denominators", "Accuracy where results were lacking", *lacking),
        section("paired", "Paired comparisons", *paired),
    ]
    return Topic(sections=sections, extras=_extras(lines, say, tests) if lines.panel.voters else [])


def _indeterminate(lines: Lines, say: Prose) -> Table | None:
    find = partial(lines.get, Family.INDETERMINATE)
    body: list[Line] = [
        [lines.label(name), fraction(row), cell(row), *(cell(find(own, name)) for own in RATES)]
        for name in lines.names
        if (row := find(markers.INDETERMINATE, name))
    ]
    share = "Indeterminate", ["n/N", f"% ({lines.brief.level} CI)"]
    worst = "Had they all been wrong", list(map(heading, RATES))
    return table(say, "indeterminate", ["Test", share, worst], body)


def _paired(lines: Lines, say: Prose) -> list[Table | None]:
    brief, find = lines.brief, partial(lines.get, Family.PAIRED, versus=GIVEN)
    tests = [row.key.test for row in brief.estimates.select(Family.PAIRED, measure=SENSITIVITY)]

    def line(rate: Measure, test: str) -> Line:
        row = lines.one(Family.PAIRED, rate, test, versus=GIVEN)
        return [lines.label(test), size(row), cell(row), *discordant(brief, row), *p_cells(row)]

    difference = f"Difference, points ({brief.level} CI)"
    header = ["Test", "n", difference, "Gained", "Lost", "p", "Holm p"]
    columns = [own for own in FURTHER if any(find(own, test) for test in tests)]
    further: list[Line] = [
        [lines.label(test), *(cell(find(own, test)) for own in columns)] for test in tests
    ]
    headings = [heading(own, difference=True) for own in columns]
    versus = lines.label(brief.study.reference_test)
    return [
        table(say, "paired", header, by_rate(line, tests), versus=versus),
        table(say, "paired-further", ["Test", *headings], further, versus=versus),
    ]


def _combinations(lines: Lines, say: Prose) -> Table | None:
    brief, body = lines.brief, []

    def line(youden: Row) -> Line:
        rates = [brief.beside(youden, own) for own in RATES]
        cells = [own for row in rates for own in (cell(row), p_cell(row.p_adjusted))]
        return [lines.label(youden.key.other_test), *cells, cell(youden)]

    for name in lines.panel.combinations:
        rows = brief.estimates.select(Family.COMBINATION_PAIRS, test=name, measure=YOUDEN)
        body.append(Group(f"{name}, minus:", list(map(line, rows))))
    header: Header = ["Test", *((own.label, ["Points", "Holm p"]) for own in RATES), YOUDEN.label]
    return table(say, "combination-pairs", header, body)


def _grades(brief: Brief, say: Prose) -> Table | None:
    linear, quadratic = markers.WEIGHTED_KAPPAS.values()
    body: list[Line] = [
        [" with ".join(brief.pair(row)), size(row), cell(row), cell(brief.beside(row, quadratic))]
        for row in brief.estimates.select(Family.GRADES, measure=linear)
    ]
    header = ["Pair", "n", heading(linear), heading(quadratic)]
    return table(say, "graded-agreement", header, body, explain=True)


def _extras(lines: Lines, say: Prose, tests: list[Subject]) -> list[Block | None]:
    brief, voters, found = lines.brief, lines.panel.voters, list[Block | None]()
    for number, start in enumerate(range(0, len(voters), TESTS_IN_A_TABLE), start=1):
        some = voters[start : start + TESTS_IN_A_TABLE]
        body: list[Line] = [
            [heading(measure), *(cell(lines.row(measure, test)) for test in some)]
            for measure in EVERY
        ]
        names = list(map(lines.label, some))
        found.append(
            Table(f"measures-{number}", say("every", tests=names), ["Measure", *names], body)
        )
    vote = Subject(brief, GIVEN, OVERALL, lines.label(OVERALL))
    points = [Point(own.name, brief.row(GIVEN, rate, own.test)) for own in tests for rate in RATES]
    alt = brief.prose("supplement/each_test")("forest-alt")
    return [
        *found,
        measures_table(say, "overall", "Test", [vote], (*RATES, *measures.AT_PREVALENCE, YOUDEN)),
        whole_cohort(say, "Test", {"": tests}, everyone=True),
        each_test.tests_taken(brief),
        forest_figure("accuracy", say("forest"), alt, points),
    ]
