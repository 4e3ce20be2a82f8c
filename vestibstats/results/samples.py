"""The arrays from which a measure is computed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vestibstats import stats
from vestibstats.results.calls import Floats
from vestibstats.stats.clusters import Patients
from vestibstats.study.options import Statistics


@dataclass(frozen=True, eq=False)
class Sample:
    """One model's calls, for rows that all have a call."""

    options: Statistics
    prevalence: float  # at which predictive values are given
    truth: NDArray[np.int8]
    calls: Floats
    scores: Floats  # the calls themselves, for a model that gives no scores
    folds: Floats | None
    patients: Patients = None  # each row's, where a patient may have several

    @property
    def level(self) -> float:
        return self.options.level

    @cached_property
    def table(self) -> stats.Confusion:
        return stats.Confusion.from_calls(self.truth, self.calls, self.patients)


@dataclass(frozen=True, eq=False)
class Pair:
    """Two samples of the same rows."""

    first: Sample
    second: Sample

    @property
    def options(self) -> Statistics:
        return self.first.options

    @property
    def level(self) -> float:
        return self.options.level

    @cached_property
    def everyone(self) -> stats.CrossTable:
        """Rows by who called them positive."""
        return stats.cross_table(self.first.calls, self.second.calls, self.first.patients)
