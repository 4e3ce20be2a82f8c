"""What the stacked and logistic models learnt."""

from vestibstats.render.cells import Cell, Fraction
from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare
from vestibstats.report.supplement.parts import prose, section
from vestibstats.report.topics import equation
from vestibstats.results import calls, quantities
from vestibstats.results.keys import Family


def _sections(brief: Brief) -> list[Section]:
    formula = [] if equation.in_the_report(brief) else equation.sections(brief)
    return [*section("weights", "The stacked model’s weights", _weights(brief)), *formula]


def _weights(brief: Brief) -> Table | None:
    lines: list[list[Cell]] = []
    for row in brief.estimates.select(Family.STACKED_MODEL, measure=quantities.WEIGHT):
        test = row.key.test
        best = brief.estimates.get(Family.SELECTION, calls.BEST_TEST, quantities.CHOSEN, test)
        lines.append(
            [brief.test(test), bare(row), Fraction(int(best.k) if best else 0, int(row.n))]
        )
    say, header = (
        prose(brief, "models"),
        ["Test", "Weight", "Training sets in which it was the best test"],
    )
    table = Table("weights", say("weights"), header, lines, notes=[say("weights-note")])
    return table if lines[1:] else None


TOPIC = Topic(sections=_sections)
