"""The rule that picks a battery: the least burdensome one that is non-inferior to the full."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np
from numpy.typing import NDArray

from vestibstats import stats
from vestibstats.models.encoding import Floats
from vestibstats.study.options import Study

MOST_TESTS_FOR_ALL_SUBSETS = 12

Battery = tuple[int, ...]  # the positions of its tests, in order
# A row for positive patients and one for negative. The columns count those whom both batteries
# call rightly, the smaller alone, the full alone, and neither.
Tally = NDArray[np.int64]
Tallies = Callable[[Battery], Tally]


def cells(truth: Floats, smaller: Floats, full: Floats) -> NDArray[np.int8]:
    """Each patient's place in a flattened tally; 8 for one whom the smaller battery cannot call."""
    place = 4 * (truth == 0) + (full != truth) + 2 * (smaller != truth)
    return np.where(np.isnan(smaller), 8, place).astype(np.int8)


def tally(places: NDArray[np.int8], weights: Floats | None = None) -> Tally:
    return np.bincount(places, weights, minlength=9)[:8].reshape(2, 4).astype(np.int64)


def changes(counts: Tally) -> Floats:
    """In sensitivity and in specificity: the smaller battery minus the full one."""
    return np.asarray((counts[:, 1] - counts[:, 2]) / np.maximum(counts.sum(axis=1), 1))


@dataclass(frozen=True)
class BatteryRule:
    """Only a test that can be dropped on its own is ever dropped together with others.

    So a recommendation cannot contradict the verdict on any single test.
    """

    study: Study

    @property
    def full(self) -> Battery:
        return tuple(range(len(self.study.tests)))

    @property
    def optional(self) -> Battery:
        required = self.study.battery.required
        return tuple(at for at, test in enumerate(self.study.tests) if test not in required)

    @property
    def tries_every_subset(self) -> bool:
        return self.study.battery.subsets and len(self.optional) <= MOST_TESTS_FOR_ALL_SUBSETS

    def of(self, tests: list[str]) -> Battery:
        return tuple(at for at, test in enumerate(self.study.tests) if test in tests)

    def names(self, battery: Battery) -> tuple[str, ...]:
        return tuple(test for at, test in enumerate(self.study.tests) if at in battery)

    def without(self, *dropped: int) -> Battery:
        return tuple(test for test in self.full if test not in dropped)

    def burden(self, battery: Battery) -> float:
        burdens = self.study.battery.burden
        return round(sum(burdens.get(test, 1.0) for test in self.names(battery)), 9)

    def size(self, battery: Battery) -> tuple[float, int]:
        return self.burden(battery), len(battery)

    def subsets(self, droppable: Battery) -> Iterator[Battery]:
        """Every smaller battery that lacks only some of these tests."""
        for count in range(1, min(len(droppable), len(self.full) - 1) + 1):
            yield from (self.without(*dropped) for dropped in combinations(droppable, count))

    def non_inferior(self, counts: Tally) -> bool:
        options = self.study.statistics
        if options.margin is None or changes(counts).min() <= -options.margin:
            return False  # no lower limit can then clear the margin
        differences = (
            stats.paired_difference(a, b, c, d, options.difference, options.level)
            for a, b, c, d in counts
        )
        return all(stats.non_inferior(change, options.margin) for change in differences)

    def choose(self, tallies: Tallies) -> Battery:
        droppable = tuple(t for t in self.optional if self.non_inferior(tallies(self.without(t))))
        if not self.tries_every_subset:
            return self._eliminate(droppable, tallies)
        for _, equals in groupby(sorted(self.subsets(droppable), key=self.size), self.size):
            if sound := [battery for battery in equals if self.non_inferior(tallies(battery))]:
                return max(sound, key=lambda battery: changes(tallies(battery)).sum())
        return self.full

    def in_order_of_dropping(self, tests: Battery, tallies: Tallies) -> list[int]:
        """The heaviest first; among equals, the one that is least missed."""

        def merit(test: int) -> tuple[float, float]:
            return self.burden((test,)), changes(tallies(self.without(test))).sum()

        return sorted(tests, key=merit, reverse=True)

    def _eliminate(self, droppable: Battery, tallies: Tallies) -> Battery:
        dropped: list[int] = []
        for test in self.in_order_of_dropping(droppable, tallies):
            smaller = self.without(*dropped, test)
            if smaller and self.non_inferior(tallies(smaller)):
                dropped.append(test)
        return self.without(*dropped)
