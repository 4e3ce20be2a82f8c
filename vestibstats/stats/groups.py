"""Whether accuracy differs between groups, such as the sexes.

A `measure` is "sensitivity", "specificity" or "accuracy", with calls as `values`, or "auc", with
scores. Rows without a group are left out.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.errors import InputError
from vestibstats.stats.auc import auc, placements
from vestibstats.stats.checks import check_binary, check_labels, check_method, check_scores
from vestibstats.stats.clusters import (
    Floats,
    Mask,
    Patients,
    among,
    class_influence,
    design_effect,
    mean_effect,
)
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import note_disagreement, square_and_add
from vestibstats.stats.proportion import rate

MEASURES = ("sensitivity", "specificity", "accuracy", "auc")
TOO_FEW = "fewer than two groups have an estimate"

Group = tuple[Mask, Floats, Patients]


def group_difference(
    measure: str,
    truth: ArrayLike,
    values: ArrayLike,
    groups: ArrayLike,
    first: object,
    second: object,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The first group's measure minus the second's, their intervals being squared and added.

    The P value is that of `heterogeneity` for the two. Groups are taken as independent, which is
    conservative if a patient's correlated rows fall in both.

    Reference: Newcombe 1998, Stat Med 17:873 (method 10).

    >>> calls, sex = [1] * 56 + [0] * 14 + [1] * 48 + [0] * 32, ["f"] * 70 + ["m"] * 80
    >>> round(group_difference("sensitivity", [1] * 150, calls, sex, "f", "m").conf_low, 4)
    0.0524
    """
    check_method(measure, MEASURES)
    found = split(truth, values, groups, clusters)
    if first == second or first not in found or second not in found:
        raise InputError(f"Name two different groups out of {list(found)}.")
    pair = [found[first], found[second]]
    one, other = (
        auc(group[0], group[1], level, group[2])
        if measure == "auc"
        else rate(_hits(measure, group), level=level, clusters=group[2])
        for group in pair
    )
    n, method = one.n + other.n, "square-and-add"
    if math.isnan(difference := one.estimate - other.estimate):
        return Estimate.not_estimable(TOO_FEW, n, method)
    if math.isnan(one.conf_low + other.conf_low):
        note = (one if math.isnan(one.conf_low) else other).note
        return Estimate(difference, n=n, method=method, note=note)
    result = Estimate(difference, *square_and_add(one, other), n=n, method=method)
    return note_disagreement(replace(result, p_value=_test(measure, pair).p_value), level)


def heterogeneity(
    measure: str,
    truth: ArrayLike,
    values: ArrayLike,
    groups: ArrayLike,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The likelihood-ratio test that all groups are alike, with Williams's small-sample correction.

    The estimate is the chi-squared statistic.

    Reference: Williams 1976, Biometrika 63:33.

    >>> heterogeneity("accuracy", [1, 0, 1, 0], [1, 0, 1, 0], ["a", "a", "b", "b"]).p_value
    1.0
    """
    check_method(measure, MEASURES)
    return _test(measure, list(split(truth, values, groups, clusters).values()))


def split(
    truth: ArrayLike, values: ArrayLike, groups: ArrayLike, clusters: ArrayLike | None
) -> dict[object, Group]:
    """Each group's complete rows, by its label."""
    codes, labels = check_labels(groups, "groups", truth=truth, values=values)
    positive, (scores, kept), patients = check_scores(truth, clusters, values=values, groups=codes)
    masks = {label: kept == code for code, label in enumerate(labels)}
    return {label: (positive[m], scores[m], among(patients, m)) for label, m in masks.items()}


def as_proportions(measure: str, groups: list[Group]) -> tuple[Floats, Floats, int]:
    """Each estimable group's value, the binomial size that is as precise, and all their rows."""
    if measure == "auc":
        return _areas([group for group in groups if 0 < group[0].sum() < len(group[0])])
    found = [(_hits(measure, group), group[2]) for group in groups]
    counted = [(h, p, int(np.isfinite(h).sum())) for h, p in found if np.isfinite(h).any()]
    shares = np.array([np.nanmean(hits) for hits, _, _ in counted])
    sizes = np.array([n / mean_effect(hits, patients) for hits, patients, n in counted])
    return shares, sizes, sum(n for _, _, n in counted)


def _hits(measure: str, group: Group) -> Floats:
    positive, calls, _ = group
    check_binary(calls, "values")
    counted = {"sensitivity": positive, "specificity": ~positive}.get(measure, np.True_)
    return np.where(counted, calls == positive, np.nan)


def _areas(groups: list[Group]) -> tuple[Floats, Floats, int]:
    """The placements' variance is pooled, because a small group's own is often zero."""
    if not groups:
        return np.empty(0), np.empty(0), 0
    placed = [(y, placements(y, scores), patients) for y, scores, patients in groups]
    areas = np.array([own[y].mean() for y, own, _ in placed])
    counts = np.array([(y.sum(), (~y).sum()) for y, _, _ in placed])
    squares = counts * np.array([(own[y].var(), own[~y].var()) for y, own, _ in placed])
    spread = squares.sum(axis=0) / np.maximum((counts - 1).sum(axis=0), 1)
    sizes = counts.min(axis=1)
    if spread.sum() > 1e-12:
        common = np.average(areas, weights=sizes)
        sizes = common * (1 - common) / (spread / counts).sum(axis=1)
    effects = [design_effect(class_influence(y, own), patients) for y, own, patients in placed]
    return areas, sizes / np.array(effects), int(counts.sum())


def _test(measure: str, groups: list[Group]) -> Estimate:
    from scipy.special import chdtrc, rel_entr

    shares, sizes, n = as_proportions(measure, groups)
    method, df = "g-williams", len(shares) - 1
    if df < 1:
        return Estimate.not_estimable(TOO_FEW, n, method)
    if np.ptp(shares) < 1e-12:
        return Estimate(0.0, p_value=1.0, n=n, method=method)
    common, total = np.average(shares, weights=sizes), sizes.sum()
    g = 2 * sizes @ (rel_entr(shares, common) + rel_entr(1 - shares, 1 - common))
    bias = ((total / sizes).sum() - 1) * (1 / (common * (1 - common)) - 1) / (6 * total * df)
    statistic = float(g / (1 + bias))
    return Estimate(statistic, p_value=float(chdtrc(df, statistic)), n=n, method=method)
