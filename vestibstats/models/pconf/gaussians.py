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
            yield patients, _posteriors(read_only(own), self.prevalence)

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
            # An unobserved column is made independent, with variance 1 and residual 0.
            covariances, both = self.covariances[:, None], seen[:, :, None] & seen[:, None]
            of_base = covariances[:, :, base]
            factors = np.linalg.cholesky(np.where(both, of_base[..., base], np.eye(len(base))))
            whiten = np.linalg.inv(factors)
            links = whiten @ (of_base[..., added] * seen[:, :, None])
            variances = covariances[..., added, added] - np.square(links).sum(axis=2)
            log_determinants = 2 * np.log(factors.diagonal(axis1=2, axis2=3)).sum(axis=2)
            arrays = (
                known.T,
                new.T,
                self.means[:, base + added],
                pattern,
                whiten,
                links.mT,
                1 / variances,
                np.log(variances[0] / variances[1]),
                log_determinants[0] - log_determinants[1],
            )
            yield patients, _extended_ratios(*map(read_only, arrays))


@compiled
def _posteriors(log_ratios: Floats, prevalence: float) -> Floats:
    posteriors, prior = np.zeros(log_ratios.shape), np.log(prevalence / (1 - prevalence))
    for patient in range(log_ratios.shape[1]):
        # A threshold can be the prevalence itself, so no evidence must give exactly that.
        ratio, posterior = 0.0, prevalence
        for subset in range(len(log_ratios)):
            # Subsets that differ in a column which the patient lacks give the same answer.
            if log_ratios[subset, patient] != ratio:
                ratio = log_ratios[subset, patient]
                posterior = 1 / (1 + np.exp(-ratio - prior)) if ratio != 0 else prevalence
            posteriors[subset, patient] = posterior
    return posteriors


@compiled
def _extended_ratios(
    known: Floats,
    new: Floats,
    means: Floats,
    patterns: Indices,
    whiten: Floats,
    links: Floats,
    precisions: Floats,
    new_constants: Floats,
    known_constants: Floats,
) -> Floats:
    """Log likelihood ratios from all the `known` columns and, in turn, each of the `new` ones.

    By class and pattern of gaps, `whiten` makes the known columns independent, `links` predicts
    each new column from them, and `precisions` are those of that prediction.
    """
    ratios, white = np.zeros(new.shape), np.zeros((2, len(known)))
    for patient in range(len(patterns)):
        pattern = np.uint64(patterns[patient])
        shared = known_constants[pattern]
        for label in range(2):
            for i in range(len(known)):
                total = 0.0
                for j in range(i + 1):
                    if not np.isnan(known[j, patient]):
                        total += whiten[label, pattern, i, j] * (
                            known[j, patient] - means[label, j]
                        )
                white[label, i] = total
                shared += (1 - 2 * label) * total**2
        for j in range(len(new)):
            deviance = shared
            if not np.isnan(new[j, patient]):
                well = new[j, patient] - means[0, len(known) + j]
                ill = new[j, patient] - means[1, len(known) + j]
                for i in range(len(known)):
                    well -= white[0, i] * links[0, pattern, j, i]
                    ill -= white[1, i] * links[1, pattern, j, i]
                deviance += well**2 * precisions[0, pattern, j] - ill**2 * precisions[1, pattern, j]
                deviance += new_constants[pattern, j]
            ratios[j, patient] = deviance / 2
    return ratios


def _by_size(subset: Subset) -> tuple[int, Subset]:
    return len(subset), subset
