"""Scatter plots of patients, with a colour and a shape for each class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from vestibstats import units
from vestibstats.report.figures import theme
from vestibstats.results.calls import Floats
from vestibstats.results.exhibits import Points
from vestibstats.results.keys import Patients

# In drawing order, so that the cases lie on top.
MARKS = {
    Patients.NEGATIVE: (theme.NON_CASES, "o"),
    Patients.UNLABELLED: (theme.UNLABELLED, "s"),
    Patients.POSITIVE: (theme.CASES, "^"),
}
CROWDED = 500
# An axis is compressed when its range is this many times its middle half, and its largest value
# this many times its upper quartile.
SKEWED_RANGE, SKEWED_SIZE = 12, 5
MOST_TICKS = 9


@dataclass(frozen=True)
class Axis:
    """Linear, or with a `knee` beyond which it is logarithmic, so that zero has a place."""

    name: str
    cut_off: float | None = None
    knee: float | None = None

    @classmethod
    def fitting(cls, name: str, values: Floats, cut_off: float | None = None) -> "Axis":
        (low, high), sizes = np.quantile(values, [0.25, 0.75]), np.abs(values)
        stretched = np.ptp(values) > SKEWED_RANGE * (high - low)
        skewed = stretched and sizes.max() > SKEWED_SIZE * np.quantile(sizes, 0.75)
        return cls(name, cut_off, float(np.quantile(sizes[sizes > 0], 0.05)) if skewed else None)

    def place(self, values: Any) -> Any:
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def scale_options(self, values: Floats, letters: int) -> dict[str, Any]:
        name = theme.label(self.name + (", log scale" if self.knee else ""), letters)
        if self.knee is None:
            return {"name": name, "labels": lambda ticks: list(map(units.STATED, ticks))}
        low, high = self.place(values.min()), self.place(values.max())
        powers = range(int(np.log10(self.knee)) - 1, int(np.log10(np.abs(values).max())) + 1)
        ticks: list[float] = []
        # The roundest numbers get the first claim on a place.
        sizes = [float(f"{digit}e{power}") for digit in (1, 3) for power in reversed(powers)]
        for tick in (0, *(sign * size for size in sizes for sign in (1, -1))):
            at = self.place(tick)
            clear = all(abs(at - self.place(own)) > (high - low) / MOST_TICKS for own in ticks)
            if clear and low <= at <= high:
                ticks.append(tick)
        breaks = list(map(self.place, ticks))
        return {"name": name, "breaks": breaks, "labels": list(map(units.STATED, ticks))}


def scatter_plot(points: Points, x: Axis, y: Axis, classes: Mapping[Patients, str]) -> p9.ggplot:
    """`classes` names each class for the legend. A cut-off is a dashed line."""
    data = pd.DataFrame(
        {"x": x.place(points.x), "y": y.place(points.y), "own": list(map(str, points.patients))}
    )
    look = {"size": 1.1 if len(data) > CROWDED else 2.2, "stroke": 0, "alpha": 0.8}
    shown = [patients for patients in classes if patients in points.patients]
    key = {
        "limits": list(map(str, shown)),
        "labels": [theme.label(classes[own], 24) for own in shown],
    }
    drawn = (
        p9.ggplot(data, p9.aes("x", "y", color="own", shape="own"))
        # Within one layer, plotnine would draw in the order of the shapes' names.
        + [p9.geom_point(data=data[data["own"] == own], **look) for own in MARKS if own in shown]
        + p9.scale_color_manual([MARKS[own][0] for own in shown], **key)
        + p9.scale_shape_manual([MARKS[own][1] for own in shown], **key)
        + p9.scale_x_continuous(**x.scale_options(points.x, 60))
        + p9.scale_y_continuous(**y.scale_options(points.y, 32))
        + p9.guides(color=p9.guide_legend(override_aes={"size": 2.6, "alpha": 1}))
        + theme.journal_theme()
        + p9.theme(legend_position="right")
    )
    if x.cut_off is not None:
        drawn += p9.geom_vline(xintercept=x.place(x.cut_off), linetype="dashed", size=0.45)
    if y.cut_off is not None:
        drawn += p9.geom_hline(yintercept=y.place(y.cut_off), linetype="dashed", size=0.45)
    return drawn
