"""A test's score from any scikit-learn classifier, in place of the default learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from vestibstats.models.encoding import Encoding, Floats, Indices
from vestibstats.models.filling import Donors
from vestibstats.models.newton import bounded_log_odds, prior_log_odds

SMALLEST_PROBABILITY = 1e-3


@dataclass(frozen=True)
class LearnerScore:
    """The mean log likelihood ratio of the learner's inner fits."""

    encoding: Encoding
    fits: list[tuple[Any, float]]  # each with the log odds of its training patients
    donors: Donors | None = None  # hide the gaps from the learner, unless missingness is used

    def __call__(self, matrix: Floats) -> Floats:
        X = self.encoding.decode(self.donors.fill(matrix) if self.donors else matrix)
        ratios = [
            bounded_log_odds(fit.predict_proba(X)[:, 1], SMALLEST_PROBABILITY) - odds
            for fit, odds in self.fits
        ]
        return np.asarray(np.mean(ratios, axis=0))


def fit_learner_score(
    learner: Any,
    matrix: Floats,
    encoding: Encoding,
    y: Floats,
    folds: Indices,
    donors: Donors | None,
) -> tuple[LearnerScore, Floats]:
    """The scorer, and each patient's out-of-fold score."""
    matrix = donors.fill(matrix) if donors else matrix
    fits, held_out = [], np.empty(len(y))
    for fold in np.unique(folds):
        train = folds != fold
        fitted = clone(learner).fit(encoding.decode(matrix[train]), y[train].astype(int))
        fits.append((fitted, prior_log_odds(y[train])))
        held_out[~train] = LearnerScore(encoding, fits[-1:])(matrix[~train])
    return LearnerScore(encoding, fits, donors), held_out
