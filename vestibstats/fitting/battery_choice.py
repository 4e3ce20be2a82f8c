"""The rule that picks a battery: the least burdensome one that is non-inferior to the full."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np
from numpy.typing import NDArray

from vestibstats import stats
from vestibstats.fitting.battery_folds import Battery
from vestibstats.models.encoding import Mask, distinct_rows
from vestibstats.study.options import Statistics

MOST_TESTS_FOR_ALL_SUBSETS = 12
RESAMPLES = 200

# A row for positive patients and one for negative. The columns count those whom both batteries
# call rightly, the smaller alone, the full alone, and neither.
Tally = NDArray[np.int64]


def tally(positive: Mask, right: Mask, full_right: Mask) -> Tally:
    cells = 4 * ~positive + 2 * ~full_right + ~right
    return np.bincount(cells, minlength=8).reshape(2, 4)[:, [0, 2, 1, 3]]


def changes(counts: Tally) -> NDArray[np.float64]:
    """In sensitivity and in specificity: the smaller battery minus the full one."""
    return np.asarray((counts[:, 1] - counts[:, 2]) / np.maximum(counts.sum(axis=1), 1))


def youden_of(counts: Tally) -> float:
    """Of the smaller battery."""
    return float((counts[:, :2].sum(axis=1) / np.maximum(counts.sum(axis=1), 1)).sum() - 1)


@dataclass(frozen=True)
class Chooser:
    burdens: tuple[float, ...]  # of each test
    statistics: Statistics

    @property
    def full(self) -> Battery:
        return tuple(range(len(self.burdens)))

    @property
    def exhaustive(self) -> bool:
        return len(self.burdens) <= MOST_TESTS_FOR_ALL_SUBSETS

    def burden(self, battery: Battery) -> float:
        return round(sum(self.burdens[test] for test in battery), 9)

    def size(self, battery: Battery) -> tuple[float, int]:
        return self.burden(battery), len(battery)

    def explore(
        self, count: Callable[[list[Battery]], list[Tally]], all_subsets: bool
    ) -> dict[Battery, Tally]:
        """Tally every subset, or those met while dropping the least missed test at each step."""
        if all_subsets and self.exhaustive:
            sizes = range(len(self.full), 0, -1)
            batteries = [battery for size in sizes for battery in combinations(self.full, size)]
            return dict(zip(batteries, count(batteries), strict=True))
        current = self.full
        tallies = {current: count([current])[0]}
        while len(current) > 1:
            smaller = list(combinations(current, len(current) - 1))
            tallies.update(zip(smaller, count(smaller), strict=True))
            current = max(smaller, key=lambda battery: self._merit(battery, tallies[battery]))
        return tallies

    def choose(self, tallies: Mapping[Battery, Tally]) -> Battery:
        """Among equal burdens, fewer tests win, and then the higher Youden's J."""
        for _, equals in groupby(sorted(tallies, key=self.size), self.size):
            for battery in sorted(equals, key=lambda own: -youden_of(tallies[own])):
                if self.non_inferior(tallies[battery]):
                    return battery
        return self.full

    def non_inferior(self, counts: Tally) -> bool:
        margin = self.statistics.margin
        if margin is None or changes(counts).min() <= -margin:  # then no limit can clear it
            return False
        return all(stats.non_inferior(change, margin) for change in self.differences(counts))

    def differences(self, counts: Tally) -> list[stats.Estimate]:
        options = self.statistics.difference, self.statistics.level, self.statistics.mcnemar
        return [stats.paired_difference(a, b, c, d, *options) for a, b, c, d in counts]

    def resampled_choices(
        self, positive: Mask, right: Mapping[Battery, Mask], seed: int
    ) -> list[Battery]:
        """The choice in bootstrap samples of the patients, drawn within each class."""
        random = np.random.default_rng(seed)
        matrix = np.column_stack(list(right.values()))
        by_class = []
        for in_class in (positive, ~positive):
            # Patients whom the same batteries get right are interchangeable, and far fewer.
            kinds, kind_of = distinct_rows(matrix[in_class])
            drawn = random.multinomial(len(kind_of), np.bincount(kind_of) / len(kind_of), RESAMPLES)
            by_full = drawn * kinds[:, list(right).index(self.full)]
            cells = [own.astype(np.float32) for own in (by_full, drawn - by_full)]
            both, alone = (own @ kinds.astype(np.float32) for own in cells)
            full_right, full_wrong = (own.sum(axis=1, keepdims=True) for own in cells)
            by_class.append(np.stack([both, alone, full_right - both, full_wrong - alone], -1))
        samples = np.stack(by_class, axis=2).astype(np.int64)
        return [self.choose(dict(zip(right, sample, strict=True))) for sample in samples]

    def _merit(self, battery: Battery, counts: Tally) -> tuple[float, float]:
        """Of the drops that are safe, take the greatest saving; otherwise the smallest loss."""
        saving = -self.burden(battery) if self.non_inferior(counts) else -np.inf
        return saving, youden_of(counts)
