"""Measures that are a ratio of two sums over the rows, and each row's influence on them."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vestibstats.stats.clusters import Floats, Indices, Mask

NEGLIGIBLE = 1e-20  # a variance below this is rounding error


@dataclass(frozen=True, eq=False)
class Terms:
    """What each row adds to a measure's numerator and denominator, as rounds by rows."""

    above: Floats
    below: Floats
    classes: tuple[Mask, ...]  # the rows of each class whose size limits the precision
    rows_a_term: int = 1  # 2 where the terms count pairs of rows


@dataclass(frozen=True, eq=False)
class Ratio:
    """A measure over all rounds. To first order, its error is the sum of the influences."""

    estimate: float
    influence: Floats  # of each row
    patients: Indices | None  # each row's patient, where some have several rows
    size: int  # the patients who count, in the smallest class that the measure needs
    rows: int  # likewise, the rows

    @staticmethod
    def of(terms: Terms, patients: Indices | None = None) -> "Ratio":
        above, below = terms.above.sum(axis=0), terms.below.sum(axis=0)
        if not (total := below.sum()):
            return Ratio(math.nan, np.zeros(len(below)), patients, 0, 0)
        estimate = float(above.sum() / total)
        influence = terms.rows_a_term * (above - estimate * below) / total
        counted = [own & (below > 0) for own in terms.classes]
        rows = min(int(own.sum()) for own in counted)
        size = rows if patients is None else min(len(np.unique(patients[own])) for own in counted)
        return Ratio(estimate, influence, patients, size, rows)

    def minus(self, other: Self) -> Self:
        return replace(
            self,
            estimate=self.estimate - other.estimate,
            influence=self.influence - other.influence,
            size=min(self.size, other.size),
        )

    @property
    def patient_variance(self) -> float:
        """From the sampling of the patients who are scored, were the models fixed."""
        own = self.influence
        if self.patients is not None:
            own = np.bincount(self.patients, own).astype(float)
        return float(own @ own) * self.size / max(self.size - 1, 1)

    def effective_size(self, variance: float) -> float:
        """The number of patients at which a plain share would have this variance."""
        spread = self.estimate * (1 - self.estimate)
        return spread / variance if min(spread, variance) > NEGLIGIBLE else self.size
