"""Smaller batteries: accuracy against burden, the recommendation, and how stable it is."""

from functools import partial
from typing import Any

import pandas as pd
import plotnine as p9

from vestibstats.analysis.battery import FRONTIER_STEP
from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Figure, Section, Table, listed, text
from vestibstats.report import numbers, theme
from vestibstats.report.models import name_list
from vestibstats.report.tables import PRIMARY
from vestibstats.study.options import OVERALL

MOST_LINES = 14
MOST_LETTERS_IN_NAMES = 120
COLUMN_NOTE = (
    "Margin: the smallest non-inferiority margin, in points, that both intervals support. "
    "Uncalled: patients left with no informative test, who count as wrongly called."
)
KINDS = ("Recommended", "Non-inferior", "Other batteries", "All tests")


def recommendation(analysis: Analysis) -> str:
    """For a study with a margin. It lacks the last full stop, so that a reference can follow."""
    tests, margin = list(analysis.cohort.tests), analysis.cohort.study.statistics.margin
    within = (
        f"within {numbers.margin(margin or 0)} of the full battery’s sensitivity and specificity"
    )
    best = _recommended(analysis)
    if len(best.tests) == len(tests) and best.folds_chosen == analysis.cohort.study.folds:
        return (
            "No smaller battery is recommended: no fold’s training patients showed that one stays "
            f"{within}"
        )
    if len(best.tests) == len(tests):
        return (
            "No smaller battery is recommended: none was confirmed on held-out patients to stay "
            f"{within}"
        )
    members = name_list(best.tests, noun=f"of the {len(tests)} tests")
    if analysis.cohort.study.battery.burden:
        full = numbers.exact(analysis.details["batteries"]["burden"].max())
        unit = text(analysis.cohort.study.battery.unit)
        members += f" ({numbers.exact(best.burden)} of {full} {unit})"
    words = (
        f"With the fitted combiner, a battery of {members} stayed {within}; {best.folds_chosen} of "
        f"{analysis.cohort.study.folds} folds chose it"
    )
    defining = set(analysis.cohort.defined_by or [])
    if favoured := [test for test in best.tests if defining & set(analysis.cohort.tests[test])]:
        words += f". The choice favours {name_list(favoured)}, which helped to define the diagnosis"
    folds_fitted = analysis.estimates.select("drop-one", measure="fitted_folds")
    unfitted = [row.test for row in folds_fitted if not row.estimate]
    return f"{words}. {name_list(unfitted)} could not be assessed" if unfitted else words


def methods(analysis: Analysis) -> str:
    if "batteries" not in analysis.details:
        return ""
    study = analysis.cohort.study
    words = (
        " We then did the same for every subset of the tests."
        if _exhaustive(analysis)
        else " We then searched among smaller batteries by backward elimination."
    )
    if study.statistics.margin is None:
        return words
    least = "with the least burden" if study.battery.burden else "with the fewest tests"
    return (
        f"{words} A battery was non-inferior if the lower confidence limits of its changes in "
        f"sensitivity and specificity both ruled out a loss of "
        f"{numbers.margin(study.statistics.margin)}. Each fold chose the non-inferior battery "
        f"{least} from its training patients alone, and the choices were judged on the held-out "
        "patients. If they proved non-inferior there, we recommended the commonest choice that "
        "was also non-inferior in the whole cohort; otherwise, the full battery."
    )


def section(analysis: Analysis) -> Section:
    tried = len(analysis.details["batteries"])
    opening = (
        f"{'All' if _exhaustive(analysis) else 'In the search,'} {numbers.count(tried)} batteries "
        "were tried (@fig-burden), and @tbl-batteries gives the best of them. The best of many "
        "is flattered by the selection, and its intervals do not allow for that."
    )
    blocks: list[Block] = [opening, _burden_figure(analysis), _batteries_table(analysis)]
    if analysis.cohort.study.statistics.margin is not None:
        blocks += [_judgement(analysis), _stability_table(analysis)]
    return Section("batteries", "Smaller batteries", blocks)


def _exhaustive(analysis: Analysis) -> bool:
    return bool(len(analysis.details["batteries"]) == 2 ** len(analysis.cohort.tests) - 1)


def _recommended(analysis: Analysis) -> Any:
    return next(line for line in analysis.details["batteries"].itertuples() if line.recommended)


def _row(analysis: Analysis, line: Any, measure: str) -> Row:
    return analysis.estimates["battery", line.model, line.test, measure]


