"""Intervals for a learning method, from each row's calls in repeated folds and in halvings."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vestibstats.stats.estimate import Estimate
from vestibstats.stats.fold_auc import ordered_pairs
from vestibstats.stats.influence import Floats, Indices, Mask, Ratio, Terms
from vestibstats.stats.limits import root, square_and_add
from vestibstats.stats.proportion import wilson_limits

METHOD = "half-sample"
F2_MISS_WEIGHT = 0.8


@dataclass(frozen=True, eq=False)
class Rounds:
    """One model's held-out calls, as rounds by rows."""

    calls: Floats  # 1, 0, or NaN for none
    scores: Floats
    parts: Indices  # which of the round's fits called the row, from 1

    def called_by(self, other: "Rounds", stand_in: Floats) -> "Rounds":
        """Without the calls that the other did not make. `stand_in` is for a round that it lacks."""
        absent = np.isnan(other.calls)
        absent[absent.all(axis=1)] = np.isnan(stand_in)
        calls, scores = (np.where(absent, np.nan, own) for own in (self.calls, self.scores))
        return Rounds(calls, scores, self.parts)


Formula = Callable[[Mask, Rounds], Terms]


def sensitivity_terms(positive: Mask, rounds: Rounds) -> Terms:
    return _right_calls(positive, 1, rounds)


def specificity_terms(positive: Mask, rounds: Rounds) -> Terms:
    return _right_calls(~positive, 0, rounds)


def _right_calls(among: Mask, call: int, rounds: Rounds) -> Terms:
    right, made = among & (rounds.calls == call), among & ~np.isnan(rounds.calls)
    return Terms(right.astype(float), made.astype(float), (among,))


def f2_terms(positive: Mask, rounds: Rounds) -> Terms:
    cases = sensitivity_terms(positive, rounds)
    below = F2_MISS_WEIGHT * cases.below + (1 - F2_MISS_WEIGHT) * (rounds.calls == 1)
    return replace(cases, below=below)


def auc_terms(positive: Mask, rounds: Rounds) -> Terms:
    return ordered_pairs(positive, rounds.scores, rounds.parts)


@dataclass(frozen=True, eq=False)
class Mean(Ratio):
    """A measure averaged over the repeats, with what the halvings say of its training."""

    gaps: Floats

    def minus(self, other: "Mean") -> "Mean":
        shared = min(len(self.gaps), len(other.gaps))
        return replace(super().minus(other), gaps=self.gaps[:shared] - other.gaps[:shared])

    def complement(self) -> "Mean":
        return replace(self, estimate=1 - self.estimate, influence=-self.influence, gaps=-self.gaps)

    @cached_property
    def variance(self) -> float:
        gaps = self.gaps[~np.isnan(self.gaps)]
        return self.patient_variance + (float(gaps @ gaps) / len(gaps) if len(gaps) else 0.0)


@dataclass(frozen=True, eq=False)
class Resampled:
    """One model on the labelled rows."""

    positive: Mask
    repeats: Rounds
    halvings: Rounds
    patients: Indices | None = None

    def called_by(self, other: "Resampled") -> "Resampled":
        first = other.repeats.calls[0]
        repeats = self.repeats.called_by(other.repeats, first)
        return replace(
            self, repeats=repeats, halvings=self.halvings.called_by(other.halvings, first)
        )

    def agrees_with(self, other: "Resampled") -> bool:
        """Whether the two made the same calls in every round that both were fitted in."""
        return all(
            np.array_equal(own, theirs, equal_nan=True)
            for one, two in ((self.repeats, other.repeats), (self.halvings, other.halvings))
            for own, theirs in zip(one.calls, two.calls, strict=True)
            if not (np.isnan(own).all() or np.isnan(theirs).all())
        )

    def mean(self, formula: Formula) -> Mean:
        ratio = Ratio.of(formula(self.positive, self.repeats), self.patients)
        terms, gaps = formula(self.positive, self.halvings), []
        for parts, above, below in zip(self.halvings.parts, terms.above, terms.below, strict=True):
            halves = parts.max() + parts.max() % 2
            right, total, explained = (
                np.bincount(parts, own, halves + 1)[1:] for own in (above, below, ratio.influence)
            )
            left = right / np.where(total > 0, total, np.nan) - halves * explained
            gaps += list((left[::2] - left[1::2]) / math.sqrt(2 * halves))
        return Mean(**vars(ratio), gaps=np.array(gaps))


def _z(level: float) -> float:
    from vestibstats.stats.limits import critical_z

    return critical_z(level)


def share(mean: Mean, level: float) -> Estimate:
    if math.isnan(mean.estimate):
        return Estimate.not_estimable("no patients", 0, METHOD)
    size = mean.effective_size(mean.variance)
    low, high = wilson_limits(mean.estimate * size, size, _z(level))
    return Estimate(mean.estimate, min(low, mean.estimate), max(high, mean.estimate), method=METHOD)


def _correlation(one: Mean, other: Mean) -> float:
    spread = 2 * math.sqrt(one.variance * other.variance)
    shared = one.variance + other.variance - one.minus(other).variance
    return min(max(shared / spread, -1.0), 1.0) if spread else 0.0


def youden(sensitivity: Mean, specificity: Mean, level: float) -> Estimate:
    alarms = specificity.complement()
    one, other = share(sensitivity, level), share(alarms, level)
    if math.isnan(one.estimate - other.estimate):
        return Estimate.not_estimable("no patients", 0, METHOD)
    low, high = square_and_add(one, other, _correlation(sensitivity, alarms))
    return Estimate(one.estimate - other.estimate, max(low, -1), min(high, 1), method=METHOD)


def predictive_value(own: Mean, other: Mean, prior: float, level: float) -> Estimate:
    from vestibstats.stats.limits import rescale

    right, wrong = share(own, level), share(other.complement(), level)
    called = prior * right.estimate + (1 - prior) * wrong.estimate
    if not called > 0:
        return Estimate.not_estimable("no such calls", 0, METHOD)
    estimate, correlation = prior * right.estimate / called, _correlation(own, other.complement())

    def limit(side: int) -> float:
        def excess(value: float) -> float:
            one = rescale(right, lambda rate: rate * prior * (1 - value))
            two = rescale(wrong, lambda rate: rate * (1 - prior) * value)
            return square_and_add(one, two, correlation)[side]

        return root(excess, estimate, side) if excess(estimate) * excess(side) < 0 else side

    return Estimate(estimate, limit(0), limit(1), method=METHOD)


def difference(
    first: Estimate, second: Estimate, gain: Mean, floor: float, level: float
) -> Estimate:
    from vestibstats.stats.limits import normal_p

    if math.isnan(gain.estimate):
        return Estimate.not_estimable("no complete pairs", 0, METHOD)
    estimate, error = first.estimate - second.estimate, math.sqrt(gain.variance + floor)
    low = max(estimate - _z(level) * error, first.conf_low - second.conf_high)
    high = min(estimate + _z(level) * error, first.conf_high - second.conf_low)
    return Estimate(estimate, low, high, normal_p(estimate / error), method=METHOD)
