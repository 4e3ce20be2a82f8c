"""The tests of a `given` study: their counts and further measures, and each against the others."""

from collections.abc import Sequence
from functools import partial

from vestibstats.render.cells import Cell, Group, Tally
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, fraction, heading, p_cell, reasons, size
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.lines import Lines, is_given
from vestibstats.report.prose import Prose
from vestibstats.report.supplement import each_test
from vestibstats.report.supplement.comparisons import mcnemar
from vestibstats.report.supplement.models import COUNTS, RATIOS
from vestibstats.report.supplement.parts import present, section
from vestibstats.results import markers, measures
from vestibstats.results.calls import GIVEN
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import RATES, SENSITIVITY, YOUDEN, Measure
from vestibstats.study.options import OVERALL

TESTS_IN_A_TABLE = 3
EVERY = [own for own in measures.STANDARD if own not in (measures.PPV, measures.NPV)]
FURTHER = (measures.PPV, measures.NPV, YOUDEN, measures.AUC)


def _sections(brief: Brief) -> list[Section]:
    lines = Lines(brief)
    say, names = lines.prose("supplement/given"), lines.deciding
    by_vote = lines.primary == OVERALL  # then the section on biases has the bounds
    return [
        *section(
            "measures",
            "Further measures of accuracy",
            _table(lines, say, "two-by-two", names, (*COUNTS, *RATIOS), Family.ACCURACY),
            _table(lines, say, "measures", names, (*measures.AT_PREVALENCE, YOUDEN)),
        ),
        *section(
            "denominators",
            "Accuracy where results were lacking",
            _indeterminate(lines, say),
            _whole_cohort(lines, say, everyone=False),
            None if by_vote else _bounds(lines, say),
        ),
        *section(
            "paired",
            "Paired comparisons",
            *_paired(lines, say),
            _combinations(lines, say),
            _grades(lines, say),
        ),
    ]


def _table(
    lines: Lines,
    say: Prose,
    name: str,
    tests: list[str],
    columns: Sequence[Measure],
    family: Family | None = None,
) -> Table | None:
    """From one family of estimates, or else from those that the report quotes."""
    find = partial(lines.get, family) if family else lines.row
    found = {test: [find(own, test) for own in columns] for test in tests}
    body: list[list[Cell]] = [[lines.label(test), *map(cell, rows)] for test, rows in found.items()]
    notes = reasons(row for rows in found.values() for row in rows)
    header = ["Test", *map(heading, columns)]
    return Table(name, say(name), header, body, notes=notes) if body else None


def _indeterminate(lines: Lines, say: Prose) -> Table | None:
    find = partial(lines.get, Family.INDETERMINATE)
    body: list[list[Cell]] = [
        [lines.label(name), fraction(row), cell(row), *(cell(find(own, name)) for own in RATES)]
        for name in lines.names
        if (row := find(markers.INDETERMINATE, name))
    ]
    header = ["Test", "n/N", f"% ({lines.brief.level} CI)", *map(heading, RATES)]
    spanners = [("", 1), ("Indeterminate", 2), ("Had they all been wrong", 2)]
    return Table("indeterminate", say("indeterminate"), header, body, spanners) if body else None


def _whole_cohort(lines: Lines, say: Prose, everyone: bool) -> Table | None:
    """Unless `everyone`, only the tests that left somebody unclassified."""
    labelled, body = lines.brief.count(Patients.LABELLED), list[list[Cell]]()
    for name in lines.deciding:
        left = labelled - int(lines.one(Family.ACCURACY, measures.ACCURACY, name).n)
        shares = [cell(lines.one(Family.WHOLE_COHORT, own, name)) for own in each_test.SHARES]
        body += [[lines.label(name), Tally(left, labelled), *shares]] if left or everyone else []
    header = ["Test", "Not classified", *map(heading, each_test.SHARES)]
    spanners = [("", 2), ("Of all cases", 1), ("Of all non-cases", 2)]
    return Table("whole-cohort", say("whole"), header, body, spanners) if body else None


def _bounds(lines: Lines, say: Prose) -> Table | None:
    cases = (Family.WORST_CASE, Family.BEST_CASE)
    body: list[list[Cell]] = [
        [lines.label(name), *(cell(lines.get(case, own, name)) for own in RATES for case in cases)]
        for name in lines.deciding
        if lines.get(Family.WORST_CASE, SENSITIVITY, name)
    ]
    header = ["Test", *["Worst case", "Best case"] * len(RATES)]
    spanners = [("", 1), *((heading(own), len(cases)) for own in RATES)]
    return Table("bounds", say("bounds"), header, body, spanners) if body else None


