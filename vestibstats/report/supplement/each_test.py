"""Each test's own accuracy, and what becomes of accuracy where tests were not taken."""

from functools import partial

from vestibstats.render.document import Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading, rate_cells, size
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.figures.theme import colour_of
from vestibstats.report.prose import Prose
from vestibstats.report.supplement.parts import models_by_test, run_name, whole_cohort
from vestibstats.report.tables import Header, Line, grouped, rates_header, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import accuracy
from vestibstats.report.topics.subjects import Subject
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, SENSITIVITY


def topic(brief: Brief) -> Topic:
    say, models = brief.prose("supplement/each_test"), models_by_test(brief)
    headed = {"Models": [Subject(brief, own) for own in accuracy.shown_models(brief)]}
    for model in models[-1:]:
        tests = [Subject(brief, model, test, brief.test(test)) for test in brief.cohort.tests]
        headed[f"Each test in {run_name(brief, model)}"] = tests
    shares = partial(whole_cohort, say, "Model or test", headed)
    lacking = shares(everyone=False), tests_taken(brief)
    return Topic(
        sections=[
            section("each-test", "Accuracy of each test", _accuracy(brief, say, models)),
            section("denominators", "Accuracy where tests were not taken", *lacking),
        ],
        extras=[shares(everyone=True), _forest(brief, say, models)],
    )


def _accuracy(brief: Brief, say: Prose, models: list[str]) -> Table | None:
    def line(test: str) -> Line:
        rows = [brief.row(model, measure, test) for measure in RATES for model in models]
        return [brief.test(test), size(rows[0]), size(rows[-1]), *map(cell, rows)]

    if not models:
        return None
    names = [run_name(brief, own) for own in models] if models[1:] else [f"({brief.level} CI)"]
    header: Header = ["Test", "Cases", "Non-cases", *((heading(own), names) for own in RATES)]
    return table(say, "accuracy", header, list(map(line, brief.cohort.tests)), explain=True)


def tests_taken(brief: Brief) -> Table | None:
    body, small = dict[str, list[Line]](), False
    for model in dict.fromkeys([brief.primary, *models_by_test(brief)[-1:]]):
        lines = body[brief.name(model)] = []
        for row in brief.estimates.select(Family.TESTS_TAKEN, model=model, measure=SENSITIVITY):
            rows = [brief.beside(row, own) for own in RATES]
            if sum(own.n for own in rows) < brief.study.statistics.smallest_group:
                small = True
            else:
                lines.append([str(row.key.tests_taken), *rate_cells(rows)])
    if len(body[brief.name(brief.primary)]) == 1 and not small:
        return None
    say = brief.prose("supplement/each_test", alone=len(body) == 1, small=small)
    header = rates_header("Tests taken", brief.level)
    return table(say, "tests-taken", header, grouped(body), explain=True)


def _forest(brief: Brief, say: Prose, models: list[str]) -> Figure | None:
    points = [
        Point(brief.test(test), brief.row(own, rate, test), run_name(brief, own), colour_of(own))
        for test in brief.cohort.tests
        for own in models
        for rate in RATES
    ]
    return forest_figure("accuracy", say("forest"), say("forest-alt"), points) if points else None
