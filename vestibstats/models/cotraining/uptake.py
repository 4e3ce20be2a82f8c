"""Weights under which who was measured says nothing about who is ill.

Patients are grouped by the gaps that go with the label, and the two classes are given the same
weight within each group. These are the weights of the Mantel-Haenszel risk difference.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Labels, Mask

TELLING_Z = 2.0
MOST_STRATA = 8
FEW_PATIENTS = 5


@dataclass(frozen=True, eq=False)
class Strata:
    """`codes` has each patient's stratum.

    `one_sided` marks the measures that next to nobody of one class has. They cannot be judged,
    and must be left out: grouping by them would leave no patients to compare.
    """

    codes: Indices
    one_sided: Mask

    @classmethod
    def of(cls, gaps: Mask, labels: Labels) -> Self:
        """`gaps` is measures by patients, and true where the patient lacks the measure."""
        lean = telling(gaps, labels)
        if not lean.any():
            return cls(np.zeros(len(labels), np.intp), np.zeros(len(gaps), bool))
        sizes, measured = np.bincount(labels), _measured_by_class(gaps, labels)
        one_sided = (lean != 0) & (measured < np.minimum(FEW_PATIENTS, sizes / 4)).any(axis=1)
        used = (lean != 0) & ~one_sided
        propensity = (lean[used, None] * gaps[used]).sum(axis=0)
        values, codes = np.unique(propensity, return_inverse=True)
        if len(values) > MOST_STRATA:
            edges = np.quantile(propensity, np.arange(1, MOST_STRATA) / MOST_STRATA)
            codes = np.searchsorted(edges, propensity)
        return cls(codes, one_sided)

    def select(self, patients: Indices) -> "Strata":
        return Strata(self.codes[patients], self.one_sided)

    def weights(self, labels: Labels) -> Floats:
        """Twice the other class's share of the patient's stratum: 1 if the classes are even."""
        ill = np.bincount(self.codes, labels)[self.codes] / np.bincount(self.codes)[self.codes]
        return np.asarray(2 * np.where(labels == 1, 1 - ill, ill))


def telling(gaps: Mask, labels: Labels) -> Floats:
    """How much more often the ill have each measure than the well; 0 if chance explains it."""
    sizes = np.bincount(labels, minlength=2)
    if not len(gaps) or not sizes.all():
        return np.zeros(len(gaps))
    measured = _measured_by_class(gaps, labels)
    lean = measured[:, 1] / sizes[1] - measured[:, 0] / sizes[0]
    pooled = measured.sum(axis=1) / len(labels)
    error = np.sqrt(pooled * (1 - pooled) * (1 / sizes).sum())
    return np.where(np.abs(lean) > TELLING_Z * error, lean, 0.0)


def _measured_by_class(gaps: Mask, labels: Labels) -> Indices:
    return np.column_stack([(~gaps & (labels == label)).sum(axis=1) for label in (0, 1)])