def _paired(lines: Lines, say: Prose) -> list[Table]:
    brief, body = lines.brief, []
    if not (
        pairs := [own.key for own in brief.estimates.select(Family.PAIRED, measure=SENSITIVITY)]
    ):
        return []
    words = partial(say, versus=lines.label(brief.study.reference_test))
    for measure in RATES:
        rows: list[list[Cell]] = []
        for pair in pairs:
            change, *alone = mcnemar(brief, pair, measure)
            p_values = map(p_cell, (change.p_value, change.p_adjusted))
            rows.append(
                [lines.label(pair.test), size(change), cell(change), *map(bare, alone), *p_values]
            )
        body.append(Group(measure.label, rows))
    header = [
        "Test",
        "n",
        f"Difference, points ({brief.level} CI)",
        "Gained",
        "Lost",
        "p",
        "Holm p",
    ]
    find = partial(lines.get, Family.PAIRED, versus=GIVEN)
    columns = [own for own in FURTHER if any(find(own, pair.test) for pair in pairs)]
    further: list[list[Cell]] = [
        [lines.label(own.test), *(cell(find(measure, own.test)) for measure in columns)]
        for own in pairs
    ]
    headings = [heading(own, difference=True) for own in columns]
    return [
        Table("paired", words("paired"), header, body, notes=[words("paired-note")]),
        Table("paired-further", words("further"), ["Test", *headings], further),
    ]


def _combinations(lines: Lines, say: Prose) -> Table | None:
    select, body = partial(lines.brief.estimates.select, Family.COMBINATION_PAIRS), []
    for name in lines.panel.combinations:
        pairs = zip(*(select(test=name, measure=own) for own in (*RATES, YOUDEN)), strict=True)
        rows: list[list[Cell]] = [
            [
                lines.label(youden.key.other_test),
                *(own for row in rates for own in (cell(row), p_cell(row.p_adjusted))),
                cell(youden),
            ]
            for *rates, youden in pairs
        ]
        body.append(Group(f"{name}, minus:", rows))
    header = ["Test", *["Points", "Holm p"] * len(RATES), YOUDEN.label]
    spanners = [("", 1), *((own.label, 2) for own in RATES), ("", 1)]
    return Table("combination-pairs", say("combinations"), header, body, spanners) if body else None


def _grades(lines: Lines, say: Prose) -> Table | None:
    columns, test = markers.WEIGHTED_KAPPAS.values(), lines.brief.test
    found = [lines.brief.estimates.select(Family.GRADES, measure=own) for own in columns]
    body: list[list[Cell]] = [
        [
            f"{test(rows[0].key.test)} with {test(rows[0].key.other_test)}",
            size(rows[0]),
            *map(cell, rows),
        ]
        for rows in zip(*found, strict=True)
    ]
    header, notes = ["Pair", "n", *map(heading, columns)], reasons(found[0])
    return Table("graded-agreement", say("grades"), header, body, notes=notes) if body else None


def _extras(brief: Brief) -> list[Block]:
    lines = Lines(brief)
    say, tests, found = lines.prose("supplement/given"), lines.panel.voters, list[Block | None]()
    if not tests:
        return []
    for number, start in enumerate(range(0, len(tests), TESTS_IN_A_TABLE), start=1):
        some = tests[start : start + TESTS_IN_A_TABLE]
        body: list[list[Cell]] = [
            [heading(measure), *(cell(lines.row(measure, test)) for test in some)]
            for measure in EVERY
        ]
        names = list(map(lines.label, some))
        found.append(
            Table(f"measures-{number}", say("every", tests=names), ["Measure", *names], body)
        )
    points = [
        Point(lines.label(name), brief.row(GIVEN, own, name))
        for name in lines.deciding
        for own in RATES
    ]
    words = lines.prose("supplement/each_test")
    return present(
        *found,
        _table(lines, say, "overall", [OVERALL], (*RATES, *measures.AT_PREVALENCE, YOUDEN)),
        _whole_cohort(lines, say, everyone=True),
        each_test.tests_taken(brief),
        forest_figure("accuracy", say("forest"), words("forest-alt"), points),
    )


TOPIC = Topic(sections=_sections, extras=_extras).only_if(is_given)
