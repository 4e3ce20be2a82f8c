"""How the extended PConf model turns each column into numbers on a common footing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from vestibstats.models.encoding import Floats, Indices, Mask, common_values
from vestibstats.models.pconf.classifier import is_continuous

SCALES = ("asinh", "normal-scores")
SCORE_GRID = np.linspace(-6, 6, 1201)


@dataclass(frozen=True)
class _Continuous:
    """A column's two scales, on either of which one extreme result cannot decide a call.

    "asinh" is nearly linear about the median and logarithmic far from it. "normal-scores" keeps
    only the rank among the training values, which suits a very skewed assay.
    """

    column: int
    median: float
    unit: float
    knots: Floats
    scores: Floats

    @classmethod
    def fit(cls, column: int, values: Floats, distinct: Floats, counts: Indices) -> Self:
        median = float(np.median(values))
        scores = ndtri((counts.cumsum() - counts / 2) / len(values))
        kept = np.unique(np.searchsorted(scores, SCORE_GRID).clip(max=len(scores) - 1))
        return cls(column, median, 2 * np.abs(values - median).mean(), distinct[kept], scores[kept])

    def on(self, scale: str, values: Floats) -> Floats:
        if scale == "asinh":
            return np.arcsinh((values - self.median) / self.unit)
        return np.interp(values, self.knots, self.scores)


@dataclass(frozen=True)
class _Discrete:
    """A level that training did not see is unknown, as is any beyond the 50 commonest."""

    column: int
    levels: Floats

    @property
    def marked(self) -> Floats:
        return self.levels[1:] if len(self.levels) == 2 else self.levels

    def indicators(self, values: Floats) -> Floats:
        """Marked levels by patients."""
        matches = self.levels[:, None] == values
        return np.where(matches.any(axis=0), matches[-len(self.marked) :], np.nan)


@dataclass(frozen=True)
class Terms:
    """A term for a continuous or two-level column, one a level for others, none if constant."""

    continuous: list[_Continuous]
    discrete: list[_Discrete]

    @classmethod
    def fit(cls, matrix: Floats, rows: Indices, n_levels: Indices) -> Self:
        continuous, discrete = [], []
        for column in range(matrix.shape[1]):
            values = matrix[rows, column]
            values = values[~np.isnan(values)]
            distinct, counts = np.unique(values, return_counts=True)
            if len(distinct) < 2:
                continue
            if not n_levels[column] and is_continuous(distinct):
                continuous.append(_Continuous.fit(column, values, distinct, counts))
            else:
                discrete.append(_Discrete(column, common_values(values)))
        return cls(continuous, discrete)

    def without(self, columns: Mask) -> "Terms":
        continuous = [own for own in self.continuous if not columns[own.column]]
        return Terms(continuous, [own for own in self.discrete if not columns[own.column]])

    def __len__(self) -> int:
        return len(self.columns)

    @property
    def columns(self) -> Indices:
        """The column behind each term."""
        marked = [own.column for own in self.discrete for _ in own.marked]
        return np.array([own.column for own in self.continuous] + marked, np.intp)

    @property
    def is_continuous(self) -> Mask:
        return np.arange(len(self)) < len(self.continuous)

    def of(self, matrix: Floats, scale: str) -> Floats:
        """Rows by terms, with NaN where the value is unknown."""
        rows = [own.on(scale, matrix[:, own.column])[None] for own in self.continuous]
        rows += [own.indicators(matrix[:, own.column]) for own in self.discrete]
        return np.concatenate(rows).T
