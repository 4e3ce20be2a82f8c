"""Likelihood ratios, each a ratio of two independent proportions."""

import math

from vestibstats.stats.checks import check_level, check_method
from vestibstats.stats.confusion import NO_NEGATIVE_CALLS, NO_POSITIVE_CALLS, Confusion
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import Limits, critical_z, score_limits

METHODS = ("koopman", "log")


def lr_positive(table: Confusion, method: str = "koopman", level: float = 0.95) -> Estimate:
    """Sensitivity over one minus specificity, with a "koopman" (score) or "log" interval.

    Nothing is added to an empty cell. Without false positives the ratio and its upper limit are
    infinite, and Koopman's lower limit still holds; the log method gives no limits there.

    References: Koopman 1984, Biometrics 40:513; Simel, Samsa and Matchar 1991, J Clin Epidemiol
    44:763.

    >>> found = lr_positive(Confusion(tp=397, fp=84, fn=54, tn=177))
    >>> round(found.estimate, 2), round(found.conf_low, 2), round(found.conf_high, 2)
    (2.74, 2.3, 3.29)

    A positive call multiplies the odds of disease by about 2.7.
    """
    return _ratio(table, table.tp, table.fp, method, level, NO_POSITIVE_CALLS, "false positives")


def lr_negative(table: Confusion, method: str = "koopman", level: float = 0.95) -> Estimate:
    """One minus sensitivity over specificity. Methods and empty cells are as in `lr_positive`.

    >>> round(lr_negative(Confusion(tp=397, fp=84, fn=54, tn=177)).estimate, 2)
    0.18
    """
    return _ratio(table, table.fn, table.tn, method, level, NO_NEGATIVE_CALLS, "true negatives")


def _ratio(
    table: Confusion, x1: int, x2: int, method: str, level: float, no_calls: str, divisor: str
) -> Estimate:
    check_method(method, METHODS)
    check_level(level)
    if table.missing_class or x1 + x2 == 0:
        return Estimate.not_estimable(table.missing_class or no_calls, table.n, method)
    n1, n2 = table.positives, table.negatives
    ratio = x1 * n2 / (x2 * n1) if x2 else math.inf
    note = "" if x2 else f"infinite: no {divisor}"
    # The log ratio moves by one over each rate. An empty cell has no influence to scale.
    cases, controls = table.class_effects(n1 / max(x1, 1), n2 / max(x2, 1))
    if method == "koopman":
        low, high = _koopman(x1 / cases, n1 / cases, x2 / controls, n2 / controls, level)
    elif x1 and x2 and x1 + x2 < table.n:
        variance = cases * (1 / x1 - 1 / n1) + controls * (1 / x2 - 1 / n2)
        spread = math.exp(critical_z(level) * math.sqrt(variance))
        low, high = ratio / spread, ratio * spread
    else:
        low = high = math.nan
        note = "no interval: the log method fails at an empty cell; Koopman's does not"
    return Estimate(ratio, low, high, n=table.n, method=method, note=note)


def _koopman(x1: float, n1: float, x2: float, n2: float, level: float) -> Limits:
    # The search runs over t = ratio / (1 + ratio), which keeps 0 and infinity within reach.
    def score(t: float) -> tuple[float, float]:
        s = 1 - t
        u, v = t * (n1 + x2), s * (x1 + n2)
        discriminant = (u - v) ** 2 + 4 * t * s * (n1 - x1) * (n2 - x2)  # free of cancellation
        scale = 2 * (x1 + x2) / (u + v + math.sqrt(discriminant))
        p1, p2 = t * scale, s * scale  # the maximum-likelihood pair under this ratio
        return s * x1 / n1 - t * x2 / n2, s * s * p1 * (1 - p1) / n1 + t * t * p2 * (1 - p2) / n2

    low, high = score_limits(score, x1 * n2 / (x1 * n2 + x2 * n1), (0.0, 1.0), critical_z(level))
    return low / (1 - low), high / (1 - high) if x2 else math.inf
