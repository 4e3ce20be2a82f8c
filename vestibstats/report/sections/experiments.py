"""The exploratory comparisons of ways to treat missing tests and to resample."""

import pandas as pd
import plotnine as p9

from vestibstats.analysis.experiments import sweep_name
from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Figure, Section
from vestibstats.report import numbers, theme
from vestibstats.report.measures import MEASURES
from vestibstats.report.tables import PRIMARY, sensitivity_specificity_table
from vestibstats.study.options import OVERALL

STRATEGIES = {"spread": "Spread unknowns", "replace": "Replace unknowns", "run1": "Split by test"}
RESAMPLINGS = {"none": "No resampling", "over": "Oversampling", "under": "Undersampling"}


def appendices(analysis: Analysis) -> list[Section]:
    options = analysis.cohort.study.cotraining
    parts = [
        *([_strategies(analysis)] if options.missing_strategies else []),
        *([_sweep(analysis)] if options.resampling_sweep else []),
    ]
    caution = (
        "These analyses follow the original paper [@cao2011] and are exploratory. They share the "
        "folds of the main analysis, so the accuracy of a setting that is picked from them would "
        "be optimistic."
    )
    return [Section("exploratory", "Exploratory analyses", [caution, *parts])] if parts else []


def _strategies(analysis: Analysis) -> Section:
    blocks: list[Block] = [
        "@tbl-missing-strategies sets one C4.5 tree on all measures beside the vote of run1, which "
        "splits the measures by test. The single tree either spreads a patient with an unknown "
        "value over its branches, or sees that value replaced by the training fold’s median or "
        "mode. The replacement never uses the patient’s class.",
        sensitivity_specificity_table(
            analysis.estimates,
            "missing-strategies",
            "Three ways to treat missing tests, on the same folds (exploratory).",
            "Strategy",
            [(name, ("missing-strategies", model, OVERALL)) for model, name in STRATEGIES.items()],
            measures=(*PRIMARY, "accuracy"),
        ),
    ]
    return Section("missing-strategies", "Ways to treat missing tests", blocks)


def _sweep(analysis: Analysis) -> Section:
    estimates = analysis.estimates
    thresholds = range(1, len(analysis.cohort.tests) + 1)
    level = numbers.stated(analysis.cohort.study.statistics.level)

    def plot() -> p9.ggplot:
        points = pd.DataFrame(
            {
                "resampling": name,
                "votes": votes,
                "panel": MEASURES[measure].name,
                "estimate": 100 * row.estimate,
                "low": 100 * row.conf_low,
                "high": 100 * row.conf_high,
            }
            for resampling, name in RESAMPLINGS.items()
            for votes in thresholds
            for measure in PRIMARY
            for row in [estimates["resampling", sweep_name(resampling, votes), OVERALL, measure]]
        )
        unsplit = pd.DataFrame(
            {"panel": MEASURES[row.measure].name, "estimate": 100 * row.estimate}
            for row in (estimates["resampling", "spread", OVERALL, measure] for measure in PRIMARY)
        )
        lines = [p9.geom_line(p9.aes(linetype="resampling")), p9.scale_linetype_manual(theme.LINES)]
        return (
            p9.ggplot(points, p9.aes("votes", "estimate", color="resampling", shape="resampling"))
            + p9.geom_hline(
                p9.aes(yintercept="estimate"), unsplit, color=theme.GREY, linetype="dashdot"
            )
            + (lines if len(thresholds) > 1 else None)
            + p9.geom_linerange(p9.aes(ymin="low", ymax="high"), show_legend=False)
            + p9.geom_point(size=1.8)
            + p9.facet_wrap("panel")
            + p9.scale_x_continuous(breaks=list(thresholds)[:: 1 + len(thresholds) // 12])
            + p9.scale_color_manual(theme.COLOURS)
            + p9.scale_shape_manual(theme.SHAPES)
            + p9.labs(x="Positive votes needed", y="Per cent")
            + theme.journal_theme()
        )

    lines: list[tuple[str, tuple[str, str, str] | None]] = []
    for resampling, name in RESAMPLINGS.items():
        lines.append((name, None))
        lines += [(str(v), ("resampling", sweep_name(resampling, v), OVERALL)) for v in thresholds]
    lines += [("One tree on all measures", None), ("No vote", ("resampling", "spread", OVERALL))]
    blocks: list[Block] = [
        "@fig-resampling and @tbl-resampling give the vote of run1 at each threshold, with the "
        "classes left as they are or balanced within each training fold.",
        Figure(
            "resampling",
            f"Resampling and the vote threshold (exploratory), with {level} confidence intervals. "
            "The grey line is one tree on all measures.",
            "Line chart of sensitivity and specificity against the number of positive votes "
            "needed, for no resampling, oversampling and undersampling.",
            plot,
        ),
        sensitivity_specificity_table(
            estimates,
            "resampling",
            "Resampling and the vote threshold (exploratory).",
            "Votes needed",
            lines,
        ),
    ]
    return Section("resampling", "Resampling and the vote threshold", blocks)
