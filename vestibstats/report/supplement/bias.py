"""Every model without the tests that defined the classes, and with the unlabelled patients."""

from vestibstats.render.cells import Cell
from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import cell, heading, size
from vestibstats.report.supplement.parts import prose, section
from vestibstats.report.topics import accuracy
from vestibstats.results.keys import Family
from vestibstats.results.measures import ACCURACY, AUC, RATES
from vestibstats.study.options import OVERALL

CASES = {Family.WORST_CASE: "Worst case", Family.BEST_CASE: "Best case"}


def _sections(brief: Brief) -> list[Section]:
    return section("bias-checks", "Possible biases", _incorporation(brief), _bounds(brief))


def _models(brief: Brief, family: Family) -> list[str]:
    return [
        own for own in accuracy.shown_models(brief) if brief.estimates.get(family, own, ACCURACY)
    ]


def _incorporation(brief: Brief) -> Table | None:
    family, columns, say = Family.WITHOUT_DEFINING, (*RATES, AUC), prose(brief, "bias")
    lines: list[list[Cell]] = [
        [
            brief.name(model),
            size(brief.estimates.one(family, model, ACCURACY)),
            *(cell(brief.estimates.get(family, model, own)) for own in columns),
        ]
        for model in _models(brief, family)
    ]
    header, notes = ["Model", "n", *map(heading, columns)], [say("incorporation-note")]
    return (
        Table("incorporation", say("incorporation"), header, lines, notes=notes) if lines else None
    )


def _bounds(brief: Brief) -> Table | None:
    lines: list[list[Cell]] = [
        [
            brief.name(model),
            *(cell(brief.estimates.one(case, model, own)) for own in RATES for case in CASES),
        ]
        for model in _models(brief, Family.WORST_CASE)
    ]
    say, header = prose(brief, "bias"), ["Model", *list(CASES.values()) * len(RATES)]
    spanners = [("", 1), *((heading(own), len(CASES)) for own in RATES)]
    return (
        Table("bounds", say("bounds"), header, lines, spanners, [say("bounds-note")])
        if lines
        else None
    )


TOPIC = Topic(sections=_sections).only_if(lambda brief: brief.study.primary_test == OVERALL)
