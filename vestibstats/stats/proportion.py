"""One binomial proportion."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.errors import InputError
from vestibstats.stats.checks import (
    check_binary,
    check_clusters,
    check_columns,
    check_count,
    check_level,
    check_method,
)
from vestibstats.stats.clusters import Floats, mean_effect
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import Limits, critical_z, normal_p, root

_STATSMODELS_NAMES = {"clopper-pearson": "beta", "jeffreys": "jeffreys"}
METHODS = ("wilson", *_STATSMODELS_NAMES, "mid-p")


def proportion(k: int, n: int, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The proportion k/n with a "wilson", "clopper-pearson", "jeffreys" or "mid-p" interval.

    The lower limit is exactly 0 when k = 0, and the upper exactly 1 when k = n. The Wald
    interval is not offered, since it has no width there.

    References: Wilson 1927, JASA 22:209; Newcombe 1998, Stat Med 17:857; Brown, Cai and
    DasGupta 2001, Stat Sci 16:101.

    >>> found = proportion(81, 263)
    >>> round(found.conf_low, 4), round(found.conf_high, 4)
    (0.2553, 0.3662)

    So 81 of 263 is compatible with a true share from 25.5% to 36.6%.
    """
    k, n = check_count(k, "k"), check_count(n, "n")
    if k > n:
        raise InputError(f"k ({k}) cannot exceed n ({n}): give the count first, then the total.")
    return share(k, n, method, level, "no patients")


def rate(
    hits: ArrayLike, method: str = "wilson", level: float = 0.95, clusters: ArrayLike | None = None
) -> Estimate:
    """`proportion` from rows of 1, 0 and NaN (left out). `clusters` names each row's patient.

    >>> found = rate([1, 1, 1, 1, 0, 0], clusters=["a", "a", "b", "b", "c", "c"])
    >>> round(found.conf_low, 3), round(proportion(2, 3).conf_low, 3)
    (0.208, 0.208)

    Six ears that agree within each patient say no more than three.
    """
    (values,) = check_columns(hits=hits)
    k, others = (int(mask.sum()) for mask in check_binary(values, "hits"))
    return share(k, k + others, method, level, "no patients", rate_effect(hits, clusters))


def rate_effect(hits: ArrayLike, clusters: ArrayLike | None) -> float:
    """The design effect by which `rate` divides its counts."""
    return mean_effect(check_columns(hits=hits)[0], check_clusters(clusters, hits=hits))


def share(
    k: int, n: int, method: str, level: float, if_empty: str, effect: float = 1.0
) -> Estimate:
    """`proportion` of checked counts and a design effect; `if_empty` names the denominator."""
    check_method(method, METHODS)
    level = check_level(level)
    if n == 0:
        return Estimate.not_estimable(if_empty, 0, method)
    hits, size = k / effect, n / effect
    if method == "wilson":
        low, high = wilson_limits(hits, size, critical_z(level))
    elif method == "mid-p":
        low, high = _mid_p_lower(hits, size, level), 1 - _mid_p_lower(size - hits, size, level)
    else:
        from statsmodels.stats.proportion import proportion_confint

        name = _STATSMODELS_NAMES[method]
        low, high = map(float, proportion_confint(hits, size, 1 - level, name))
    return Estimate(k / n, low if k else 0.0, high if k < n else 1.0, n=n, method=method)


def upper_tail(k: float, n: float, p: float, mid: bool) -> float:
    """The binomial P(X >= k); with `mid`, only half of P(X = k) counts."""
    from scipy.special import betainc

    at_least = float(betainc(k, n - k + 1, p)) if k else 1.0
    if not mid:
        return at_least
    return (at_least + (float(betainc(k + 1, n - k, p)) if k < n else 0.0)) / 2


def wilson_limits(k: float, n: float, z: float) -> Limits:
    """Unchecked, so the counts may be fractional."""
    low, high = _wilson(k, n, z)
    return float(low) if k > 0 else 0.0, float(high) if k < n else 1.0


def wilson_band(k: Floats, n: float, z: float) -> tuple[Floats, Floats]:
    """`wilson_limits` for many counts at once."""
    low, high = _wilson(k, n, z)
    return np.where(k > 0, low, 0.0), np.where(k < n, high, 1.0)


def _wilson(k: Floats | float, n: float, z: float) -> Any:
    from statsmodels.stats.proportion import proportion_confint

    # Dividing the counts by z squared gives the same limits, where a large z's alpha would be 0.
    return proportion_confint(k / z**2, n / z**2, normal_p(1), "wilson")


def _mid_p_lower(k: float, n: float, level: float) -> float:
    if k == 0:
        return 0.0
    return root(lambda p: upper_tail(k, n, p, mid=True) - (1 - level) / 2, 0.0, 1.0)
