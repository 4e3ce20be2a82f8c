"""One marker's results, turned so that higher means disease, and what a cut-off makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, Self

import numpy as np
import pandas as pd

from vestibstats import stats
from vestibstats.cohort.measurements import REACH
from vestibstats.results.calls import Floats
from vestibstats.study.given import CutOffRule, Given
from vestibstats.tables.numbers import rounded

FURTHEST = np.finfo(float).max


@dataclass(frozen=True, eq=False)
class Marker:
    values: Floats  # in the column's own unit
    sign: int  # -1 if lower means disease
    scores: Floats
    # The scores that each result could stand for. They differ for a limit such as "<0.01".
    least: Floats
    most: Floats

    @classmethod
    def of(cls, cells: pd.Series, test: str, options: Given, grades: Sequence[float]) -> Self:
        """A two-sided marker's score is its distance from the middle of the normal range."""
        if isinstance(cells.dtype, pd.CategoricalDtype):
            values = np.append(grades, np.nan)[cells.cat.codes]
        else:
            values = cells.to_numpy(dtype=float)
        if sides := options.outside.get(test):
            distance = rounded(np.abs(values - sum(sides) / 2))
            return cls(values, 1, distance, distance, distance)
        sign = -1 if test in options.lower else 1
        least = most = scores = sign * values + 0.0
        for stand_in, reach in cells.attrs.get(REACH, {}).get(cells.name, {}).items():
            ends = sorted([sign * reach, sign * np.sign(stand_in - reach) * FURTHEST])
            least = np.where(values == stand_in, ends[0], least)
            most = np.where(values == stand_in, ends[1], most)
        return cls(values, sign, scores, least, most)

    @property
    def has_limits(self) -> bool:
        return bool((self.least < self.most).any())

    def calls(self, cut_off: Sequence[float], strict: bool = False) -> Floats:
        """At one cut-off, or outside two. A limit that straddles the cut-off gets no call."""
        beyond = np.greater if strict else np.greater_equal
        if len(cut_off) == 2:
            positive = beyond(cut_off[0], self.values) | beyond(self.values, cut_off[1])
            return np.where(np.isnan(self.values), np.nan, positive)
        threshold = self.sign * cut_off[0]
        surely, maybe = beyond(self.least, threshold), beyond(self.most, threshold)
        return np.where(
            np.isnan(self.scores) | np.isnan(threshold) | (surely != maybe), np.nan, surely
        )

    def choose(
        self,
        truth: Any,
        rule: CutOffRule,
        prevalence: float | None,
        draws: int = 0,
        **bootstrap: Any,
    ) -> stats.Estimate:
        """The cut-off in the marker's own unit, with an interval if there are `draws`."""
        aim = stats.CutOffRule(**rule.model_dump(), prevalence=prevalence)
        found = stats.cut_off(truth, self.scores, aim, draws=draws, **bootstrap)
        chosen = self._clear_of_limits(found.estimate, np.asarray(truth) >= 0)
        ends = self.sign * np.array(
            [np.minimum(found.conf_low, chosen), np.maximum(found.conf_high, chosen)]
        )
        low, high = map(float, np.sort(ends))
        return replace(found, estimate=self.sign * chosen, conf_low=low, conf_high=high)

    def _clear_of_limits(self, threshold: float, labelled: Any) -> float:
        """Midway between "<0.01" and 0.01 would straddle the limit, so it moves to 0.01."""
        if not isfinite(threshold):
            return threshold
        above, below = labelled & (self.scores >= threshold), labelled & (self.scores < threshold)
        floor = self.most[below & (self.most < self.scores[above].min())].max(initial=-FURTHEST)
        ceiling = self.least[above & (self.least > floor)].min(initial=FURTHEST)
        floor, ceiling = (
            max(floor, self.scores[below].max()),
            min(ceiling, self.scores[above].min()),
        )
        if floor < threshold <= ceiling or not floor < ceiling:
            # Halving leaves noise in the last digits, which could put an equal result below it.
            tidied = float(rounded(np.array(threshold)))
            return tidied if floor < tidied <= ceiling else threshold
        middle = float(rounded(np.array(floor / 2 + ceiling / 2)))
        return middle if floor < middle <= ceiling else float(ceiling)
