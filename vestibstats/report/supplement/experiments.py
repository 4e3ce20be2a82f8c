"""The co-training paper's other experiments: ways to treat missing tests, and resampling."""

from functools import partial

from vestibstats.render.cells import Group
from vestibstats.render.document import Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, fraction, rate_cells
from vestibstats.report.figures.charts import vote_sweep
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Line, rates_header, table
from vestibstats.report.topic import Topic, section
from vestibstats.results.calls import REPLACE, RUN1, SPREAD
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family

SINGLE_TREES = {
    SPREAD: "One tree, gaps spread over its branches",
    REPLACE: "One tree, gaps filled in",
}
RESAMPLINGS = {"none": "No resampling", "over": "Oversampling", "under": "Undersampling"}


def topic(brief: Brief) -> Topic:
    say, sweep, figure = brief.prose("supplement/experiments"), _sweep(brief), None
    if sweep:
        plot = partial(vote_sweep, sweep, brief.rates(Family.RESAMPLING, SPREAD))
        figure = Figure("resampling", say("figure"), say("alt"), plot, height_inches=2.6)
    found = (
        section("missing-strategies", "Ways to treat missing tests", _strategies(brief, say)),
        section("resampling", "Resampling and the number of votes", figure),
    )
    body = [
        Group(name, [[str(votes), *rate_cells(rows)] for votes, rows in enumerate(steps, start=1)])
        for name, steps in sweep.items()
    ]
    opening = say("opening") if any(found) else None
    return Topic(
        sections=[section("exploratory", say("title"), opening, *found)],
        extras=[table(say, "resampling", rates_header("Tests needed", brief.level), body)],
    )


def _strategies(brief: Brief, say: Prose) -> Table | None:
    if not brief.estimates.select(family := Family.MISSING_STRATEGIES):
        return None
    lines: list[Line] = [
        [name, *rate_cells(brief.rates(family, model))] for model, name in SINGLE_TREES.items()
    ]
    counts = [own for row in brief.rates(family, RUN1) for own in (fraction(row), bare(row))]
    lines.append([f"A classifier for each test ({brief.name(RUN1)})", *counts])
    return table(say, "missing-strategies", rates_header("Method", brief.level), lines)


def _sweep(brief: Brief) -> dict[str, list[list[Row]]]:
    """For each kind of resampling, the rates when one positive test is enough, then two, ..."""
    votes = range(1, len(brief.cohort.tests) + 1)
    return {
        name: [brief.rates(Family.RESAMPLING, f"{kind}-{needed}") for needed in votes]
        for kind, name in RESAMPLINGS.items()
        if brief.estimates.select(Family.RESAMPLING)
    }
