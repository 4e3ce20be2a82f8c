"""The confidence above which a patient is called positive, chosen for the best F2."""

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import issparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from vestibstats.errors import InputError
from vestibstats.models.encoding import (
    UNLABELLED,
    Floats,
    Labels,
    encode_labels,
    require_both_classes,
)
from vestibstats.models.learners import positive_score
from vestibstats.models.splits import LabelledKFold, Split

K_STEP = 0.25
ENOUGH_HELD_OUT = 250  # of each class, to calibrate a score and place a threshold


class ThresholdSearch:
    """F2 at each threshold k × prevalence below 1, for several candidate models at once.

    k runs from 0.25 in steps of 0.25. Patients can be added in batches, as only counts are kept.
    """

    def __init__(self, labels: Labels, n_candidates: int = 1) -> None:
        self.spacing = K_STEP * float(labels.mean())
        self.n_thresholds = count_thresholds(labels)
        # By candidate, class, and the number of thresholds that the confidence is above.
        self._counts = np.zeros((n_candidates, 2, self.n_thresholds + 1), np.intp)

    def add(self, confidences: Floats, labels: Labels) -> Self:
        """`confidences` has a row for each candidate and a column for each patient."""
        n_candidates, _, width = self._counts.shape
        cells = np.ceil(confidences / self.spacing).astype(np.intp)
        np.clip(cells, 1, width, out=cells)
        cells += width * labels.astype(np.intp) - 1
        cells += 2 * width * np.arange(n_candidates)[:, None]
        np.add.at(self._counts.reshape(-1), cells.reshape(-1), 1)
        return self

    def best(self) -> tuple[Floats, Floats]:
        """Each candidate's best F2, and the lowest k that gives it."""
        at_least = self._counts[..., ::-1].cumsum(axis=-1)[..., ::-1]
        f2 = _f2(at_least[:, 1, 1:], at_least[:, 1, :1], at_least[..., 1:].sum(axis=1))
        return f2.max(axis=1), K_STEP * (f2.argmax(axis=1) + 1).astype(float)


def count_thresholds(labels: Labels) -> int:
    return ceil(len(labels) / (K_STEP * np.count_nonzero(labels))) - 1


def expected_f2_threshold(confidences: Floats) -> float:
    """The threshold with the best expected F2, if the confidences are calibrated.

    One more positive call raises F2 when its chance of being right is above a fifth of F2.
    Expected counts vary far less from sample to sample than the observed counts do.
    """
    found = np.sort(confidences)[::-1].cumsum()
    return float(_f2(found, found[-1], np.arange(1, len(found) + 1)).max() / 5)


def _f2(found: Any, positives: Any, called: Any) -> Floats:
    return np.asarray(5 * found / (4 * positives + called))


class Calibration(NamedTuple):
    intercept: float
    slope: float
    log_likelihood: float

    def confidence(self, scores: Floats) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * scores))


def calibrate(scores: Floats, labels: Labels) -> Calibration:
    """Platt's scaling. His softened labels keep the slope finite when the classes separate."""
    negatives, positives = np.bincount(labels)
    targets = np.where(labels == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, unit = scores.mean(), scores.std() or 1.0
    design = np.column_stack([np.ones(len(scores)), (scores - centre) / unit])

    def loss(line: Floats) -> tuple[float, Floats]:
        log_odds = design @ line
        total = np.logaddexp(0, log_odds).sum() - targets @ log_odds
        return total, (expit(log_odds) - targets) @ design

    # A slope below zero would turn every reason on its head; it only arises from noise.
    start, bounds = [logit(targets.mean()), 0], [(None, None), (0, None)]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    slope = float(best.x[1] / unit)
    return Calibration(float(best.x[0] - slope * centre), slope, -float(best.fun))


def inner_splits(labels: Labels, n_splits: int, random_state: int | None) -> Iterator[Split]:
    """Folds of the training patients. Of a large set, only the first few are needed."""
    folds = LabelledKFold(min(n_splits, int(np.bincount(labels).min())), random_state)
    held_out = np.zeros(2, np.intp)
    for train, test in folds.split(labels, labels):
        yield train, test
        held_out += np.bincount(labels[test], minlength=2)
        if held_out.min() >= ENOUGH_HELD_OUT:
            return


def training_labels(y: Any, n_rows: int) -> tuple[NDArray[np.intp], Labels]:
    """The positions and labels of the labelled rows."""
    labels = encode_labels(y, n_rows)
    require_both_classes(labels)
    rows = np.flatnonzero(labels != UNLABELLED)
    if np.bincount(labels[rows]).min() < 2:
        raise InputError(
            "One class has only 1 sample among the training patients, so its spread is unknown. "
            "More labelled patients of that class are needed."
        )
    return rows, labels[rows]


class ConfidenceClassifier(ClassifierMixin, BaseEstimator):
    """Calls a patient positive (1) when the confidence is above `threshold_`."""

    threshold_: float

    def confidence(self, X: Any) -> Floats:
        """Each patient's probability of being positive."""
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Floats:
        confidence = self.confidence(X)
        return np.column_stack([1 - confidence, confidence])

    def predict(self, X: Any) -> NDArray[np.int64]:
        return (self.confidence(X) > self.threshold_).astype(np.int64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags


class TunedThresholdClassifier(ConfidenceClassifier):
    """Any classifier with PConf's threshold: the multiple of the prevalence with the best F2.

    F2 is taken on `cv` folds of the training patients, since a flexible model such as a
    forest is nearly certain about the patients that it was fitted on. The same folds calibrate
    the scores of a classifier that gives no probabilities.

    Attributes: `estimator_`, fitted on all labelled rows; `k_`; `threshold_`.
    """

    def __init__(self, estimator: Any, cv: int = 3, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X = X.tocsr() if issparse(X) else X if hasattr(X, "shape") else np.asarray(X)
        validate_data(self, X, skip_check_array=True)
        rows, labels = training_labels(y, X.shape[0])
        scores, truth = [], []
        for train, test in inner_splits(labels, self.cv, self.random_state):
            inner = clone(self.estimator).fit(_safe_indexing(X, rows[train]), labels[train])
            scores.append(positive_score(inner, _safe_indexing(X, rows[test])))
            truth.append(labels[test])
        held_out, known = np.concatenate(scores), np.concatenate(truth)
        has_probabilities = hasattr(self.estimator, "predict_proba")
        self._calibration = None if has_probabilities else calibrate(held_out, known)
        search = ThresholdSearch(labels).add(self._calibrated(held_out)[None], known)
        self.estimator_ = clone(self.estimator).fit(_safe_indexing(X, rows), labels)
        self.classes_ = np.array([0, 1])
        self.k_ = float(search.best()[1][0])
        self.threshold_ = self.k_ * float(labels.mean())
        return self

    def confidence(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._calibrated(positive_score(self.estimator_, X))

    def _calibrated(self, scores: Floats) -> Floats:
        return scores if self._calibration is None else self._calibration.confidence(scores)

    def calls(self, X: Any) -> pd.DataFrame:
        """The tuned "call", its "score", and the "untuned" call of the classifier itself."""
        score = self.confidence(X)
        columns = {"call": score > self.threshold_, "untuned": self.estimator_.predict(X)}
        return pd.DataFrame({**columns, "score": score}, getattr(X, "index", None), dtype=float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
