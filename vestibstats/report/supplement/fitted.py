"""What the stacked and logistic models learnt."""

from vestibstats.render.cells import Fraction
from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import equation
from vestibstats.results import calls, quantities
from vestibstats.results.keys import Family


def topic(brief: Brief) -> Topic:
    formula = None if equation.in_the_report(brief) else equation.equation_section(brief)
    weights = section("weights", "The stacked model’s weights", _weights(brief))
    return Topic(sections=[weights, formula])


def _weights(brief: Brief) -> Table | None:
    lines: list[Line] = []
    for row in brief.estimates.select(Family.STACKED_MODEL, measure=quantities.WEIGHT):
        test = row.key.test
        best = brief.estimates.get(Family.SELECTION, calls.BEST_TEST, quantities.CHOSEN, test)
        lines.append(
            [brief.test(test), bare(row), Fraction(int(best.k) if best else 0, int(row.n))]
        )
    header = ["Test", "Weight", "Training sets in which it was the best test"]
    return table(brief.prose("supplement/models"), "weights", header, lines) if lines[1:] else None
