"""Stacked generalisation over tests (Wolpert 1992), for any pattern of skipped tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.utils import check_random_state

from vestibstats.errors import InputError
from vestibstats.models.abstaining import AbstainingClassifier, seeded
from vestibstats.models.encoding import (
    UNLABELLED,
    Encoding,
    Floats,
    Indices,
    Labels,
    Mask,
    Tests,
    encode,
    encode_labels,
    fit_encoding,
    require_both_classes,
    resolve_tests,
    taken_tests,
)
from vestibstats.models.operating_point import OperatingPoint
from vestibstats.models.stacking.boost import fit_boosted_score
from vestibstats.models.stacking.combiner import Combiner, Evidence, Stack
from vestibstats.models.stacking.learner_score import fit_learner_score

INNER_FOLDS = 5
MAX_PATIENTS_A_CLASS = 25_000

Scorer = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class BatteryModel:
    """What turns the scores of some of the tests into probabilities and calls."""

    battery: Mask
    combiner: Combiner
    threshold: float
    training_calls: Floats  # from the inner out-of-fold scores

    def probabilities(self, evidence: Evidence) -> Floats:
        """NaN for a patient who took none of the battery's tests."""
        return _probabilities(self.combiner.log_odds(evidence), evidence, self.battery)

    def calls(self, evidence: Evidence) -> Floats:
        return _calls(self.probabilities(evidence), self.threshold)


