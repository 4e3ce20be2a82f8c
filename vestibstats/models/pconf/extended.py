"""PConf with discrete features, no imputation, shrinkage in place of a search, and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from vestibstats.errors import InputError
from vestibstats.models.calibration import calibrate, inner_splits
from vestibstats.models.encoding import (
    Floats,
    Indices,
    Labels,
    Mask,
    batches,
    cells,
    distinct_rows,
    encode,
)
from vestibstats.models.gaps import leaking
from vestibstats.models.jit import compiled, read_only
from vestibstats.models.pconf.terms import SCALES, Terms
from vestibstats.models.pconf.threshold import (
    ConfidenceClassifier,
    expected_f2_threshold,
    training_labels,
)
from vestibstats.models.training import groups_of

# In order of preference. The covariance weights each patient equally, or each class: the second
# suits a rare class whose spread differs much from the common one's.
POOLINGS = ("patients", "classes")
SHRINKAGES = (1.0, 0.8, 0.6, 0.4, 0.2, 0.1, 0.03, 0.01)
# Fits this close in log-likelihood are as good as tied, and the preferred one is taken.
LOG_LIKELIHOOD_TOLERANCE = 1.0


class ExtendedPConfClassifier(ConfidenceClassifier):
    """Two Gaussians that share one shrunk covariance, on all columns, continuous or discrete.

    Means and covariances come from the observed values, and a patient's confidence from the
    Gaussians' margins on that patient's observed columns: nothing is imputed. Folds of the
    training patients choose the scale of the continuous columns, how the classes' covariances
    are pooled and how far correlations shrink towards zero, and calibrate the confidence. The
    threshold is the one with the best expected F2. The log odds are a sum over features, which
    `explain` lists. Rows with y = -1 are ignored.

    Parameters
    ----------
    shrinkage : above 0 and at most 1 (independent features), or None to choose it in `fit`.
    cv, random_state : the number and the seed of the inner folds.

    Attributes
    ----------
    features_ : the columns used, which are all but the constant, the empty and `left_out_`.
    left_out_ : the columns that told only who was measured (see `vestibstats.models.gaps`).
    scale_, pooling_, shrinkage_, threshold_ : what was chosen.
    prevalence_, k_ : the threshold is their product.
    baseline_ : the log odds to which the contributions are added.
    search_ : each setting tried, with its log-likelihood on the inner folds.
    """

    def __init__(
        self, shrinkage: float | None = None, cv: int = 10, random_state: int | None = 0
    ) -> None:
        self.shrinkage = shrinkage
        self.cv = cv
        self.random_state = random_state

    def fit_rows(
        self, table: Floats, labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        if self.shrinkage is not None and not 0 < self.shrinkage <= 1:
            raise InputError(f"shrinkage is {self.shrinkage}. Use a value in (0, 1], or None.")
        rows, labels = training_labels(labels, rows)
        patients = groups_of(groups, rows)
        terms = Terms.fit(table, rows, self.encoding_.n_levels)
        if not len(terms):
            raise InputError(
                "Every column is constant or empty among the training patients. "
                "Add a column that varies."
            )
        leaks = leaking(cells(table, rows), self.encoding_.n_levels, labels.astype(float), patients)
        self.left_out_ = [self.encoding_.names[column] for column in np.flatnonzero(leaks)]
        sound = terms.without(leaks)
        self._terms = terms = sound or terms
        shrinkages = np.array(SHRINKAGES if self.shrinkage is None else [self.shrinkage])
        folds = [test for _, test in inner_splits(labels, self.cv, self.random_state, patients)]
        continuous = terms.is_continuous
        rest = np.delete(np.arange(len(rows)), np.concatenate(folds))
        sums, scores = {}, []
        for scale in SCALES:
            values = [terms.of(table[rows[test]], scale) for test in folds]
            parts = [_sums_of(own, labels[test]) for own, test in zip(values, folds, strict=True)]
            sums[scale] = _sums(terms, scale, table, rows[rest], labels[rest]) + sum(parts)
            # Each fold's log likelihood ratios, a row for each pooling and shrinkage.
            scores.append(
                [
                    _Discriminant.fit(
                        sums[scale] - part, continuous, POOLINGS, shrinkages
                    ).log_ratios(own)
                    for own, part in zip(values, parts, strict=True)
                ]
            )
        held_out = np.block(scores)
        if not sound:
            held_out[:] = 0  # the calibration is then flat, and everyone gets the baseline
        lines = calibrate(held_out, labels[np.concatenate(folds)])
        fits = np.array([line.log_likelihood for line in lines])
        chosen = int(np.argmax(fits >= fits.max() - LOG_LIKELIHOOD_TOLERANCE))
        settings = list(product(SCALES, POOLINGS, shrinkages.tolist()))

        self.scale_, self.pooling_, self.shrinkage_ = settings[chosen]
        final = np.array([self.shrinkage_])
        self._discriminant = _Discriminant.fit(
            sums[self.scale_], continuous, [self.pooling_], final
        )
        self.baseline_, self._slope, _ = lines[chosen]
        self.classes_ = np.array([0, 1])
        self.features_ = [self.encoding_.names[column] for column in np.unique(sound.columns)]
        self.search_ = pd.DataFrame(settings, columns=["scale", "pooling", "shrinkage"])
        self.search_["log_likelihood"] = fits
        self.prevalence_ = float(labels.mean())
        self.threshold_ = expected_f2_threshold(lines[chosen].confidence(held_out[chosen]))
        self.k_ = self.threshold_ / self.prevalence_
        return self

    def informed(self, X: Any) -> Mask:
        """Whether each patient has a value that contributes."""
        values = self._terms.of(encode(self, X), self.scale_)
        return np.asarray(~np.isnan(values).all(axis=1) & (self._slope > 0))

    def _confidence(self, matrix: Floats) -> Floats:
        totals = [
            self._contributions(matrix[batch]).sum(axis=1) for batch in batches(*matrix.shape)
        ]
        return np.asarray(expit(self.baseline_ + np.concatenate(totals)))

    def contributions(self, X: Any) -> pd.DataFrame:
        """Rows by columns: what each value adds to the log odds. An unknown value adds 0."""
        matrix = encode(self, X)
        added = np.empty(matrix.shape)
        for batch in batches(*matrix.shape):
            added[batch] = self._contributions(matrix[batch])
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(added, index, list(self.encoding_.names), copy=False)

    def explain(self, X: Any) -> pd.DataFrame:
        """The reasons for each call: "feature", "value" and "contribution", under X's index.

        A patient has a line for each observed value, the strongest first. A contribution above
        zero speaks for class 1; with `baseline_` they sum to the log odds of the confidence.
        """
        added = self.contributions(X)
        values = np.asarray(X, dtype=object)
        order = np.argsort(-np.abs(added.to_numpy()), axis=1, kind="stable")
        rows, ranks = np.nonzero(np.take_along_axis(pd.notna(values), order, axis=1))
        columns = order[rows, ranks]
        reasons = {
            "feature": added.columns[columns],
            "value": values[rows, columns],
            "contribution": added.to_numpy()[rows, columns],
        }
        return pd.DataFrame(reasons, added.index[rows])

    def _contributions(self, matrix: Floats) -> Floats:
        values = self._terms.of(matrix, self.scale_)
        evidence = self._slope * self._discriminant.evidence(values)[0]
        return np.asarray(evidence @ (self._terms.columns[:, None] == np.arange(matrix.shape[1])))


def _sums(terms: Terms, scale: str, matrix: Floats, rows: Indices, labels: Labels) -> Floats:
    """By class and pair of terms, where both are known: the count, the first's sum, the product's.

    They add over patients, so leaving a fold out is a subtraction.
    """
    sums = np.zeros((3, 2, len(terms), len(terms)))
    for batch in batches(len(rows), len(terms)):
        sums += _sums_of(terms.of(matrix[rows[batch]], scale), labels[batch])
    return sums


def _sums_of(values: Floats, labels: Labels) -> Floats:
    sums = np.empty((3, 2, values.shape[1], values.shape[1]))
    for label in (0, 1):
        own = values[labels == label]
        known = (~np.isnan(own)).astype(float)
        own[known == 0] = 0
        sums[:, label] = known.T @ known, own.T @ known, own.T @ own
    return sums


@dataclass(frozen=True)
class _Discriminant:
    """The log likelihood ratio of two Gaussians, at each setting: a pooling and a shrinkage."""

    midpoints: Floats
    spreads: Floats  # setting, term
    precisions: Floats  # setting, term, term
    weights: Floats  # setting, term; for a patient with nothing missing

    @classmethod
    def fit(
        cls, sums: Floats, continuous: Mask, poolings: Sequence[str], shrinkages: Floats
    ) -> Self:
        pairs, firsts, products = sums
        counts, totals, squares = sums.diagonal(axis1=2, axis2=3)
        # One imaginary, average patient keeps the estimates of a seldom-observed term tame.
        observed = np.maximum(counts.sum(axis=0), 1)
        overall = totals.sum(axis=0) / observed
        means = (totals + overall) / (counts + 1)
        variances = np.maximum(squares.sum(axis=0) / observed - overall**2, 1e-6)
        cross = firsts * means[:, None, :]
        outer = means[:, :, None] * means[:, None, :]
        by_class = products - cross - cross.transpose(0, 2, 1) + pairs * outer
        sizes = np.maximum(counts.max(axis=1), 1)
        by_pooling = {"patients": np.ones(2), "classes": sizes.mean() / sizes}
        shares = np.array([by_pooling[pooling] for pooling in poolings])
        scatter = np.tensordot(shares, by_class, 1)
        scatter += np.diag(np.where(continuous, variances, 0.25))
        covariance = scatter / (np.tensordot(shares, pairs, 1) + 1)
        spreads = np.sqrt(covariance.diagonal(axis1=1, axis2=2))
        # Correlations from different patients can contradict one another, hence the floor.
        eigenvalues, vectors = np.linalg.eigh(covariance / (spreads[:, :, None] * spreads[:, None]))
        precisions = np.empty((len(poolings) * len(shrinkages), *vectors.shape[1:]))
        # One at a time, since large temporary arrays cost more than the products themselves.
        for own, (at, shrinkage) in zip(
            precisions, product(range(len(poolings)), shrinkages), strict=True
        ):
            shrunk = (1 - shrinkage) * np.maximum(eigenvalues[at], 0) + shrinkage
            np.matmul(vectors[at] * (1 / shrunk), vectors[at].T, out=own)
        spreads = spreads.repeat(len(shrinkages), axis=0)
        weights = (precisions @ ((means[1] - means[0]) / spreads)[..., None])[..., 0]
        return cls(means.mean(axis=0), spreads, precisions, weights)

    def log_ratios(self, values: Floats) -> Floats:
        """By setting and patient. Patients with the same gaps share a batch, and its solving."""
        order = np.argsort(distinct_rows(np.isnan(values))[1])
        totals = np.empty((len(self.weights), len(values)))
        for batch in batches(len(values), self.weights.size):
            totals[:, order[batch]] = self.evidence(values[order[batch]]).sum(axis=2)
        return totals

    def evidence(self, values: Floats) -> Floats:
        """Each term's part of the log likelihood ratio, by setting, patient and term."""
        missing = np.isnan(values)
        patterns, pattern = distinct_rows(missing)
        distances = np.where(missing, 0, values - self.midpoints)
        weights = self._marginal_weights(patterns) / self.spreads[:, None]
        return np.asarray(weights[:, pattern] * distances)

    def _marginal_weights(self, missing: Mask) -> Floats:
        """The weights of the Gaussians' margins on the known terms, for each pattern of gaps.

        By the Schur complement, this takes a system only as large as the number of gaps.
        """
        multipliers = _solve_on_gaps(*map(read_only, (self.precisions, self.weights, missing)))
        return np.asarray(self.weights[:, None] - multipliers @ self.precisions)


