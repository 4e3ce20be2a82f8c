"""How accurate the tests of a `given` study were: page one, the main table and the figures."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading
from vestibstats.report.figures import markers as plots
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose, joined, plain_rates
from vestibstats.report.tables import grouped, reasons, table
from vestibstats.report.topic import Topic, section
from vestibstats.results import markers, measures
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, RATES, SENSITIVITY, SPECIFICITY, YOUDEN
from vestibstats.study.options import OVERALL
from vestibstats.study.panel import Cut

MOST_DRAWN = 12
MOST_SENTENCES = 3  # on like findings. A table has the rest.
# By the number of panels in a row: the figure's width, and the height of a row in inches.
ROC_SIZES: dict[int, tuple[Literal["single", "middle", "double"], float]] = {
    1: ("single", 3.0),
    2: ("middle", 2.5),
    3: ("double", 2.25),
    4: ("double", 1.75),
}
HISTOGRAM_ROW_INCHES, MARGINS_INCHES = 1.25, 0.45


def _about_primary(lines: Lines) -> dict[str, Any]:
    name, panel = lines.primary, lines.panel
    names = {OVERALL: "the overall vote", **{own: lines.phrase(own) for own in panel.combinations}}
    wanted = (*RATES, AUC, YOUDEN, *measures.AT_PREVALENCE)
    return {
        **{own.name: lines.row(own, name) for own in wanted},
        "name": names.get(name) or lines.brief.test(name),
        "rule": lines.positive_if(name),
        "combined": name in panel.combinations or name == OVERALL,
        "chosen": panel.is_chosen(name) or (name == OVERALL and bool(lines.chosen)),
        "lower": name in panel.options.lower,
        "two_sided": name in panel.options.outside,
        "apparent": lines.rates(Family.APPARENT, name),
        "spared": lines.get(Family.COMBINATION, markers.SPARED, name),
    }


def _conclusion(say: Prose, about: dict[str, Any]) -> str:
    auc, youden = about["auc"], about["youden"]
    if youden and youden.conf_low > 0:
        rates = plain_rates([about[SENSITIVITY.name]], [about[SPECIFICITY.name]])
        return say("conclusion", rates=rates, **about)
    if auc and auc.conf_low > 0.5:
        return say("conclusion-ranks", pairs=round(100 * auc.estimate), **about)
    return say("chance", **about)


def _methods(lines: Lines, say: Prose) -> str:
    panel, options = lines.panel, lines.panel.options

    def named(tests: list[str]) -> list[str]:
        return [lines.brief.test(test) for test in panel.tests if test in tests]

    higher = [test for test in lines.markers if test not in (*options.lower, *options.outside)]
    return say(
        "tests",
        recorded=named([test for test in panel.tests if test not in panel.markers]),
        higher=named(higher),
        lower=named(options.lower),
        two_sided=named(list(options.outside)),
        stated=[lines.with_cut_off(cut) for cut in panel.cuts.values() if cut.stated],
        uncut=named(panel.uncut),
    )


def _indeterminate(lines: Lines, say: Prose, names: list[str], refer: bool = False) -> str:
    family = Family.INDETERMINATE
    found = [
        say("indeterminate", name=lines.phrase(name), share=share, worst=lines.rates(family, name))
        for name in names
        if (share := lines.get(family, markers.INDETERMINATE, name))
    ]
    return joined(*found[:MOST_SENTENCES], say("indeterminate-table") if found and refer else "")


def _risks(lines: Lines, say: Prose) -> str:
    found = [
        say(
            "risks",
            name=lines.brief.test(test),
            slope=lines.one(Family.CALIBRATION, measures.SLOPE, test),
            intercept=lines.one(Family.CALIBRATION, measures.INTERCEPT, test),
        )
        for test, view in lines.views.items()
        if view.risks
    ]
    return joined(*found[:MOST_SENTENCES], say("risks-figures") if found else "")


def _table(lines: Lines, say: Prose) -> Table | None:
    columns = [*(RATES if lines.deciding else ()), *([AUC] if lines.markers else [])]
    has_rules = any(map(lines.positive_if, lines.names))
    body, shown = {"Tests": list[list[Cell]](), "Combinations": []}, list[Row | None]()
    for name in lines.names:
        rows, cut = [lines.row(own, name) for own in columns], lines.panel.cuts.get(name)
        sizes = [lines.row(own, name) for own in RATES]
        counted = [
            lines.get(Family.MARKER, own, name) for own in (markers.CASES, markers.NON_CASES)
        ]
        counts = [own.n for own in sizes if own] or [own.estimate for own in counted if own]
        mark = "†" if lines.panel.is_chosen(name) else ""
        rule: list[Cell] = [lines.positive_if(name) + mark or None] if has_rules else []
        label = lines.brief.test(cut.marker) if cut else lines.label(name)
        group = "Tests" if cut or name in lines.panel.tests else "Combinations"
        body[group].append([label, *rule, *map(Number, counts), *map(cell, rows)])
        # Where the first repeat is not estimable either, its reason is the plainer one.
        firsts = [lines.get(Family.ACCURACY, own, name) for own in columns]
        shown += firsts if any(own and not own.estimable for own in firsts) else rows
    stubs = ["Test", *(["Positive if"] if has_rules else [])]
    uneven = lines.brief.cohort.X.isna().any(axis=None) and len(lines.names) > 1
    return table(
        say,
        "accuracy",
        [*stubs, "Cases", "Non-cases", *map(heading, columns)],
        grouped(body),
        notes=reasons(map(cell, shown)),
        text_columns=len(stubs),
        uneven=uneven,
    )


def drawn(lines: Lines) -> list[plots.Drawn]:
    """The first markers, in the study's order."""
    found = []
    for test, view in list(lines.views.items())[:MOST_DRAWN]:
        cuts, auc = lines.panel.cuts_of(test), lines.one(Family.ACCURACY, AUC, test)
        rates = [[lines.row(own, cut.name) for own in (SPECIFICITY, SENSITIVITY)] for cut in cuts]
        found.append(
            plots.Drawn(
                lines.brief.test(test),
                view,
                f"AUC {auc.unit(auc.estimate)}",
                [(one.estimate, other.estimate) for one, other in rates if one and other],
                [own for cut in cuts for own in _on_the_scale(lines, cut)],
                lines.grades(test),
            )
        )
    return found


