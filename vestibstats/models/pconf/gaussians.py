"""One Gaussian a class, and the confidences that its subsets of columns give."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Self

import numpy as np
from scipy.special import expit

from vestibstats.models.encoding import Floats, Labels, distinct_rows

Subset = tuple[int, ...]
Batches = Iterator[tuple[slice, Floats]]  # some patients, and a row for each subset

# Added to each variance, as a share of the column's, so that singular covariances invert.
RIDGE = 1e-9
CELLS_AT_ONCE = 2**18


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
        prior = np.log(self.prevalence / (1 - self.prevalence))
        for patients, own in ratios:
            # A threshold can be the prevalence itself, so no evidence must give exactly that.
            yield patients, np.where(own == 0, self.prevalence, expit(own + prior))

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
        base, added = list(subsets[0][:-1]), [subset[-1] for subset in subsets]
        for patients in batches(values.shape[1], (len(base) + 1) * (len(base) + len(added))):
            known, new = values[base, patients].T, values[added, patients].T
            # The extra column keeps the table from being empty at the first step.
            seen, pattern = distinct_rows(
                np.column_stack([~np.isnan(known), np.ones(len(new), bool)])
            )
            seen = seen[:, :-1]
            deviances = []
            for means, covariance in zip(self.means, self.covariances, strict=True):
                # An unobserved column is made independent, with variance 1 and residual 0.
                both = seen[:, :, None] & seen[:, None]
                factor = np.linalg.cholesky(
                    np.where(both, covariance[np.ix_(base, base)], np.eye(len(base)))
                )
                whiten = np.linalg.inv(factor)
                links = whiten @ (covariance[np.ix_(base, added)] * seen[:, :, None])
                white = np.vecdot(whiten[pattern], np.nan_to_num(known - means[base])[:, None])
                variances = (covariance.diagonal()[added] - np.square(links).sum(axis=1))[pattern]
                residuals = new - means[added] - (white[:, None] @ links[pattern])[:, 0]
                log_determinants = 2 * np.log(factor.diagonal(axis1=1, axis2=2)).sum(axis=1)
                shared = np.square(white).sum(axis=1) + log_determinants[pattern]
                deviances.append(
                    shared + np.nan_to_num(residuals**2 / variances + np.log(variances)).T
                )
            yield patients, (deviances[0] - deviances[1]) / 2


def _by_size(subset: Subset) -> tuple[int, Subset]:
    return len(subset), subset


def batches(n_rows: int, cells_a_row: int) -> Iterator[slice]:
    """Slices of the rows, small enough that memory does not grow with the cohort."""
    step = max(1, CELLS_AT_ONCE // max(1, cells_a_row))
    return (slice(start, start + step) for start in range(0, n_rows, step))
