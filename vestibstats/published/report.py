"""The report on the vestibular paper's own tables. Its prose fits that paper alone."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from vestibstats import units
from vestibstats.published.estimates import (
    LEVEL,
    NET_GAIN,
    PAIRINGS,
    POSITIVE_RATE,
    Figures,
    published_estimates,
    read_figures,
    redundancy_key,
)
from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Callout, Figure, Report, Section, Table
from vestibstats.report.cells import bare, cell, fraction, heading, rate_cells
from vestibstats.report.figures import theme
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.figures.heat_map import heat_map
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Header, rates_header, spanned_table
from vestibstats.results import measures
from vestibstats.results.calls import RUN1, RUN2, RUNS
from vestibstats.results.estimates import Estimates, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, Measure
from vestibstats.study.options import OVERALL

LEVEL_WORDS = units.STATED_PERCENT.in_words(LEVEL)
PRINTED = (*RATES, measures.ACCURACY)
FURTHER = (
    measures.ACCURACY,
    measures.PPV,
    measures.NPV,
    measures.LR_POSITIVE,
    measures.LR_NEGATIVE,
    measures.YOUDEN,
)


@dataclass(frozen=True)
class Paper:
    """What was printed, and what follows from it."""

    figures: Figures
    found: Estimates

    @property
    def say(self) -> Prose:
        sizes = self.found.select(Family.CLASS_SIZES)
        size = {row.key.measure.name: int(row.estimate) for row in sizes}
        shared = {"paper": self.figures, "size": size, "level": LEVEL_WORDS}
        return Prose("prose", Path(__file__).parent, **shared)

    @property
    def lines(self) -> list[str]:
        return [*self.figures.tests, OVERALL]

    @property
    def kappas(self) -> dict[tuple[str, str], Row]:
        pairs = combinations(self.figures.tests, 2)
        return {pair: self.found[redundancy_key(measures.KAPPA, *pair)] for pair in pairs}

    def accuracy(self, run: str, measure: Measure, test: str = OVERALL) -> Row:
        return self.found.one(Family.ACCURACY, run, measure, test)

    def gain(self, measure: Measure, test: str = OVERALL) -> Row:
        return self.found.one(Family.NET_GAIN, RUN2, NET_GAIN[measure], test, versus=RUN1)

    def extremes(self, measure: Measure, test: str = OVERALL) -> list[Row]:
        return [self.found.one(own, RUN2, measure, test, versus=RUN1) for own in PAIRINGS]


def build(path: Path) -> Report:
    """`path` holds the paper's printed figures, as reports/published.yml does."""
    figures = read_figures(path)
    paper = Paper(figures, published_estimates(figures))
    parts = (_counts, _accuracy, _comparison, _redundancy, _missing_tests)
    return Report(
        title=figures.title,
        subtitle=paper.say("subtitle"),
        summary=_summary(paper),
        sections=[part(paper) for part in parts],
        extras=[_accuracy_table(paper), _kappa_figure(paper)],
    )


def _summary(paper: Paper) -> list[Block]:
    say, kappas = paper.say, paper.kappas
    estimable = {pair: row for pair, row in kappas.items() if row.estimable}
    closest = max(estimable, key=lambda pair: estimable[pair].estimate)
    findings = [
        say("found-accuracy", **{run: [paper.accuracy(run, own) for own in RATES] for run in RUNS}),
        say(
            "found-loss",
            lost=[-int(paper.gain(own).estimate) for own in RATES],
            p=[say("p-range", ends=_p_values(paper.extremes(own))) for own in RATES],
        ),
        say(
            "found-agreement",
            undefined=len(kappas) - len(estimable),
            pairs=len(kappas),
            kappa=kappas[closest],
            closest=closest,
        ),
    ]
    listed = "\n".join(f"- {own}" for own in findings)
    return [say("opening"), listed, Callout(say("limits-title"), say("limits"))]


def _counts(paper: Paper) -> Section:
    def line(run: str, test: str) -> list[Cell]:
        printed, cells = paper.figures.table3[run][test], list[Cell]([test])
        for measure in PRINTED:
            cells += [getattr(printed, measure.name), fraction(paper.accuracy(run, measure, test))]
        return cells

    say, body = paper.say, [Group(run, [line(run, test) for test in paper.lines]) for run in RUNS]
    header: Header = ["Test", *((own.label, ["Printed, %", "n/N"]) for own in PRINTED)]
    table = spanned_table("counts", say("counts-table"), header, body)
    return Section("counts", "From percentages to counts", [say("counts"), table])


