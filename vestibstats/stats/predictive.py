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
    if prevalence is None:
        effect = table_effect(table.rows, (1, 0, math.nan, math.nan))
        return share(table.tp, table.tp + table.fp, method, level, NO_POSITIVE_CALLS, effect)
    check_method(method, METHODS)
    return _by_bayes(table, _odds(prevalence), level, table.missing_class, NO_POSITIVE_CALLS)


def npv(
    table: Confusion, method: str = "wilson", prevalence: float | None = None, level: float = 0.95
) -> Estimate:
    """The share of negative calls that are right. The options are those of `ppv`.

    >>> round(npv(Confusion(tp=397, fp=84, fn=54, tn=177), prevalence=0.05).estimate, 2)
    0.99
    """
    if prevalence is None:
        effect = table_effect(table.rows, (math.nan, math.nan, 0, 1))
        return share(table.tn, table.tn + table.fn, method, level, NO_NEGATIVE_CALLS, effect)
    check_method(method, METHODS)
    odds = 1 / _odds(prevalence)
    return _by_bayes(table.swap_classes(), odds, level, table.missing_class, NO_NEGATIVE_CALLS)


def _odds(prevalence: float) -> float:
    prevalence = check_share(prevalence, "The prevalence", 0.1)
    return prevalence / (1 - prevalence)


def _by_bayes(
    table: Confusion, odds: float, level: float, missing_class: str, no_calls: str
) -> Estimate:
    # Mercaldo's logit interval is the log interval of the likelihood ratio, shifted by the odds.
    ratio = replace(lr_positive(table, "log", level), method="mercaldo")
    if math.isnan(ratio.estimate):
        return Estimate.not_estimable(missing_class or no_calls, table.n, ratio.method)
    if math.isnan(ratio.conf_low):
        note = "an empty cell: the limits come from Koopman's interval for the likelihood ratio"
        ratio = replace(lr_positive(table, "koopman", level), note=note)
    return rescale(ratio, lambda lr: 1.0 if math.isinf(lr) else odds * lr / (1 + odds * lr))
