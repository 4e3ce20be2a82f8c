"""The area under the ROC curve, and the difference between two areas on the same patients."""

import math

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_scores
from vestibstats.stats.clusters import (
    Floats,
    Mask,
    Patients,
    class_influence,
    design_effect,
    independent_rows,
)
from vestibstats.stats.confusion import NO_NEGATIVES, NO_POSITIVES
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.fold_auc import ordered_pairs
from vestibstats.stats.limits import critical_z, logit_limits, normal_p, within_one

ONE_PATIENT = "no interval: a class has only one patient"


def auc(
    truth: ArrayLike, scores: ArrayLike, level: float = 0.95, clusters: ArrayLike | None = None
) -> Estimate:
    """The chance that a positive patient outscores a negative one, ties counting a half.

    The direction is fixed, so noise can score below 0.5. Patients without a label (-1) or a score
    (NaN) are left out. The interval is DeLong's, on the logit scale. At perfect separation that
    has no width, so an exact bound replaces it: m patients of the smaller class form m
    independent pairs, which all fall in order with a chance of at most AUC ** m.

    References: DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837; with `clusters`,
    Obuchowski 1997, Biometrics 53:567.

    >>> found = auc([1, 1, 1, 0, 0, 0, 0], [0.9, 0.8, 0.3, 0.4, 0.3, 0.2, 0.1])
    >>> round(found.estimate, 3), round(found.conf_low, 2)
    (0.875, 0.33)

    Seven patients cannot show that this score beats guessing.
    """
    z, method = critical_z(level), "delong-logit"
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    n, smaller = len(positive), smaller_class(positive, patients)
    if smaller == 0:
        return Estimate.not_estimable(NO_NEGATIVES if positive.any() else NO_POSITIVES, n, method)
    wins, pairs = _pairs(positive, values)
    area = float(wins.sum() / pairs.sum())
    if area in (0, 1):
        bound = ((1 - level) / 2) ** (1 / smaller)
        low, high = (bound, 1.0) if area else (0.0, 1 - bound)
        note = "perfect separation: the limit is a conservative exact bound"
        return Estimate(area, low, high, n=n, method="separation-bound", note=note)
    if smaller == 1:
        return Estimate(area, n=n, method=method, note=ONE_PATIENT)
    error = standard_error(positive, wins / pairs, patients)
    if error == 0:
        return Estimate(area, n=n, method=method, note="no interval: every score is the same")
    return Estimate(area, *logit_limits(area, z * error), n=n, method=method)


def auc_difference(
    truth: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The first score's AUC minus the second's, by DeLong's paired test, on complete pairs.

    >>> truth = [1, 1, 1, 0, 0, 0]
    >>> found = auc_difference(truth, [6, 5, 3, 4, 2, 1], [6, 2, 3, 4, 5, 1])
    >>> round(found.estimate, 2), round(found.p_value, 2)
    (0.33, 0.22)

    The first score ranks these six patients better, but that may well be chance.
    """
    z, method = critical_z(level), "delong"
    positive, (one, other), patients = check_scores(truth, clusters, first=first, second=second)
    n, smaller = len(positive), smaller_class(positive, patients)
    if smaller == 0:
        return Estimate.not_estimable(NO_NEGATIVES if positive.any() else NO_POSITIVES, n, method)
    (wins, pairs), (other_wins, _) = _pairs(positive, one), _pairs(positive, other)
    gains = wins - other_wins
    difference = float(gains.sum() / pairs.sum())
    if smaller == 1:
        return Estimate(difference, n=n, method=method, note=ONE_PATIENT)
    error = standard_error(positive, gains / pairs, patients)
    if error == 0 and difference == 0:
        note = "no interval: the two scores order the classes alike"
        return Estimate(0.0, p_value=1.0, n=n, method=method, note=note)
    if error == 0:
        return Estimate(difference, n=n, method=method, note="no interval: the variance is zero")
    low, high = within_one(difference, z * error)
    return Estimate(difference, low, high, normal_p(difference / error), n, method)


def placements(positive: Mask, scores: Floats) -> Floats:
    """For each row, the share of the other class with which it is rightly ordered."""
    wins, pairs = _pairs(positive, scores)
    return wins / pairs


def standard_error(positive: Mask, values: Floats, patients: Patients) -> float:
    """DeLong's standard error, from each row's placement."""
    classes = (values[positive], values[~positive])
    variance = sum(own.var(ddof=1) / len(own) for own in classes if np.ptp(own) > 1e-12)
    return math.sqrt(variance * design_effect(class_influence(positive, values), patients))


def smaller_class(positive: Mask, patients: Patients) -> float:
    """The independent rows in the smaller class: exactly 1 if they all come from one patient."""
    return min(independent_rows(own, patients) for own in (positive, ~positive))


def _pairs(positive: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """For each row, its rightly ordered pairs with the other class, and all its pairs."""
    terms = ordered_pairs(positive, scores[None], np.zeros((1, len(scores)), np.intp))
    return terms.above[0], terms.below[0]
