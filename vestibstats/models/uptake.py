"""The baseline that knows only who was measured."""

from typing import Self

import numpy as np
from scipy.special import expit

from vestibstats.models.battery import BatteryClassifier
from vestibstats.models.encoding import Floats, Indices, Labels, Mask, Tests, taken_tests
from vestibstats.models.gaps import distinct_gaps
from vestibstats.models.ridge import fit_ridge


class UptakeClassifier(BatteryClassifier):
    """Ridge logistic regression on which tests and columns were recorded, never on a value.

    Where it does well, the clinicians' choice of tests gives the diagnosis away. If nothing is
    missing in training, everyone gets the prevalence. The parameters are `StackedClassifier`'s.

    Attributes: `threshold_`; `varies_`, whether the training patients differed in their gaps.
    """

    def __init__(
        self,
        tests: Tests | None = None,
        target_sensitivity: float | None = None,
        cost_ratio: float | None = None,
    ) -> None:
        self.tests = tests
        self.target_sensitivity = target_sensitivity
        self.cost_ratio = cost_ratio

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        training = self._begin(table, labels, rows, groups, seed=0)
        recorded = self._recorded(table[training.rows])
        self.indicators_ = distinct_gaps(recorded)
        self.rates_ = recorded[:, self.indicators_].mean(axis=0)
        terms = recorded[:, self.indicators_] - self.rates_
        fit = fit_ridge(terms, np.empty((len(terms), 0)), training)
        self.intercept_, self.coefficients_ = fit.intercept, fit.coefficients
        self.varies_ = bool(np.any(np.abs(fit.coefficients) > 1e-9))
        self.threshold_ = self.operating_point_.threshold(
            training.y, expit(fit.left_out), training.shift
        )
        return self

    def call_rows(self, table: Floats, rows: Indices) -> dict[str, Floats]:
        recorded = self._recorded(table[rows])
        total = (recorded[:, self.indicators_] - self.rates_) @ self.coefficients_
        # Patterns with equal risks must tie in the AUC, and not be ranked by rounding error.
        total = total.round(9)
        score = np.where(recorded.any(axis=1), expit(self.intercept_ + total), np.nan)
        call = self.operating_point_.calls(score, self.threshold_, self.varies_)
        return {"call": call, "score": score}

    def _recorded(self, matrix: Floats) -> Mask:
        columns = np.concatenate(list(self.columns_.values()))
        return np.hstack([taken_tests(matrix, self.columns_), ~np.isnan(matrix[:, columns])])
