"""Intervals for a learning method, from the counts of its repeated folds and its halvings.

Pooled out-of-fold calls describe the models that were fitted. A method's mean performance is
less certain, because other patients would have trained other models. Wilson's and Tango's
intervals are therefore widened by a design effect: the larger of two ratios of a variance to the
one that fixed models would have, and at least 1.

- Between folds, with Nadeau and Bengio's correction for their overlapping training sets.
- Between the two halves of a random halving, each scored with a model trained on the other.
  Folds share most of their patients, so an unstable learner can make the same accident in all of
  them. Halves share none.

Counts cannot say how much of a gap between halves is due to who was scored, so these intervals
are wider than a study's, which `resampled` makes from each patient's calls.

References: Nadeau and Bengio 2003, Mach Learn 52:239; Bouckaert and Frank 2004, PAKDD, p. 3.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError
from vestibstats.stats.agreement import NO_PAIRS
from vestibstats.stats.checks import check_count
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import Limits, critical_z
from vestibstats.stats.mcnemar import NO_DISCORDANT, mcnemar_p
from vestibstats.stats.method_limits import NO_HALVINGS, Student
from vestibstats.stats.paired_difference import tango_limits
from vestibstats.stats.proportion import wilson_limits


def method_proportion(
    successes: ArrayLike,
    totals: ArrayLike,
    halves: tuple[ArrayLike, ArrayLike] | None,
    level: float = 0.95,
) -> Estimate:
    """A method's mean sensitivity, specificity or other share of right calls.

    The counts have a row for each repeat and a column for each fold. `halves` holds the same two
    counts with a row for each halving and a column for each half; None gives Nadeau and Bengio's
    correction alone, with a note. `n` is the number of patients in one repeat. The interval
    always contains Wilson's for the first repeat.

    >>> folds = [[45, 44, 46, 45], [44, 45, 45, 46]], [[50] * 4] * 2
    >>> halves = [[95, 80], [82, 93], [90, 88]], [[100, 100]] * 3
    >>> found = method_proportion(*folds, halves)
    >>> found.estimate, round(found.conf_low, 2), round(found.conf_high, 2)
    (0.9, 0.65, 0.98)

    The folds agree but the halves do not, so this is far wider than Wilson's 0.85 to 0.93.
    """
    z = critical_z(level)
    folds = _Tally.of((successes, totals))
    effect = _DesignEffect.of(folds, _halves(halves, counts=2))
    k, _, n = folds.mean_repeat
    if not n:
        return Estimate.not_estimable("no patients", 0, f"{effect.source}-wilson")
    limits = [wilson_limits(k, n, effect.critical_value(level))]
    first_k, _, first_n = folds.first_repeat
    if first_n:
        limits.append(wilson_limits(first_k, first_n, z))
    low, high = _hull(limits)
    low, high = low if k else 0.0, high if k < n else 1.0
    return Estimate(k / n, low, high, math.nan, round(n), f"{effect.source}-wilson", effect.note)


def method_difference(
    first_only: ArrayLike,
    second_only: ArrayLike,
    totals: ArrayLike,
    halves: tuple[ArrayLike, ArrayLike, ArrayLike] | None,
    level: float = 0.95,
) -> Estimate:
    """The first method's share of right calls minus the second's, on the same patients.

    `first_only` and `second_only` count the patients whom only that method got right; the layout
    is that of `method_proportion`. The interval always contains Tango's for the first repeat,
    and it excludes zero exactly when P is below one minus the level.

    >>> folds = [[6, 5, 7, 6]], [[1, 1, 0, 2]], [[50] * 4]
    >>> halves = [[12, 11], [10, 14], [13, 12]], [[2, 2], [3, 1], [2, 3]], [[100, 100]] * 3
    >>> found = method_difference(*folds, halves)
    >>> found.estimate, round(found.p_value, 2)
    (0.1, 0.03)
    """
    z = critical_z(level)
    folds = _Tally.of((first_only, second_only, totals))
    effect = _DesignEffect.of(folds, _halves(halves, counts=3))
    b, c, n = folds.mean_repeat
    if not n:
        return Estimate.not_estimable(NO_PAIRS, 0, f"{effect.source}-tango")
    limits = [tango_limits(b, c, n, effect.critical_value(level))]
    # At a difference of zero, Tango's score statistic is McNemar's.
    p_value = effect.p_value((b - c) / math.sqrt(b + c)) if b != c else 1.0
    first_b, first_c, first_n = folds.first_repeat
    if first_n:
        limits.append(tango_limits(first_b, first_c, first_n, z))
        same_side = (first_b - first_c) * (b - c) > 0
        p_value = max(p_value, mcnemar_p(first_b, first_c, "asymptotic")) if same_side else 1.0
    note = "; ".join(filter(None, [effect.note, "" if b + c else NO_DISCORDANT]))
    return Estimate((b - c) / n, *_hull(limits), p_value, round(n), f"{effect.source}-tango", note)


def _halves(halves: Sequence[ArrayLike] | None, counts: int) -> "_Tally | None":
    if halves is not None and len(halves) != counts:
        raise InputError(f"`halves` needs the same {counts} counts as the folds, in their order.")
    return None if halves is None else _Tally.of(halves, parts=2)


def _hull(intervals: Sequence[Limits]) -> Limits:
    return min(low for low, _ in intervals), max(high for _, high in intervals)


@dataclass(frozen=True, eq=False)
class _Tally:
    """Patients who score +1, those who score -1, and all, by round and part."""

    plus: NDArray[np.int64]
    minus: NDArray[np.int64]
    sizes: NDArray[np.int64]

    @classmethod
    def of(cls, counts: Sequence[ArrayLike], parts: int | None = None) -> "_Tally":
        tables = [np.atleast_2d(np.asarray(table, dtype=object)) for table in counts]
        shape = tables[0].shape
        laid_out = len(shape) == 2 and shape[0] >= 1 and 2 <= shape[1] == (parts or shape[1])
        if not laid_out or any(table.shape != shape for table in tables):
            raise InputError(
                "Give each count as repeats by folds (two or more), and each of `halves` as "
                f"halvings by two; the shapes are {', '.join(str(t.shape) for t in tables)}."
            )
        plus, *minus, sizes = (
            np.reshape([check_count(cell, "Each entry") for cell in table.flat], shape)
            for table in tables
        )
        tally = cls(plus, minus[0] if minus else np.zeros_like(plus), sizes)
        if np.any(tally.plus + tally.minus > sizes):
            raise InputError("A count exceeds its total. Give the totals last.")
        return tally

    @property
    def first_repeat(self) -> tuple[int, int, int]:
        return int(self.plus[0].sum()), int(self.minus[0].sum()), int(self.sizes[0].sum())

    @property
    def mean_repeat(self) -> tuple[float, float, float]:
        plus, minus, n = (
            int(counts.sum()) / len(counts) for counts in (self.plus, self.minus, self.sizes)
        )
        return plus, minus, n

    @property
    def patient_variance(self) -> float:
        """Of one patient's score."""
        plus, minus, n = self.mean_repeat
        return ((plus + minus) * n - (plus - minus) ** 2) / n**2 if n else 0.0

    def between_folds(self) -> float:
        if self.patient_variance <= 0:
            return 0.0
        plus, minus, n = self.mean_repeat
        # A ratio estimator's residuals: a fold counts by its size, and an empty one is harmless.
        residuals = (self.plus - self.minus - self.sizes * (plus - minus) / n) / self.sizes.mean()
        correction: float = 1 / self.sizes.size + 1 / (self.sizes.shape[1] - 1)
        return correction * float(residuals.var(ddof=1)) * n / self.patient_variance

    def between_halves(self) -> NDArray[np.float64]:
        """A ratio for each halving that has patients on both sides."""
        usable = self.sizes.all(axis=1)
        if self.patient_variance <= 0:
            return np.zeros(usable.sum())
        sizes = self.sizes[usable]
        one, other = ((self.plus - self.minus)[usable] / sizes).T
        return np.asarray((one - other) ** 2 / (self.patient_variance * (1 / sizes).sum(axis=1)))


@dataclass(frozen=True)
class _DesignEffect:
    ratio: float
    degrees_of_freedom: int
    source: str
    note: str = ""

    @classmethod
    def of(cls, folds: _Tally, halves: _Tally | None) -> "_DesignEffect":
        ratio = max(1.0, folds.between_folds())
        if halves is None or not len(ratios := halves.between_halves()):
            return cls(ratio, folds.sizes.size - 1, "nadeau-bengio", NO_HALVINGS)
        return cls(max(ratio, float(ratios.mean())), len(ratios), "half-sample")

    def critical_value(self, level: float) -> float:
        return Student(self.degrees_of_freedom).critical_value(level) * math.sqrt(self.ratio)

    def p_value(self, z: float) -> float:
        return Student(self.degrees_of_freedom).p_value(z / math.sqrt(self.ratio))
