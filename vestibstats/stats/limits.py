"""General ways to make confidence limits, shared by the procedures."""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist

from vestibstats.stats.checks import check_level
from vestibstats.stats.estimate import Estimate

Limits = tuple[float, float]

_NORMAL = NormalDist()


def critical_z(level: float) -> float:
    """The normal quantile of a two-sided interval: 1.96 for 0.95."""
    return _NORMAL.inv_cdf((1 + check_level(level)) / 2)


def normal_p(z: float) -> float:
    """The two-sided P value of a standard normal statistic."""
    return math.erfc(abs(z) / math.sqrt(2))


def within_one(estimate: float, reach: float) -> Limits:
    """A difference or a coefficient, plus and minus `reach`, kept within -1 and 1."""
    return max(estimate - reach, -1.0), min(estimate + reach, 1.0)


def logit_limits(share: float, reach: float) -> Limits:
    """A share plus and minus `reach`, carried to the logit scale so as to stay within 0 and 1."""
    shrink = math.exp(-reach / (share * (1 - share)))
    return share * shrink / (share * shrink + 1 - share), share / (share + (1 - share) * shrink)


def root(function: Callable[[float], float], start: float, end: float) -> float:
    """The zero of a function that changes sign between `start` and `end`."""
    from scipy.optimize import brentq

    return float(brentq(function, start, end, xtol=1e-15, maxiter=500))


def score_limits(
    score: Callable[[float], tuple[float, float]], estimate: float, bounds: Limits, z: float
) -> Limits:
    """Invert a score test. `score(value)` gives the score, and its variance if `value` is true."""
    threshold = z / math.hypot(z, 1)

    def excess(value: float) -> float:
        # |Z| is mapped onto [0, 1], because the variance vanishes at the bounds, and in a
        # degenerate table at the estimate too.
        if value == estimate:
            return -threshold
        gap, variance = score(value)
        return (abs(gap) / math.sqrt(gap * gap + max(variance, 0.0)) if gap else 0.0) - threshold

    low, high = (bound if bound == estimate else root(excess, estimate, bound) for bound in bounds)
    return low, high


def trinomial_score(
    counts: tuple[float, float, float], weights: tuple[float, float, float]
) -> tuple[float, float]:
    """The score, and its null variance, for the hypothesis that sum(weight * probability) = 0.

    The constrained maximum-likelihood probabilities are x / (n (1 + t w)), where the Lagrange
    multiplier t solves a quadratic, and the variance is the score over t. Empty cells are allowed.
    """
    (x, y, z), (u, v, w) = counts, weights
    score = x * u + y * v + z * w
    linear = x * u * (v + w) + y * v * (u + w) + z * w * (u + v)
    discriminant = linear * linear - 4 * (x + y + z) * u * v * w * score
    return score, (math.sqrt(max(discriminant, 0.0)) - linear) / 2


def square_and_add(first: Estimate, second: Estimate, correlation: float = 0.0) -> Limits:
    """Newcombe's limits for first minus second, recovered from the limits of each."""

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(one * one + other * other - 2 * correlation * one * other, 0.0))

    difference = first.estimate - second.estimate
    return (
        difference - reach(first.estimate - first.conf_low, second.conf_high - second.estimate),
        difference + reach(first.conf_high - first.estimate, second.estimate - second.conf_low),
    )


def rescale(result: Estimate, increasing: Callable[[float], float]) -> Estimate:
    """The estimate and its limits under an increasing function."""
    return replace(
        result,
        estimate=increasing(result.estimate),
        conf_low=increasing(result.conf_low),
        conf_high=increasing(result.conf_high),
    )


def note_disagreement(difference: Estimate, level: float) -> Estimate:
    """Add a note when only one of the interval and the test rules out a difference of zero."""
    excludes_zero = difference.conf_low > 0 or difference.conf_high < 0
    if excludes_zero == (difference.p_value < 1 - level):
        return difference
    note = "the interval and the test disagree: the evidence is borderline"
    return replace(difference, note="; ".join(filter(None, [difference.note, note])))
