"""Filling gaps so that a flexible learner cannot tell which values were filled."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from vestibstats.models.encoding import Floats

MOST_DONORS = 1000


@dataclass(frozen=True, eq=False)
class Donors:
    """Each column's training values, in order, from which its gaps are drawn.

    A median would pile the unmeasured on one value, where a tree finds them. A draw is seeded by
    the ranks of the row's other values, so it depends on no unit, row order or batch.
    """

    values: list[Floats]
    seed: int

    @classmethod
    def fit(cls, matrix: Floats, seed: int) -> Self:
        ordered = [np.sort(column[~np.isnan(column)]) for column in matrix.T]
        steps = [1 + len(own) // MOST_DONORS for own in ordered]
        return cls([own[step // 2 :: step] for own, step in zip(ordered, steps, strict=True)], seed)

    def fill(self, matrix: Floats) -> Floats:
        """A copy, in which only a column that was empty in training still has gaps."""
        filled, gaps = matrix.copy(order="F"), np.isnan(matrix)
        keys = np.full(len(matrix), self.seed, np.uint64)
        for donors, column, blank in zip(self.values, matrix.T, gaps.T, strict=True):
            ranks = np.where(blank, 0, np.searchsorted(donors, column) + 1)
            keys = _scramble(keys + ranks.astype(np.uint64))
        for donors, column, blank in zip(self.values, filled.T, gaps.T, strict=True):
            keys = _scramble(keys)
            if len(donors):
                column[blank] = donors[keys[blank] % np.uint64(len(donors))]
        return filled


def _scramble(keys: Any) -> Any:
    """One step of the SplitMix64 generator. NumPy has no generator with a seed for each row."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
