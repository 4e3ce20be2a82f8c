"""The logistic model's equation and odds ratios."""

import pandas as pd

from vestibstats import units
from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.results.calls import LOGISTIC
from vestibstats.results.exhibits import Equation

MOST_TERMS = 20  # a longer equation goes to the supplement


def in_the_report(brief: Brief) -> bool:
    equation = brief.analysis.exhibit(Equation)
    return bool(equation and brief.primary == LOGISTIC and len(equation.terms) <= MOST_TERMS)


def section(brief: Brief) -> Section | None:
    return None


TOPIC = Topic()
