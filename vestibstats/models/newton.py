"""Ridge logistic regression by Newton's method.

One analysis needs thousands of these small fits, some with an offset or with a prior that is
not centred on zero. scikit-learn offers neither, and its checks cost more than the fit.
"""

import numpy as np
from scipy.special import expit, logit

from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.jit import compiled, read_only

FLAT_PENALTY = 1e-2  # for a coefficient that only needs to stay finite
MAX_STEPS = 100
TOLERANCE = 1e-4  # on the log likelihood; the last step then squares the remaining error


def prior_log_odds(y: Floats) -> float:
    """The log odds of a positive, kept finite by half a patient in each class."""
    return float(np.log((y.sum() + 0.5) / (len(y) - y.sum() + 0.5)))


def bounded_log_odds(probabilities: Floats, smallest: float) -> Floats:
    """A probability of 0 or 1 would be infinite evidence."""
    return np.asarray(logit(probabilities.clip(smallest, 1 - smallest)))


def curvature(design: Floats, probabilities: Floats, penalty: Floats) -> Floats:
    """The Hessian of the penalised log loss."""
    # NumPy does half the work for a matrix times its own transpose.
    weighted = design.T * np.sqrt(probabilities * (1 - probabilities))
    hessian: Floats = weighted @ weighted.T
    hessian.flat[:: len(penalty) + 1] += penalty
    return hessian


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
        step: Floats = np.linalg.solve(curvature(design, probability, penalty), gradient)
        if gradient @ step < TOLERANCE:
            return coefficients + step
        while (trial := objective(coefficients + step))[0] > loss:
            step = step / 2
        coefficients = coefficients + step
        loss, log_odds = trial
    return coefficients


def fit_intercept(y: Floats, offset: Floats, start: float) -> float:
    constant = np.ones((len(y), 1))
    return float(fit_logistic(constant, y, np.array([FLAT_PENALTY]), np.array([start]), offset)[0])


def fit_lines(values: Floats, y: Floats, penalty: float) -> tuple[Floats, Floats]:
    """An intercept and a slope for each row of `values`, all at once. NaN leaves a patient out.

    The values should be about standardised, and `penalty` is on the slope.
    """
    known = ~np.isnan(values)
    values, y = read_only(values), read_only(y)
    intercepts = logit((known @ y + 0.5) / (known.sum(axis=1) + 1))
    slopes, active = np.zeros(len(values)), np.arange(len(values))
    for _ in range(MAX_STEPS):
        own, residuals, weights = _line_terms(values, y, active, intercepts, slopes)
        total = weights.sum(axis=1) + 1e-9
        mean = np.vecdot(weights, own) / total
        information = np.vecdot(weights * own, own) - total * mean**2 + penalty
        rise = residuals.sum(axis=1)
        gradient = np.vecdot(residuals, own) - penalty * slopes[active] - mean * rise
        turn = gradient / information
        lift = rise / total - mean * turn
        # A long step can overshoot, so shorten it.
        length = np.maximum(1, np.hypot(turn, lift) / (1 + np.abs(slopes[active])))
        intercepts[active] += lift / length
        slopes[active] += turn / length
        active = active[gradient * turn + rise**2 / total > TOLERANCE]
        if not len(active):
            break
    return intercepts, slopes


@compiled
def _line_terms(
    values: Floats, y: Floats, active: Indices, intercepts: Floats, slopes: Floats
) -> Floats:
    """The active rows' values, residuals and weights. All three are 0 at a gap."""
    terms = np.zeros((3, len(active), len(y)))
    for at, row in enumerate(active):
        for patient in range(len(y)):
            value = values[row, patient]
            if not np.isnan(value):
                probability = 1 / (1 + np.exp(-(intercepts[row] + slopes[row] * value)))
                terms[0, at, patient] = value
                terms[1, at, patient] = y[patient] - probability
                terms[2, at, patient] = probability * (1 - probability)
    return terms


def neutral_points(values: Floats, y: Floats) -> Floats:
    """For each row of `values`, the value that leaves the odds of those who have one unchanged.

    It lies between the classes' means: midway, if the classes are normal with one spread.
    """
    known = ~np.isnan(values)
    x = np.where(known, values, 0.0)
    overall = x.sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    sizes = [known @ own for own in (1 - y, y)]
    means = [(x @ own + overall) / (size + 1) for own, size in zip((1 - y, y), sizes, strict=True)]
    intercepts, slopes = fit_lines(values - overall[:, None], y, penalty=0.25)
    priors = np.log(np.maximum(sizes[1], 0.5) / np.maximum(sizes[0], 0.5))
    points = overall + (priors - intercepts) / np.where(slopes == 0, np.inf, slopes)
    return np.asarray(np.clip(points, np.minimum(*means), np.maximum(*means)))
