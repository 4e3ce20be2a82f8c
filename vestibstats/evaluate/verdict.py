"""Is one method better than another? The answer rests on the method-level intervals."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import ceil, floor, inf, isnan, log10, nan

import numpy as np

from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.paired import non_inferior
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Comparison, Verdict
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES
from vestibstats.stats import patients_to_settle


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


def patients_needed(differences: Sequence[Row], margin: float, labelled: int) -> int | None:
    """The size at which a study would probably show non-inferiority, or else a loss.

    It takes the differences as estimated, and intervals that narrow with the root of the size.
    """
    if any(isnan(row.conf_low) for row in differences):
        return None

    def to_clear(row: Row, loss: float) -> float:
        return patients_to_settle(row.result, loss, labelled, level=row.level) or inf

    within = max(to_clear(row, margin) if row.estimate > -margin else inf for row in differences)
    # A loss that the interval shows already is settled only once it is beyond the margin.
    bounds = [(row, margin if row.conf_high < 0 else 0) for row in differences]
    losses = [to_clear(row, bound) for row, bound in bounds if row.estimate < -bound]
    if (size := min([within, *losses])) == inf:
        return None
    step: int = 10 ** max(floor(log10(size)) - 1, 0)  # two significant figures
    return ceil(size / step) * step


def verdict_findings(
    inference: Inference, method_rows: Sequence[Row], identical: Collection[tuple[str, str]]
) -> Findings:
    """`identical` holds the pairs of models that made the same calls in every round."""
    pairs: dict[tuple[str, str], list[Row]] = {}
    for row in method_rows:
        if row.key.versus and row.key.measure in RATES:
            pairs.setdefault((row.key.model, row.key.versus), []).append(row)
    found, margin = Findings(), inference.options.margin
    labelled = inference.count_patients(inference.population().members)
    for (model, versus), differences in pairs.items():
        found.rows += _in_a_thousand(differences, inference.prevalence)
        same = (model, versus) in identical
        outcome, needed = Comparison.IDENTICAL if same else judge(differences, margin), None
        if outcome is Comparison.INCONCLUSIVE and margin:
            needed = patients_needed(differences, margin, labelled)
        found.exhibits.append(Verdict(model, versus, outcome, needed))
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
        margin = replace(rows[0], key=key, estimate=max(0.0, worst_loss))
        rows.append(replace(margin, conf_low=nan, conf_high=nan, n=nan, prevalence=nan))
    return rows
