"""The co-training paper's other experiments: ways to treat missing tests, and resampling."""

from functools import partial

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Figure, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, fraction
from vestibstats.report.figures.charts import vote_sweep
from vestibstats.report.supplement.parts import prose, rate_cells, rates, rates_table, section
from vestibstats.results.calls import REPLACE, RUN1, SPREAD
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family

SINGLE_TREES = {
    SPREAD: "One tree, gaps spread over its branches",
    REPLACE: "One tree, gaps filled in",
}
RESAMPLINGS = {"none": "No resampling", "over": "Oversampling", "under": "Undersampling"}


def _sections(brief: Brief) -> list[Section]:
    say, figure = prose(brief, "experiments"), None
    if sweep := _sweep(brief):
        plot = partial(vote_sweep, sweep, rates(brief, Family.RESAMPLING, SPREAD))
        figure = Figure("resampling", say("figure"), say("alt"), plot, height_inches=2.6)
    found = [
        *section("missing-strategies", "Ways to treat missing tests", _strategies(brief)),
        *section("resampling", "Resampling and the number of votes", figure),
    ]
    return section("exploratory", say("title"), say("opening"), *found) if found else []


def _strategies(brief: Brief) -> Table | None:
    family, say = Family.MISSING_STRATEGIES, prose(brief, "experiments")
    if not brief.estimates.select(family):
        return None
    lines: list[list[Cell]] = [
        [name, *rate_cells(rates(brief, family, model))] for model, name in SINGLE_TREES.items()
    ]
    counts = [own for row in rates(brief, family, RUN1) for own in (fraction(row), bare(row))]
    lines.append([f"A classifier for each test ({brief.name(RUN1)})", *counts])
    notes = [say("strategies-note")]
    return rates_table("missing-strategies", say("strategies"), "Method", lines, brief.level, notes)


def _sweep(brief: Brief) -> dict[str, list[list[Row]]]:
    """For each kind of resampling, the rates when one positive test is enough, then two, ..."""
    votes = range(1, len(brief.cohort.tests) + 1)
    return {
        name: [rates(brief, Family.RESAMPLING, f"{kind}-{needed}") for needed in votes]
        for kind, name in RESAMPLINGS.items()
        if brief.estimates.select(Family.RESAMPLING)
    }


def _extras(brief: Brief) -> list[Block]:
    body = [
        Group(name, [[str(votes), *rate_cells(rows)] for votes, rows in enumerate(steps, start=1)])
        for name, steps in _sweep(brief).items()
    ]
    caption = prose(brief, "experiments")("table")
    return [rates_table("resampling", caption, "Tests needed", body, brief.level)] if body else []


TOPIC = Topic(sections=_sections, extras=_extras)
