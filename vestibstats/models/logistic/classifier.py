"""Ridge logistic regression on every test's columns, for any pattern of gaps."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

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
from vestibstats.models.gaps import distinct_gaps, leaking, telling
from vestibstats.models.logistic.terms import learn_terms, term_values
from vestibstats.models.ridge import RidgeFit, fit_ridge
from vestibstats.models.training import Training


class LogisticClassifier(BatteryClassifier):
    """Ridge-penalised logistic regression, in which a missing value contributes nothing.

    A patient's log odds are `intercept_` plus, for each row of `terms_`, coefficient × (value -
    centre) / scale. The penalty is chosen by leaving out one training patient at a time. Who was
    measured is not evidence (see `vestibstats.models.gaps`). A patient with no test gets no
    call, and rows with y = -1 are ignored. The parameters are those of `StackedClassifier`.

    Attributes
    ----------
    intercept_, terms_ : the equation.
    penalty_, threshold_ : what was chosen.
    left_out_ : the names of the columns that told only who was measured.
    training_ : the training rows and their labels, which only `reductions` needs.
    """

    def __init__(
        self,
        tests: Tests | None = None,
        target_sensitivity: float | None = None,
        cost_ratio: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.tests = tests
        self.target_sensitivity = target_sensitivity
        self.cost_ratio = cost_ratio
        self.random_state = random_state

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        self.training_ = training = self._begin(table, labels, rows, groups, self._seed())
        matrix = cells(table, training.rows)
        listed = np.array(list(dict.fromkeys(np.concatenate(list(self.columns_.values())))))
        leaks = self._leaks(matrix, training)[listed]
        self.left_out_ = [self.encoding_.names[column] for column in listed[leaks]]
        self.equation_ = learn_terms(matrix, listed[~leaks], self.encoding_.n_levels, training)
        values = term_values(self.equation_, matrix)
        fit = _fit(values / self._spreads(), training)
        self.intercept_, self.penalty_ = fit.intercept, fit.penalty
        self.coefficients_ = fit.coefficients / self._spreads()
        self.threshold_ = self._threshold(fit, training)
        return self

    def call_rows(self, table: Floats, rows: Indices) -> dict[str, Floats]:
        matrix = cells(table, rows)
        values = term_values(self.equation_, matrix)
        score = expit(self.intercept_ + np.nan_to_num(values) @ self.coefficients_)
        score[~taken_tests(matrix, self.columns_).any(axis=1)] = np.nan
        call = self.operating_point_.calls(score, self.threshold_, _informed(values))
        return {"call": call, "score": score}

    @property
    def terms_(self) -> pd.DataFrame:
        """The equation. The odds ratio is for a rise of `scale`, or for a level over `reference`.

        The value of a level is 1 for a patient who has it and 0 for one who has another that is
        listed here. That of an ordered column is its rank, from 0. A gap adds nothing, nor
        does a category that fewer than five training patients have.
        """
        tests, rows = list(self.columns_), []
        for term, test in zip(self.equation_, self._owners(), strict=True):
            levels: Any = self.encoding_.levels[term.column]
            named = (
                (None, None) if term.level is None else (levels[term.level], levels[term.levels[0]])
            )
            rows.append(
                (tests[test], self.encoding_.names[term.column], *named, term.centre, term.scale)
            )
        names = ["test", "column", "level", "reference", "centre", "scale"]
        frame = pd.DataFrame(rows, columns=names, dtype=object).astype(
            {"centre": float, "scale": float}
        )
        return frame.assign(coefficient=self.coefficients_, odds_ratio=np.exp(self.coefficients_))

    def contributions(self, X: Any) -> pd.DataFrame:
        """What each test adds to the log odds. A column listed twice counts in its first test."""
        added = np.nan_to_num(term_values(self.equation_, encode(self, X))) * self.coefficients_
        owners = self._owners()
        by_test = {test: added[:, owners == j].sum(axis=1) for j, test in enumerate(self.columns_)}
        return frame_like(X, by_test) + 0.0  # never -0.0

    def informed(self, X: Any) -> Mask:
        """Whether each patient has a value that the equation uses."""
        return _informed(term_values(self.equation_, encode(self, X)))

    def reductions(self, table: Floats, rows: Indices) -> Reductions:
        """Smaller batteries, refitted with the full model's penalty. `rows` are held out."""
        training, members, spreads = self.training_, self._members(), self._spreads()
        parts = cells(table, training.rows), cells(table, rows)
        known, new = (term_values(self.equation_, part) / spreads for part in parts)
        took, new_took = (taken_tests(part, self.columns_) for part in parts)

        def calls(battery: Mask) -> tuple[Floats, Floats]:
            kept, tested = members[:, battery].any(axis=1), took[:, battery].any(axis=1)
            own, values = (
                training.among(tested),
                cells(known, np.flatnonzero(tested), np.flatnonzero(kept)),
            )
            fit = _fit(values, own, self.penalty_, (self.coefficients_ * spreads)[kept])
            threshold, rule = self._threshold(fit, own), self.operating_point_
            inner = np.full(len(tested), np.nan)
            inner[tested] = rule.calls(expit(fit.left_out), threshold, _informed(values))
            score = expit(fit.intercept + np.nan_to_num(new[:, kept]) @ fit.coefficients)
            score[~new_took[:, battery].any(axis=1)] = np.nan
            return inner, rule.calls(score, threshold, _informed(new[:, kept]))

        return Reductions(training.y, training.rows, calls)

    def _leaks(self, matrix: Floats, training: Training) -> Mask:
        """First the gaps inside each test, among its takers; then what is left of each test."""
        n_levels = self.encoding_.n_levels
        leaks, tests = np.zeros(len(n_levels), bool), np.full(len(n_levels), -1)
        taken = taken_tests(matrix, self.columns_)
        for test, (columns, takers) in enumerate(zip(self.columns_.values(), taken.T, strict=True)):
            if takers.any():
                own, values = training.among(takers), cells(matrix, np.flatnonzero(takers), columns)
                leaks[columns] |= leaking(values, n_levels[columns], own.y, own.groups)
                tests[columns] = test
        rest = np.flatnonzero(~leaks & (tests >= 0))
        leaks[rest] = leaking(
            matrix[:, rest], n_levels[rest], training.y, training.groups, tests[rest]
        )
        return leaks

    def _threshold(self, fit: RidgeFit, training: Training) -> float:
        return self.operating_point_.threshold(training.y, expit(fit.left_out), training.shift)

    def _members(self) -> Mask:
        """Terms by tests: whether the test lists the term's column."""
        columns = [term.column for term in self.equation_]
        return np.column_stack([np.isin(columns, own) for own in self.columns_.values()])

    def _owners(self) -> Indices:
        return np.asarray(self._members().argmax(axis=1))

    def _spreads(self) -> Floats:
        return np.array([term.spread for term in self.equation_])


def _fit(
    values: Floats, training: Training, penalty: float | None = None, start: Floats | None = None
) -> RidgeFit:
    """Where the classes differ in their gaps, an indicator absorbs that, and is thrown away."""
    recorded = ~np.isnan(values)
    gaps = recorded[:, distinct_gaps(recorded)]
    nuisance = gaps[:, telling(gaps, training.y)].astype(float) if gaps.size else gaps
    return fit_ridge(np.where(recorded, values, 0.0), nuisance, training, penalty, start)


def _informed(values: Floats) -> Mask:
    return np.asarray(~np.isnan(values).all(axis=1))