@compiled
def _solve_on_gaps(matrices: Floats, targets: Floats, missing: Mask) -> Floats:
    """By matrix and pattern, the solution of the system's block on the missing terms; 0 elsewhere.

    The blocks are many, small and positive definite, so plain elimination outruns LAPACK.
    """
    n_terms = missing.shape[1]
    solutions = np.zeros((len(matrices), len(missing), n_terms))
    gaps, block = np.zeros(n_terms, np.uint64), np.zeros((n_terms, n_terms + 1))
    for pattern in range(len(missing)):
        size = 0
        for term in range(n_terms):
            gaps[size] = term
            size += missing[pattern, term]
        for own in range(len(matrices)):
            for i in range(size):  # the upper triangle, then the target
                for j in range(np.uint64(i), np.uint64(size)):
                    block[i, j] = matrices[own, gaps[i], gaps[j]]
                block[i, size] = targets[own, gaps[i]]
            for pivot in range(size):
                inverse = 1 / block[pivot, pivot]
                for i in range(np.uint64(pivot + 1), np.uint64(size)):
                    factor = block[pivot, i] * inverse
                    for j in range(i, np.uint64(size + 1) if factor != 0 else i):
                        block[i, j] -= factor * block[pivot, j]
            for i in range(size - 1, -1, -1):
                rest = block[i, size]
                for j in range(np.uint64(i + 1), np.uint64(size)):
                    rest -= block[i, j] * solutions[own, pattern, gaps[j]]
                solutions[own, pattern, gaps[i]] = rest / block[i, i]
    return solutions
