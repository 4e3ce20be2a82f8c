"""What the models that give one probability from a battery of tests share."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from vestibstats.models.abstaining import AbstainingClassifier
from vestibstats.models.encoding import (
    UNLABELLED,
    Floats,
    Indices,
    Labels,
    Mask,
    encode,
    fit_encoding,
    frame_like,
    resolve_tests,
    taken_tests,
)
from vestibstats.models.operating_point import OperatingPoint
from vestibstats.models.prepared import PreparedEstimator
from vestibstats.models.training import Training


class BatteryCalls(Protocol):
    def __call__(self, battery: Mask) -> tuple[Floats, Floats]: ...


@dataclass(frozen=True, eq=False)
class Reductions:
    """A fitted model on fewer tests.

    `calls(battery)` refits on the tests that the mask marks, and returns the calls of the training
    rows (each made without that patient) and of the held-out rows. A call is NaN exactly where
    the patient took none of those tests.
    """

    truth: Floats  # of the training rows
    training_rows: Indices  # the labelled ones with a test, as positions in the table
    calls: BatteryCalls


class ThresholdClassifier(AbstainingClassifier):
    """A model whose `calls` cut a probability at `threshold_`."""

    threshold_: float

    def calls(self, X: Any) -> pd.DataFrame:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Floats:
        """NaN for a patient with no test."""
        positive = self.calls(X)["score"].to_numpy()
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Indices:
        """1 or 0; -1 for a patient with no test."""
        return np.asarray(self.calls(X)["call"].fillna(UNLABELLED), np.intp)


class BatteryClassifier(ThresholdClassifier, PreparedEstimator):
    """A subclass has `fit_rows` and `call_rows`, as `vestibstats.models.folds` describes."""

    def prepare(self, X: Any) -> Floats:
        self.operating_point_ = OperatingPoint(self.target_sensitivity, self.cost_ratio)
        table = fit_encoding(self, X)
        self.columns_ = resolve_tests(self.tests, self.encoding_.names)
        return table

    def calls(self, X: Any) -> pd.DataFrame:
        """Each patient's "call" and probability ("score"); both are NaN without a test."""
        table = encode(self, X)
        return frame_like(X, self.call_rows(table, np.arange(len(table))))

    def _begin(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None, seed: int
    ) -> Training:
        self.classes_ = np.array([0, 1])
        return Training.of(
            labels, rows, taken_tests(table, self.columns_).any(axis=1), groups, seed
        )

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31))
