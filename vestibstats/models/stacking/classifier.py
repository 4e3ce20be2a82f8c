"""Stacked generalisation over tests (Wolpert 1992), for any pattern of skipped tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from vestibstats.errors import InputError
from vestibstats.models.abstaining import seeded
from vestibstats.models.battery import BatteryClassifier, Reductions
from vestibstats.models.encoding import (
    Floats,
    Indices,
    Labels,
    Mask,
    Tests,
    cells,
    encode,
    frame_like,
    taken_tests,
)
from vestibstats.models.filling import Donors
from vestibstats.models.gaps import leaking
from vestibstats.models.operating_point import OperatingPoint
from vestibstats.models.splits import deal
from vestibstats.models.stacking.boost import fit_boosted_score
from vestibstats.models.stacking.combiner import Combiner, Evidence, Stack
from vestibstats.models.stacking.learner_score import fit_learner_score
from vestibstats.models.training import Training, fewest_patients

INNER_FOLDS = 5

Scorer = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class BatteryModel:
    """What turns the scores of some of the tests into probabilities and calls."""

    battery: Mask
    combiner: Combiner
    operating_point: OperatingPoint
    threshold: float

    def calls(self, evidence: Evidence) -> dict[str, Floats]:
        """The "call" and "score"; NaN for a patient who took none of the battery's tests."""
        log_odds, informed = self.combiner.log_odds(evidence)
        score = np.where(evidence.taken[:, self.battery].any(axis=1), expit(log_odds), np.nan)
        return {"call": self.operating_point.calls(score, self.threshold, informed), "score": score}


