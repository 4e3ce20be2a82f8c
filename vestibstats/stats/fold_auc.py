"""The AUC of cross-validated scores, from the pairs of patients whom one model scored.

Each fold's model has its own intercept, and a fold that holds more of the cases trained on fewer.
Pairs from different folds therefore bias a pooled AUC downwards.

Reference: Airola, Pahikkala, Waegeman, De Baets and Salakoski 2011, Comput Stat Data Anal 55:1828.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.stats.checks import check_scores
from vestibstats.stats.clusters import Floats, Indices, Mask, design_effect
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.influence import NEGLIGIBLE, Ratio, Terms
from vestibstats.stats.limits import critical_z, normal_p, within_one
from vestibstats.stats.proportion import wilson_limits

METHOD = "within-fold"
NO_PAIRS = "no fold has patients of both classes"


def fold_auc(
    truth: ArrayLike,
    scores: ArrayLike,
    folds: ArrayLike,
    level: float = 0.95,
    patients: Indices | None = None,
) -> Estimate:
    """The chance that a positive patient outscores a negative one of the same fold.

    The variance is DeLong's, times the design effect where `patients` numbers each row's. The
    limits are Wilson's for a share with that variance, so they have width at perfect separation.

    >>> fold_auc([1, 0, 1, 0], [0.3, 0.2, 0.9, 0.8], [1, 1, 2, 2]).estimate
    1.0

    Pooled, these scores would give 0.75.
    """
    z = critical_z(level)
    (area,), n = _areas(truth, folds, patients, scores=scores)
    if math.isnan(area.estimate):
        return Estimate.not_estimable(NO_PAIRS, n, METHOD)
    size = area.effective_size(_variance(area))
    low, high = wilson_limits(area.estimate * size, size, z)
    return Estimate(area.estimate, low, high, n=n, method=METHOD)


def fold_auc_difference(
    truth: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    folds: ArrayLike,
    level: float = 0.95,
    patients: Indices | None = None,
) -> Estimate:
    """The first score's `fold_auc` minus the second's, on the patients who have both."""
    z = critical_z(level)
    (one, other), n = _areas(truth, folds, patients, first=first, second=second)
    if math.isnan(one.estimate):
        return Estimate.not_estimable(NO_PAIRS, n, METHOD)
    gain = one.minus(other)
    found = Estimate(gain.estimate, n=n, method=METHOD)
    if (variance := _variance(gain)) < NEGLIGIBLE:
        note = "no interval: the variance is zero"
        return replace(found, p_value=math.nan if gain.estimate else 1.0, note=note)
    error = math.sqrt(variance)
    low, high = within_one(gain.estimate, z * error)
    return replace(found, conf_low=low, conf_high=high, p_value=normal_p(gain.estimate / error))


def ordered_pairs(positive: Mask, scores: Floats, folds: Indices) -> Terms:
    """For each round and row, its rightly ordered pairs within its fold, out of all of them.

    A row without a score has no pair, and a tie counts a half.
    """
    wins, pairs = np.zeros(scores.shape), np.zeros(scores.shape)
    folds = folds.astype(np.min_scalar_type(folds.max(initial=0)))  # small types sort fastest
    for number, (own, fold) in enumerate(zip(scores, folds, strict=True)):
        rows = np.flatnonzero(~np.isnan(own))
        if not len(rows):
            continue
        rows = rows[np.argsort(own[rows])]
        rows = rows[np.argsort(fold[rows], kind="stable")]
        new_fold = _changes(fold[rows])
        in_fold, tie = new_fold.cumsum() - 1, (new_fold | _changes(own[rows])).cumsum() - 1
        for side, cases in ((positive[rows], True), (~positive[rows], False)):
            # The other class is counted in each fold, and at each score within a fold.
            by_fold, by_tie = np.bincount(in_fold, ~side), np.bincount(tie, ~side)
            earlier, others = (by_fold.cumsum() - by_fold)[in_fold[side]], by_fold[in_fold[side]]
            lower = (by_tie.cumsum() - by_tie / 2)[tie[side]] - earlier
            wins[number, rows[side]] = lower if cases else others - lower
            pairs[number, rows[side]] = others
    return Terms(wins, pairs, (positive, ~positive), rows_a_term=2)


def _changes(ordered: NDArray[Any]) -> Mask:
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])


def _variance(area: Ratio) -> float:
    """That of independent rows, times the design effect, which is cautious with few patients."""
    effect = design_effect(area.influence, area.patients)
    return replace(area, patients=None).patient_variance * effect


def _areas(
    truth: ArrayLike, folds: ArrayLike, patients: Indices | None, **scores: ArrayLike
) -> tuple[list[Ratio], int]:
    positive, (parts, *columns), owners = check_scores(truth, patients, folds=folds, **scores)
    codes = np.unique(parts, return_inverse=True)[1]
    terms = [ordered_pairs(positive, own[None], codes[None]) for own in columns]
    return [Ratio.of(own, owners) for own in terms], len(positive)
