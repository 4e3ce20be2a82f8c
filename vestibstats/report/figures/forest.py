"""Forest plots: estimates with their intervals, both drawn and printed."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import plotnine as p9
from matplotlib.ticker import MaxNLocator

from vestibstats import units
from vestibstats.render.document import Figure
from vestibstats.render.layout import printed
from vestibstats.report.cells import cell, heading
from vestibstats.report.figures import theme
from vestibstats.results.estimates import Row

LARGEST_HEIGHT_INCHES = 8.5
HALF_LABEL = 14
NUMBERS_SHARE = 1.15  # the room for the printed numbers, as a share of the room for the intervals


class Point(NamedTuple):
    label: str
    row: Row  # its measure picks the panel
    series: str = ""
    colour: str = "black"
    summary: bool = False  # whether it pools the lines above, and so is drawn as a diamond


def forest_figure(
    name: str,
    caption: str,
    alt: str,
    points: Sequence[Point],
    references: Sequence[float] = (),
    room: float = NUMBERS_SHARE,
) -> Figure:
    """All rows are in one unit. `references` are lines, on the scale of the estimates."""
    labels = list(dict.fromkeys(point.label for point in points))
    colours = {point.series: point.colour for point in points}
    series, scale = list(colours), points[0].row.unit.scale
    height = 0.6 + 0.35 * (len(series) > 1) + len(labels) * (0.08 + 0.13 * len(series))

    def place(point: Point) -> float:
        offset = (series.index(point.series) - (len(series) - 1) / 2) / len(series)
        return -labels.index(point.label) - 0.8 * offset

    def plot() -> p9.ggplot:
        rows = [point.row for point in points]
        ends = scale * pd.DataFrame(
            [(row.estimate, row.conf_low, row.conf_high) for row in rows],
            columns=["estimate", "low", "high"],
        )
        panels = [heading(row.key.measure, difference=bool(row.key.versus)) for row in rows]
        data = ends.assign(
            line=list(map(place, points)),
            summary=[point.summary for point in points],
            series=pd.Categorical([point.series for point in points], series),
            panel=pd.Categorical(panels, list(dict.fromkeys(panels))),
            words=[str(printed(cell(row))) for row in rows],
        )
        marked = [scale * own for own in references]
        reach = [*ends.stack().dropna(), *marked] or [0]
        ticks = MaxNLocator(
            4 if room <= NUMBERS_SHARE else 2, steps=[1, 2, 2.5, 5, 10]
        ).tick_values(min(reach), max(reach) + 1e-9)
        ticks = [tick for tick in ticks if tick <= scale] or [0, scale]
        right = ticks[-1] + room * (ticks[-1] - ticks[0])
        drawn = p9.ggplot(data, p9.aes("estimate", "line", color="series", shape="series"))
        for at in marked:
            drawn += p9.geom_vline(
                xintercept=at, color=theme.GREY, linetype="dashed" if at else "solid"
            )
        if data["summary"].any():
            drawn += p9.geom_point(data=data[data["summary"]], shape="D", size=2.6, na_rm=True)
        return (
            drawn
            + p9.geom_segment(
                p9.aes("low", xend="high", yend="line"), na_rm=True, show_legend=False
            )
            + p9.geom_point(size=1.6, na_rm=True)
            + p9.geom_text(p9.aes(label="words"), x=right, color="black", ha="right", size=7)
            + p9.facet_wrap("panel", nrow=1)
            + p9.scale_x_continuous(
                breaks=ticks, labels=[units.MEASUREMENT(round(tick, 6)) for tick in ticks]
            )
            + p9.scale_y_continuous(
                breaks=[-index for index in range(len(labels))],
                labels=[theme.label(theme.shortened(own, HALF_LABEL), 99) for own in labels],
            )
            + p9.coord_cartesian((ticks[0], right), (0.6 - len(labels), 0.4))
            + p9.scale_color_manual(colours)
            + p9.scale_shape_manual(theme.SHAPES)
            + theme.journal_theme()
            + p9.theme(
                axis_title=p9.element_blank(),
                panel_grid_major_y=p9.element_blank(),
                legend_position="bottom" if series[1:] else "none",
            )
        )

    return Figure(name, caption, alt, plot, height_inches=min(height, LARGEST_HEIGHT_INCHES))
