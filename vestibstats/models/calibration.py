"""Scores from inner folds, and the line that turns them into probabilities."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from vestibstats.models.encoding import Floats, Indices, Labels
from vestibstats.models.learners import positive_score
from vestibstats.models.newton import fit_lines, total_loss
from vestibstats.models.splits import LabelledKFold, Split
from vestibstats.models.training import fewest_patients, groups_of

ENOUGH_HELD_OUT = 250  # of each class, to calibrate a score and place a threshold


class Calibration(NamedTuple):
    intercept: float
    slope: float
    log_likelihood: float

    def confidence(self, scores: Floats) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * scores))


def calibrate(scores: Floats, labels: Labels) -> list[Calibration]:
    """Platt's scaling of each row of `scores`.

    His softened labels keep the slope finite when the classes separate.
    """
    negatives, positives = np.bincount(labels)
    targets = np.where(labels == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centres, units = scores.mean(axis=1), scores.std(axis=1)
    units[units <= 1e-12 * np.abs(centres)] = np.inf  # a constant, but for rounding
    standard = (scores - centres[:, None]) / units[:, None]
    # A slope below zero would turn every reason on its head; it only arises from noise.
    standard[standard @ targets <= 0] = 0
    intercepts, slopes = fit_lines(standard, targets, penalty=1e-6)
    log_odds = intercepts[:, None] + slopes[:, None] * standard
    losses = np.array([total_loss(targets, own) for own in log_odds])
    slopes /= units
    lines = np.column_stack([intercepts - slopes * centres, slopes, -losses])
    return [Calibration(*line) for line in lines.tolist()]


def inner_splits(
    labels: Labels, n_splits: int, random_state: int | None, groups: Indices | None = None
) -> Iterator[Split]:
    """Folds of the training patients. Of a large set, only the first few are needed."""
    folds = LabelledKFold(min(n_splits, fewest_patients(labels, groups)), random_state)
    held_out = np.zeros(2, np.intp)
    for train, test in folds.split(labels, labels, groups):
        yield train, test
        held_out += np.bincount(labels[test], minlength=2)
        if held_out.min() >= ENOUGH_HELD_OUT:
            return


def fit_with_inner_scores(
    estimator: Any,
    table_of: Callable[[Indices], Any],
    labels: Labels,
    groups: Indices | None,
    splits: Iterator[Split],
) -> tuple[Any, Floats, Labels]:
    """A clone fitted on everyone, and the scores and labels of those that `splits` holds out.

    `table_of` gives the patients at some positions of `labels`.
    """

    def fit(part: Indices) -> Any:
        grouped = groups is not None and has_fit_parameter(estimator, "groups")
        extra = {"groups": groups_of(groups, part)} if grouped else {}
        return clone(estimator).fit(table_of(part), labels[part], **extra)

    scores, truth = [], []
    for train, test in splits:
        scores.append(positive_score(fit(train), table_of(test)))
        truth.append(labels[test])
    return fit(np.arange(len(labels))), np.concatenate(scores), np.concatenate(truth)
