"""One Gaussian a class, and the confidences that its subsets of columns give."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Self

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Labels, batches, distinct_rows
from vestibstats.models.jit import compiled, read_only

Subset = tuple[int, ...]
Batches = Iterator[tuple[slice, Floats]]  # some patients, and a row for each subset

# Added to each variance, as a share of the column's, so that singular covariances invert.
RIDGE = 1e-9


@dataclass(frozen=True)
class Gaussians:
    """Both classes on all continuous columns. A subset's model is a block of these.

    `values` has a row for each column and a column for each patient, with NaN for a gap.
    """

    prevalence: float
    means: Floats  # class, column
    covariances: Floats  # class, column, column

    @classmethod
    def fit(cls, values: Floats, labels: Labels) -> Self:
        """Means and variances are those of the observed values.

        A correlation shrinks as fewer patients have both values. Unlike correlations taken pair by
        pair, these never contradict one another.
        """
        means, counts = np.zeros((2, 2, len(values)))
        scatter = np.zeros((2, len(values), len(values)))
        parts = [(own, label) for own in batches(len(labels), len(values)) for label in (0, 1)]
        for patients, label in parts:
            own = values[:, patients][:, labels[patients] == label]
            means[label] += np.nansum(own, axis=1)
            counts[label] += (~np.isnan(own)).sum(axis=1)
        means /= counts
        for patients, label in parts:
            own = values[:, patients][:, labels[patients] == label]
            centred = np.nan_to_num(own - means[label, :, None])
            scatter[label] += centred @ centred.T
        variances = scatter.sum(axis=0).diagonal() / counts.sum(axis=0)
        variances += (means[1] - means[0]) ** 2 / 4
        freedom = np.sqrt((counts - 1)[:, :, None] * (counts - 1)[:, None])
        return cls(float(labels.mean()), means, scatter / freedom + np.diag(RIDGE * variances))

    def confidences(self, subsets: list[Subset], values: Floats) -> Batches:
        """Each subset's posterior, from its margins on the columns that a patient has."""
        used = sorted({column for subset in subsets for column in subset})
        if all(subsets) and not any(np.isnan(values[column]).any() for column in used):
            ratios = self._complete(subsets, values)
        elif len({subset[:-1] for subset in subsets}) == 1:
            ratios = self._extending(subsets, values)
        else:
            ratios = self._within(subsets, used, values)
        for patients, own in ratios:
            yield patients, _to_posteriors(own, self.prevalence)

    def _complete(self, subsets: list[Subset], values: Floats) -> Batches:
        """Log likelihood ratios, right for a patient who has all of the subset's columns.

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
            squares = weights @ np.nan_to_num(values[:, patients])
            squares -= offsets
            squares **= 2
            log_ratios = (squares[0] - squares[1]) / 2 + constants[:, None]
            for children, parents in layers:
                log_ratios[children] += log_ratios[parents]
            yield patients, log_ratios[wanted]

    def _within(self, subsets: list[Subset], used: list[int], values: Floats) -> Batches:
        """For an exhaustive search: a patient's margin is a smaller subset, so it is looked up."""
        sizes = range(1, max(map(len, subsets)) + 1)
        nodes = [node for size in sizes for node in combinations(used, size)]
        bits = {column: 1 << position for position, column in enumerate(used)}
        wanted, masks = (
            np.array([sum(map(bits.__getitem__, s)) for s in own]) for own in (subsets, nodes)
        )
        row = np.full(1 << len(used), len(nodes))  # the last row, of zeros, is for no column
        row[masks] = np.arange(len(nodes))
        for patients, ratios in self._complete(nodes, values):
            observed = np.array(list(bits.values())) @ ~np.isnan(values[used, patients])
            padded = np.vstack([ratios, np.zeros(len(observed))])
            yield patients, np.take_along_axis(padded, row[wanted[:, None] & observed], axis=0)

    def _extending(self, subsets: list[Subset], values: Floats) -> Batches:
        """For subsets that differ only in their last column, as in forward selection."""
        if not subsets[0]:
            yield slice(None), np.zeros((1, values.shape[1]))
            return
        base = list(subsets[0][:-1])
        columns = base + [subset[-1] for subset in subsets]
        covariances = self.covariances[:, columns][:, :, columns]
        for patients in batches(values.shape[1], len(columns)):
            own = values[columns, patients]
            gaps = np.isnan(own[: len(base)]).T
            patterns = distinct_rows(gaps)[1] if base else np.zeros(len(gaps), np.intp)
            arrays = own.T, patterns, patterns.argsort(), self.means[:, columns], covariances
            yield patients, _extended_ratios(len(base), *map(read_only, arrays)).T


def _to_posteriors(log_ratios: Floats, prevalence: float) -> Floats:
    """In place. A threshold can be the prevalence itself, so no evidence gives exactly that."""
    with np.errstate(over="ignore"):
        odds = np.exp(np.negative(log_ratios, out=log_ratios), out=log_ratios)
    odds *= 1 - prevalence
    odds += prevalence
    return np.divide(prevalence, odds, out=odds)


@compiled
def _extended_ratios(
    n_base: int,
    values: Floats,
    patterns: Indices,
    order: Indices,
    means: Floats,
    covariances: Floats,
) -> Floats:
    """Each patient's log likelihood ratios from the first `n_base` columns and each later one.

    `order` brings together the patients with one pattern of gaps in those first columns.
    """
    width, pattern = values.shape[1], -1
    ratios, residuals = np.empty((len(values), width - n_base)), np.empty((2, width))
    factors, variances = np.empty((2, n_base, width)), np.empty((2, width))
    constants = np.empty(width)
    for patient in order:
        own, shared = values[patient], 0.0
        if patterns[patient] != pattern:
            pattern = patterns[patient]
            for label in range(2):
                _condition(covariances[label], own, factors[label], variances[label])
            for j in range(width):
                constants[j] = np.log(variances[0, j] / variances[1, j])
        for label in range(2):
            for j in range(width):
                residuals[label, j] = own[j] - means[label, j]
            for i in range(n_base):
                if not np.isnan(own[i]):
                    white = residuals[label, i] / factors[label, i, i]
                    shared += white**2 + constants[i] if label == 0 else -(white**2)
                    for j in range(width):
                        residuals[label, j] -= white * factors[label, i, j]
        for j in range(np.uint64(n_base), np.uint64(width)):
            added = residuals[0, j] ** 2 / variances[0, j] - residuals[1, j] ** 2 / variances[1, j]
            deviance = shared if np.isnan(own[j]) else shared + added + constants[j]
            ratios[patient, j - np.uint64(n_base)] = deviance / 2
    return ratios


@compiled
def _condition(covariance: Floats, values: Floats, factors: Floats, variances: Floats) -> None:
    """Fill the rows of the Cholesky factor, and each column's variance given those before it.

    Only the first `len(factors)` columns are conditioned on, and only where `values` has them.
    """
    width = len(values)
    for j in range(width):
        variances[j] = covariance[j, j]
    for i in range(len(factors)):
        row, scale = factors[i], 0.0 if np.isnan(values[i]) else 1 / np.sqrt(variances[i])
        for j in range(width):
            row[j] = covariance[i, j]
        for earlier in range(i if scale else 0):
            link = factors[earlier, i]
            for j in range(width):
                row[j] -= link * factors[earlier, j]
        for j in range(width):
            row[j] *= scale
            variances[j] -= row[j] ** 2 if j > i else 0.0


def _by_size(subset: Subset) -> tuple[int, Subset]:
    return len(subset), subset
