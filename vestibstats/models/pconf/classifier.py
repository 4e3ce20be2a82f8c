"""Positive confidence (Jansari 2020): one Gaussian a class, on searched features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from vestibstats.errors import InputError
from vestibstats.models.encoding import Floats, Indices, Labels, encode, fit_encoding, resolve_tests
from vestibstats.models.pconf.threshold import (
    ConfidenceClassifier,
    ThresholdSearch,
    count_thresholds,
    training_labels,
)

Subset = tuple[int, ...]

# Added to each variance, as a share of the column's, so that singular covariances invert.
RIDGE = 1e-9
CELLS_AT_ONCE = 2**18
COUNTS_AT_ONCE = 2**21


class PConfClassifier(ConfidenceClassifier):
    """The published PConf method, with its whole search inside `fit`.

    The confidence is the posterior probability of class 1 from one full-covariance Gaussian
    a class, on continuous columns whose gaps hold the training median. A patient is positive
    above k times the prevalence. The features and k are those with the best F2 on the training
    patients; ties go to fewer features, then to earlier columns, then to the lower k.

    Continuous means numeric with more than two distinct values. Rows with y = -1 are ignored.
    A subset has fewer features than the smaller class has patients: more would be singular.

    Parameters
    ----------
    features : names or positions of the columns to use, in place of the search for them.
    max_exhaustive : every subset is tried up to this many continuous columns. Beyond it,
        features are added one at a time while F2 rises.

    Attributes
    ----------
    features_, k_, prevalence_, threshold_ : what was chosen.
    training_f2_ : the F2 that won the search. It is optimistic; cross-validate for a fair one.
    medians_ : the value imputed in each continuous column, by name.
    search_ : each subset tried, with its best k and training F2.
    """

    def __init__(
        self, features: Sequence[str | int] | None = None, max_exhaustive: int = 12
    ) -> None:
        self.features = features
        self.max_exhaustive = max_exhaustive

    def fit(self, X: Any, y: Any) -> Self:
        matrix = fit_encoding(self, X)
        rows, labels = training_labels(y, len(matrix))
        self._columns = self._continuous_columns(matrix, rows)
        values = matrix.T[np.ix_(self._columns, rows)]
        del matrix  # as large as the user's table
        self._medians = np.array([np.median(column[~np.isnan(column)]) for column in values])
        _centre(values, self._medians)
        self._gaussians = _Gaussians.fit(values, labels)
        self._tried = self._search(values, labels)
        best = max(self._tried, key=lambda trial: trial.f2)  # the first of equals
        self._subset = best.subset
        self.classes_ = np.array([0, 1])
        self.features_ = self._names(best.subset)
        self.k_, self.training_f2_ = best.k, best.f2
        self.prevalence_ = float(labels.mean())
        self.threshold_ = self.k_ * self.prevalence_
        return self

    def confidence(self, X: Any) -> Floats:
        values = encode(self, X).T[self._columns]
        _centre(values, self._medians)
        batches = self._gaussians.confidences([self._subset], values)
        return np.concatenate([confidences[0] for _, confidences in batches])

    @property
    def medians_(self) -> pd.Series:
        return pd.Series(self._medians, self._names(range(len(self._columns))))

    @property
    def search_(self) -> pd.DataFrame:
        trials = [(self._names(trial.subset), trial.k, trial.f2) for trial in self._tried]
        return pd.DataFrame(trials, columns=["features", "k", "f2"])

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
        if self.features is not None:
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


def _centre(values: Floats, medians: Floats) -> None:
    """Measure each row from its median, in place, so that imputing is writing zero."""
    values -= medians[:, None]
    values[np.isnan(values)] = 0


@dataclass(slots=True)
class _Trial:
    subset: Subset
    k: float
    f2: float


@dataclass(frozen=True)
class _Gaussians:
    """Both classes on all continuous columns. A subset's model is a block of these."""

    prior_log_odds: float
    means: Floats  # class, column
    covariances: Floats  # class, column, column

    @classmethod
    def fit(cls, values: Floats, labels: Labels) -> Self:
        sizes = np.bincount(labels)
        means = np.array([values @ (labels == label) / sizes[label] for label in (0, 1)])
        scatter = np.zeros((2, len(values), len(values)))
        for patients in batches(len(labels), len(values)):
            for label in (0, 1):
                centred = values[:, patients][:, labels[patients] == label] - means[label, :, None]
                scatter[label] += centred @ centred.T
        variances = scatter.sum(axis=0).diagonal() / len(labels) + (means[1] - means[0]) ** 2 / 4
        covariances = scatter / (sizes - 1)[:, None, None] + np.diag(RIDGE * variances)
        return cls(float(np.log(sizes[1] / sizes[0])), means, covariances)

    def confidences(self, subsets: list[Subset], values: Floats) -> Iterator[tuple[slice, Floats]]:
        """Each subset's posterior, for one batch of patients after another.

        A density is that of the subset without its last column, times that column's conditional
        density. So each subset costs one residual a class, whatever its size.
        """
        nodes = sorted({s[:end] for s in subsets for end in range(1, len(s) + 1)}, key=_by_size)
        place = {node: row for row, node in enumerate(nodes)}
        weights = np.zeros((2, len(nodes), len(values)))  # give the standardised residuals
        constants = np.empty(len(nodes))
        layers = []
        for size, group in groupby(nodes, len):
            layer = list(group)
            columns = np.array(layer)
            own = np.arange(len(layer)) + place[layer[0]]
            blocks = self.covariances[:, columns[:, :, None], columns[:, None, :]]
            last = np.linalg.inv(np.linalg.cholesky(blocks))[:, :, -1]
            weights[:, own[:, None], columns] = last
            constants[own] = np.log(last[1, :, -1] / last[0, :, -1])
            if size > 1:
                layers.append((slice(own[0], own[-1] + 1), [place[node[:-1]] for node in layer]))
        offsets = weights @ self.means[:, :, None]
        wanted = [place[subset] for subset in subsets]
        for patients in batches(values.shape[1], len(nodes)):
            squares = weights @ values[:, patients]
            squares -= offsets
            squares **= 2
            log_ratios = (squares[0] - squares[1]) / 2 + constants[:, None]
            for children, parents in layers:
                log_ratios[children] += log_ratios[parents]
            yield patients, expit(log_ratios[wanted] + self.prior_log_odds)


def _by_size(subset: Subset) -> tuple[int, Subset]:
    return len(subset), subset


def batches(n_rows: int, cells_a_row: int) -> Iterator[slice]:
    """Slices of the rows, small enough that memory does not grow with the cohort."""
    step = max(1, CELLS_AT_ONCE // max(1, cells_a_row))
    return (slice(start, start + step) for start in range(0, n_rows, step))
