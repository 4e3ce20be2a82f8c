"""Markers' ROC curves, precision-recall curves, and distributions by class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.ticker import Locator, LogLocator, MaxNLocator

from vestibstats import units
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import PERCENT_BREAKS
from vestibstats.results.markers import Histogram, MarkerView

MOST_COLUMNS = 4
HALF_TITLE = 22  # letters


@dataclass(frozen=True)
class Drawn:
    label: str
    view: MarkerView
    note: str  # printed in the corner of its ROC panel
    points: Sequence[tuple[float, float]]  # the specificity and sensitivity at each cut-off
    cut_offs: Sequence[float]
    grades: Mapping[float, str]


def grid(count: int) -> tuple[int, int]:
    """The rows and columns of this many panels, as even as they can be."""
    rows = ceil(count / MOST_COLUMNS)
    return rows, ceil(count / rows)


def _stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([frame.assign(panel=at) for at, frame in enumerate(frames)], ignore_index=True)


def _panels(markers: Sequence[Drawn]) -> p9.facet_wrap:
    titles = [theme.label(theme.shortened(own.label, HALF_TITLE), 20) for own in markers]
    return p9.facet_wrap("panel", ncol=grid(len(markers))[1], labeller=lambda at: titles[int(at)])


def _percent_axes(x: str, y: str) -> list[object]:
    scale = {"breaks": PERCENT_BREAKS, "limits": (0, 100), "expand": (0.03, 0)}
    return [
        p9.scale_x_continuous(**scale),
        p9.scale_y_continuous(**scale),
        p9.labs(x=x, y=y),
        theme.journal_theme(),
        p9.theme(panel_spacing_x=0.02, aspect_ratio=1),
    ]


def roc_plot(markers: Sequence[Drawn]) -> p9.ggplot:
    curves = _stacked([100 * own.view.roc for own in markers])
    band = p9.aes(ymin="conf_low", ymax="conf_high")
    notes = _stacked([pd.DataFrame({"words": [own.note]}) for own in markers])
    columns = ["specificity", "sensitivity"]
    points = _stacked([100 * pd.DataFrame(own.points, None, columns, float) for own in markers])
    # A ribbon is drawn in order of x, so each vertical step leans a little to keep its order.
    curves["x"] = (100 - curves["specificity"]) * (1 - 1e-6) + curves.index / len(curves) * 1e-5
    drawn = (
        p9.ggplot(curves, p9.aes("x", "sensitivity"))
        + p9.geom_abline(color=theme.FAINT, size=0.4)
        + p9.geom_ribbon(band, fill=theme.BLUE, alpha=0.2)
        + p9.geom_path(color=theme.BLUE, size=0.6)
        + p9.geom_text(
            p9.aes(label="words"),
            notes,
            inherit_aes=False,
            x=99,
            y=2,
            ha="right",
            va="bottom",
            size=7,
        )
    )
    if len(points := points.dropna()):
        drawn += p9.geom_point(p9.aes("100 - specificity"), points, size=1.4)
    return drawn + _panels(markers) + _percent_axes("100 − specificity, %", "Sensitivity, %")


def precision_plot(markers: Sequence[Drawn]) -> p9.ggplot:
    curves = _stacked([100 * own.view.precision for own in markers])
    chance = curves.groupby("panel", as_index=False).last()
    return (
        p9.ggplot(curves, p9.aes("recall", "precision"))
        + p9.geom_hline(p9.aes(yintercept="precision"), chance, color=theme.GREY, size=0.4)
        + p9.geom_path(color=theme.BLUE, size=0.6)
        + _panels(markers)
        + _percent_axes("Sensitivity (recall), %", "Positive predictive value, %")
    )


def _places(histogram: Histogram, values: Sequence[float]) -> np.ndarray:
    """Across the panel, from 0 to 1; NaN beyond it. Bins have equal widths on their scale."""
    edges, wanted = histogram.edges, np.array(values, dtype=float)
    if histogram.logarithmic:
        edges, wanted = np.log(edges), np.log(np.where(wanted > 0, wanted, np.nan))
    return np.asarray(np.interp(wanted, edges, np.linspace(0, 1, len(edges)), np.nan, np.nan))


def _ticks(marker: Drawn) -> pd.DataFrame:
    histogram = marker.view.histogram
    if values := histogram.values:
        step, room = ceil(len(values) / 6), 20 // min(len(values), 6)
        words = [marker.grades.get(own) or units.MEASUREMENT(own) for own in values]
        words = [
            own if len(own) <= room + 1 or not marker.grades else f"{own[:room]}…" for own in words
        ]
        places = (np.arange(len(values)) + 0.5) / len(values)
        return pd.DataFrame({"x": places, "words": [theme.label(own) for own in words]})[::step]
    low, high = histogram.edges[[0, -1]]
    locator: Locator = MaxNLocator(5)
    if histogram.logarithmic:
        locator = LogLocator(subs=(1,) if high > 300 * low else (1, 3), numticks=6)
    ticks = [float(f"{own:.6g}") for own in locator.tick_values(low, high)]
    words = list(map(units.MEASUREMENT, ticks))
    return pd.DataFrame({"x": _places(histogram, ticks), "words": words}).dropna()


def distribution_plot(markers: Sequence[Drawn], positive: str, negative: str) -> p9.ggplot:
    """Cases upwards and non-cases downwards. Each panel prints its own scale of values."""
    bars, lines = [], []
    for marker in markers:
        own = marker.view.histogram
        sides = np.linspace(0, 1, len(own.edges))
        heights = np.r_[own.cases, -own.non_cases] / max(own.cases.max(), own.non_cases.max())
        classes = np.repeat(["case", "non-case"], len(own.cases))
        columns = {"left": np.tile(sides[:-1], 2), "right": np.tile(sides[1:], 2)}
        bars.append(pd.DataFrame({**columns, "height": heights, "of": classes}))
        lines.append(pd.DataFrame({"x": _places(own, marker.cut_offs)}))
    corners = p9.aes(xmin="left", xmax="right", ymax="height", fill="of")
    ticks = _stacked(list(map(_ticks, markers)))
    drawn = (
        p9.ggplot()
        + p9.geom_rect(corners, _stacked(bars), ymin=0, color="white", size=0.15)
        + p9.geom_segment(p9.aes("x", xend="x"), ticks, y=-1.05, yend=-1.12, size=0.3)
        + p9.geom_text(p9.aes("x", label="words"), ticks, y=-1.16, va="top", size=7)
    )
    if len(cuts := _stacked(lines).dropna()):
        dashed = {"linetype": "dashed", "size": 0.4}
        drawn += p9.geom_segment(p9.aes("x", xend="x"), cuts, y=-1.05, yend=1.05, **dashed)
    labels = [theme.label(own, 60) for own in (positive, negative)]
    return (
        drawn
        + p9.geom_hline(yintercept=-1.05, color="#666666", size=0.4)
        + _panels(markers)
        + p9.scale_fill_manual([theme.CASES, theme.NON_CASES], labels=labels)
        + p9.coord_cartesian((-0.04, 1.04), (-1.45, 1.05), expand=False)
        + theme.journal_theme()
        + p9.theme(
            **dict.fromkeys(
                ("axis_text", "axis_ticks", "axis_title", "panel_grid_major", "panel_border"),
                p9.element_blank(),
            ),
            legend_key_size=9,
            panel_spacing_x=0.02,
        )
    )
