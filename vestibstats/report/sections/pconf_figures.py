"""The PConf paper's views of the patients: components, pairs of measures, and the confidence."""

import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Figure, Section, listed, text
from vestibstats.report import numbers, theme
from vestibstats.report.sections.pconf_names import PCONF, row_of

CROWDED = 500


def sections(analysis: Analysis) -> list[Section]:
    plots = analysis.details["pconf-points"].groupby(["kind", "x_column", "y_column"], sort=False)
    figures: dict[str, list[Figure]] = {"pca": [], "pair": [], "confidence": []}
    for (kind, across, up), points in plots:
        name = f"{kind}-{len(figures[kind]) + 1}" if kind != "pca" else kind
        figures[kind].append(_figure(analysis, name, kind, (across, up), points))
    subjects = {
        "pca": "all measures at once",
        "pair": "pairs of measures",
        "confidence": "PConf’s confidence against single measures",
    }
    views = [
        f"{subjects[kind]} ({', '.join(f'@fig-{figure.name}' for figure in own)})"
        for kind, own in figures.items()
        if own
    ]
    if not views:
        return []
    plotted = analysis.details["pconf-choices"].at[0, "plotted"]
    sampled = plotted < row_of(analysis, PCONF, "accuracy").n
    sample = f", from a random sample of {numbers.count(plotted)}," * bool(sampled)
    blocks: list[Block] = [
        f"These exploratory views follow the PConf paper [@jansari2020]: {listed(views)}. Each "
        f"point is a labelled patient{sample} for whom both plotted values are known.",
        *(figure for own in figures.values() for figure in own),
    ]
    return [Section("exploratory", "The patients in two dimensions", blocks)]


def _figure(
    analysis: Analysis, name: str, kind: str, columns: tuple[str, str], points: pd.DataFrame
) -> Figure:
    cohort = analysis.cohort
    across, up = (cohort.label(column) for column in columns)
    threshold, remark = [], ""
    if kind == "pca":
        across, up = (
            f"Component {number} ({numbers.percent(row.estimate)}%)"
            for number, row in enumerate(analysis.estimates.select("pca"), start=1)
        )
        subject = "The first two principal components of all measures"
        remark = " Percentages are shares of the variance, after imputing and standardising."
    elif kind == "pair":
        subject = f"{up} against {across}"
    else:
        across, subject = "Positive confidence", f"{up} against PConf’s confidence"
        threshold = [row_of(analysis, PCONF, "threshold", "fitted").estimate]
        remark = (
            " Patients right of the dashed threshold are called positive. The model was fitted to "
            "these patients, so the separation is apparent, not nested."
        )

    def plot() -> p9.ggplot:
        data = points.assign(truth=points["truth"].astype(str))
        data = data.sort_values("truth", kind="stable")  # positive patients on top
        key = {
            "limits": ["1", "0"],
            "labels": [*map(theme.label, (cohort.positive, cohort.negative))],
        }
        drawn = p9.ggplot(data, p9.aes("x", "y", color="truth", shape="truth"))
        if threshold:
            drawn += p9.geom_vline(xintercept=threshold, linetype="dashed", color=theme.GREY)
        return (
            drawn
            + p9.geom_point(size=1.4 if len(data) > CROWDED else 2.4, alpha=0.85, stroke=0)
            + p9.scale_color_manual([theme.COLOURS[4], theme.COLOURS[3]], **key)
            + p9.scale_shape_manual(theme.SHAPES[1::-1], **key)
            + p9.labs(x=theme.label(across, 70), y=theme.label(up, 26))
            + theme.journal_theme()
        )

    return Figure(
        name,
        f"{text(subject)}, in {numbers.counted(len(points), 'patient')}.{remark}",
        f"Scatter plot, with a shape for each class. {subject}.",
        plot,
        "middle",
        2.65,
    )