class StackedClassifier(BatteryClassifier):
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
    use_missingness : let a skipped test, or a gap inside a test, count as evidence. By default
        neither does (see `vestibstats.models.gaps`), and a skipped test contributes exactly 0.
    best_test : add "best-test:call" and "best-test:score" to `calls`, from `best_test_` alone.

    Attributes
    ----------
    threshold_ : a patient is positive from this probability upwards.
    weights_ : each test's weight when all are taken.
    scorers_ : by test; None where its takers held fewer than two patients of a class, or
        it has no usable column that varies.
    left_out_ : the names of the columns that told only who was measured.
    best_test_ : the test whose inner out-of-fold scores gain the most deviance in all.
    stack_ : the training rows' labels and scores, which only `refit` and `reductions` need.
    """

    def __init__(
        self,
        tests: Tests | None = None,
        learner: Any = None,
        target_sensitivity: float | None = None,
        cost_ratio: float | None = None,
        use_missingness: bool = False,
        random_state: int | None = 0,
        best_test: bool = False,
    ) -> None:
        self.tests = tests
        self.learner = learner
        self.target_sensitivity = target_sensitivity
        self.cost_ratio = cost_ratio
        self.use_missingness = use_missingness
        self.random_state = random_state
        self.best_test = best_test

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        if self.learner is not None and not hasattr(self.learner, "predict_proba"):
            raise InputError("`learner` must be one classifier that has predict_proba, or None.")
        seed = self._seed()
        training = self._begin(table, labels, rows, groups, seed)
        matrix = cells(table, training.rows)
        taken = taken_tests(matrix, self.columns_)
        leaks = np.zeros(matrix.shape[1], bool)
        self.scored_columns_ = {}
        for (test, columns), takers in zip(self.columns_.items(), taken.T, strict=True):
            own = cells(matrix, np.flatnonzero(takers), columns)
            usable, leaks[columns] = self._screen(own, columns, training.among(takers))
            self.scored_columns_[test] = columns[usable]

        scores, scored = np.zeros(taken.shape, order="F"), taken_tests(matrix, self.scored_columns_)
        self.scorers_: dict[str, Scorer | None] = dict.fromkeys(self.columns_)
        for position, (test, columns) in enumerate(self.scored_columns_.items()):
            takers = scored[:, position]
            own = cells(matrix, np.flatnonzero(takers), columns)
            if fitted := self._fit_test(own, columns, training.among(takers), seed):
                self.scorers_[test], scores[takers, position] = fitted

        self.stack_ = Stack(Evidence(scores, taken, scored), training, bool(self.use_missingness))
        for columns, leaked in zip(self.columns_.values(), self.stack_.leaks, strict=True):
            leaks[columns] |= leaked and not self.use_missingness
        self.left_out_ = [self.encoding_.names[column] for column in np.flatnonzero(leaks)]
        tests, best = list(self.columns_), self.stack_.best_test()
        self.best_test_, self.skilled_ = tests[best], self.stack_.skilled
        self.best_model_ = self.refit(np.arange(len(tests)) == best) if self.best_test else None
        self.model_ = self.refit(np.ones(len(tests), bool))
        self.intercept_, self.threshold_ = self.model_.combiner.intercept, self.model_.threshold
        return self

    def call_rows(self, table: Floats, rows: Indices) -> dict[str, Floats]:
        evidence = self._evidence(cells(table, rows))
        best = self.best_model_.calls(evidence) if self.best_model_ else {}
        return self.model_.calls(evidence) | {
            f"best-test:{name}": own for name, own in best.items()
        }

    @property
    def weights_(self) -> pd.Series:
        combiner = self.model_.combiner
        return pd.Series(combiner.scale * combiner.weights.joint, list(self.columns_))

    def refit(self, battery: Mask) -> BatteryModel:
        """Fit the combiner and threshold anew for some of the tests, from the same scores."""
        stack, rule = self.stack_, self.operating_point_
        combiner, tested = stack.fit(battery), stack.evidence.taken[:, battery].any(axis=1)
        probabilities = expit(combiner.log_odds(stack.evidence)[0][tested])
        threshold = rule.threshold(stack.y[tested], probabilities, stack.training.shift)
        return BatteryModel(battery, combiner, rule, threshold)

    def reductions(self, table: Floats, rows: Indices) -> Reductions:
        """Smaller batteries, from the same scores of each test. `rows` are held out."""
        stack, held_out = self.stack_, self._evidence(cells(table, rows))

        def calls(battery: Mask) -> tuple[Floats, Floats]:
            model = self.refit(battery)
            return model.calls(stack.evidence)["call"], model.calls(held_out)["call"]

        return Reductions(stack.y, stack.training.rows, calls)

    def evidence(self, X: Any) -> Evidence:
        """Each test's score before weighting, and whether it was taken."""
        return self._evidence(encode(self, X))

    def contributions(self, X: Any) -> pd.DataFrame:
        """What each test adds to each patient's log odds."""
        evidence = self.evidence(X)
        by_test = self.model_.combiner.contributions(evidence).T
        return frame_like(X, dict(zip(self.columns_, by_test, strict=True)))

    def informed(self, X: Any) -> Mask:
        """Whether each patient has a result that contributes, from a test that beat chance."""
        evidence = self.evidence(X)
        added = self.model_.combiner.contributions(evidence)[:, self.skilled_]
        return np.asarray(added.any(axis=1) & evidence.taken.any(axis=1))

    def _evidence(self, matrix: Floats) -> Evidence:
        scored = taken_tests(matrix, self.scored_columns_)
        scores = np.zeros(scored.shape, order="F")
        for position, (test, columns) in enumerate(self.scored_columns_.items()):
            rows = np.flatnonzero(scored[:, position])
            if (scorer := self.scorers_[test]) and len(rows):
                scores[rows, position] = scorer(cells(matrix, rows, columns))
        return Evidence(scores, taken_tests(matrix, self.columns_), scored)

    def _screen(self, matrix: Floats, columns: Indices, takers: Training) -> tuple[Mask, Mask]:
        """Among a test's takers, which of its columns to score, and which leak."""
        if self.use_missingness or not len(matrix):
            return np.ones(len(columns), bool), np.zeros(len(columns), bool)
        leaks = leaking(matrix, self.encoding_.n_levels[columns], takers.y, takers.groups)
        return (np.fmin.reduce(matrix) < np.fmax.reduce(matrix)) & ~leaks, leaks

    def _fit_test(
        self, matrix: Floats, columns: Indices, takers: Training, seed: int
    ) -> tuple[Scorer, Floats] | None:
        """Every test gets the same seed, so that its scores do not depend on the other tests."""
        y, encoding = takers.y, self.encoding_.select(columns)
        if fewest_patients(y, takers.groups) < 2:
            return None
        folds, gaps_count = deal(y, INNER_FOLDS, seed, takers.groups), bool(self.use_missingness)
        if self.learner is None:
            return fit_boosted_score(matrix, encoding.n_levels, y, folds, seed, gaps_count)
        donors = None if gaps_count else Donors.fit(matrix, seed)
        return fit_learner_score(seeded(self.learner, seed), matrix, encoding, y, folds, donors)
