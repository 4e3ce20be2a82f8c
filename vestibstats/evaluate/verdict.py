"""Is one method better than another? The answer rests on the method-level intervals."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan, nan

import numpy as np

from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.paired import non_inferior
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Comparison, Verdict
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES


def judge(differences: Sequence[Row], margin: float | None) -> Comparison:
    """Judge the differences in sensitivity and specificity together.

    A gain in one is "better" only once a loss that matters in the other is ruled out.
    """
    gained = [row.conf_low > 0 for row in differences]
    lost = [row.conf_high < 0 for row in differences]
    within_margin = non_inferior(differences, margin)
    if any(gained) and any(lost):
        return Comparison.TRADE_OFF
    if all(gained) or (any(gained) and within_margin):
        return Comparison.BETTER
    if within_margin:
        return Comparison.NON_INFERIOR
    return Comparison.WORSE if any(lost) else Comparison.INCONCLUSIVE


def verdict_findings(inference: Inference, method_rows: Sequence[Row]) -> Findings:
    pairs: dict[tuple[str, str], list[Row]] = {}
    for row in method_rows:
        if row.key.versus and row.key.measure in RATES:
            pairs.setdefault((row.key.model, row.key.versus), []).append(row)
    found = Findings()
    for (model, versus), differences in pairs.items():
        found.rows += _in_a_thousand(differences, inference.prevalence)
        found.exhibits.append(Verdict(model, versus, judge(differences, inference.options.margin)))
    return found


def _in_a_thousand(differences: Sequence[Row], prevalence: float) -> list[Row]:
    errors = (quantities.MISSED_PER_1000, quantities.FALSE_ALARMS_PER_1000)
    rows = [
        replace(
            row,
            key=replace(row.key, family=Family.VERDICT, measure=measure),
            # More errors are fewer right calls, so the sign and the order of the limits turn.
            estimate=-1000 * share * row.estimate,
            conf_low=-1000 * share * row.conf_high,
            conf_high=-1000 * share * row.conf_low,
            p_value=nan,
            prevalence=prevalence,
        )
        for measure, row, share in zip(
            errors, differences, (prevalence, 1 - prevalence), strict=True
        )
    ]
    if not isnan(worst_loss := -float(np.min([row.conf_low for row in differences]))):
        key = replace(rows[0].key, measure=quantities.SMALLEST_MARGIN)
        rows.append(Row(key, max(0.0, worst_loss), method=rows[0].method))
    return rows