def _burden_name(analysis: Analysis) -> str:
    options = analysis.cohort.study.battery
    return f"Burden, {options.unit}" if options.burden else "Number of tests"


def _judgement(analysis: Analysis) -> str:
    study, batteries = analysis.cohort.study, analysis.details["batteries"]
    rows = {row.measure: row for row in analysis.estimates.select("battery-choice", test=OVERALL)}
    is_full = batteries["tests"].map(len) == len(analysis.cohort.tests)
    kept_all = int(batteries.loc[is_full, "folds_chosen"].sum())
    words = ""
    if kept_all:
        words = (
            f"In {kept_all} of {study.folds} folds, the training patients did not show any smaller "
            "battery to be non-inferior. "
        )
        if passed := int(batteries["non_inferior"].sum()):
            hidden = " and saw none of the hidden labels" * bool(study.cotraining.hide_labels)
            words += (
                f"The whole cohort did, for {numbers.counted(passed, 'battery', 'batteries')}, but "
                f"a fold had fewer patients{hidden}. "
            )
    if kept_all < study.folds:
        changes = (f"{m} by {numbers.in_prose(rows[m], numbers.points)}" for m in PRIMARY)
        words += (
            "Judged on patients who had no part in the choice, the batteries that the folds chose "
            f"changed {' and '.join(changes)}, which "
            f"{'rules out' if rows['non_inferior'].estimate else 'does not rule out'} a loss as "
            "large as the margin. "
        )
    words += f"**{recommendation(analysis)}.** @tbl-stability shows how firm each test’s place is."
    if len(_recommended(analysis).tests) < len(analysis.cohort.tests):
        words += " The result concerns this diagnosis only; a test may be needed for another."
    return words


def _numbered(tests: list[str]) -> bool:
    return len(tests) > 2 and sum(map(len, tests)) > MOST_LETTERS_IN_NAMES


def table_labels(analysis: Analysis) -> dict[str, str]:
    """Long names carry the number by which the table of batteries refers to them."""
    tests = list(analysis.cohort.tests)
    numbered = _numbered(tests) and "batteries" in analysis.details
    return {test: f"#{number} " * numbered + test for number, test in enumerate(tests, 1)}


def _battery_name(tests: list[str], kept: tuple[str, ...]) -> str:
    """By its tests, by those it lacks, or by their numbers, whichever a table's cell can hold."""
    dropped = [test for test in tests if test not in kept]
    if not dropped:
        return "All tests"
    if _numbered(tests):
        kept, dropped = (
            tuple(f"#{tests.index(test) + 1}" for test in kept),
            [f"#{tests.index(test) + 1}" for test in dropped],
        )
    by_kept, by_dropped = ", ".join(kept), f"All but {listed(dropped)}"
    return by_dropped if len(dropped) < len(kept) and len(by_dropped) < len(by_kept) else by_kept


def _batteries_table(analysis: Analysis) -> Table:
    study, batteries = analysis.cohort.study, analysis.details["batteries"]
    tests = list(analysis.cohort.tests)
    is_full = batteries["tests"].map(len) == len(tests)
    ranked = batteries.assign(fixed=is_full | batteries["recommended"])
    ranked = ranked[ranked["fixed"] | ranked["frontier"] | (ranked["folds_chosen"] > 0)]
    shown = ranked.sort_values(["fixed", "folds_chosen"], ascending=False, kind="stable")
    has_margin = study.statistics.margin is not None
    body = []
    for line in shown.head(MOST_LINES).sort_index().itertuples():
        cells = [
            *(numbers.cell(_row(analysis, line, f"{m}_change"), numbers.points) for m in PRIMARY),
            numbers.percent(_row(analysis, line, "smallest_margin").estimate),
            numbers.count(_row(analysis, line, "no_informative_test").k),
        ]
        if len(line.tests) == len(tests):
            cells = ["reference", "reference", "–", "–"]
        name = _battery_name(tests, line.tests) + " (recommended)" * line.recommended
        body.append(
            [name, numbers.exact(line.burden), *cells, *[str(line.folds_chosen)] * has_margin]
        )
    notes = [
        f"Listed are the batteries at which Youden’s J gains over {FRONTIER_STEP} as the burden "
        "grows"
        + ", and those that a fold chose" * has_margin
        + f", up to {MOST_LINES} lines" * (len(shown) > MOST_LINES)
        + f". {COLUMN_NOTE}"
        + " Folds: how many chose the battery." * has_margin
        + f" Burden is in {text(study.battery.unit)}." * bool(study.battery.burden)
    ]
    if _numbered(tests):
        notes.append("Tests are numbered as in @tbl-drop-one.")
    size = "Burden" if study.battery.burden else "Tests"
    header = ["Battery", size, "Sensitivity", "Specificity", "Margin", "Uncalled"]
    change = f"Change, points ({numbers.stated(study.statistics.level)} CI)"
    return Table(
        "batteries",
        "Smaller batteries against the full one.",
        header + ["Folds"] * has_margin,
        body,
        [("", 2), (change, 2), ("", 2 + has_margin)],
        notes,
    )


