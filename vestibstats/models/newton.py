"""Ridge logistic regression by Newton's method.

One analysis needs thousands of these small fits, some with an offset or with a prior that is
not centred on zero. scikit-learn offers neither, and its checks cost more than the fit.
"""

import numpy as np
from scipy.special import expit

from vestibstats.models.encoding import Floats

MAX_STEPS = 100
TOLERANCE = 1e-4  # on the log likelihood; the last step then squares the remaining error


def prior_log_odds(y: Floats) -> float:
    """The log odds of a positive, kept finite by half a patient in each class."""
    return float(np.log((y.sum() + 0.5) / (len(y) - y.sum() + 0.5)))


def log_loss(y: Floats, log_odds: Floats) -> Floats:
    """Each patient's negative log likelihood."""
    loss: Floats = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds))) - y * log_odds
    return loss


def fit_logistic(
    design: Floats, y: Floats, penalty: Floats, start: Floats, offset: Floats | float = 0.0
) -> Floats:
    """The coefficients that minimise the log loss plus `penalty @ coefficients**2 / 2`.

    Every penalty must be positive, which keeps the answer finite under perfect separation.
    """

    def objective(coefficients: Floats) -> tuple[float, Floats]:
        log_odds = design @ coefficients + offset
        return float(log_loss(y, log_odds).sum() + penalty @ coefficients**2 / 2), log_odds

    coefficients = start
    loss, log_odds = objective(coefficients)
    for _ in range(MAX_STEPS):
        probability = expit(log_odds)
        gradient = (y - probability) @ design - penalty * coefficients
        hessian = (design.T * (probability * (1 - probability))) @ design + np.diag(penalty)
        step: Floats = np.linalg.solve(hessian, gradient)
        if gradient @ step < TOLERANCE:
            return coefficients + step
        while (trial := objective(coefficients + step))[0] > loss:
            step = step / 2
        coefficients = coefficients + step
        loss, log_odds = trial
    return coefficients
