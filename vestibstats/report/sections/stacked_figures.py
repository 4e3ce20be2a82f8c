"""The ROC, calibration and decision curves."""

from functools import partial

import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Figure
from vestibstats.report import numbers, theme
from vestibstats.study.options import OVERALL

NAMES = {
    "stacked": "Stacked combiner",
    "boosting": "Boosting",
    "run1": "Vote, run1",
    "run2": "Vote, run2",
    "everyone": "All positive",
}
# A model looks the same in every figure, whichever others are there.
DRAWN = list(NAMES.values())
COLOURS = dict(zip(DRAWN, [*theme.COLOURS[:3], theme.COLOURS[5], theme.GREY], strict=True))
LINES = dict(zip(DRAWN, [*theme.LINES, "solid"], strict=True))
SHAPES = dict(zip(DRAWN, theme.SHAPES, strict=False))


def curve_figures(analysis: Analysis) -> list[Figure]:
    if "stacked-roc" not in analysis.details:
        return []
    level = numbers.stated(analysis.cohort.study.statistics.level)
    return [
        Figure(
            "roc",
            "ROC curves from the out-of-fold scores. Points mark the calls that each model made; "
            "the curve of a vote joins its possible numbers of positive tests.",
            "ROC curves of sensitivity against the false-positive rate, one for each model; the "
            "table of the stacked combiner's accuracy gives the area under each.",
            partial(_roc, analysis),
            "single",
            3.3,
        ),
        Figure(
            "calibration",
            "Calibration: the share of patients who were positive in each band of predicted "
            f"probability, with {level} confidence intervals. The diagonal is perfect calibration.",
            "Observed share of positive patients against the mean predicted probability; the "
            "calibration table gives the slope and intercept.",
            partial(_calibration, analysis.details["stacked-calibration"]),
            "middle" if analysis.cohort.study.stacked.boosting else "single",
            2.9,
        ),
        Figure(
            "decision",
            "Decision curves at this cohort’s prevalence. Net benefit counts the true positives, "
            "less the false positives weighted by the odds of the threshold. Calling nobody "
            "positive scores zero, and the highest curve is the best policy at that threshold.",
            "Net benefit against the threshold probability, for each model and for calling every "
            "patient positive.",
            partial(_decision, analysis.details["stacked-decision"]),
            "middle",
            3.0,
        ),
    ]


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    names = pd.Categorical(frame["model"].map(NAMES), DRAWN).remove_unused_categories()
    return frame.assign(model=names)


def _roc(analysis: Analysis) -> p9.ggplot:
    curves, estimates = analysis.details["stacked-roc"], analysis.estimates
    calls = pd.DataFrame(
        {
            "model": model,
            "false_positive_rate": 1
            - estimates["accuracy", model, OVERALL, "specificity"].estimate,
            "sensitivity": estimates["accuracy", model, OVERALL, "sensitivity"].estimate,
        }
        for model in curves["model"].unique()
    )
    return (
        p9.ggplot(
            _named(curves), p9.aes("100 * false_positive_rate", "100 * sensitivity", color="model")
        )
        + p9.geom_abline(color=theme.GREY, size=0.2)
        + p9.geom_path(p9.aes(linetype="model"), size=0.6)
        + p9.geom_point(p9.aes(shape="model"), _named(calls), size=2)
        + p9.labs(x="100 − specificity, %", y="Sensitivity, %")
        + p9.scale_linetype_manual(LINES)
        + p9.scale_shape_manual(SHAPES)
        + p9.scale_color_manual(COLOURS)
        + theme.journal_theme()
        + p9.theme(
            legend_position="inside",
            legend_position_inside=(0.97, 0.03),
            legend_direction="vertical",
        )
    )


def _calibration(bands: pd.DataFrame) -> p9.ggplot:
    limits = p9.aes(ymin="100 * conf_low", ymax="100 * conf_high")
    return (
        p9.ggplot(_named(bands), p9.aes("100 * predicted", "100 * observed", color="model"))
        + p9.geom_abline(color=theme.GREY, size=0.3)
        + p9.geom_linerange(limits, size=0.5)
        + p9.geom_point(p9.aes(shape="model"), size=1.8)
        + p9.facet_wrap("model", nrow=1)
        + p9.coord_cartesian(xlim=(0, 100), ylim=(0, 100))
        + p9.labs(x="Predicted probability, %", y="Observed positive, %")
        + p9.scale_shape_manual(SHAPES)
        + p9.scale_color_manual(COLOURS)
        + theme.journal_theme()
        + p9.theme(legend_position="none", panel_spacing_x=0.025)
    )


def _decision(curves: pd.DataFrame) -> p9.ggplot:
    top = max(100 * curves["net_benefit"].max(), 1.0)
    mapping = p9.aes("100 * threshold", "100 * net_benefit", color="model", linetype="model")
    return (
        p9.ggplot(_named(curves), mapping)
        + p9.geom_hline(yintercept=0, color=theme.GREY, size=0.3)
        + p9.geom_line(size=0.6)
        + p9.coord_cartesian(ylim=(-0.1 * top, top))
        + p9.labs(x="Threshold probability, %", y="Net benefit per 100 patients")
        + p9.scale_linetype_manual(LINES)
        + p9.scale_color_manual(COLOURS)
        + theme.journal_theme()
    )