def _stability_table(analysis: Analysis) -> Table:
    kept = _recommended(analysis).tests
    smaller = len(kept) < len(analysis.cohort.tests)
    body = []
    for test, label in table_labels(analysis).items():
        folds, resamples = analysis.estimates.select("battery-stability", test=test)
        verdict = "drop" if test not in kept else "keep" if smaller else "not shown to be spare"
        body.append([label, verdict, numbers.fraction(folds), numbers.fraction(resamples)])
    hidden = " Unlike the folds, they use the hidden labels too."
    return Table(
        "stability",
        "Stability of the choice: how often the chosen battery held each test.",
        ["Test", "Recommendation", "Folds", "Bootstrap samples"],
        body,
        notes=[
            "Folds share most of their training patients, so they agree more than new studies "
            "would. The bootstrap samples repeat the choice on the out-of-fold calls of resampled "
            "patients, without refitting."
            + hidden
            * bool(analysis.cohort.study.cotraining.hide_labels)
        ],
        text_columns=2,
    )


def _burden_figure(analysis: Analysis) -> Figure:
    batteries = analysis.details["batteries"]
    youden = [_row(analysis, line, "youden").estimate for line in batteries.itertuples()]
    points = batteries.assign(youden=youden)
    is_full = points["tests"].map(len) == len(analysis.cohort.tests)
    useless = (points["youden"] < 0) & ~points["recommended"] & ~is_full
    left_out = ""
    if useless.any():
        points = points[~useless]
        left_out = f" Not drawn: {numbers.count(useless.sum())} with a J below zero."
    return Figure(
        "burden",
        "Accuracy against burden. Each point is a battery, and the line follows the best Youden’s "
        f"J that a given burden allows.{left_out}",
        "Youden's J of each battery against its burden; the table of smaller batteries lists the "
        "best ones.",
        partial(
            _burden_plot, points, _burden_name(analysis), not analysis.cohort.study.battery.burden
        ),
        "middle",
        3.0,
    )


def _burden_plot(points: pd.DataFrame, axis: str, whole: bool) -> p9.ggplot:
    kind = pd.Series(KINDS[2], points.index)
    sizes = points["tests"].map(len)
    kind = kind.mask(sizes == sizes.max(), KINDS[3])
    kind = kind.mask(points["non_inferior"], KINDS[1]).mask(points["recommended"], KINDS[0])
    data = points.assign(kind=pd.Categorical(kind, KINDS).remove_unused_categories())
    best = data.groupby("burden", as_index=False)["youden"].max()
    best["youden"] = best["youden"].cummax()
    drawn = p9.ggplot(data.sort_values("kind", ascending=False), p9.aes("burden", "youden"))
    if len(best) > 1:
        drawn += p9.geom_step(data=best, color=theme.GREY, size=0.4)

    def by_kind(*values: object) -> dict[str, object]:
        return dict(zip(KINDS, values, strict=True))

    return (
        drawn
        + p9.geom_point(
            p9.aes(color="kind", shape="kind", size="kind"), show_legend=kind.nunique() > 1
        )
        + p9.scale_color_manual(by_kind(theme.COLOURS[4], theme.COLOURS[0], theme.GREY, "black"))
        + p9.scale_shape_manual(by_kind("D", "o", "x", "s"))
        + p9.scale_size_manual(by_kind(3, 1.5, 1.3, 2.2))
        + p9.scale_x_continuous(breaks=best["burden"].tolist() if whole else True)
        + p9.expand_limits(y=[data["youden"].max() - 0.2])  # or noise would fill the panel
        + p9.labs(x=theme.label(axis, 70), y="Youden’s J")
        + theme.journal_theme()
    )
