"""Any classifier under the stacked model's threshold rule, for a fair comparison."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from vestibstats.errors import InputError
from vestibstats.models.abstaining import seeded
from vestibstats.models.battery import ThresholdClassifier
from vestibstats.models.calibration import calibrate, fit_with_inner_scores, inner_splits
from vestibstats.models.encoding import (
    UNLABELLED,
    Floats,
    Mask,
    encode_labels,
    frame_like,
    require_both_classes,
    require_same_order,
)
from vestibstats.models.learners import positive_score
from vestibstats.models.newton import bounded_log_odds
from vestibstats.models.operating_point import OperatingPoint
from vestibstats.models.splits import patient_codes
from vestibstats.models.training import groups_of

INNER_FOLDS = 3
SMALLEST_PROBABILITY = 1e-6


class AtOperatingPoint(ThresholdClassifier):
    """A probability classifier, calibrated on inner folds and cut by `OperatingPoint`'s rule.

    The rule assumes calibrated probabilities, and those of boosting or a forest are far from it.
    Calibration keeps the patients' order, unless the inner folds show no skill: then everyone
    gets one score. A row with no value gets no call, and rows with y = -1 are ignored.

    Attributes: `estimator_`, fitted on all labelled rows; `calibration_`; `threshold_`.
    """

    def __init__(
        self,
        estimator: Any,
        target_sensitivity: float | None = None,
        cost_ratio: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.target_sensitivity = target_sensitivity
        self.cost_ratio = cost_ratio
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        self.operating_point_ = OperatingPoint(self.target_sensitivity, self.cost_ratio)
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError("`estimator` must be a classifier that has predict_proba.")
        require_same_order(X, y, groups)
        X = X if hasattr(X, "shape") else np.asarray(X)
        labels = encode_labels(y, len(X))
        rows = np.flatnonzero((labels != UNLABELLED) & _has_a_value(X))
        labels, patients = labels[rows], groups_of(patient_codes(groups, len(X)), rows)
        require_both_classes(labels)
        splits = inner_splits(labels, INNER_FOLDS, self.random_state, patients)
        self.estimator_, scores, truth = fit_with_inner_scores(
            seeded(self.estimator, self.random_state),
            lambda part: _safe_indexing(X, rows[part]),
            labels,
            patients,
            splits,
        )
        held_out = bounded_log_odds(scores, SMALLEST_PROBABILITY)
        (self.calibration_,) = calibrate(held_out[None], truth)
        self.threshold_ = self.operating_point_.threshold(
            truth.astype(float), self.calibration_.confidence(held_out), shift=0.0
        )
        self.classes_ = np.array([0, 1])
        return self

    def calls(self, X: Any) -> pd.DataFrame:
        """Each patient's "call" and calibrated probability ("score"); NaN for an empty row."""
        check_is_fitted(self, "estimator_")
        X = X if hasattr(X, "shape") else np.asarray(X)
        score: Floats = np.full(len(X), np.nan)
        if len(rows := np.flatnonzero(_has_a_value(X))):
            raw = positive_score(self.estimator_, _safe_indexing(X, rows))
            score[rows] = self.calibration_.confidence(bounded_log_odds(raw, SMALLEST_PROBABILITY))
        call = self.operating_point_.calls(score, self.threshold_, self.calibration_.slope > 0)
        return frame_like(X, {"call": call, "score": score})


def _has_a_value(X: Any) -> Mask:
    return np.asarray(pd.notna(X).any(axis=1))
