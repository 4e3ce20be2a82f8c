"""Forest plots: estimates with their intervals, a line for each test or model."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Row
from vestibstats.render.document import Figure
from vestibstats.report import theme
from vestibstats.report.measures import MEASURES

LARGEST_HEIGHT_INCHES = 8.5


class Point(NamedTuple):
    label: str
    row: Row  # its measure picks the panel
    series: str = ""


def forest_figure(
    name: str,
    caption: str,
    alt: str,
    points: Sequence[Point],
    axis: str,
    references: Sequence[float] = (),
) -> Figure:
    """Shares, or their differences, times 100. `references` are lines on that same scale."""
    labels = list(dict.fromkeys(point.label for point in points))
    series = list(dict.fromkeys(point.series for point in points))
    lines = max(len(series), *(theme.label(label, 36).count("\n") + 1 for label in labels))
    height = 0.9 + 0.3 * (len(series) > 1) + len(labels) * (0.12 + 0.11 * lines)

    def plot() -> p9.ggplot:
        panels = [MEASURES[point.row.measure].name for point in points]
        data = pd.DataFrame(
            {
                "line": [
                    -labels.index(point.label)
                    - 0.6 * (series.index(point.series) - (len(series) - 1) / 2) / len(series)
                    for point in points
                ],
                "series": pd.Categorical([point.series for point in points], series),
                "panel": pd.Categorical(panels, list(dict.fromkeys(panels))),
                **{
                    part: [100 * getattr(point.row, part) for point in points]
                    for part in ("estimate", "conf_low", "conf_high")
                },
            }
        )
        drawn = p9.ggplot(data, p9.aes("estimate", "line", color="series", shape="series"))
        for reference in references:
            style = "solid" if reference == 0 else "dashed"
            drawn += p9.geom_vline(xintercept=reference, color=theme.GREY, linetype=style)
        return (
            drawn
            + p9.geom_errorbarh(
                p9.aes(xmin="conf_low", xmax="conf_high"), height=0, na_rm=True, show_legend=False
            )
            + p9.geom_point(size=1.8, na_rm=True)
            + p9.facet_wrap("panel", scales="free_x", nrow=1)
            + p9.scale_y_continuous(
                breaks=[-index for index in range(len(labels))],
                labels=[theme.label(label, 36) for label in labels],
                limits=(0.5 - len(labels), 0.5),
                expand=(0, 0),
            )
            + p9.scale_color_manual(theme.COLOURS)
            + p9.scale_shape_manual(theme.SHAPES)
            + p9.labs(x=axis, y="")
            + theme.journal_theme()
            + p9.theme(panel_spacing_x=0.025, legend_position="bottom" if series[1:] else "none")
        )

    return Figure(name, caption, alt, plot, height_inches=min(height, LARGEST_HEIGHT_INCHES))
