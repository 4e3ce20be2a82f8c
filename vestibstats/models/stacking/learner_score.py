"""A test's score from any scikit-learn classifier, in place of the default learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.base import clone

from vestibstats.models.encoding import Encoding, Floats, Indices
from vestibstats.models.newton import prior_log_odds

SMALLEST_PROBABILITY = 1e-3  # a 0 or 1 would be infinite evidence


@dataclass(frozen=True)
class LearnerScore:
    """The mean log likelihood ratio of the learner's inner fits."""

    encoding: Encoding
    fits: list[tuple[Any, float]]  # each with the log odds of its training patients

    def __call__(self, matrix: Floats) -> Floats:
        X = self.encoding.decode(matrix)
        bounds = SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY
        ratios = [logit(fit.predict_proba(X)[:, 1].clip(*bounds)) - odds for fit, odds in self.fits]
        return np.asarray(np.mean(ratios, axis=0))


def fit_learner_score(
    learner: Any, matrix: Floats, encoding: Encoding, y: Floats, folds: Indices
) -> tuple[LearnerScore, Floats]:
    """The scorer, and each patient's out-of-fold score."""
    fits, held_out = [], np.empty(len(y))
    for fold in np.unique(folds):
        train = folds != fold
        fitted = clone(learner).fit(encoding.decode(matrix[train]), y[train].astype(int))
        fits.append((fitted, prior_log_odds(y[train])))
        held_out[~train] = LearnerScore(encoding, fits[-1:])(matrix[~train])
    return LearnerScore(encoding, fits), held_out
