"""The logistic model's equation and odds ratios."""

from typing import Any

from vestibstats import units
from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.results.calls import LOGISTIC
from vestibstats.results.exhibits import Equation

MOST_TERMS = 25  # a longer equation goes to the supplement


def in_the_report(brief: Brief) -> bool:
    equation = brief.analysis.exhibit(Equation)
    return bool(equation and brief.primary == LOGISTIC and len(equation.terms) <= MOST_TERMS)


def sections(brief: Brief) -> list[Section]:
    if not (equation := brief.analysis.exhibit(Equation)):
        return []
    say, terms = brief.prose("equation"), list(equation.terms.itertuples())
    left_out = [
        brief.cohort.label(own)
        for own in brief.cohort.X
        if own not in set(equation.terms["column"])
    ]
    blocks: list[Block] = [
        say(
            "opening",
            intercept=units.MEASUREMENT(equation.intercept),
            terms=len(terms),
            left_out=left_out,
        )
    ]
    if terms:
        header = ["Variable", "Centre", "Step", "Coefficient", "Odds ratio"]
        body = [_line(brief, term) for term in terms]
        blocks.append(Table("equation", say("table"), header, body, notes=[say("table-note")]))
    return [Section("equation", "The logistic equation", blocks)]


def _line(brief: Brief, term: Any) -> list[Cell]:
    label = brief.cohort.label(term.column)
    if term.level is not None:
        label += f": {term.level} (against {term.reference})"
    numbers = [
        Number(own, units.MEASUREMENT) for own in (term.centre, term.scale, term.coefficient)
    ]
    return [label, *numbers, Number(term.odds_ratio, units.RATIO)]


TOPIC = Topic(sections=sections).only_if(in_the_report)
