"""F-scores, and the class-weighted averages that machine-learning papers print."""

import math

import numpy as np
from numpy.typing import NDArray

from vestibstats.errors import InputError
from vestibstats.stats import dirichlet
from vestibstats.stats.accuracy import accuracy
from vestibstats.stats.checks import check_level, check_method
from vestibstats.stats.clusters import table_effect
from vestibstats.stats.confusion import (
    NO_NEGATIVE_CALLS,
    NO_POSITIVE_CALLS,
    NO_POSITIVES,
    Confusion,
)
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import critical_z, score_limits, trinomial_score

# The weight of a missed patient, against one minus it for a false call.
_MISS_WEIGHTS = {"precision": 0.0, "recall": 1.0, "f2": 0.8}


def f_score(table: Confusion, beta: float = 1, level: float = 0.95) -> Estimate:
    """The F-score of the positive class, with a score interval. F2 favours sensitivity.

    F is a ratio of sums of three multinomial cells, and the interval holds each value that
    Pearson's test of those cells does not reject. For F1 this is the Wilson interval of
    tp / (tp + fp + fn), transformed. Like a predictive value, F depends on the prevalence.

    References: van Rijsbergen 1979, Information Retrieval, chapter 7; Wilson 1927, JASA 22:209.

    >>> found = f_score(Confusion(tp=20, fp=10, fn=12, tn=113), beta=2)
    >>> round(found.estimate, 2), round(found.conf_low, 2), round(found.conf_high, 2)
    (0.63, 0.48, 0.76)

    With 32 positive patients, F2 is known only to within about 0.14.
    """
    check_level(level)
    if not 0 < beta < math.inf:
        raise InputError(f"beta must be a positive number, such as 1 or 2, not {beta!r}.")
    if not table.positives:
        return Estimate.not_estimable(NO_POSITIVES, table.n, "score")
    miss = beta * beta / (1 + beta * beta)

    def score(f: float) -> tuple[float, float]:
        return trinomial_score((table.tp, table.fn, table.fp), (1 - f, -f * miss, -f * (1 - miss)))

    estimate = table.tp / (table.tp + miss * table.fn + (1 - miss) * table.fp)
    pulls = (1 - estimate, -estimate * (1 - miss), -estimate * miss, math.nan)
    z = critical_z(level) * math.sqrt(table_effect(table.rows, pulls))
    low, high = score_limits(score, estimate, (0.0, 1.0), z)
    return Estimate(estimate, low, high, n=table.n, method="score")


def class_weighted(table: Confusion, measure: str, level: float = 0.95) -> Estimate:
    """The "precision", "recall" or "f2" of each class, averaged with the class sizes as weights.

    This is scikit-learn's `average="weighted"`. Weighted recall is the accuracy, and has its
    Wilson interval; the others have a Jeffreys-Dirichlet interval.

    >>> round(class_weighted(Confusion(tp=20, fp=10, fn=12, tn=113), "f2").estimate, 2)
    0.86

    The larger class dominates: F2 of the positive class alone is 0.63 in this table.
    """
    check_method(measure, _MISS_WEIGHTS)
    check_level(level)
    if measure == "recall":
        return accuracy(table, level=level)
    reason = table.missing_class
    if measure == "precision" and not reason:
        reason = NO_POSITIVE_CALLS if table.tp + table.fp == 0 else reason
        reason = NO_NEGATIVE_CALLS if table.tn + table.fn == 0 else reason
    if reason:
        return Estimate.not_estimable(reason, table.n, dirichlet.METHOD)
    miss = _MISS_WEIGHTS[measure]

    def average(cells: NDArray[np.float64]) -> NDArray[np.float64]:
        right, sizes, calls = cells[(0, 1), (0, 1)], cells.sum(axis=0), cells.sum(axis=1)
        scores = right / (miss * sizes + (1 - miss) * calls)
        return np.asarray(np.average(scores, axis=0, weights=sizes))

    counts = np.array([[table.tp, table.fp], [table.fn, table.tn]], dtype=np.float64)
    effect = table_effect(table.rows, dirichlet.influence(average, counts))
    low, high = dirichlet.dirichlet_limits(average, counts / effect, level)
    estimate = dirichlet.observed(average, counts)
    return Estimate(estimate, low, high, n=table.n, method=dirichlet.METHOD)
