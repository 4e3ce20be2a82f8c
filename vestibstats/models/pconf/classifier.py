"""Positive confidence (Jansari 2020): one Gaussian a class, on searched features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from vestibstats.errors import InputError
from vestibstats.models.encoding import (
    Floats,
    Indices,
    Labels,
    Mask,
    cells,
    encode,
    medians,
    resolve_tests,
)
from vestibstats.models.gaps import leaking
from vestibstats.models.pconf.gaussians import Gaussians, Subset
from vestibstats.models.pconf.threshold import (
    ConfidenceClassifier,
    ThresholdSearch,
    count_thresholds,
    training_labels,
)
from vestibstats.models.training import groups_of

MISSING = ("ignore", "median")
FEWEST_VALUES = 3  # in each class, for a column with gaps to have a Gaussian
COUNTS_AT_ONCE = 2**21


class PConfClassifier(ConfidenceClassifier):
    """The published PConf method, with its whole search inside `fit`.

    The confidence is the posterior probability of class 1 from one full-covariance Gaussian
    a class, on continuous columns. A patient is positive above k times the prevalence.
    The features and k are those with the best F2 on the training
    patients; ties go to fewer features, then to earlier columns, then to the lower k.

    Continuous means numeric with more than two distinct values. Rows with y = -1 are ignored.
    A subset has fewer features than the smaller class has patients: more would be singular.

    Parameters
    ----------
    features : names or positions of the columns to use, in place of the search for them.
    max_exhaustive : every subset is tried up to this many continuous columns. Beyond it,
        features are added one at a time while F2 rises.
    missing : "ignore" judges a patient by the Gaussians' margins on the observed columns, and
        who was measured is not evidence (see `vestibstats.models.gaps`). "median" fills gaps with
        the training median, as the paper did; the Gaussians can then tell who was measured.

    Attributes
    ----------
    features_, k_, prevalence_, threshold_ : what was chosen.
    training_f2_ : the F2 that won the search. It is optimistic; cross-validate for a fair one.
    medians_ : the training median of each candidate column, by name.
    left_out_ : the columns that told only who was measured, or that a class hardly has.
    search_ : each subset tried, with its best k and training F2.
    """

    def __init__(
        self,
        features: Sequence[str | int] | None = None,
        max_exhaustive: int = 12,
        missing: str = "ignore",
    ) -> None:
        self.features = features
        self.max_exhaustive = max_exhaustive
        self.missing = missing

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        if self.missing not in MISSING:
            raise InputError(f'missing is {self.missing!r}. Use "ignore" or "median".')
        rows, labels = training_labels(labels, rows)
        columns = self._continuous_columns(table, rows)
        unusable = self._unusable(cells(table, rows, columns), labels, groups_of(groups, rows))
        self.left_out_ = [self.encoding_.names[column] for column in columns[unusable]]
        self._columns = columns[~unusable]
        values = cells(table, rows, self._columns).T
        self._medians = medians(values.T)
        self._centre(values)
        self._gaussians = Gaussians.fit(values, labels)
        self._tried = self._search(values, labels)
        best = max(self._tried, key=lambda trial: trial.f2)  # the first of equals
        self._subset = best.subset
        self.classes_ = np.array([0, 1])
        self.features_ = self._names(best.subset)
        self.k_, self.training_f2_ = best.k, best.f2
        self.prevalence_ = float(labels.mean())
        self.threshold_ = self.k_ * self.prevalence_
        return self

    def informed(self, X: Any) -> Mask:
        """Whether each patient has a value of one of `features_`."""
        values = encode(self, X)[:, self._columns[list(self._subset)]]
        return np.asarray(~np.isnan(values).all(axis=1))

    def _confidence(self, matrix: Floats) -> Floats:
        values = matrix.T[self._columns]
        self._centre(values)
        batches = self._gaussians.confidences([self._subset], values)
        return np.concatenate([confidences[0] for _, confidences in batches])

    @property
    def medians_(self) -> pd.Series:
        return pd.Series(self._medians, self._names(range(len(self._columns))))

    @property
    def search_(self) -> pd.DataFrame:
        trials = [(self._names(trial.subset), trial.k, trial.f2) for trial in self._tried]
        return pd.DataFrame(trials, columns=["features", "k", "f2"])

    def _centre(self, values: Floats) -> None:
        """Measure each row from its median, in place, so that imputing is writing zero."""
        values -= self._medians[:, None]
        if self.missing == "median":
            values[np.isnan(values)] = 0

    def _unusable(self, matrix: Floats, labels: Labels, groups: Indices | None) -> Mask:
        unusable = np.zeros(matrix.shape[1], bool)
        if self.missing == "median":
            return unusable
        for label in (0, 1):
            recorded = ~np.isnan(matrix)[labels == label]
            unusable |= recorded.sum(axis=0) < min(FEWEST_VALUES, len(recorded))
        numeric = np.zeros(matrix.shape[1], np.intp)
        return unusable | leaking(matrix, numeric, labels.astype(float), groups)

    def _names(self, subset: Sequence[int]) -> list[str]:
        return [self.encoding_.names[self._columns[position]] for position in subset]

    def _continuous_columns(self, matrix: Floats, rows: Indices) -> Indices:
        names, levels = self.encoding_.names, self.encoding_.levels
        wanted = None if self.features is None else {"features": self.features}
        (candidates,) = resolve_tests(wanted, names).values()
        usable = [j for j in candidates if levels[j] is None and is_continuous(matrix[rows, j])]
        rule = "numeric, with more than two distinct values among the training patients"
        if wanted and (unusable := [names[j] for j in candidates if j not in usable]):
            raise InputError(f"PConf cannot use {unusable[0]!r}: a feature must be {rule}.")
        if not usable:
            raise InputError(
                f"PConf needs a continuous column ({rule}), and there is none. Add one or, for "
                "discrete columns alone, use ExtendedPConfClassifier or `model: cotraining`."
            )
        return np.array(usable, np.intp)

    def _search(self, values: Floats, labels: Labels) -> list["_Trial"]:
        positions = range(len(values))
        sizes = range(1, min(len(values), int(np.bincount(labels).min()) - 1) + 1)
        if self.features is not None or not len(values):
            return self._try([tuple(positions)], values, labels)
        if len(values) <= self.max_exhaustive:
            subsets = [subset for size in sizes for subset in combinations(positions, size)]
            return self._try(subsets, values, labels)
        tried, best = [], _Trial((), 0, -1)
        for _ in sizes:
            larger = [(*best.subset, added) for added in positions if added not in best.subset]
            tried += self._try(larger, values, labels)
            previous, best = best, max(tried, key=lambda trial: trial.f2)
            if best is previous:
                break
        return tried

    def _try(self, subsets: list[Subset], values: Floats, labels: Labels) -> list["_Trial"]:
        trials: list[_Trial] = []
        step = max(1, COUNTS_AT_ONCE // count_thresholds(labels))
        for start in range(0, len(subsets), step):
            batch = subsets[start : start + step]
            search = ThresholdSearch(labels, len(batch))
            for patients, confidences in self._gaussians.confidences(batch, values):
                search.add(confidences, labels[patients])
            f2, k = search.best()
            trials += map(_Trial, batch, k.tolist(), f2.tolist())
        return trials


def is_continuous(values: Floats) -> bool:
    """Whether a numeric column holds more than two distinct values."""
    return bool(((values > np.fmin.reduce(values)) & (values < np.fmax.reduce(values))).any())


@dataclass(slots=True)
class _Trial:
    subset: Subset
    k: float
    f2: float
