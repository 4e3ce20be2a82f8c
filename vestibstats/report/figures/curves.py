"""ROC, calibration and decision curves, each of which can stand alone or in a row of panels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import plotnine as p9

from vestibstats.report.figures import theme
from vestibstats.results.exhibits import Curves

HISTOGRAM_HEIGHT = 0.11  # of the calibration panel's scale, for each class
PERCENT_BREAKS = [0, 25, 50, 75, 100]


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    curves: Curves
    point: tuple[float, float] | None = None  # the specificity and sensitivity at its threshold


def _stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    data = pd.concat(frames, names=["line", None]).reset_index("line")
    return data.assign(line=pd.Categorical(data["line"], list(frames)))


def _keyed(colours: Mapping[str, str], inside: tuple[float, float]) -> list[object]:
    """Scales that pair each colour with a kind of line, and a legend in a corner of the panel."""
    labels = [theme.label(label, 24) for label in colours]
    kinds = [theme.LINES[at % len(theme.LINES)] for at in range(len(colours))]
    return [
        p9.scale_color_manual(list(colours.values()), limits=list(colours), labels=labels),
        p9.scale_linetype_manual(kinds, limits=list(colours), labels=labels),
        theme.journal_theme(),
        theme.legend_inside(*inside),
    ]


def _diagonal() -> p9.annotate:
    return p9.annotate("segment", x=0, y=0, xend=100, yend=100, color=theme.FAINT, size=0.4)


def roc_plot(lines: Sequence[Line]) -> p9.ggplot:
    data = _stacked({line.label: 100 * line.curves.roc for line in lines})
    drawn = (
        p9.ggplot(data, p9.aes("false_positive_rate", "sensitivity"))
        + _diagonal()
        + p9.geom_path(p9.aes(color="line", linetype="line"), size=0.6)
    )
    for line in reversed(lines):
        if line.point:
            x, y = 100 * (1 - line.point[0]), 100 * line.point[1]
            drawn += p9.annotate("point", x=x, y=y, color=line.colour, size=1.6)
    return (
        drawn
        + p9.scale_x_continuous(breaks=PERCENT_BREAKS, expand=(0.02, 0))
        + p9.scale_y_continuous(breaks=PERCENT_BREAKS, expand=(0.02, 0))
        + p9.labs(x="100 − specificity, %", y="Sensitivity, %")
        + _keyed({line.label: line.colour for line in lines}, (0.98, 0.02))
    )


def calibration_plot(line: Line) -> p9.ggplot:
    """The smoothed curve, above each class's distribution of predicted risk."""
    curve, shares = 100 * pd.DataFrame(line.curves.calibration), pd.DataFrame(line.curves.histogram)
    floor = -100 * (HISTOGRAM_HEIGHT + 0.03)
    bars = []
    for column, sign, colour in (("positive", 1, theme.CASES), ("negative", -1, theme.NON_CASES)):
        # Square roots keep the thin bands visible beside the one that holds most patients.
        height = sign * 100 * HISTOGRAM_HEIGHT * (shares[column] / shares[column].max()) ** 0.5
        bars.append(
            pd.DataFrame(
                {
                    "low": 100 * shares["low"],
                    "high": 100 * shares["high"],
                    "top": floor + height,
                    "fill": colour,
                }
            )
        )
    corners = p9.aes(xmin="low", xmax="high", ymax="top", fill="fill")
    drawn = p9.ggplot() + _diagonal() + p9.geom_rect(corners, pd.concat(bars), ymin=floor)
    if len(curve.dropna(subset="observed")) > 1:
        band = p9.aes("predicted", ymin="conf_low", ymax="conf_high")
        drawn += p9.geom_ribbon(band, curve, fill=line.colour, alpha=0.18, na_rm=True)
        drawn += p9.geom_line(p9.aes("predicted", "observed"), curve, color=line.colour, size=0.6)
    return (
        drawn
        + p9.scale_fill_identity()
        + p9.scale_x_continuous(breaks=PERCENT_BREAKS, expand=(0.02, 0))
        + p9.scale_y_continuous(breaks=PERCENT_BREAKS, expand=(0.02, 0))
        + p9.labs(x="Predicted risk, %", y="Observed share of cases, %")
        + theme.journal_theme()
    )


def decision_plot(lines: Sequence[Line]) -> p9.ggplot:
    """Net benefit for 100 patients, beside acting on everyone and (at zero) on nobody."""
    first = lines[0].curves.decision
    frames = {line.label: 100 * line.curves.decision for line in lines}
    everyone = 100 * first[["threshold", "everyone"]]
    top = 100 * max(
        first["everyone"].max(), *(own.curves.decision["net_benefit"].max() for own in lines)
    )
    colours = {line.label: line.colour for line in lines}
    return (
        p9.ggplot(_stacked(frames), p9.aes("threshold", "net_benefit"))
        + p9.geom_hline(yintercept=0, color=theme.GREY, size=0.4)
        + p9.geom_line(p9.aes(y="everyone"), everyone, color=theme.GREY, size=0.4)
        + p9.geom_line(p9.aes(color="line", linetype="line"), size=0.6)
        + p9.coord_cartesian(ylim=(-0.1 * top, 1.02 * top))
        + p9.labs(x="Threshold risk, %", y="Net benefit per 100")
        + _keyed(colours, (0.98, 0.15))
    )
