"""The rows that a model is fitted on."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from vestibstats.models.encoding import (
    UNLABELLED,
    Floats,
    Indices,
    Labels,
    Mask,
    require_both_classes,
)
from vestibstats.study.models import MOST_OF_A_CLASS


@dataclass(frozen=True, eq=False)
class Training:
    """The labelled rows with a test. It holds patients' labels, and no prediction needs it."""

    rows: Indices  # positions in the table
    y: Floats
    groups: Indices | None
    shift: float  # restores the cohort's log odds, where a very large class was sampled

    @classmethod
    def of(
        cls, labels: Labels, rows: Indices, tested: Mask, groups: Indices | None, seed: int
    ) -> Self:
        rows = rows[tested[rows] & (labels[rows] != UNLABELLED)]
        require_both_classes(labels[rows])
        sizes, rows = np.bincount(labels[rows]), rows[sample_classes(labels[rows], seed)]
        negative, positive = np.bincount(labels[rows]) / sizes
        shift = float(np.log(negative / positive))
        return cls(rows, labels[rows].astype(float), groups_of(groups, rows), shift)

    def among(self, chosen: Mask) -> "Training":
        return Training(
            self.rows[chosen], self.y[chosen], groups_of(self.groups, chosen), self.shift
        )


def sample_classes(labels: Labels, seed: int | None) -> Indices:
    """Ascending positions in `labels`: all of them, but for a random part of a very large class."""
    if len(labels) <= MOST_OF_A_CLASS:
        return np.arange(len(labels))
    random = np.random.default_rng(seed)
    classes = (np.flatnonzero(labels == label) for label in (0, 1))
    kept = [random.choice(own, min(len(own), MOST_OF_A_CLASS), replace=False) for own in classes]
    return np.sort(np.concatenate(kept))


def groups_of(groups: Indices | None, rows: Indices | Mask) -> Indices | None:
    return None if groups is None else groups[rows]


def fewest_patients(y: Any, groups: Indices | None) -> int:
    """The number of patients in the smaller class."""
    return min(count_patients(y == label, groups) for label in (0, 1))


def count_patients(chosen: Mask, groups: Indices | None) -> int:
    return int(np.count_nonzero(chosen)) if groups is None else len(np.unique(groups[chosen]))