def _accuracy(paper: Paper) -> Section:
    say = paper.say
    blind = [
        test
        for test in paper.lines
        if not any(paper.accuracy(run, measures.TP, test).estimate for run in RUNS)
    ]
    points = [
        Point(test, paper.accuracy(run, measure, test), run, theme.colour_of(run))
        for measure in RATES
        for run in RUNS
        for test in paper.lines
    ]
    lines: list[list[Cell]] = [
        [heading(own), *(cell(paper.accuracy(run, own)) for run in RUNS)] for own in FURTHER
    ]
    blocks: list[Block] = [
        say("accuracy", blind=blind),
        forest_figure("accuracy", say("accuracy-caption"), say("accuracy-alt"), points),
        Table("overall", say("overall-table"), ["Measure", *RUNS], lines),
    ]
    return Section("accuracy", "Accuracy, with intervals", blocks)


def _accuracy_table(paper: Paper) -> Table:
    def line(run: str, test: str) -> list[Cell]:
        return [test, *rate_cells(paper.accuracy(run, own, test) for own in RATES)]

    body = [Group(run, [line(run, test) for test in paper.lines]) for run in RUNS]
    header = rates_header("Test", LEVEL_WORDS)
    return spanned_table("accuracy", paper.say("accuracy-caption"), header, body)


def _comparison(paper: Paper) -> Section:
    def line(measure: Measure, test: str) -> list[Cell]:
        extremes = paper.extremes(measure, test)
        p_range = " to ".join(map(units.P_VALUE, _p_values(extremes)))
        return [test, bare(paper.gain(measure, test)), *map(cell, extremes), p_range]

    say = paper.say
    body = [
        Group(
            own.label, [line(own, test) for test in paper.lines if paper.gain(own, test).estimate]
        )
        for own in RATES
    ]
    header = ["Test", "Net gain, patients", "Most overlap", "Least overlap", "Range of p"]
    spanners = [("", 2), (f"Difference, points ({LEVEL_WORDS} CI)", 2), ("", 1)]
    table = Table("paired", say("paired-table"), header, body, spanners, [say("paired-note")])
    return Section("comparison", "run2 against run1", [say("comparison"), table])


def _redundancy(paper: Paper) -> Section:
    say, found, tests = paper.say, paper.found, paper.figures.tests
    rates = {test: found[redundancy_key(POSITIVE_RATE, test)] for test in tests}
    lines: list[list[Cell]] = [
        [
            " with ".join(pair),
            *(bare(rates[test]) for test in pair),
            bare(found[redundancy_key(measures.AGREEMENT, *pair)]),
            bare(row),
        ]
        for pair, row in paper.kappas.items()
        if row.estimable
    ]
    header = ["Pair", "First", "Second", heading(measures.AGREEMENT), "Kappa"]
    spanners = [("", 1), ("Abnormal results, %", 2), ("", 2)]
    blocks: list[Block] = [
        say("redundancy", constants=[test for test in tests if not rates[test].estimate]),
        Table("kappa", say("kappa-table"), header, lines, spanners),
    ]
    return Section("redundancy", "Redundancy between the tests", blocks)


def _kappa_figure(paper: Paper) -> Figure:
    say, panels = paper.say, {"": {pair: row.estimate for pair, row in paper.kappas.items()}}
    return heat_map("kappa", say("kappa-figure"), say("kappa-alt"), paper.figures.tests, panels, 1)


def _missing_tests(paper: Paper) -> Section:
    say, family = paper.say, Family.MISSING_STRATEGIES
    lines: list[list[Cell]] = [
        [name, *rate_cells(paper.found.one(family, name, own) for own in RATES)]
        for name in paper.figures.table1
    ]
    header = rates_header("Method", LEVEL_WORDS)
    table = spanned_table("missing-tests", say("missing-table"), header, lines)
    return Section("missing-tests", "Ways to treat missing tests", [say("missing"), table])


def _p_values(extremes: list[Row]) -> list[float]:
    """Both ends of the range, or one where they print alike."""
    return list({units.P_VALUE(row.p_value): row.p_value for row in extremes}.values())
