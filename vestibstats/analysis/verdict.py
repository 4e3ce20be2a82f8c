"""Does co-training help? The answer rests on the method-level intervals."""

from collections.abc import Sequence
from math import isnan

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.analysis.design import DIFFERENCE, Design
from vestibstats.analysis.findings import Estimates, Findings, Row
from vestibstats.analysis.paired import non_inferior
from vestibstats.study.options import OVERALL


def verdict(differences: Sequence[Row], margin: float | None) -> str:
    """Judge the differences in sensitivity and specificity together.

    A gain in one is "better" only once a loss that matters in the other is ruled out.
    """
    gained = [row.conf_low > 0 for row in differences]
    lost = [row.conf_high < 0 for row in differences]
    within_margin = non_inferior(differences, margin)
    if any(gained) and any(lost):
        return "trade-off"
    if all(gained) or (any(gained) and within_margin):
        return "better"
    if within_margin:
        return "non-inferior"
    return "worse" if any(lost) else "inconclusive"


def verdict_findings(
    design: Design, method_rows: list[Row], pseudo_labels: NDArray[np.integer]
) -> Findings:
    options, truth = design.study.statistics, design.cohort.y
    method = Estimates(method_rows)
    sensitivity = method["method", DIFFERENCE, OVERALL, "sensitivity"]
    specificity = method["method", DIFFERENCE, OVERALL, "specificity"]
    prevalence = options.prevalence or float(truth[truth >= 0].mean())
    key = ("verdict", DIFFERENCE, OVERALL)
    rows = [
        Row(
            *key,
            measure,
            # More errors are fewer right calls, so the sign and the order of the limits turn.
            estimate=-1000 * share * row.estimate,
            conf_low=-1000 * share * row.conf_high,
            conf_high=-1000 * share * row.conf_low,
            n=row.n,
            method=row.method,
            note=row.note,
            level=row.level,
            prevalence=prevalence,
        )
        for measure, row, share in (
            ("missed_per_1000", sensitivity, prevalence),
            ("false_alarms_per_1000", specificity, 1 - prevalence),
        )
    ]
    worst_loss = -float(np.minimum(sensitivity.conf_low, specificity.conf_low))
    if not isnan(worst_loss):
        rows.append(Row(*key, "smallest_margin", max(0.0, worst_loss), method=sensitivity.method))
    unchanged = (pseudo_labels < 0).all() and sensitivity.estimate == specificity.estimate == 0
    word = "identical" if unchanged else verdict([sensitivity, specificity], options.margin)
    return Findings(rows, details={"verdict": pd.DataFrame({"verdict": [word]})})
