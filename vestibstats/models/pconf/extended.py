"""PConf with discrete features, no imputation, shrinkage in place of a search, and reasons."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from vestibstats.errors import InputError
from vestibstats.models.encoding import (
    Floats,
    Indices,
    Labels,
    Mask,
    distinct_rows,
    encode,
    fit_encoding,
)
from vestibstats.models.pconf.classifier import batches
from vestibstats.models.pconf.terms import SCALES, Terms
from vestibstats.models.pconf.threshold import (
    ConfidenceClassifier,
    calibrate,
    expected_f2_threshold,
    inner_splits,
    training_labels,
)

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
    features_ : the columns used, which are all but the constant and the empty.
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

    def fit(self, X: Any, y: Any) -> Self:
        if self.shrinkage is not None and not 0 < self.shrinkage <= 1:
            raise InputError(f"shrinkage is {self.shrinkage}. Use a value in (0, 1], or None.")
        matrix = fit_encoding(self, X)
        rows, labels = training_labels(y, len(matrix))
        self._terms = terms = Terms.fit(matrix, rows, self.encoding_.n_levels)
        if not len(terms):
            raise InputError(
                "Every column is constant or empty among the training patients. "
                "Add a column that varies."
            )
        shrinkages = np.array(SHRINKAGES if self.shrinkage is None else [self.shrinkage])
        folds = [test for _, test in inner_splits(labels, self.cv, self.random_state)]
        sums = {scale: _sums(terms, scale, matrix, rows, labels) for scale in SCALES}

        def scores(scale: str, test: Indices) -> Floats:
            """The fold's log likelihood ratios, a row for each pooling and shrinkage."""
            values = terms.of(matrix[rows[test]], scale)
            others = sums[scale] - _sums(terms, scale, matrix, rows[test], labels[test])
            inner = (_Discriminant.fit(others, terms, pooling, shrinkages) for pooling in POOLINGS)
            return np.vstack([own.log_ratios(values) for own in inner])

        held_out = np.block([[scores(scale, test) for test in folds] for scale in SCALES])
        truth = labels[np.concatenate(folds)]
        lines = [calibrate(own, truth) for own in held_out]
        fits = np.array([line.log_likelihood for line in lines])
        chosen = int(np.argmax(fits >= fits.max() - LOG_LIKELIHOOD_TOLERANCE))
        settings = list(product(SCALES, POOLINGS, shrinkages.tolist()))

        self.scale_, self.pooling_, self.shrinkage_ = settings[chosen]
        final = np.array([self.shrinkage_])
        self._discriminant = _Discriminant.fit(sums[self.scale_], terms, self.pooling_, final)
        self.baseline_, self._slope, _ = lines[chosen]
        self.classes_ = np.array([0, 1])
        self.features_ = [self.encoding_.names[column] for column in np.unique(terms.columns)]
        self.search_ = pd.DataFrame(settings, columns=["scale", "pooling", "shrinkage"])
        self.search_["log_likelihood"] = fits
        self.prevalence_ = float(labels.mean())
        self.threshold_ = expected_f2_threshold(lines[chosen].confidence(held_out[chosen]))
        self.k_ = self.threshold_ / self.prevalence_
        return self

    def confidence(self, X: Any) -> Floats:
        matrix = encode(self, X)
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
        values = terms.of(matrix[rows[batch]], scale)
        for label in (0, 1):
            own = values[labels[batch] == label]
            known = (~np.isnan(own)).astype(float)
            own[known == 0] = 0
            sums[:, label] += known.T @ known, own.T @ known, own.T @ own
    return sums


@dataclass(frozen=True)
class _Discriminant:
    """The log likelihood ratio of two Gaussians, at one or more shrinkages of their covariance."""

    midpoints: Floats
    spreads: Floats
    precisions: Floats  # shrinkage, term, term
    weights: Floats  # shrinkage, term; for a patient with nothing missing

    @classmethod
    def fit(cls, sums: Floats, terms: Terms, pooling: str, shrinkages: Floats) -> Self:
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
        shares = np.ones(2) if pooling == "patients" else sizes.mean() / sizes
        scatter = np.tensordot(shares, by_class, 1)
        scatter += np.diag(np.where(terms.is_continuous, variances, 0.25))
        covariance = scatter / (np.tensordot(shares, pairs, 1) + 1)
        spreads = np.sqrt(covariance.diagonal())
        # Correlations from different patients can contradict one another, hence the floor.
        eigenvalues, vectors = np.linalg.eigh(covariance / np.outer(spreads, spreads))
        shrunk = np.outer(1 - shrinkages, np.maximum(eigenvalues, 0)) + shrinkages[:, None]
        precisions = (vectors / shrunk[:, None, :]) @ vectors.T
        weights = precisions @ ((means[1] - means[0]) / spreads)
        return cls(means.mean(axis=0), spreads, precisions, weights)

    def log_ratios(self, values: Floats) -> Floats:
        """By shrinkage and patient. Patients with the same gaps share a batch, and its solving."""
        order = np.argsort(distinct_rows(np.isnan(values))[1])
        totals = np.empty((len(self.weights), len(values)))
        for batch in batches(len(values), self.weights.size):
            totals[:, order[batch]] = self.evidence(values[order[batch]]).sum(axis=2)
        return totals

    def evidence(self, values: Floats) -> Floats:
        """Each term's part of the log likelihood ratio, by shrinkage, patient and term."""
        missing = np.isnan(values)
        patterns, pattern = distinct_rows(missing)
        distances = np.where(missing, 0, (values - self.midpoints) / self.spreads)
        return np.asarray(self._marginal_weights(patterns)[:, pattern] * distances)

    def _marginal_weights(self, missing: Mask) -> Floats:
        """The weights of the Gaussians' margins on the known terms, for each pattern of gaps.

        By the Schur complement, this takes a system only as large as the number of gaps.
        """
        multipliers = np.zeros((len(self.weights), *missing.shape))
        n_gaps = missing.sum(axis=1)
        for size in np.unique(n_gaps[n_gaps > 0]):
            patterns = np.flatnonzero(n_gaps == size)
            for batch in batches(len(patterns), len(self.weights) * size**2):
                gaps = np.nonzero(missing[patterns[batch]])[1].reshape(-1, size)
                blocks = self.precisions[:, gaps[:, :, None], gaps[:, None, :]]
                solved = np.linalg.solve(blocks, self.weights[:, gaps, None])
                multipliers[:, patterns[batch, None], gaps] = solved[..., 0]
        return np.asarray(self.weights[:, None] - multipliers @ self.precisions)
