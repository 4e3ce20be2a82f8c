"""A learning method's measures, from each row's held-out calls in repeated folds and in halvings.

An estimate errs for two reasons. Other patients could have been scored: that part comes from
each row's terms, averaged over the repeats. Other patients could have trained the models: that
part comes from halvings, in which each half trains a model that is scored on the other. Folds
share most of their patients, and so can all make the same accident; halves share none.

Reference: Nadeau and Bengio 2003, Mach Learn 52:239, who compare halves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from vestibstats.stats.clusters import Floats, Indices, Mask
from vestibstats.stats.fold_auc import ordered_pairs
from vestibstats.stats.influence import Ratio, Terms

F2_MISS_WEIGHT = 0.8  # against one minus it for a false call


@dataclass(frozen=True, eq=False)
class Rounds:
    """One model's held-out calls, as rounds by rows. A round that was not fitted has none."""

    calls: Floats  # 1, 0, or NaN for none
    scores: Floats
    parts: Indices  # which of the round's fits called the row, from 1

    def called_by(self, other: "Rounds", stand_in: Floats) -> "Rounds":
        """Without the calls that the other did not make. `stand_in` is for a round it lacks."""
        absent = np.isnan(other.calls)
        absent[absent.all(axis=1)] = np.isnan(stand_in)
        if np.isnan(self.calls[absent]).all():
            return self
        calls, scores = (np.where(absent, np.nan, own) for own in (self.calls, self.scores))
        return Rounds(calls, scores, self.parts)


@dataclass(frozen=True)
class Formula:
    terms: Callable[[Mask, Rounds], Terms]  # from who is positive
    # Given the estimate: the measure is never taken to be more precise than a plain share of
    # this many patients for each row of its smallest class.
    most_a_row: Callable[[float], float] = lambda _: 1.0
    step: float = 1.0  # about how far one patient of that class can move it, times their number


def _right_calls(call: bool, positive: Mask, rounds: Rounds) -> Terms:
    among = positive == call
    right, made = among & (rounds.calls == call), among & ~np.isnan(rounds.calls)
    return Terms(right.astype(float), made.astype(float), (among,))


def _f2(positive: Mask, rounds: Rounds) -> Terms:
    cases = _right_calls(True, positive, rounds)
    below = F2_MISS_WEIGHT * cases.below + (1 - F2_MISS_WEIGHT) * (rounds.calls == 1)
    return replace(cases, below=below)


def _auc(positive: Mask, rounds: Rounds) -> Terms:
    return ordered_pairs(positive, rounds.scores, rounds.parts)


def _auc_precision(area: float) -> float:
    """At 0.5 this gives twice the variance of a fixed score that is noise. Cross-validation
    about doubles it there, since each patient both trains and is scored; halves cannot show that.
    """
    return 1 / max(8 / 3 * area * (1 - area), 1 / 4)


SENSITIVITY = Formula(partial(_right_calls, True))
SPECIFICITY = Formula(partial(_right_calls, False))
F2 = Formula(_f2, most_a_row=lambda _: 2.0)
AUC = Formula(_auc, most_a_row=_auc_precision, step=0.1)


@dataclass(frozen=True, eq=False)
class Mean(Ratio):
    """A measure averaged over the repeats, with what the halvings say of its training."""

    formula: Formula
    in_halves: float  # the measure over all the halves
    # For each halving, the difference between its halves that their rows' influences leave
    # unexplained, scaled to the whole cohort. NaN where a half has no value.
    gaps: Floats
    # Each row's influence within one round, as rounds by rows. NaN in a round without calls.
    by_repeat: Floats
    by_halving: Floats
    by_fold: Floats  # the measure, as repeats by folds; only for a cohort that was divided

    def minus(self, other: Self) -> Self:
        return replace(
            super().minus(other),
            gaps=self.gaps - other.gaps,
            by_repeat=self.by_repeat - other.by_repeat,
            by_halving=self.by_halving - other.by_halving,
            by_fold=self.by_fold - other.by_fold,
        )

    def complement(self) -> Self:
        """One minus the measure."""
        return replace(
            self,
            estimate=1 - self.estimate,
            in_halves=1 - self.in_halves,
            influence=-self.influence,
            gaps=-self.gaps,
            by_repeat=-self.by_repeat,
            by_halving=-self.by_halving,
            by_fold=1 - self.by_fold,
        )

    @property
    def halvings(self) -> int:
        return int(np.isfinite(self.gaps).sum())

    @property
    def training_variance(self) -> float:
        return float(np.nansum(self.gaps**2)) / max(self.halvings, 1)

    @property
    def fold_variance(self) -> float:
        """What the folds differ by, beyond the patients scored in them.

        Scaling up from the halves supposes that a model steadies as its training set grows. One
        that is fitted on a sample of a large cohort does not, and its folds show by how much.
        """
        repeats = [own for folds in self.by_fold if len(own := folds[np.isfinite(folds)]) > 1]
        if not repeats:
            return 0.0
        between = np.mean([own.var(ddof=1) / len(own) for own in repeats])
        return max(float(between) - self.patient_variance, 0.0) / len(repeats)


