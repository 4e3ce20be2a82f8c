"""Count calls against the truth, or against each other."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_binary, check_clusters, check_columns, check_count
from vestibstats.stats.clusters import Rows, class_effects
from vestibstats.stats.cross_table import tabulate

NO_POSITIVES = "no positive patients"
NO_NEGATIVES = "no negative patients"
NO_POSITIVE_CALLS = "no positive results"
NO_NEGATIVE_CALLS = "no negative results"


@dataclass(frozen=True, slots=True)
class Confusion:
    """True and false positives, false and true negatives of one test.

    `rows` is set by `from_calls` when patients have several rows. Every statistic of the table
    then allows for them.
    """

    tp: int
    fp: int
    fn: int
    tn: int
    rows: Rows | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        for cell in ("tp", "fp", "fn", "tn"):
            object.__setattr__(self, cell, check_count(getattr(self, cell), cell))

    @classmethod
    def from_calls(
        cls, truth: ArrayLike, calls: ArrayLike, clusters: ArrayLike | None = None
    ) -> "Confusion":
        """Count the patients who have both a label and a call. 1 is always the positive class.

        >>> Confusion.from_calls([1, 1, 0, 0, -1], [1, 0, 0, float("nan"), 1])
        Confusion(tp=1, fp=0, fn=1, tn=1)
        """
        labels, called = check_columns(truth=truth, calls=calls)
        classes = check_binary(labels, "truth", unlabelled=True)
        patients = check_clusters(clusters, truth=truth, calls=calls)
        table = tabulate(check_binary(called, "calls"), classes, patients)
        return cls(*map(int, table.counts.flat), rows=table.rows)

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    @property
    def n(self) -> int:
        return self.positives + self.negatives

    @property
    def missing_class(self) -> str:
        """Why a measure that needs both classes is not estimable; empty if both are there."""
        if not self.positives:
            return NO_POSITIVES
        return "" if self.negatives else NO_NEGATIVES

    def swap_classes(self) -> "Confusion":
        """The same table with the negative class taken as the positive one."""
        rows = self.rows and Rows(3 - self.rows.cells, self.rows.patients)
        return Confusion(self.tn, self.fn, self.fp, self.tp, rows=rows)

    def class_effects(self, per_hit: float, per_alarm: float) -> tuple[float, float]:
        """Each class's design effect, for a statistic that compares their positive rates.

        The arguments are how much it rises with sensitivity and falls with the false alarm rate.
        """
        if self.rows is None or self.missing_class:
            return 1.0, 1.0
        hits, alarms = self.tp / self.positives, self.fp / self.negatives
        up, down = per_hit * self.n / self.positives, per_alarm * self.n / self.negatives
        influence = np.array([up * (1 - hits), down * (alarms - 1), -up * hits, down * alarms])
        cells = self.rows.cells
        return class_effects(influence[cells], cells % 2 == 0, self.rows.patients)


def pair_counts(first_calls: ArrayLike, second_calls: ArrayLike) -> tuple[int, int, int, int]:
    """Patients called positive by both, the first only, the second only, and neither.

    Only complete pairs count: a patient whom either did not call (NaN) is left out.

    >>> pair_counts([1, 1, 0, 0, 1], [1, 0, 0, 0, float("nan")])
    (1, 1, 0, 2)
    """
    first, second = check_columns(first_calls=first_calls, second_calls=second_calls)
    masks = check_binary(first, "first_calls"), check_binary(second, "second_calls")
    both, first_only, second_only, neither = map(int, tabulate(*masks, None).counts.flat)
    return both, first_only, second_only, neither
