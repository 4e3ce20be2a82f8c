"""The default learner of one test: shallow boosted trees on top of a shrunken linear model.

The linear part carries small cohorts and the trees find cut-offs and interactions. One model
is fitted for each inner fold. Their held-out loss stops the boosting, their held-out scores
train the combiner, and their mean scores a new patient, so no further fit is needed.
"""

from dataclasses import dataclass

import numpy as np

from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.newton import fit_logistic, log_loss, prior_log_odds
from vestibstats.models.stacking.features import (
    Feature,
    bin_features,
    learn_features,
    linear_design,
)
from vestibstats.models.stacking.kernel import N_LEAVES, Bins, Integers, add_trees, boost

LINEAR_SHARE = 0.5
LEARNING_RATE = 0.1
COLUMN_SHARE = 0.4
MAX_TREES = 300
TREES_A_STEP = 10
PATIENCE = 2  # steps without a new best loss


@dataclass(frozen=True)
class BoostedScore:
    """A test's log likelihood ratio: 0 for a result that leaves the odds as they were."""

    features: list[Feature]
    coefficients: Floats
    splits: Integers
    leaves: Floats

    def __call__(self, matrix: Floats) -> Floats:
        bins = bin_features(self.features, matrix)
        scores = linear_design(self.features, bins) @ self.coefficients
        add_trees(bins, self.splits, self.leaves, scores)
        return scores


def fit_boosted_score(
    matrix: Floats, n_levels: Indices, y: Floats, folds: Indices, seed: int
) -> tuple[BoostedScore, Floats] | None:
    """The scorer and each patient's out-of-fold score, or None if no column varies."""
    features = learn_features(matrix, n_levels)
    if not features:
        return None
    bins = bin_features(features, matrix)
    design = linear_design(features, bins)
    trains = [np.flatnonzero(folds != fold) for fold in range(folds.max() + 1)]
    priors = np.array([prior_log_odds(y[train]) for train in trains])

    coefficients = _linear_models(design, y, trains, priors)
    coefficients[:, 0] -= priors
    coefficients *= LINEAR_SHARE
    log_odds = coefficients @ design.T + priors[:, None]
    splits, leaves, held_out = _boost_until_no_gain(bins, y, folds, trains, log_odds, seed)
    scorer = BoostedScore(features, coefficients.mean(axis=0), splits, leaves / len(trains))
    return scorer, held_out - priors[folds]


def _linear_models(design: Floats, y: Floats, trains: list[Indices], priors: Floats) -> Floats:
    n_features = design.shape[1] - 1
    penalty = np.r_[1e-3, np.full(n_features, max(1.0, n_features / 2))]
    fits = [np.r_[priors[0], np.zeros(n_features)]]
    for train in trains:
        fits.append(fit_logistic(design.T[:, train].T, y[train], penalty, start=fits[-1]))
    return np.array(fits[1:])


def _boost_until_no_gain(
    bins: Bins, y: Floats, folds: Indices, trains: list[Indices], log_odds: Floats, seed: int
) -> tuple[Integers, Floats, Floats]:
    """Boost every fold's model in step. Returns the trees up to the best held-out loss."""
    random = np.random.default_rng(seed)
    shape = (MAX_TREES // TREES_A_STEP, len(trains), TREES_A_STEP)
    splits = np.zeros((*shape, N_LEAVES - 1, 3), np.int64)
    leaves = np.zeros((*shape, N_LEAVES))
    n_columns = max(3, round(COLUMN_SHARE * len(bins)))
    own_fold = (folds, np.arange(len(y)))

    best = log_odds[own_fold]
    best_loss, best_steps = log_loss(y, best).sum(), 0
    for step in range(len(splits)):
        draws = random.random(shape[1:])
        columns = random.random((*shape[1:], len(bins))).argsort()[..., :n_columns].copy()
        for fold, train in enumerate(trains):
            trees = splits[step, fold], leaves[step, fold]
            boost(bins, y, train, log_odds[fold], draws[fold], columns[fold], LEARNING_RATE, *trees)
        held_out = log_odds[own_fold]
        if (loss := log_loss(y, held_out).sum()) < best_loss:
            best, best_loss, best_steps = held_out, loss, step + 1
        elif step + 1 - best_steps >= PATIENCE:
            break
    kept_splits = splits[:best_steps].reshape(-1, N_LEAVES - 1, 3).copy()
    return kept_splits, leaves[:best_steps].reshape(-1, N_LEAVES), best
