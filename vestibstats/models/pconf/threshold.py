"""The confidence above which a patient is called positive, chosen for the best F2."""

from math import ceil
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from vestibstats.errors import InputError
from vestibstats.models.calibration import calibrate, fit_with_inner_scores, inner_splits
from vestibstats.models.encoding import (
    UNLABELLED,
    Encoded,
    Floats,
    Indices,
    Labels,
    cells,
    encode,
    fit_encoding,
    frame_like,
    require_both_classes,
)
from vestibstats.models.jit import compiled, read_only
from vestibstats.models.learners import positive_score
from vestibstats.models.prepared import PreparedEstimator
from vestibstats.models.training import groups_of

K_STEP = 0.25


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
        _count(read_only(confidences.T), read_only(labels), self.spacing, self._counts)
        return self

    def best(self) -> tuple[Floats, Floats]:
        """Each candidate's best F2, and the lowest k that gives it."""
        at_least = self._counts[..., ::-1].cumsum(axis=-1)[..., ::-1]
        f2 = _f2(at_least[:, 1, 1:], at_least[:, 1, :1], at_least[..., 1:].sum(axis=1))
        return f2.max(axis=1), K_STEP * (f2.argmax(axis=1) + 1).astype(float)


@compiled
def _count(confidences: Floats, labels: Labels, spacing: float, counts: Indices) -> None:
    for patient in range(len(labels)):
        for candidate in range(len(counts)):
            steps = np.ceil(confidences[patient, candidate] / spacing)
            above = min(int(steps), counts.shape[2]) - 1 if steps > 1 else 0
            counts[candidate, labels[patient], above] += 1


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


def training_labels(labels: Labels, rows: Indices) -> tuple[Indices, Labels]:
    """The positions and labels of those of `rows` that are labelled."""
    require_both_classes(labels[rows])
    rows = rows[labels[rows] != UNLABELLED]
    if np.bincount(labels[rows]).min() < 2:
        raise InputError(
            "One class has only 1 sample among the training patients, so its spread is unknown. "
            "More labelled patients of that class are needed."
        )
    return rows, labels[rows]


class ConfidenceClassifier(ClassifierMixin, PreparedEstimator):
    """Calls a patient positive (1) when the confidence is above `threshold_`.

    A subclass has `fit_rows` and `_confidence`.
    """

    threshold_: float

    def prepare(self, X: Any) -> Floats:
        return fit_encoding(self, X)

    def confidence(self, X: Any) -> Floats:
        """Each patient's probability of being positive."""
        return self._confidence(encode(self, X))

    def predict_proba(self, X: Any) -> Floats:
        confidence = self.confidence(X)
        return np.column_stack([1 - confidence, confidence])

    def predict(self, X: Any) -> NDArray[np.int64]:
        return (self.confidence(X) > self.threshold_).astype(np.int64)

    def calls(self, X: Any) -> pd.DataFrame:
        """Each patient's "call" and confidence ("score"); both are NaN for an empty row."""
        return frame_like(X, self._calls(encode(self, X)))

    def call_rows(self, table: Floats, rows: Indices) -> dict[str, Floats]:
        return self._calls(cells(table, rows))

    def _calls(self, matrix: Floats) -> dict[str, Floats]:
        empty, score = np.isnan(matrix).all(axis=1), self._confidence(matrix)
        columns = {"call": score > self.threshold_, "score": score}
        return {name: np.where(empty, np.nan, values) for name, values in columns.items()}

    def _confidence(self, matrix: Floats) -> Floats:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags


class TunedThresholdClassifier(ConfidenceClassifier):
    """A `make_learner` classifier, cut as PConf is: at the multiple of the prevalence with best F2.

    F2 is taken on `cv` folds of the training patients, since a flexible model such as a
    forest is nearly certain about the patients that it was fitted on. The same folds calibrate
    the scores of a classifier that gives no probabilities.

    Attributes: `estimator_`, fitted on all labelled rows; `k_`; `threshold_`.
    `calls` also has the "untuned" call of the classifier itself.
    """

    def __init__(self, estimator: Any, cv: int = 3, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.cv = cv
        self.random_state = random_state

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        rows, labels = training_labels(labels, rows)
        patients = groups_of(groups, rows)
        splits = inner_splits(labels, self.cv, self.random_state, patients)

        def table_of(part: Indices) -> Encoded:
            return Encoded(cells(table, rows[part]), self.encoding_)

        self.estimator_, held_out, known = fit_with_inner_scores(
            self.estimator, table_of, labels, patients, splits
        )
        has_probabilities = hasattr(self.estimator, "predict_proba")
        self._calibration = None if has_probabilities else calibrate(held_out[None], known)[0]
        search = ThresholdSearch(labels).add(self._calibrated(held_out)[None], known)
        self.classes_ = np.array([0, 1])
        self.k_ = float(search.best()[1][0])
        self.threshold_ = self.k_ * float(labels.mean())
        return self

    def _confidence(self, matrix: Floats) -> Floats:
        return self._calibrated(positive_score(self.estimator_, Encoded(matrix, self.encoding_)))

    def _calibrated(self, scores: Floats) -> Floats:
        return scores if self._calibration is None else self._calibration.confidence(scores)

    def _calls(self, matrix: Floats) -> dict[str, Floats]:
        calls = super()._calls(matrix)
        untuned = self.estimator_.predict(Encoded(matrix, self.encoding_))
        return calls | {"untuned": np.where(np.isnan(calls["call"]), np.nan, untuned)}
