"""The logistic model's equation and odds ratios."""

from typing import Any

from vestibstats import units
from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import Section
from vestibstats.report.brief import Brief
from vestibstats.report.tables import table
from vestibstats.report.topic import Topic, section
from vestibstats.results.calls import LOGISTIC
from vestibstats.results.estimates import TOO_FEW
from vestibstats.results.exhibits import Equation
from vestibstats.results.keys import Family

MOST_TERMS = 25  # a longer equation goes to the supplement


def in_the_report(brief: Brief) -> bool:
    equation = brief.analysis.exhibit(Equation)
    return bool(equation and brief.primary == LOGISTIC and len(equation.terms) <= MOST_TERMS)


def equation_section(brief: Brief) -> Section | None:
    if not (equation := brief.analysis.exhibit(Equation)):
        return None
    say, used = brief.prose("equation"), set(equation.terms["column"])
    body = [_line(brief, term) for term in equation.terms.itertuples()]
    opening = say(
        "opening",
        intercept=units.MEASUREMENT(equation.intercept),
        terms=len(body),
        left_out=[brief.cohort.label(own) for own in brief.cohort.X if own not in used],
    )
    header = ["Variable", "Centre", "Step", "Coefficient", "Odds ratio"]
    terms = table(say, "equation", header, body)
    return section("equation", "The logistic equation", opening, terms)


def _line(brief: Brief, term: Any) -> list[Cell]:
    label = brief.cohort.label(term.column)
    if term.level is not None:
        label += f": {term.level} (against {term.reference})"
    centre, described = (
        term.centre,
        brief.estimates.select(Family.CHARACTERISTICS, test=term.column),
    )
    if any(row.method == TOO_FEW for row in described):
        centre = round(centre, 2)  # more digits would give back the count that Table 1 withholds
    numbers = [Number(own, units.MEASUREMENT) for own in (centre, term.scale, term.coefficient)]
    return [label, *numbers, Number(term.odds_ratio, units.RATIO)]


def topic(brief: Brief) -> Topic:
    return Topic(sections=[equation_section(brief)] if in_the_report(brief) else [])
