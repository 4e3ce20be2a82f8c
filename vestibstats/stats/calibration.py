"""Whether predicted probabilities can be taken at face value.

References: Cox 1958, Biometrika 45:562; Van Calster et al. 2019, BMC Med 17:230.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_risks
from vestibstats.stats.clusters import Floats, design_effect, mean_effect
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import critical_z, logit_limits, normal_p, root

METHOD = "logistic recalibration"


def calibration_slope(
    truth: ArrayLike,
    probabilities: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The slope of the outcome on the predicted log odds, with a Wald interval and a test of 1.

    >>> truth = [1, 0, 0, 0, 1, 1, 1, 0]
    >>> round(calibration_slope(truth, [0.1] * 4 + [0.9] * 4).estimate, 3)
    0.5

    Below 1, the probabilities are too extreme; above 1, too cautious.
    """
    from statsmodels.discrete.discrete_model import Logit

    z = critical_z(level)
    y, p, patients = check_risks(truth, probabilities, clusters)
    if reason := _obstacle(y, p) or _obstacle_to_slope(y, p):
        return Estimate.not_estimable(reason, len(y), METHOD)
    log_odds = np.log(p / (1 - p))
    spread = float(log_odds.std())  # the fit is standardised, as the risks may barely vary
    model = Logit(y, np.column_stack([np.ones(len(y)), (log_odds - log_odds.mean()) / spread]))
    with np.errstate(over="ignore"):
        fit = model.fit(disp=False, maxiter=100, warn_convergence=False)
    if not fit.mle_retvals["converged"]:
        return Estimate.not_estimable("the fit did not converge", len(y), METHOD)
    with np.errstate(over="ignore"):
        influence = len(y) * model.score_obs(fit.params) @ fit.cov_params()[1]
    error = float(fit.bse[1]) * math.sqrt(design_effect(influence, patients))
    return _wald(float(fit.params[1]) / spread, error / spread, 1.0, z, len(y))


def calibration_intercept(
    truth: ArrayLike,
    probabilities: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The shift in log odds that makes the mean probability right, the slope being held at 1.

    >>> round(calibration_intercept([1, 0], [0.25, 0.25]).estimate, 3)
    1.099

    Above 0, the probabilities are too low on average.
    """
    from scipy.special import expit, logit

    z = critical_z(level)
    y, p, patients = check_risks(truth, probabilities, clusters)
    if reason := _obstacle(y, p):
        return Estimate.not_estimable(reason, len(y), METHOD)
    log_odds = logit(p)
    reach = np.abs(log_odds).max() + math.log(len(y))
    shift = root(lambda value: expit(log_odds + value).sum() - y.sum(), -reach, reach)
    information = expit(log_odds + shift) @ expit(-log_odds - shift)
    effect = design_effect(y - expit(log_odds + shift), patients)
    return _wald(shift, math.sqrt(effect / information), 0.0, z, len(y))


def brier_score(
    truth: ArrayLike,
    probabilities: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The mean squared error of the probabilities, with a normal interval on the logit scale.

    >>> round(brier_score([1, 0], [0.8, 0.4]).estimate, 3)
    0.1
    """
    z = critical_z(level)
    y, p, patients = check_risks(truth, probabilities, clusters)
    n, method = len(y), "logit"
    if not n:
        return Estimate.not_estimable("no patients", 0, method)
    errors = (y - p) ** 2
    mean = float(errors.mean())
    if np.ptp(errors) < 1e-12:
        return Estimate(mean, n=n, method=method, note="no interval: every error is the same")
    error = errors.std(ddof=1) * math.sqrt(mean_effect(errors, patients) / n)
    low, high = logit_limits(mean, z * error)
    return Estimate(mean, low, high, n=n, method=method)


def _obstacle(y: Floats, p: Floats) -> str:
    if not 0 < y.sum() < len(y):
        return "both classes are needed"
    return "a probability is exactly 0 or 1" if ((p == 0) | (p == 1)).any() else ""


def _obstacle_to_slope(y: Floats, p: Floats) -> str:
    if np.ptp(p) < 1e-12:
        return "the probabilities do not vary"
    cases, others = p[y == 1], p[y == 0]
    apart = cases.min() >= others.max() or others.min() >= cases.max()
    return "the probabilities separate the classes perfectly" if apart else ""


def _wald(estimate: float, error: float, ideal: float, z: float, n: int) -> Estimate:
    p_value = normal_p((estimate - ideal) / error)
    return Estimate(estimate, estimate - z * error, estimate + z * error, p_value, n, METHOD)
