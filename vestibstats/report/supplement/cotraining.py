"""Co-training in detail: its steps, its effect on each test, its voters and its trees."""

import re

from vestibstats import units
from vestibstats.render.cells import Fraction, Group, Number
from vestibstats.render.document import Block, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, discordant, p_cell, p_cells
from vestibstats.report.figures import cotraining_steps
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.prose import Prose, counted
from vestibstats.report.supplement.parts import models_by_test, run_name
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.results import measures, quantities
from vestibstats.results.calls import PSEUDO_LABEL, RUN1, RUN2
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import TreeRules, Voters
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES

RULES_OF_A_CLASS = 3
# A cut-off is a recorded value, which a single-precision file stores as 0.199999988 for 0.2.
LONG_CUT_OFF = re.compile(r"(?<=[≤>] )-?\d+\.\d{5,}\b|-?\d+\.\d{5,}(?= <)")
CUT_OFF = units.Unit(0, figures=5)


def topic(brief: Brief) -> Topic:
    if RUN2 not in brief.models:
        return Topic()
    say, trained = brief.prose("supplement/cotraining"), brief.co_trained
    labels = _labels(brief, say) if trained else None
    blocks = (
        cotraining_steps.figure(brief, say),
        *((_method(brief, say), _paired(brief, say)) if trained else ()),
        section("audit", "Voters and pseudo-labels", _voters(brief, say), labels),
        section("trees", "The trees", _rules(brief)),
    )
    extras = _extras(brief, say) if trained else []
    return Topic(sections=[section("cotraining", "Co-training in detail", *blocks)], extras=extras)


def _changes(brief: Brief, family: Family) -> list[tuple[str, list[Row]]]:
    """Each test's name, and its rates in run2 minus those in run1."""
    tests = brief.cohort.tests
    return [(brief.test(own), brief.rates(family, RUN2, own, versus=RUN1)) for own in tests]


def _method(brief: Brief, say: Prose) -> Table | None:
    lines: list[Line] = [
        [name, *(own for row in rows for own in (cell(row), p_cell(row.p_adjusted)))]
        for name, rows in _changes(brief, Family.METHOD)
    ]
    spanned = [(own.label, [f"Points ({brief.level} CI)", "Holm p"]) for own in RATES]
    return table(say, "method", ["Test", *spanned], lines, explain=True)


def _paired(brief: Brief, say: Prose) -> Table | None:
    lines: list[Line] = [
        [name, *(own for row in rows for own in (*discordant(brief, row), *p_cells(row)))]
        for name, rows in _changes(brief, Family.PAIRED)
    ]
    columns = ["Gained", "Lost", "p", "Holm p"]
    return table(say, "paired", ["Test", ("Cases", columns), ("Non-cases", columns)], lines)


def _voters(brief: Brief, say: Prose) -> Table | None:
    runs, lines = models_by_test(brief), list[Line]()
    for test in brief.cohort.tests:
        lines.append([brief.test(test)])
        for run in runs:
            for measure in (quantities.VOTING_FOLDS, quantities.CONSTANT_FOLDS):
                row = brief.estimates.one(Family.CLASSIFIERS, run, measure, test)
                lines[-1].append(Fraction(int(row.estimate), int(row.n)))
            leaves = brief.estimates.get(Family.CLASSIFIERS, run, quantities.LEAVES, test)
            lines[-1].append(bare(leaves))
    spanned = [(run_name(brief, run), ["Voted", "Constant", "Leaves"]) for run in runs]
    return table(say, "classifiers", ["Test", *spanned], lines)


def _labels(brief: Brief, say: Prose) -> str:
    rows = {row.key.measure: row for row in brief.estimates.select(Family.PSEUDO_LABELS)}
    checked = {own.name: rows.get(own) for own in (*RATES, measures.ACCURACY)}
    left = {own.name: int(rows[own].k) for own in (quantities.TIE, quantities.NO_VOTE)}
    return say("labels", **checked, **left, outvoted=rows[quantities.OUTVOTED])


def _rules(brief: Brief) -> Table | None:
    run, fewest, body = models_by_test(brief)[-1], brief.study.statistics.smallest_group, []
    results = {brief.cohort.positive: "Positive", brief.cohort.negative: "Negative"}
    outnumbered = False
    trees = [own for own in brief.analysis.every(TreeRules) if own.run == run]
    voters = {test for own in brief.analysis.every(Voters) for test in own.tests}
    voting = [own for own in trees if own.test in voters] or trees
    for tree in voting:
        leaves = tree.tree.rules(
            brief.cohort.labels, (brief.cohort.negative, brief.cohort.positive)
        )
        large = leaves[leaves["weight"] >= fewest]
        ranked = large.sort_values("weight", ascending=False, kind="stable")
        shown = ranked.groupby("call").head(RULES_OF_A_CLASS)
        outnumbered |= bool((shown["errors"] > shown["weight"] / 2).any())
        lines: list[Line] = [
            [
                readable(leaf.conditions),
                results[leaf.call],
                Number(leaf.weight),
                Number(leaf.errors),
            ]
            for leaf in shown.itertuples()
        ]
        whole = counted(len(leaves), "leaf", "leaves")
        body += [Group(f"{brief.test(tree.test)} ({whole})", lines)] if lines else []
    header = ["Rule", "Result", "n", "Errors"]
    silent = len(voting) < len(trees)
    say = brief.prose("supplement/cotraining", run=run, most=RULES_OF_A_CLASS)
    return table(say, "rules", header, body, text_columns=2, outnumbered=outnumbered, silent=silent)


def readable(conditions: str) -> str:
    return LONG_CUT_OFF.sub(lambda found: CUT_OFF(float(found[0])), conditions)


def _extras(brief: Brief, say: Prose) -> list[Block | None]:
    points = [Point(name, row) for name, rows in _changes(brief, Family.METHOD) for row in rows]
    outcomes = {
        quantities.LABELLED_POSITIVE: f"“{brief.cohort.positive}”",
        quantities.LABELLED_NEGATIVE: f"“{brief.cohort.negative}”",
        quantities.TIE: "No label: the vote was tied or split",
        quantities.NO_VOTE: "No label: too few tests could vote",
    }
    rows = [brief.estimates.one(Family.PSEUDO_LABELS, PSEUDO_LABEL, own) for own in outcomes]
    lines: list[Line] = [[outcomes[own.key.measure], Number(own.k), bare(own)] for own in rows]
    return [
        forest_figure("differences", say("forest"), say("forest-alt"), points, [0]),
        table(say, "pseudo-labels", ["Pseudo-label", "n", "%"], lines),
    ]
