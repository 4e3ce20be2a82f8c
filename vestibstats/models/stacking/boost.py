"""The default learner of one test: shallow boosted trees on top of a shrunken linear model.

The linear part carries small cohorts and the trees find cut-offs and interactions. One model
is fitted for each inner fold. Their held-out loss stops the boosting, their held-out scores
train the combiner, and their mean scores a new patient, so no further fit is needed.

An indicator for each pattern of gaps is fitted with the linear model. It absorbs what the gaps say
about the class, which leaves the trees nothing to learn from them, and is then thrown away.
"""

from dataclasses import dataclass

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Mask
from vestibstats.models.gaps import distinct_gaps, telling
from vestibstats.models.newton import fit_logistic, prior_log_odds, total_loss
from vestibstats.models.stacking.features import (
    Feature,
    bin_features,
    learn_features,
    linear_design,
    with_neutral_blanks,
)
from vestibstats.models.stacking.kernel import N_LEAVES, Bins, Integers, add_trees, boost

LINEAR_SHARE = 0.5
TELLING_GAP_PENALTY = 0.1
OTHER_GAP_PENALTY = 4.0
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
    gapped: Indices  # the features whose being blank counts: none unless missingness is used
    gap_effects: Floats

    def __call__(self, matrix: Floats) -> Floats:
        bins = bin_features(self.features, matrix)
        scores = linear_design(self.features, bins) @ self.coefficients
        scores += self.gap_effects @ (bins[self.gapped] == 0)
        add_trees(bins, self.splits, self.leaves, scores)
        return scores


def fit_boosted_score(
    matrix: Floats,
    n_levels: Indices,
    y: Floats,
    folds: Indices,
    seed: int,
    use_missingness: bool = False,
) -> tuple[BoostedScore, Floats] | None:
    """The scorer and each patient's out-of-fold score, or None if no column varies."""
    features = learn_features(matrix, n_levels)
    if not features:
        return None
    bins = bin_features(features, matrix)
    features = with_neutral_blanks(features, bins, y)
    design = linear_design(features, bins)
    gapped = distinct_gaps(bins.T > 0)
    blanks = bins[gapped] == 0
    trains = [folds != fold for fold in range(folds.max() + 1)]
    priors = np.array([prior_log_odds(y[train]) for train in trains])

    rates = blanks.mean(axis=1)
    coefficients, effects = _linear_models(design, blanks, y, trains, priors)
    coefficients[:, 0] -= priors
    coefficients *= LINEAR_SHARE
    from_gaps = effects @ (blanks - rates[:, None])
    log_odds = coefficients @ design.T + priors[:, None] + from_gaps
    splits, leaves, held_out = _boost_until_no_gain(bins, y, folds, trains, log_odds, seed)
    held_out -= priors[folds]
    linear, gap_effects = coefficients.mean(axis=0), effects.mean(axis=0)
    if use_missingness:
        linear[0] -= gap_effects @ rates
    else:
        held_out -= from_gaps[folds, np.arange(len(y))]
        gapped, gap_effects = gapped[:0], gap_effects[:0]
    return BoostedScore(
        features, linear, splits, leaves / len(trains), gapped, gap_effects
    ), held_out


def _linear_models(
    design: Floats, blanks: Mask, y: Floats, trains: list[Mask], priors: Floats
) -> tuple[Floats, Floats]:
    """By fold, the coefficients of the design and the effects of the gaps."""
    width = design.shape[1]
    gap_penalty = np.where(telling(blanks.T, y), TELLING_GAP_PENALTY, OTHER_GAP_PENALTY)
    penalty = np.r_[1e-3, np.full(width - 1, max(1.0, (width - 1) / 2)), gap_penalty]
    terms = np.vstack([design.T, blanks - blanks.mean(axis=1, keepdims=True)])
    fits = [np.r_[priors[0], np.zeros(len(terms) - 1)]]
    for train in trains:
        fits.append(
            fit_logistic(terms.compress(train, axis=1).T, y[train], penalty, start=fits[-1])
        )
    fitted = np.array(fits[1:])
    return fitted[:, :width], fitted[:, width:]


def _boost_until_no_gain(
    bins: Bins, y: Floats, folds: Indices, trains: list[Mask], log_odds: Floats, seed: int
) -> tuple[Integers, Floats, Floats]:
    """Boost every fold's model in step. Returns the trees up to the best held-out loss."""
    random = np.random.default_rng(seed)
    shape = (MAX_TREES // TREES_A_STEP, len(trains), TREES_A_STEP)
    splits = np.zeros((*shape, N_LEAVES - 1, 3), np.int64)
    leaves = np.zeros((*shape, N_LEAVES))
    n_columns = max(3, round(COLUMN_SHARE * len(bins)))
    own_fold, highest = (folds, np.arange(len(y))), bins.max(axis=1)

    best = log_odds[own_fold]
    best_loss, best_steps = total_loss(y, best), 0
    for step in range(len(splits)):
        draws = random.random(shape[1:])
        columns = random.random((*shape[1:], len(bins))).argsort()[..., :n_columns].copy()
        for fold, train in enumerate(trains):
            trees = splits[step, fold], leaves[step, fold]
            chances = draws[fold], columns[fold]
            boost(bins, highest, y, train, log_odds[fold], *chances, LEARNING_RATE, *trees)
        held_out = log_odds[own_fold]
        if (loss := total_loss(y, held_out)) < best_loss:
            best, best_loss, best_steps = held_out, loss, step + 1
        elif step + 1 - best_steps >= PATIENCE:
            break
    kept_splits = splits[:best_steps].reshape(-1, N_LEAVES - 1, 3).copy()
    return kept_splits, leaves[:best_steps].reshape(-1, N_LEAVES), best
