"""Patients on two chosen measures, with their cut-offs: Figure 1 of Cao (2011)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Figure, listed, text
from vestibstats.report import numbers, theme
from vestibstats.report.sections.groups import patient_groups


class Mark(NamedTuple):
    color: str
    shape: str
    fill: str


# In drawing order, so that the class of interest lies on top. The colours differ in grey too.
MARKS = {
    "negative": Mark("#A6A6A6", "o", "none"),
    "unlabelled": Mark(theme.COLOURS[4], "x", "none"),
    "positive": Mark("#003B5C", "^", "#003B5C"),
}
# An axis is compressed when its range is this many times its middle half, and its largest value
# this many times its upper quartile.
SKEWED_RANGE, SKEWED_SIZE = 12, 5
MOST_TICKS = 9


@dataclass(frozen=True)
class Axis:
    """Linear, or with a `knee` beyond which it is logarithmic, so that zero has a place."""

    name: str
    cut_off: float | None
    knee: float | None

    @classmethod
    def fitting(cls, name: str, cut_off: float | None, values: pd.Series) -> "Axis":
        low, high = values.quantile([0.25, 0.75])
        sizes = values.abs()
        stretched = values.max() - values.min() > SKEWED_RANGE * (high - low)
        skewed = stretched and sizes.max() > SKEWED_SIZE * sizes.quantile(0.75)
        return cls(name, cut_off, sizes[sizes > 0].quantile(0.05) if skewed else None)

    def place(self, values: Any) -> Any:
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def scale_options(self, values: pd.Series) -> dict[str, Any]:
        name = theme.label(self.name, 50)
        if self.knee is None:
            return {"name": name, "labels": lambda ticks: [numbers.exact(t) for t in ticks]}
        low, high = self.place(values.min()), self.place(values.max())
        powers = range(int(np.log10(self.knee)) - 1, int(np.log10(values.abs().max())) + 1)
        ticks: list[float] = []
        # The roundest numbers get the first claim on a place.
        sizes = [float(f"{digit}e{power}") for digit in (1, 3) for power in reversed(powers)]
        for tick in (0, *(sign * size for size in sizes for sign in (1, -1))):
            at = self.place(tick)
            clear = all(abs(at - self.place(t)) > (high - low) / MOST_TICKS for t in ticks)
            if clear and low <= at <= high:
                ticks.append(tick)
        ticks.sort()
        labels = [numbers.exact(tick) for tick in ticks]
        return {"name": name, "breaks": [self.place(tick) for tick in ticks], "labels": labels}


def figure(analysis: Analysis) -> Figure | None:
    points = analysis.details.get("scatter")
    if points is None or points.empty:
        return None
    cohort = analysis.cohort
    x, y = (
        Axis.fitting(cohort.label(column), cut_off, points[part])
        for part, (column, cut_off) in zip(
            "xy", cohort.study.cotraining.scatter.items(), strict=True
        )
    )
    counts = {row.model: row for row in analysis.estimates.select("scatter") if row.n}
    names = {group.key: group.name for group in patient_groups(analysis) if group.key in counts}
    shown = [
        f"{numbers.count(row.estimate)}{f' of {numbers.count(row.n)}' * (row.estimate < row.n)} "
        + ("unlabelled" if group == "unlabelled" else f"“{names[group]}”")
        for group, row in counts.items()
    ]

    def plot() -> p9.ggplot:
        data = points.assign(x=x.place(points["x"]), y=y.place(points["y"]))
        data = pd.concat(data[data["group"] == group] for group in MARKS)
        keys = {"breaks": list(names), "labels": [theme.label(n, 70) for n in names.values()]}
        stacked = len("".join(names.values())) > 55
        drawn = (
            p9.ggplot(data, p9.aes("x", "y", color="group", shape="group", fill="group"))
            + p9.geom_point(size=1.1, stroke=0.35, alpha=0.85)
            + p9.scale_color_manual({group: mark.color for group, mark in MARKS.items()}, **keys)
            + p9.scale_shape_manual({group: mark.shape for group, mark in MARKS.items()}, **keys)
            + p9.scale_fill_manual({group: mark.fill for group, mark in MARKS.items()}, **keys)
            + p9.scale_x_continuous(**x.scale_options(points["x"]))
            + p9.scale_y_continuous(**y.scale_options(points["y"]))
            + p9.guides(color=p9.guide_legend(override_aes={"size": 2.2, "stroke": 0.6}))
            + theme.journal_theme()
            + p9.theme(legend_direction="vertical" if stacked else "horizontal", legend_key_size=12)
        )
        if x.cut_off is not None:
            drawn += p9.geom_vline(xintercept=x.place(x.cut_off), linetype="dashed", size=0.45)
        if y.cut_off is not None:
            drawn += p9.geom_hline(yintercept=y.place(y.cut_off), linetype="dashed", size=0.45)
        return drawn

    caption = (
        f"Patients who had both {text(x.name)} and {text(y.name)}, by reference standard: "
        f"{text(listed(shown))}."
    )
    if any(row.estimate < row.n for row in counts.values()):
        caption += " Large groups are sampled at random, so density does not show prevalence."
    alt = (
        f"Scatter plot of {y.name} against {x.name}, with a mark each for {listed(shown)} patients."
    )
    return Figure("scatter", caption + _axis_remarks(x, y), alt, plot, "middle", 4.2)


def _axis_remarks(x: Axis, y: Axis) -> str:
    caption = ""
    cut_offs = [
        f"{numbers.exact(axis.cut_off)} for {text(axis.name)}"
        for axis in (x, y)
        if axis.cut_off is not None
    ]
    if cut_offs:
        lines = (
            "Dashed lines mark the cut-offs" if cut_offs[1:] else "The dashed line is the cut-off"
        )
        caption += f" {lines}: {listed(cut_offs)}."
    if x.knee and y.knee:
        caption += " Both axes are logarithmic, except near zero."
    elif x.knee or y.knee:
        caption += (
            f" The {'horizontal' if x.knee else 'vertical'} axis is logarithmic, except near zero."
        )
    return caption
