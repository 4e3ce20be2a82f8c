"""A random-effects summary over sites, and what to expect at a new one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.calibration import calibration_intercept, calibration_slope
from vestibstats.stats.checks import check_method
from vestibstats.stats.clusters import Floats
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.groups import MEASURES, as_proportions, split
from vestibstats.stats.limits import critical_z, root
from vestibstats.stats.method_limits import Student
from vestibstats.stats.proportion import wilson_limits

CALIBRATION = {"slope": calibration_slope, "intercept": calibration_intercept}
METHOD = "dersimonian-laird-knapp-hartung"
# A small site's slope and its variance err together, which drags the average down.
FEWEST_FOR_SLOPE = 20  # of each class
QUANTILES = 100  # of the variance between sites, over which a prediction is averaged


@dataclass(frozen=True, slots=True)
class Pooled:
    """The average site, the same with a new site's limits, and the variance between sites."""

    summary: Estimate
    prediction: Estimate
    tau2: float
    sites: int


def pool_sites(
    measure: str,
    truth: ArrayLike,
    values: ArrayLike,
    sites: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Pooled:
    """Pool a measure of `heterogeneity`, or the calibration "slope" or "intercept" of risks.

    Sites without an estimate are left out, and for the slope so are small ones. Shares are pooled
    as they are, with variances taken at the overall share: on the logit scale 0/n and n/n need a
    correction that biases the average. Their limits are Wilson's, and so lie within 0 and 1. The
    critical value is Student's. A prediction interval needs three sites.

    References: DerSimonian and Laird 1986, Control Clin Trials 7:177; Knapp and Hartung 2003,
    Stat Med 22:2693; for the prediction, after Nagashima, Noma and Furukawa 2019, Stat Methods Med
    Res 28:1689.

    >>> found = pool_sites("sensitivity", [1] * 90, [1] * 90, [1, 2, 3] * 30).summary
    >>> found.estimate, round(found.conf_low, 2)
    (1.0, 0.83)
    """
    from statsmodels.stats.meta_analysis import combine_effects

    check_method(measure, (*MEASURES, *CALIBRATION))
    z, groups = critical_z(level), list(split(truth, values, sites, clusters).values())
    if measure in CALIBRATION:
        if measure == "slope":
            groups = [
                own for own in groups if min(own[0].sum(), (~own[0]).sum()) >= FEWEST_FOR_SLOPE
            ]
        fits = [CALIBRATION[measure](y, risks, level, patients) for y, risks, patients in groups]
        fits = [fit for fit in fits if math.isfinite(fit.conf_low)]
        effects, n = np.array([fit.estimate for fit in fits]), sum(fit.n for fit in fits)
        sizes = np.array([(z / (fit.estimate - fit.conf_low)) ** 2 for fit in fits])
    else:
        effects, sizes, n = as_proportions(measure, groups)
    if (k := len(effects)) < 2:
        none = Estimate.not_estimable("fewer than two sites have an estimate", n, METHOD)
        return Pooled(none, none, math.nan, k)
    mean, tau2, variance = float(np.average(effects, weights=sizes)), 0.0, 0.0
    if unit := 1 if measure in CALIBRATION else mean * (1 - mean):
        with np.errstate(invalid="ignore", divide="ignore"):
            fit = combine_effects(effects, unit / sizes, method_re="dl")
        variance = fit.var_eff_w_fe
        if fit.tau2 > 0:  # statsmodels does not stop the variance between sites at zero
            mean, tau2 = float(fit.mean_effect_re), float(fit.tau2)
            variance = max(fit.var_eff_w_re, fit.var_hksj_re)
    t = Student(k - 1).critical_value(level)

    def within(reach: float) -> Estimate:
        limits = mean - reach, mean + reach
        if measure not in CALIBRATION:
            size = mean * (1 - mean) * (t / reach) ** 2 if reach else sizes.sum()
            limits = wilson_limits(mean * size, size, t)
        return Estimate(mean, *limits, n=n, method=METHOD)

    reach = t * math.sqrt(variance)
    if k == 2:
        prediction = Estimate(mean, n=n, method=METHOD, note="no interval: it needs three sites")
    else:
        usual = t * math.sqrt(variance + tau2)  # it takes the variance between sites as known
        prediction = within(max(usual, _new_site(effects, unit / sizes, level)) if unit else 0)
    return Pooled(within(reach), prediction, tau2, k)


def _new_site(effects: Floats, variances: Floats, level: float) -> float:
    """How far a new site may lie from the average, over every plausible variance between sites.

    A few sites often put that variance at zero by chance, and an interval that takes the estimate
    as true then misses one new site in seven. So the variance takes each value at which the
    weighted sum of squares equals a quantile of its chi-squared distribution.
    """
    from scipy.special import chdtri, ndtr

    def squares(tau2: float) -> float:
        weights = 1 / (variances + tau2)
        return float(weights @ (effects - weights @ effects / weights.sum()) ** 2)

    def solved(target: float) -> float:
        if squares(0) <= target:
            return 0.0
        return root(lambda tau2: squares(tau2) - target, 0, len(effects) * effects.var() / target)

    targets = chdtri(len(effects) - 1, (np.arange(QUANTILES) + 0.5) / QUANTILES)
    between = np.array([solved(target) for target in targets])
    spreads = np.sqrt(between + 1 / (1 / (variances + between[:, None])).sum(axis=1))
    farthest = 2 * critical_z(level) * spreads.max()
    return root(lambda reach: ndtr(reach / spreads).mean() - (1 + level) / 2, 0, farthest)
