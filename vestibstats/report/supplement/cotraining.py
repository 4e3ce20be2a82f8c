"""Co-training in detail: its steps, its effect on each test, its voters and its trees."""

import re

from vestibstats import units
from vestibstats.render.cells import Cell, Fraction, Group, Number
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, p_cell, reasons
from vestibstats.report.figures import cotraining_steps
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.prose import Prose, counted
from vestibstats.report.supplement.comparisons import mcnemar
from vestibstats.report.supplement.parts import co_trained, models_by_test, prose, run_name, section
from vestibstats.results import measures, quantities
from vestibstats.results.calls import PSEUDO_LABEL, RUN1, RUN2
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import TreeRules, Voters
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import RATES, SENSITIVITY

RULES_OF_A_CLASS = 3
# A cut-off is a recorded value, which a single-precision file stores as 0.199999988 for 0.2.
LONG_CUT_OFF = re.compile(r"(?<=[≤>] )-?\d+\.\d{5,}\b|-?\d+\.\d{5,}(?= <)")
CUT_OFF = units.Unit(0, figures=5)


def _sections(brief: Brief) -> list[Section]:
    say = prose(brief, "cotraining")
    return section(
        "cotraining",
        "Co-training in detail",
        cotraining_steps.figure(brief, say),
        *((_method(brief, say), _paired(brief, say)) if co_trained(brief) else ()),
        *section("audit", "Voters and pseudo-labels", _voters(brief, say), *_labels(brief, say)),
        *section("trees", "The trees", _rules(brief, say)),
    )


def _changes(brief: Brief) -> dict[str, list[Row]]:
    return {
        test: [brief.estimates.one(Family.METHOD, RUN2, own, test, versus=RUN1) for own in RATES]
        for test in brief.cohort.tests
    }


def _method(brief: Brief, say: Prose) -> Table:
    changes = _changes(brief)
    lines: list[list[Cell]] = [
        [brief.test(test), *(own for row in rows for own in (cell(row), p_cell(row.p_adjusted)))]
        for test, rows in changes.items()
    ]
    header = ["Test", *[f"Points ({brief.level} CI)", "Holm p"] * len(RATES)]
    spanners = [("", 1), *((own.label, 2) for own in RATES)]
    notes = [say("method-note"), *reasons(row for rows in changes.values() for row in rows)]
    return Table("method", say("method"), header, lines, spanners, notes)


def _paired(brief: Brief, say: Prose) -> Table:
    lines: list[list[Cell]] = []
    for test in brief.cohort.tests:
        lines.append([brief.test(test)])
        for measure in RATES:
            pair = Key(Family.PAIRED, RUN2, SENSITIVITY, test, RUN1)
            change, *alone = mcnemar(brief, pair, measure)
            lines[-1] += [*map(bare, alone), p_cell(change.p_value), p_cell(change.p_adjusted)]
    header = ["Test", *["Gained", "Lost", "p", "Holm p"] * len(RATES)]
    spanners = [("", 1), ("Cases", 4), ("Non-cases", 4)]
    return Table("paired", say("paired"), header, lines, spanners, [say("paired-note")])


def _voters(brief: Brief, say: Prose) -> Table:
    runs, lines = models_by_test(brief), list[list[Cell]]()
    for test in brief.cohort.tests:
        lines.append([brief.test(test)])
        for run in runs:
            for measure in (quantities.VOTING_FOLDS, quantities.CONSTANT_FOLDS):
                row = brief.estimates.one(Family.CLASSIFIERS, run, measure, test)
                lines[-1].append(Fraction(int(row.estimate), int(row.n)))
            leaves = brief.estimates.get(Family.CLASSIFIERS, run, quantities.LEAVES, test)
            lines[-1].append(bare(leaves))
    header = ["Test", *["Voted", "Constant", "Leaves"] * len(runs)]
    spanners = [("", 1), *((run_name(brief, run), 3) for run in runs)]
    return Table("classifiers", say("voters"), header, lines, spanners, [say("voters-note")])


def _labels(brief: Brief, say: Prose) -> list[Block]:
    if not co_trained(brief):
        return []
    rows = {row.key.measure: row for row in brief.estimates.select(Family.PSEUDO_LABELS)}
    checked = {own.name: rows.get(own) for own in (*RATES, measures.ACCURACY)}
    left = {own.name: int(rows[own].k) for own in (quantities.TIE, quantities.NO_VOTE)}
    return [say("labels", **checked, **left, outvoted=rows[quantities.OUTVOTED])]


def _rules(brief: Brief, say: Prose) -> Table | None:
    run, fewest, body = models_by_test(brief)[-1], brief.study.statistics.smallest_group, []
    results, outnumbered = (
        {brief.cohort.positive: "Positive", brief.cohort.negative: "Negative"},
        False,
    )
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
        lines: list[list[Cell]] = [
            [
                readable(leaf.conditions),
                results[leaf.call],
                Number(leaf.weight),
                Number(leaf.errors),
            ]
            for leaf in shown.itertuples()
        ]
        size = counted(len(leaves), "leaf", "leaves")
        body += [Group(f"{brief.test(tree.test)} ({size})", lines)] if lines else []
    header = ["Rule", "Result", "n", "Errors"]
    caption = say("rules", run=run, most=RULES_OF_A_CLASS)
    note = say("rules-note", run=run, outnumbered=outnumbered, silent=len(voting) < len(trees))
    return Table("rules", caption, header, body, notes=[note], text_columns=2) if body else None


def readable(conditions: str) -> str:
    return LONG_CUT_OFF.sub(lambda found: CUT_OFF(float(found[0])), conditions)


def _extras(brief: Brief) -> list[Block]:
    if not co_trained(brief):
        return []
    say = prose(brief, "cotraining")
    points = [
        Point(brief.test(test), row) for test, rows in _changes(brief).items() for row in rows
    ]
    outcomes = {
        quantities.LABELLED_POSITIVE: f"“{brief.cohort.positive}”",
        quantities.LABELLED_NEGATIVE: f"“{brief.cohort.negative}”",
        quantities.TIE: "No label: the vote was tied or split",
        quantities.NO_VOTE: "No label: too few tests could vote",
    }
    rows = [brief.estimates.one(Family.PSEUDO_LABELS, PSEUDO_LABEL, own) for own in outcomes]
    lines: list[list[Cell]] = [
        [outcomes[own.key.measure], Number(own.k), bare(own)] for own in rows
    ]
    return [
        forest_figure("differences", say("forest"), say("forest-alt"), points, [0]),
        Table("pseudo-labels", say("labels-table"), ["Pseudo-label", "n", "%"], lines),
    ]


TOPIC = Topic(sections=_sections, extras=_extras).only_if(lambda brief: RUN2 in brief.models)
