"""A random-effects summary over sites, and what to expect at a new one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.calibration import calibration_intercept, calibration_slope
from vestibstats.stats.checks import check_method
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.groups import MEASURES, as_proportions, split
from vestibstats.stats.limits import Limits, critical_z
from vestibstats.stats.proportion import wilson_limits

CALIBRATION = {"slope": calibration_slope, "intercept": calibration_intercept}
METHOD = "dersimonian-laird-knapp-hartung"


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

    Sites without an estimate are left out. Shares are pooled as they are, with variances taken at
    the overall share, so 0/n and n/n need no correction; their limits are Wilson's. The critical
    value is Student's. A prediction interval needs three sites.

    References: DerSimonian and Laird 1986, Control Clin Trials 7:177; Knapp and Hartung 2003,
    Stat Med 22:2693.

    >>> found = pool_sites("sensitivity", [1] * 90, [1] * 90, [1, 2, 3] * 30).summary
    >>> found.estimate, round(found.conf_low, 2)
    (1.0, 0.83)
    """
    from scipy.special import stdtrit
    from statsmodels.stats.meta_analysis import combine_effects

    check_method(measure, (*MEASURES, *CALIBRATION))
    z, groups = critical_z(level), list(split(truth, values, sites, clusters).values())
    if measure in CALIBRATION:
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
    t = float(stdtrit(k - 1, (1 + level) / 2))

    def limits(spread: float) -> Limits:
        if measure in CALIBRATION:
            return mean - t * math.sqrt(spread), mean + t * math.sqrt(spread)
        size = mean * (1 - mean) / spread if spread else sizes.sum()
        return wilson_limits(mean * size, size, t)

    prediction = Estimate(mean, *limits(variance + tau2), n=n, method=METHOD)
    if k == 2:
        prediction = Estimate(mean, n=n, method=METHOD, note="no interval: it needs three sites")
    return Pooled(Estimate(mean, *limits(variance), n=n, method=METHOD), prediction, tau2, k)
