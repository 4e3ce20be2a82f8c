"""Each test's own accuracy, and what becomes of accuracy where tests were not taken."""

from vestibstats.render.cells import Cell, Number, Tally
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import cell, heading, reasons
from vestibstats.report.figures import theme
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.supplement import parts
from vestibstats.report.supplement.parts import grouped, models_by_test, prose, run_name, section
from vestibstats.report.topics import accuracy
from vestibstats.results import measures, quantities
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import RATES, SENSITIVITY
from vestibstats.study.options import OVERALL

SHARES = (quantities.DETECTED, quantities.CLEARED, quantities.FALSE_ALARMS)


def _sections(brief: Brief) -> list[Section]:
    return [
        *section("each-test", "Accuracy of each test", _accuracy(brief)),
        *section(
            "denominators",
            "Accuracy where tests were not taken",
            _whole_cohort(brief, everyone=False),
            tests_taken(brief),
        ),
    ]


def _accuracy(brief: Brief) -> Table | None:
    if not (models := models_by_test(brief)):
        return None
    found = {
        test: [brief.row(model, measure, test) for measure in RATES for model in models]
        for test in brief.cohort.tests
    }
    lines: list[list[Cell]] = [
        [brief.test(test), Number(rows[0].n), Number(rows[-1].n), *map(cell, rows)]
        for test, rows in found.items()
    ]
    say = prose(brief, "each_test")
    names = [run_name(brief, own) for own in models] if models[1:] else [f"({brief.level} CI)"]
    return Table(
        "accuracy",
        say("accuracy"),
        ["Test", "Cases", "Non-cases", *names * len(RATES)],
        lines,
        [("", 3), *((heading(measure), len(models)) for measure in RATES)],
        [say("accuracy-note"), *reasons(row for rows in found.values() for row in rows)],
    )


def _whole_cohort(brief: Brief, everyone: bool) -> Table | None:
    """Unless `everyone`, only the models and tests that left somebody unclassified."""
    estimates, labelled = brief.estimates, brief.count(Patients.LABELLED)

    def line(label: str, model: str, test: str = OVERALL) -> list[list[Cell]]:
        left = labelled - int(estimates.one(Family.ACCURACY, model, measures.ACCURACY, test).n)
        shares = [cell(estimates.one(Family.WHOLE_COHORT, model, own, test)) for own in SHARES]
        return [[label, Tally(left, labelled), *shares]] if left or everyone else []

    groups = {
        "Models": [own for m in accuracy.shown_models(brief) for own in line(brief.name(m), m)]
    }
    for model in models_by_test(brief)[-1:]:
        groups[f"Each test in {run_name(brief, model)}"] = [
            own for test in brief.cohort.tests for own in line(brief.test(test), model, test)
        ]
    if not (lines := grouped(groups)):
        return None
    say = prose(brief, "each_test")
    header = ["Model or test", "Not classified", *map(heading, SHARES)]
    spanners = [("", 2), ("Of all cases", 1), ("Of all non-cases", 2)]
    return Table("whole-cohort", say("whole"), header, lines, spanners, [say("whole-note")])


def tests_taken(brief: Brief) -> Table | None:
    groups, shown, small = dict[str, list[list[Cell]]](), [], False
    for model in dict.fromkeys([brief.primary, *models_by_test(brief)[-1:]]):
        lines = groups[brief.name(model)] = []
        for row in brief.estimates.select(Family.TESTS_TAKEN, model=model, measure=SENSITIVITY):
            count = row.key.tests_taken
            rows = parts.rates(brief, Family.TESTS_TAKEN, model, tests_taken=count)
            if sum(own.n for own in rows) < brief.study.statistics.smallest_group:
                small = True
            else:
                shown += rows
                lines.append([str(count), *parts.rate_cells(rows)])
    if not shown or (len(groups[brief.name(brief.primary)]) == 1 and not small):
        return None
    say = prose(brief, "each_test")
    caption, notes = (
        say("taken", alone=len(groups) == 1),
        [say("taken-note", small=small), *reasons(shown)],
    )
    return parts.rates_table(
        "tests-taken", caption, "Tests taken", grouped(groups), brief.level, notes
    )


def _extras(brief: Brief) -> list[Block]:
    say, models = prose(brief, "each_test"), models_by_test(brief)
    points = [
        Point(
            brief.test(test),
            brief.row(own, measure, test),
            run_name(brief, own),
            theme.colour_of(own),
        )
        for test in brief.cohort.tests
        for own in models
        for measure in RATES
    ]
    forest = forest_figure("accuracy", say("forest"), say("forest-alt"), points) if points else None
    return parts.present(_whole_cohort(brief, everyone=True), forest)


TOPIC = Topic(sections=_sections, extras=_extras).only_if(lambda brief: brief.study.kind.learns)