@dataclass(frozen=True, eq=False)
class Resampled:
    """One model on the labelled rows. Parts 1 and 2 of a round of `halvings` are a pair of
    halves, as are any parts 3 and 4, and so on."""

    positive: Mask
    repeats: Rounds
    halvings: Rounds
    patients: Indices | None = None  # each row's patient, where some have several rows
    _means: dict[Formula, Mean] = field(default_factory=dict, init=False, repr=False)

    def called_by(self, other: "Resampled") -> "Resampled":
        """Without the calls that the other did not make in the same round."""
        first = other.repeats.calls[0]
        repeats = self.repeats.called_by(other.repeats, first)
        halvings = self.halvings.called_by(other.halvings, first)
        if repeats is self.repeats and halvings is self.halvings:
            return self  # with the means that it has worked out
        return replace(self, repeats=repeats, halvings=halvings)

    def agrees_with(self, other: "Resampled") -> bool:
        """Whether the two made the same calls in every round that both were fitted in."""
        return all(
            np.array_equal(own, theirs, equal_nan=True)
            for one, two in ((self.repeats, other.repeats), (self.halvings, other.halvings))
            for own, theirs in zip(one.calls, two.calls, strict=True)
            if not (np.isnan(own).all() or np.isnan(theirs).all())
        )

    def called(self, among: Mask | bool = True) -> int:
        """How many of these rows got a call, in the average repeat."""
        made = ~np.isnan(self.repeats.calls)
        return round(int((made & among).sum()) / max(int(made.any(axis=1).sum()), 1))

    def mean(self, formula: Formula) -> Mean:
        if formula not in self._means:
            self._means[formula] = self._mean(formula)
        return self._means[formula]

    def _mean(self, formula: Formula) -> Mean:
        folds, halves = (formula.terms(self.positive, own) for own in (self.repeats, self.halvings))
        ratio = Ratio.of(folds, self.patients)
        by_repeat = _by_round(folds)
        count = 2 * math.ceil(self.halvings.parts.max() / 2)
        seen, explained, by_halving = _by_part(halves, self.halvings.parts, count, ratio.influence)
        left = seen - count * explained
        gaps = (left[:, ::2] - left[:, 1::2]).ravel() / math.sqrt(2 * count)
        by_fold = np.empty((0, 0))
        if count > 2:
            parts = self.repeats.parts
            by_fold = _by_part(folds, parts, int(parts.max()), ratio.influence)[0]
        return Mean(
            **vars(ratio),
            formula=formula,
            in_halves=Ratio.of(halves).estimate,
            gaps=gaps,
            by_repeat=by_repeat,
            by_halving=by_halving,
            by_fold=by_fold,
        )


def _by_round(terms: Terms) -> Floats:
    """Each row's influence within each round."""
    above, below = terms.above.sum(axis=1, keepdims=True), terms.below.sum(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.asarray(terms.rows_a_term * (terms.above - above / below * terms.below) / below)


def _by_part(
    terms: Terms, parts: Indices, count: int, overall: Floats
) -> tuple[Floats, Floats, Floats]:
    """The measure in each part of each round, the sum there of the rows' `overall` influences,
    and each row's influence within its round."""
    values, sums = np.empty((2, len(parts), count))
    influences = np.empty(parts.shape)
    for number, (above, below) in enumerate(zip(terms.above, terms.below, strict=True)):
        part = parts[number] - 1
        sums[number] = np.bincount(part, overall, count)
        with np.errstate(invalid="ignore"):
            values[number] = np.bincount(part, above, count) / np.bincount(part, below, count)
            expected = np.nan_to_num(values[number])[part] * below
            influences[number] = terms.rows_a_term * (above - expected) / below.sum()
    return values, sums, influences
