"""Predictive values, in the sample or at a stated prevalence."""

import math
from dataclasses import replace

from vestibstats.stats.checks import check_method, check_share
from vestibstats.stats.clusters import table_effect
from vestibstats.stats.confusion import NO_NEGATIVE_CALLS, NO_POSITIVE_CALLS, Confusion
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.likelihood_ratio import lr_positive
from vestibstats.stats.limits import rescale
from vestibstats.stats.proportion import METHODS, share


def ppv(
    table: Confusion, method: str = "wilson", prevalence: float | None = None, level: float = 0.95
) -> Estimate:
    """The share of positive calls that are right. Methods are those of `proportion`.

    With a `prevalence`, the value comes from Bayes' rule and has Mercaldo's logit interval,
    whatever `method` says. That interval fails at an empty cell, where Koopman's limits for the
    likelihood ratio go through Bayes' rule instead, with a note.

    Reference: Mercaldo, Lau and Zhou 2007, Stat Med 26:2170.

    >>> table = Confusion(tp=397, fp=84, fn=54, tn=177)
    >>> round(ppv(table).estimate, 2), round(ppv(table, prevalence=0.05).estimate, 2)
    (0.83, 0.13)

    Where only 5% have the disease, most positive calls of this test are false.
    """
    return _predictive(table, True, method, prevalence, level)


def npv(
    table: Confusion, method: str = "wilson", prevalence: float | None = None, level: float = 0.95
) -> Estimate:
    """The share of negative calls that are right. The options are those of `ppv`.

    >>> round(npv(Confusion(tp=397, fp=84, fn=54, tn=177), prevalence=0.05).estimate, 2)
    0.99
    """
    return _predictive(table, False, method, prevalence, level)


def _predictive(
    table: Confusion, call: bool, method: str, prevalence: float | None, level: float
) -> Estimate:
    """The value of a negative call is that of a positive one with the classes swapped."""
    own, no_calls = (
        (table, NO_POSITIVE_CALLS) if call else (table.swap_classes(), NO_NEGATIVE_CALLS)
    )
    if prevalence is None:
        effect = table_effect(own.rows, (1, 0, math.nan, math.nan))
        return share(own.tp, own.tp + own.fp, method, level, no_calls, effect)
    check_method(method, METHODS)
    ill = check_share(prevalence, "The prevalence", 0.1)
    odds = ill / (1 - ill) if call else (1 - ill) / ill
    # Mercaldo's logit interval is the log interval of the likelihood ratio, shifted by the odds.
    ratio = replace(lr_positive(own, "log", level), method="mercaldo")
    if math.isnan(ratio.estimate):
        return Estimate.not_estimable(table.missing_class or no_calls, table.n, ratio.method)
    if math.isnan(ratio.conf_low):
        note = "an empty cell: the limits come from Koopman's interval for the likelihood ratio"
        ratio = replace(lr_positive(own, "koopman", level), note=note)
    return rescale(ratio, lambda lr: 1.0 if math.isinf(lr) else odds * lr / (1 + odds * lr))
