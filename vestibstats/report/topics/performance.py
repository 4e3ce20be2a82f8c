"""The panel of ROC, calibration and decision curves, and what it shows."""

from functools import partial, reduce
from operator import or_
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from vestibstats.render.document import Block, Figure, listed
from vestibstats.report.brief import Brief
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import Line, calibration_plot, decision_plot, roc_plot
from vestibstats.report.prose import Prose, joined
from vestibstats.results import calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Curves
from vestibstats.results.keys import Family
from vestibstats.results.measures import INTERCEPT, SENSITIVITY, SLOPE, SPECIFICITY

DRAWN = (calls.STACKED, calls.PCONF, calls.EXTENDED, calls.RUN2, calls.LOGISTIC, calls.BEST_TEST)
PANEL_HEIGHT_INCHES = 2.6
GAIN = 0.001  # in net benefit; less is not worth a claim


def _curves(brief: Brief) -> dict[str, Curves]:
    return {own.model: own for own in brief.analysis.every(Curves) if not own.group}


def gives_risks(brief: Brief) -> bool:
    curves = _curves(brief).get(brief.primary)
    return curves is not None and curves.calibration is not None


def _lines(brief: Brief, figure: Literal["roc", "decision"]) -> list[Line]:
    curves = _curves(brief)
    usual = [calls.tuned_name(own) if own in brief.untuned else own for own in DRAWN]
    if calls.RUN2 in usual and not brief.co_trained:
        usual[usual.index(calls.RUN2)] = calls.RUN1
    asked = brief.named_models(
        brief.study.report.figures.get(figure, []), f"report.figures.{figure}"
    )
    return [
        _line(brief, curves[own])
        for own in dict.fromkeys(asked or [brief.primary, *usual])
        if own in curves
    ]


def _line(brief: Brief, curves: Curves) -> Line:
    model = curves.model
    point = brief.row(model, SPECIFICITY).estimate, brief.row(model, SENSITIVITY).estimate
    return Line(brief.name(model), theme.colour_of(model), curves, point)


def _plots(brief: Brief) -> dict[str, Any]:
    """By name, a function that draws each panel."""
    if brief.primary not in _curves(brief):
        return {}
    plots: dict[str, Any] = {"roc": lambda: roc_plot(_lines(brief, "roc"))}
    if gives_risks(brief):
        plots["calibration"] = lambda: calibration_plot(_line(brief, _curves(brief)[brief.primary]))
    return plots | {"decision": lambda: decision_plot(_lines(brief, "decision"))}


def _prose(brief: Brief) -> Prose:
    lines = _lines(brief, "decision")
    fixed = [brief.phrase(own.curves.model) for own in lines if own.curves.calibration is None]
    return brief.prose("performance", fixed=listed(fixed), fixed_count=len(fixed))


def single_panels(brief: Brief) -> list[Block]:
    say = _prose(brief)
    return [
        Figure(name, say(name), say(f"{name}-alt"), plot, "single", 3.3)
        for name, plot in _plots(brief).items()
    ]


def calibration_figure(brief: Brief, name: str, line: Line, whose: str) -> Figure:
    """For risks other than the primary model's."""
    say, plot = brief.prose("performance", primary=whose), partial(calibration_plot, line)
    return Figure(name, say("calibration"), say("calibration-alt"), plot, "single")


def blocks(brief: Brief) -> list[Block]:
    say, plots = _prose(brief), _plots(brief)
    if not plots:
        return []
    letters = dict(zip(plots, "ABC", strict=False))
    same_lines = (
        len({tuple(own.label for own in _lines(brief, name)) for name in ("roc", "decision")}) == 1
    )

    def panel() -> Any:
        drawn = {name: plot() + p9.labs(title=letters[name]) for name, plot in plots.items()}
        if same_lines:
            drawn["decision"] += p9.theme(legend_position="none")
        return reduce(or_, drawn.values())

    caption = joined(say("panel"), *(f"**{letters[name]}:** {say(name)}" for name in plots))
    alt = " ".join(say(f"{name}-alt") for name in plots)
    words = joined(_calibration(brief, say) if gives_risks(brief) else "", _decision(brief, say))
    return [words, Figure("performance", caption, alt, panel, height_inches=PANEL_HEIGHT_INCHES)]


def calibration_line(brief: Brief) -> tuple[Row, Row]:
    slope, intercept = (
        brief.estimates.one(Family.CALIBRATION, brief.primary, own) for own in (SLOPE, INTERCEPT)
    )
    return slope, intercept


def calibration_faults(brief: Brief, slope: Row, intercept: Row) -> list[str]:
    shown = {
        "too-extreme": slope.conf_high < 1,
        "too-cautious": slope.conf_low > 1,
        "too-high": intercept.conf_high < 0,
        "too-low": intercept.conf_low > 0,
    }
    return [brief.prose("performance")(passage) for passage, applies in shown.items() if applies]


def _calibration(brief: Brief, say: Prose) -> str:
    slope, intercept = calibration_line(brief)
    faults = calibration_faults(brief, slope, intercept)
    return say("calibrated", slope=slope, intercept=intercept, faults=faults)


def _decision(brief: Brief, say: Prose) -> str:
    useful = useful_thresholds(_curves(brief)[brief.primary].decision)
    return say("benefit", **useful) if useful else say("no-benefit")


def useful_thresholds(curve: pd.DataFrame) -> dict[str, Any]:
    """The longest run of thresholds at which the model beats acting on everyone and on nobody."""
    useful = (curve["net_benefit"] > np.maximum(curve["everyone"], 0) + GAIN).to_numpy()
    if not useful.any():
        return {}
    runs = np.cumsum(~useful)[useful]
    thresholds = curve["threshold"].to_numpy()[useful][runs == np.bincount(runs).argmax()]
    to_the_end = thresholds[-1] == curve["threshold"].max()
    return {"low": thresholds[0], "high": thresholds[-1], "to_the_end": to_the_end}
