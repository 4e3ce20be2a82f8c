"""Confidence limits for a learning method's measures, and for differences between two methods.

Carrying the training variance from half the cohort to the whole rests on simulation, not on a
theorem. docs/validation.md gives the coverage.

References: Wilson 1927, JASA 22:209; Satterthwaite 1946, Biometrics Bull 2:110; Zou and Donner
2008, Stat Med 27:1693; Bonett and Price 2012, J Educ Behav Stat 37:479.
"""

import math
from dataclasses import dataclass

import numpy as np

from vestibstats.stats.agreement import NO_PAIRS
from vestibstats.stats.checks import check_level
from vestibstats.stats.clusters import Floats
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.influence import NEGLIGIBLE
from vestibstats.stats.limits import rescale, root, square_and_add
from vestibstats.stats.proportion import wilson_limits
from vestibstats.stats.resampled import Mean

METHOD = "half-sample"
NO_PATIENTS = "too few patients of a class got a call"
NO_HALVINGS = "from the folds alone, which is too narrow for an unstable learner"


@dataclass(frozen=True)
class Student:
    """The t distribution, which allows for a variance that was estimated from few halvings."""

    degrees_of_freedom: float

    @classmethod
    def of(cls, known: float, training: float, halvings: int) -> "Student":
        """For the sum of two variances, by Satterthwaite's rule."""
        uncertain = training > NEGLIGIBLE
        return cls(halvings * (1 + known / training) ** 2 if uncertain else math.inf)

    def critical_value(self, level: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.degrees_of_freedom, (1 + check_level(level)) / 2))

    def p_value(self, statistic: float) -> float:
        from scipy.special import stdtr

        return 2 * float(stdtr(self.degrees_of_freedom, -abs(statistic)))


def share(mean: Mean, level: float) -> Estimate:
    """Wilson's limits for a measure between 0 and 1, at its effective number of patients."""
    if not mean.size:
        return Estimate.not_estimable(NO_PATIENTS, 0, METHOD)
    # Each variance is taken relative to that of one patient's score at its own level of accuracy.
    most = mean.formula.most_a_row(mean.estimate) * mean.rows
    scoring = 1 / min(mean.effective_size(mean.patient_variance), most)
    training = _relative(mean.training_variance, mean.in_halves)
    training += _relative(mean.fold_variance, mean.estimate)
    critical = Student.of(scoring, training, mean.halvings).critical_value(level)
    size, value = 1 / (scoring + training), mean.estimate
    low, high = wilson_limits(value * size, size, critical)
    return Estimate(value, min(low, value), max(high, value), method=METHOD, note=_note(mean))


def youden(sensitivity: Mean, specificity: Mean, level: float) -> Estimate:
    """The two rates' limits, squared and added. A moving threshold makes the rates correlated."""
    hits, alarms = share(sensitivity, level), share(specificity.complement(), level)
    if math.isnan(value := hits.estimate - alarms.estimate):
        return Estimate.not_estimable(NO_PATIENTS, 0, METHOD)
    low, high = square_and_add(hits, alarms, _correlation(sensitivity, specificity.complement()))
    return Estimate(value, max(low, -1.0), min(high, 1.0), method=METHOD, note=hits.note)


def predictive_value(own: Mean, other: Mean, prior: float, level: float) -> Estimate:
    """The share of one kind of call that is right, where its class makes up `prior`.

    `own` is the rate of right calls in that class, and `other` the rate in the other class.
    """
    right, wrong = share(own, level), share(other.complement(), level)
    called = prior * right.estimate + (1 - prior) * wrong.estimate
    if not called > 0:
        return Estimate.not_estimable("no such calls" if called == 0 else NO_PATIENTS, 0, METHOD)
    value, correlation = prior * right.estimate / called, _correlation(own, other.complement())

    def limit(side: int) -> float:
        # At the true predictive value, these two multiples of the rates are equal.
        def excess(supposed: float) -> float:
            one = rescale(right, lambda rate: rate * prior * (1 - supposed))
            two = rescale(wrong, lambda rate: rate * (1 - prior) * supposed)
            return square_and_add(one, two, correlation)[side]

        if value == side:
            return value
        # At 0 and 1 the excess can vanish without changing sign, so the search starts inside.
        start = min(max(value, 1e-12), 1 - 1e-12)
        return root(excess, start, side) if excess(start) * excess(side) < 0 else float(side)

    return Estimate(value, limit(0), limit(1), method=METHOD, note=right.note)


def difference(first: Estimate, second: Estimate, gain: Mean, level: float) -> Estimate:
    """The first method's measure minus the second's, where `gain` is the difference of the means.

    The interval is never wider than the two methods' own limits imply, and it excludes zero
    exactly when P is below one minus the level.
    """
    if math.isnan(value := first.estimate - second.estimate):
        return Estimate.not_estimable(NO_PAIRS, 0, METHOD)
    # As if two more patients had disagreed, one each way, so that agreement keeps a width.
    unseen = 2 * (gain.formula.step / (gain.size + 2)) ** 2
    scoring = gain.patient_variance + unseen
    # Models fitted on halves disagree more than those of the folds, whose variance is wanted.
    settling = (_variance_a_round(gain.by_repeat) + unseen) / (
        _variance_a_round(gain.by_halving) + unseen
    )
    training = gain.training_variance * min(settling, 1.0) + gain.fold_variance
    student = Student.of(scoring, training, gain.halvings)
    critical = student.critical_value(level)
    reach = critical * math.sqrt(scoring + training)
    low = max(value - reach, first.conf_low - second.conf_high)
    high = min(value + reach, first.conf_high - second.conf_low)
    towards_zero = value - low if value > 0 else high - value
    p_value = student.p_value(critical * value / towards_zero) if value else 1.0
    return Estimate(value, low, high, p_value, method=METHOD, note=_note(gain))


def _relative(variance: float, share: float) -> float:
    spread = share * (1 - share)
    return variance / spread if spread > NEGLIGIBLE else 0.0


def _variance_a_round(influences: Floats) -> float:
    variances = (influences**2).sum(axis=1)
    return float(np.nansum(variances)) / max(int(np.isfinite(variances).sum()), 1)


def _correlation(one: Mean, other: Mean) -> float:
    first, second, apart = (
        own.patient_variance + own.training_variance + own.fold_variance
        for own in (one, other, one.minus(other))
    )
    if min(first, second) < NEGLIGIBLE:
        return 0.0
    return min(max((first + second - apart) / (2 * math.sqrt(first * second)), -1.0), 1.0)


def _note(mean: Mean) -> str:
    return "" if mean.halvings else NO_HALVINGS