def _on_the_scale(lines: Lines, cut: Cut) -> list[float]:
    """Among few values, a cut-off is drawn between the bars that it parts."""
    histogram, options = lines.views[cut.marker].histogram, lines.panel.options
    values = list(cut.stated) or [lines.chosen[cut.name].value]
    if not histogram.values:
        return values
    strict = cut.marker in options.strict if cut.stated else lines.chosen[cut.name].strict
    sides = [True, False] if len(values) == 2 else [cut.marker in options.lower]
    return [
        histogram.edges[
            sum(own < value or (own == value and lower != strict) for own in histogram.values)
        ]
        for value, lower in zip(values, sides, strict=True)
    ]


def square_panels(name: str, caption: str, alt: str, plot: Callable[[], Any], count: int) -> Figure:
    rows, columns = plots.grid(count)
    width, height = ROC_SIZES[columns]
    return Figure(name, caption, alt, plot, width, rows * height + MARGINS_INCHES)


def _figures(lines: Lines, say: Prose) -> list[Figure]:
    if not (shown := drawn(lines)):
        return []
    cohort, (rows, columns) = lines.brief.cohort, plots.grid(len(shown))
    about = {
        "count": len(shown),
        "first": len(shown) < len(lines.views),
        "cuts": any(own.points for own in shown),
        "logarithmic": [own.label for own in shown if own.view.histogram.logarithmic],
    }
    roc = partial(plots.roc_plot, shown)
    return [
        square_panels("roc", say("roc", **about), say("roc-alt"), roc, len(shown)),
        Figure(
            "distributions",
            say("distributions", **about),
            say("distributions-alt"),
            partial(plots.distribution_plot, shown, cohort.positive, cohort.negative),
            ROC_SIZES[columns][0],
            max(rows * HISTOGRAM_ROW_INCHES, 1.7) + MARGINS_INCHES,
        ),
    ]


def topic(brief: Brief) -> Topic:
    lines = Lines(brief)
    say, about = brief.prose("given", decides=bool(lines.deciding)), _about_primary(lines)
    in_turn = list(dict.fromkeys([lines.primary, *lines.panel.tests]))
    opening = say("opening", drawn=bool(lines.views), **about)
    words = joined(opening, _indeterminate(lines, say, in_turn, refer=True))
    blocks = words, _table(lines, say), *_figures(lines, say), _risks(lines, say)
    statistics = say(
        "statistics",
        markers=bool(lines.markers),
        indeterminate=bool(brief.estimates.select(Family.INDETERMINATE)),
        options=brief.study.statistics,
    )
    return Topic(
        finding=joined(say("finding", **about), _indeterminate(lines, say, [lines.primary])),
        # External cohorts, if there are any, give the conclusion.
        conclusion="" if brief.cohort.external else _conclusion(say, about),
        models=[_methods(lines, say)],
        statistics=[statistics],
        sections=[section("accuracy", "Accuracy", *blocks)],
    )
