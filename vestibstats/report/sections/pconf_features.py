"""Which measures the PConf models rest on."""

import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Figure, Section, Table
from vestibstats.report import numbers, theme
from vestibstats.report.models import class_names
from vestibstats.report.sections.pconf_names import (
    EXTENDED,
    PCONF,
    feature_list,
    final_features,
    row_of,
)

MOST_TABLED = 20
MOST_DRAWN = 6
SCALES = {"asinh": "the inverse hyperbolic sine", "normal-scores": "normal scores"}


def section(analysis: Analysis) -> Section:
    blocks = [*_selection(analysis), *_drivers(analysis)]
    return Section("features", "What the calls rest on", blocks)


def _threshold(analysis: Analysis, model: str) -> str:
    threshold, k = (row_of(analysis, model, name, "fitted").estimate for name in ("threshold", "k"))
    return (
        f"calls a patient positive above a confidence of {numbers.fixed(threshold, never=(0, 1))} "
        f"(*k* = {numbers.ratio(k)})"
    )


def _selection(analysis: Analysis) -> list[Block]:
    final = final_features(analysis)
    rows = analysis.estimates.select("selection", measure="chosen")
    shown = [row for rank, row in enumerate(rows) if rank < MOST_TABLED or row.test in final]
    same, subsets = (row_of(analysis, PCONF, m, "selection") for m in ("same_as_final", "subsets"))
    words = (
        f"Fitted to all labelled patients, PConf chose {feature_list(analysis, final)}, and "
        f"{_threshold(analysis, PCONF)}. The {numbers.count(same.n)} training sets of the "
        f"cross-validation chose {numbers.counted(subsets.estimate, 'subset', 'different subsets')}"
        f", and this one {numbers.counted(same.k, 'time')} (@tbl-selection)."
    )
    if same.estimate < 0.5:
        words += " The choice is unstable, so no one subset should be read as the best."
    notes = ["The training sets overlap, so these shares have no confidence interval."]
    if len(shown) < len(rows):
        notes.append(f"The most often chosen of {len(rows)} continuous measures are shown.")
    body = [
        [
            analysis.cohort.label(row.test),
            numbers.fraction(row),
            numbers.percent(row.estimate),
            "yes" if row.test in final else "no",
        ]
        for row in shown
    ]
    header = ["Measure", "Training sets", "%", "Chosen on all patients"]
    caption = "How often PConf chose each continuous measure."
    return [words, Table("selection", caption, header, body, notes=notes)]


def _by_value(analysis: Analysis, most: int) -> dict[str, list[Row]]:
    estimates = analysis.estimates
    strongest = [row.test for row in estimates.select("drivers")[:most] if row.estimate > 0]
    groups = {column: estimates.select("drivers-by-value", test=column) for column in strongest}
    return {column: rows for column, rows in groups.items() if rows}


def _drivers(analysis: Analysis) -> list[Block]:
    choices = analysis.details["pconf-choices"].iloc[0]
    sizes = analysis.estimates.select("drivers")
    shrinkage = row_of(analysis, EXTENDED, "shrinkage", "fitted").estimate
    correlations = (
        "treats the measures as independent within a class"
        if shrinkage == 1
        else f"shrinks correlations by {numbers.stated(shrinkage)}"
    )
    words = (
        f"Fitted to all labelled patients, extended PConf uses "
        f"{numbers.counted(len(sizes), 'measure')}, scales the continuous ones by "
        f"{SCALES[choices['scale']]}, {correlations}, and {_threshold(analysis, EXTENDED)}."
    )
    if not (strongest := [row.test for row in sizes[:3] if row.estimate > 0]):
        return [f"{words} It found no signal, and gives every patient the same confidence."]
    words += f" On average its log odds were moved most by {feature_list(analysis, strongest)}"
    if not (groups := _by_value(analysis, MOST_DRAWN)):
        return [f"{words}."]
    return [
        f"{words} (@fig-drivers; @sec-drivers gives the numbers). These are associations within "
        "the model, not causes.",
        _figure(analysis, groups),
    ]


def _figure(analysis: Analysis, groups: dict[str, list[Row]]) -> Figure:
    cohort = analysis.cohort
    positive, negative = class_names(analysis)
    rows = [row for own in groups.values() for row in own]
    labels = [theme.label(f"{cohort.label(row.test)}: {row.measure}", 50) for row in rows]
    step = 1 + max(label.count("\n") for label in labels)
    places = [-line - 0.6 * list(groups).index(row.test) for line, row in enumerate(rows)]

    def plot() -> p9.ggplot:
        data = pd.DataFrame({"place": places, "contribution": [row.estimate for row in rows]})
        data["for_positive"] = data["contribution"] > 0
        bars = p9.aes(xmin=0, xmax="contribution", ymin="place - 0.4", ymax="place + 0.4")
        return (
            p9.ggplot(data, p9.aes(fill="for_positive"))
            + p9.geom_rect(bars, show_legend=False)
            + p9.geom_vline(xintercept=0)
            + p9.scale_fill_manual({False: theme.COLOURS[0], True: theme.COLOURS[1]})
            + p9.scale_y_continuous(breaks=places, labels=labels, expand=(0, 0.4))
            + p9.labs(x="Mean contribution to the log odds", y="")
            + theme.journal_theme()
            + p9.theme(panel_grid_major_y=p9.element_blank())
        )

    return Figure(
        "drivers",
        "What moves extended PConf’s confidence, by value, for its strongest measures. "
        f"Bars to the right speak for {positive}, those to the left for {negative}. "
        "Continuous measures are cut into thirds for display only.",
        "Bar chart of each value's mean contribution to the log odds; a table in the appendix "
        "holds the same numbers.",
        plot,
        "middle",
        min(8.0, 0.8 + 0.135 * step * (1 - places[-1])),
    )


def appendices(analysis: Analysis) -> list[Section]:
    if not (groups := _by_value(analysis, MOST_TABLED)):
        return []
    positive, _ = class_names(analysis)
    body = []
    for column, rows in groups.items():
        size = analysis.estimates["drivers", EXTENDED, column, "size"]
        for line, row in enumerate(rows):
            name, overall = analysis.cohort.label(column), numbers.fixed(size.estimate)
            change = numbers.fixed(row.estimate, sign=True)
            first = line == 0
            body.append([name * first, row.measure, numbers.count(row.n), change, overall * first])
    baseline = numbers.fixed(row_of(analysis, EXTENDED, "baseline", "fitted").estimate)
    n_used = len(analysis.estimates.select("drivers"))
    notes = [
        f"Means over {numbers.counted(size.n, 'labelled patient')}, in the model fitted to all. "
        "Values held by fewer than five patients are not shown."
    ]
    if n_used > len(groups):
        notes.append(f"{len(groups)} of the {n_used} measures are shown, the strongest first.")
    blocks: list[Block] = [
        f"A patient’s log odds of {positive} are {baseline} plus one contribution for each "
        "observed value. A missing value adds nothing, though it can change the weight of "
        "measures that are correlated with it. @tbl-drivers gives the mean contributions; "
        "`vestibstats predict` gives each new patient’s own.",
        Table(
            "drivers",
            "Contributions to extended PConf’s log odds, by measure and value.",
            ["Measure", "Value", "Patients", "Mean contribution", "Mean absolute, all values"],
            body,
            notes=notes,
            text_columns=2,
        ),
    ]
    return [Section("drivers", "Contributions by measure and value", blocks)]
