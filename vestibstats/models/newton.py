"""Ridge logistic regression by Newton's method.

One analysis needs thousands of these small fits, some with an offset or with a prior that is
not centred on zero. scikit-learn offers neither, and its checks cost more than the fit.
"""

import numpy as np
from scipy.special import logit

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


def total_loss(y: Floats, log_odds: Floats) -> float:
    """The negative log likelihood."""
    return _loss_and_probabilities(read_only(y), read_only(log_odds))[0]


@compiled
def _loss_and_probabilities(y: Floats, log_odds: Floats) -> tuple[float, Floats]:
    loss, product, probabilities = 0.0, 1.0, np.empty(len(y))
    for patient in range(len(y)):
        own = log_odds[patient]
        lesser = np.exp(-abs(own))
        probabilities[patient] = (1.0 if own > 0 else lesser) / (1 + lesser)
        loss += max(own, 0.0) - y[patient] * own
        product *= 1 + lesser  # one logarithm then serves hundreds of patients
        if product > 1e100:
            loss, product = loss + np.log(product), 1.0
    return loss + np.log(product), probabilities


def fit_logistic(
    design: Floats, y: Floats, penalty: Floats, start: Floats, offset: Floats | float = 0.0
) -> Floats:
    """The coefficients that minimise the log loss plus `penalty @ coefficients**2 / 2`.

    Every penalty must be positive, which keeps the answer finite under perfect separation.
    """

    def objective(coefficients: Floats) -> tuple[float, Floats]:
        loss, probability = _loss_and_probabilities(y, read_only(design @ coefficients + offset))
        return float(loss + penalty @ coefficients**2 / 2), probability

    coefficients, y = start, read_only(y)
    loss, probability = objective(coefficients)
    for _ in range(MAX_STEPS):
        gradient = (y - probability) @ design - penalty * coefficients
        step: Floats = np.linalg.solve(curvature(design, probability, penalty), gradient)
        if gradient @ step < TOLERANCE:
            return coefficients + step
        while (trial := objective(coefficients + step))[0] > loss:
            step = step / 2
        coefficients = coefficients + step
        loss, probability = trial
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
        total, first, second, rise, tilt = _line_sums(values, y, active, intercepts, slopes)
        total += 1e-9
        mean = first / total
        information = second - total * mean**2 + penalty
        gradient = tilt - penalty * slopes[active] - mean * rise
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
def _line_sums(
    values: Floats, y: Floats, active: Indices, intercepts: Floats, slopes: Floats
) -> Floats:
    """For each active row: the weights' sums by 1, x and x², then the residuals' by 1 and x."""
    sums = np.zeros((5, len(active)))
    for at, row in enumerate(active):
        total = first = second = rise = tilt = 0.0
        for patient in range(len(y)):
            x = values[row, patient]
            if not np.isnan(x):
                probability = 1 / (1 + np.exp(-(intercepts[row] + slopes[row] * x)))
                weight, residual = probability * (1 - probability), y[patient] - probability
                total, first, second = total + weight, first + weight * x, second + weight * x * x
                rise, tilt = rise + residual, tilt + residual * x
        sums[0, at], sums[1, at], sums[2, at] = total, first, second
        sums[3, at], sums[4, at] = rise, tilt
    return sums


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
