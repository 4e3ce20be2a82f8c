"""Tests whose results were given: all their measures, and each against the reference test."""

from functools import partial

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, heading, p_cell
from vestibstats.report.supplement.comparisons import mcnemar
from vestibstats.report.supplement.parts import prose, quoted, section
from vestibstats.results import measures
from vestibstats.results.calls import GIVEN
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, SENSITIVITY

TESTS_IN_A_TABLE = 3
EVERY = [own for own in measures.STANDARD if own not in (measures.PPV, measures.NPV)]
FURTHER = (measures.PPV, measures.NPV, measures.YOUDEN, measures.AUC)


def _sections(brief: Brief) -> list[Section]:
    pairs = [row.key for row in brief.estimates.select(Family.PAIRED, measure=SENSITIVITY)]
    if not pairs:
        return []
    (reference,) = set(brief.cohort.tests) - {pair.test for pair in pairs}
    say, body = prose(brief, "given", versus=brief.test(reference)), []
    for measure in RATES:
        lines: list[list[Cell]] = []
        for pair in pairs:
            change, *alone = mcnemar(brief, pair, measure)
            p_values = map(p_cell, (change.p_value, change.p_adjusted))
            lines.append([brief.test(pair.test), cell(change), *map(bare, alone), *p_values])
        body.append(Group(measure.label, lines))
    header = ["Test", f"Difference, points ({brief.level} CI)", "Gained", "Lost", "p", "Holm p"]
    find = partial(brief.estimates.get, Family.PAIRED, GIVEN, versus=GIVEN)
    further: list[list[Cell]] = [
        [brief.test(own.test), *(cell(find(measure, own.test)) for measure in FURTHER)]
        for own in pairs
    ]
    headings = [heading(own, difference=True) for own in FURTHER]
    return section(
        "comparison",
        "Comparison of the tests",
        Table("paired", say("paired"), header, body, notes=[say("paired-note")]),
        Table("paired-further", say("further"), ["Test", *headings], further),
    )


def _extras(brief: Brief) -> list[Block]:
    say, tests, tables = prose(brief, "given"), list(brief.cohort.tests), list[Block]()
    for number, start in enumerate(range(0, len(tests), TESTS_IN_A_TABLE), start=1):
        some = tests[start : start + TESTS_IN_A_TABLE]
        lines: list[list[Cell]] = [
            [heading(measure), *(cell(quoted(brief, GIVEN, measure, test)) for test in some)]
            for measure in EVERY
        ]
        names = list(map(brief.test, some))
        caption = say("measures", tests=names, prevalence=brief.prevalence)
        tables.append(Table(f"measures-{number}", caption, ["Measure", *names], lines))
    return tables


TOPIC = Topic(sections=_sections, extras=_extras).only_if(lambda brief: GIVEN in brief.models)
