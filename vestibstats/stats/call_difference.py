"""Compare two tests' calls on the same rows, which may share patients."""

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_binary, check_method, check_scores
from vestibstats.stats.clusters import (
    Floats,
    Mask,
    Patients,
    among,
    class_effects,
    class_influence,
    mean_effect,
)
from vestibstats.stats.confusion import NO_NEGATIVE_CALLS, NO_POSITIVE_CALLS, pair_counts
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.paired_difference import rate_difference
from vestibstats.stats.predictive_difference import difference_of_calls
from vestibstats.stats.youden import difference_of_classes

MEASURES = ("sensitivity", "specificity", "accuracy", "ppv", "npv", "youden")


def call_difference(
    measure: str,
    truth: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    method: str = "tango",
    level: float = 0.95,
    test: str = "mid-p",
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The first test's `measure` minus the second's, on the labelled rows that both called.

    "sensitivity", "specificity" and "accuracy" are as in `paired_difference`, whose `method` and
    `test` they take. "ppv", "npv" and "youden" are as in `ppv_difference` and its like.

    >>> truth, first, second = [1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 1, 1]
    >>> [call_difference(name, truth, first, second).estimate for name in MEASURES[:3]]
    [0.5, 1.0, 0.75]
    """
    check_method(measure, MEASURES)
    positive, (one, other), patients = check_scores(truth, clusters, first=first, second=second)
    check_binary(one, "first")
    check_binary(other, "second")
    if measure == "ppv":
        return _predictive(positive, one, other, patients, level, NO_POSITIVE_CALLS)
    if measure == "npv":
        return _predictive(~positive, 1 - one, 1 - other, patients, level, NO_NEGATIVE_CALLS)
    if measure == "youden":
        return _youden(positive, one, other, patients, level)
    everyone = np.ones_like(positive)
    own = {"sensitivity": positive, "specificity": ~positive, "accuracy": everyone}[measure]
    first_right, second_right = ((calls == positive)[own] for calls in (one, other))
    return rate_difference(first_right, second_right, method, level, test, among(patients, own))


def _predictive(
    right: Mask, one: Floats, other: Floats, patients: Patients, level: float, no_calls: str
) -> Estimate:
    effect = 1.0
    if one.any() and other.any():
        first, second = (
            calls * (right - right[calls == 1].mean()) / calls.mean() for calls in (one, other)
        )
        effect = mean_effect(np.where(one + other > 0, first - second, np.nan), patients)
    hits, misses = (pair_counts(one[own], other[own]) for own in (right, ~right))
    return difference_of_calls(hits, misses, level, no_calls, effect)


def _youden(
    positive: Mask, one: Floats, other: Floats, patients: Patients, level: float
) -> Estimate:
    effects = (1.0, 1.0)
    if positive.any() and not positive.all():
        gains = np.where(positive, one - other, other - one)
        effects = class_effects(class_influence(positive, gains), positive, patients)
    counts = [pair_counts(one[own], other[own]) for own in (positive, ~positive)]
    return difference_of_classes(counts, level, effects)