class StackedClassifier(AbstainingClassifier):
    """One learner a test, and a combiner trained on their inner out-of-fold scores.

    A patient's log odds are `intercept_` plus each test's contribution. A patient with no test
    gets no call: -1 from `predict`, NaN from `predict_proba`. Rows with y = -1 are ignored.

    Parameters
    ----------
    tests : each test's column names, glob patterns or positions. None makes one test of all.
    learner : any classifier with `predict_proba`, cloned for each test and inner fold. The
        default is shallow boosted trees on top of a linear model.
    target_sensitivity, cost_ratio : at most one; the second is the cost of a missed case over
        that of a false alarm. With neither, the threshold is the training prevalence, where a
        calibrated model has its greatest Youden's J.
    use_missingness : let the fact that a test was taken or skipped count as evidence.
        By default a skipped test contributes exactly 0.

    Attributes
    ----------
    threshold_ : a patient is positive from this probability upwards.
    weights_ : each test's weight when all are taken.
    scorers_ : by test; None where its takers held fewer than two patients of a class, or
        the default learner found no column that varies.
    """

    def __init__(
        self,
        tests: Tests | None = None,
        learner: Any = None,
        target_sensitivity: float | None = None,
        cost_ratio: float | None = None,
        use_missingness: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.tests = tests
        self.learner = learner
        self.target_sensitivity = target_sensitivity
        self.cost_ratio = cost_ratio
        self.use_missingness = use_missingness
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "StackedClassifier":
        self.operating_point_ = OperatingPoint(self.target_sensitivity, self.cost_ratio)
        if self.learner is not None and not hasattr(self.learner, "predict_proba"):
            raise InputError("`learner` must be one classifier that has predict_proba, or None.")
        matrix = fit_encoding(self, X)
        labels = encode_labels(y, len(matrix))
        self.columns_ = resolve_tests(self.tests, self.encoding_.names)
        taken = taken_tests(matrix, self.columns_)
        labels = np.where(taken.any(axis=1), labels, UNLABELLED)
        require_both_classes(labels)
        seed = int(check_random_state(self.random_state).randint(2**31))
        rows, shift = _training_rows(labels, seed)

        outcome, taken = labels[rows].astype(float), taken[rows]
        scores = np.zeros(taken.shape, order="F")
        self.scorers_: dict[str, Scorer | None] = dict.fromkeys(self.columns_)
        for position, (test, columns) in enumerate(self.columns_.items()):
            takers = taken[:, position]
            own = _cells(matrix, rows[takers], columns)
            if fitted := self._fit_test(own, self.encoding_.select(columns), outcome[takers], seed):
                self.scorers_[test], scores[takers, position] = fitted

        self.stack_ = Stack(Evidence(scores, taken), outcome, shift, bool(self.use_missingness))
        self.model_ = self.refit(np.ones(len(self.columns_), bool))
        combiner = self.model_.combiner
        self.weights_ = pd.Series(combiner.scale * combiner.weights.joint, list(self.columns_))
        self.intercept_, self.threshold_ = combiner.intercept, self.model_.threshold
        self.classes_ = np.array([0, 1])
        return self

    def refit(self, battery: Mask) -> BatteryModel:
        """Fit the combiner and threshold anew for some of the tests, from the same scores."""
        stack = self.stack_
        combiner, log_odds = stack.fit(battery)
        probabilities = _probabilities(log_odds, stack.evidence, battery)
        tested = ~np.isnan(probabilities)
        threshold = self.operating_point_.threshold(
            stack.y[tested], probabilities[tested], stack.shift
        )
        return BatteryModel(battery, combiner, threshold, _calls(probabilities, threshold))

    def evidence(self, X: Any) -> Evidence:
        """Each test's score before weighting, and whether it was taken."""
        matrix = encode(self, X)
        taken = taken_tests(matrix, self.columns_)
        scores = np.zeros(taken.shape, order="F")
        for position, (test, columns) in enumerate(self.columns_.items()):
            rows = np.flatnonzero(taken[:, position])
            if (scorer := self.scorers_[test]) and len(rows):
                scores[rows, position] = scorer(_cells(matrix, rows, columns))
        return Evidence(scores, taken)

    def contributions(self, X: Any) -> pd.DataFrame:
        """What each test adds to each patient's log odds."""
        evidence = self.evidence(X)
        by_test = self.model_.combiner.contributions(evidence).T
        return _frame(dict(zip(self.columns_, by_test, strict=True)), X)

    def calls(self, X: Any) -> pd.DataFrame:
        """Each patient's "call" and probability ("score"); both are NaN without a test."""
        evidence = self.evidence(X)
        score = self.model_.probabilities(evidence)
        return _frame({"call": _calls(score, self.threshold_), "score": score}, X)

    def predict_proba(self, X: Any) -> Floats:
        positive = self.calls(X)["score"].to_numpy()
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Indices:
        """1 from `threshold_` upwards, else 0; -1 for a patient with no test."""
        return np.asarray(self.calls(X)["call"].fillna(UNLABELLED), np.intp)

    def _fit_test(
        self, matrix: Floats, encoding: Encoding, y: Floats, seed: int
    ) -> tuple[Scorer, Floats] | None:
        """Every test gets the same seed, so that its scores do not depend on the other tests."""
        if min(y.sum(), len(y) - y.sum()) < 2:
            return None
        folds = np.empty(len(y), np.intp)
        shuffled_by_class = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
        folds[shuffled_by_class] = np.arange(len(y)) % INNER_FOLDS
        if self.learner is None:
            return fit_boosted_score(matrix, encoding.n_levels, y, folds, seed)
        return fit_learner_score(seeded(self.learner, seed), matrix, encoding, y, folds)


def _calls(probabilities: Floats, threshold: float) -> Floats:
    return np.where(np.isnan(probabilities), np.nan, probabilities >= threshold)


def _probabilities(log_odds: Floats, evidence: Evidence, battery: Mask) -> Floats:
    return np.where(evidence.taken[:, battery].any(axis=1), expit(log_odds), np.nan)


def _frame(columns: dict[str, Floats], X: Any) -> pd.DataFrame:
    return pd.DataFrame(columns, X.index if isinstance(X, pd.DataFrame) else None)


def _cells(matrix: Floats, rows: Indices, columns: Indices) -> Floats:
    return matrix.T[np.ix_(columns, rows)].T  # stays column-major


def _training_rows(labels: Labels, seed: int) -> tuple[Indices, float]:
    """The labelled rows, sampled where a class is very large, and the log odds that this took."""
    random = np.random.default_rng(seed)
    classes = [np.flatnonzero(labels == label) for label in (0, 1)]
    kept = [random.permutation(rows)[:MAX_PATIENTS_A_CLASS] for rows in classes]
    negative, positive = (len(few) / len(rows) for few, rows in zip(kept, classes, strict=True))
    return np.sort(np.concatenate(kept)), float(np.log(negative / positive))
