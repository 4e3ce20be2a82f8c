"""A marker's ROC and precision-recall curves. A value at or above a threshold is positive."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError
from vestibstats.stats.auc import ONE_PATIENT, placements, smaller_class, standard_error
from vestibstats.stats.checks import check_scores
from vestibstats.stats.clusters import Floats, Mask, among, mean_effect
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import critical_z, logit_limits
from vestibstats.stats.proportion import wilson_band, wilson_limits

if TYPE_CHECKING:
    import pandas as pd

BOTH_CLASSES = "both classes are needed"


def steps(positive: Mask, scores: Floats) -> tuple[Floats, Floats, Floats, NDArray[np.intp]]:
    """Falling thresholds midway between the values, the true and the false positives at each,
    and for each row the last threshold that leaves it negative."""
    lowered, rank = np.unique(-scores, return_inverse=True)
    upper, lower = -lowered[:-1], -lowered[1:]
    with np.errstate(invalid="ignore"):
        middle = upper / 2 + lower / 2
    middle = np.where(middle > lower, middle, upper)
    true, false = (np.r_[0.0, np.bincount(rank, own).cumsum()] for own in (positive, ~positive))
    return np.r_[np.inf, middle, -np.inf], true, false, rank


def roc_curve(
    truth: ArrayLike, scores: ArrayLike, level: float = 0.95, clusters: ArrayLike | None = None
) -> "pd.DataFrame":
    """Every threshold's accuracy, and a pointwise band for the sensitivity at that specificity.

    The band squares and adds the sensitivity's Wilson limits and the rise of the curve across
    the specificity's. Without both classes the table is empty.

    >>> roc_curve([1, 1, 0, 0], [4, 2, 3, 1]).sensitivity.tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    import pandas as pd

    z = critical_z(level)
    columns = ["threshold", "sensitivity", "specificity", "conf_low", "conf_high"]
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    if not smaller_class(positive, patients):
        return pd.DataFrame(columns=columns, dtype=float)
    thresholds, true, false, _ = steps(positive, values)
    hits, alarms, placed = true / true[-1], false / false[-1], placements(positive, values)
    own_limits, alarm_limits = (
        wilson_band(count, count[-1], z * mean_effect(placed[own], among(patients, own)) ** 0.5)
        for count, own in ((true, positive), (false, ~positive))
    )
    down, up = (
        np.hypot(limit - hits, np.interp(alarm, alarms, hits) - hits)
        for limit, alarm in zip(own_limits, alarm_limits, strict=True)
    )
    curves = [thresholds, hits, 1 - alarms, (hits - down).clip(0, 1), (hits + up).clip(0, 1)]
    return pd.DataFrame(dict(zip(columns, curves, strict=True)))


def partial_auc(
    truth: ArrayLike,
    scores: ArrayLike,
    specificity: tuple[float, float] = (0.8, 1.0),
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> Estimate:
    """The area over a range of specificity, with DeLong's interval for that part of the curve.

    >>> round(partial_auc([1, 1, 0, 0], [4, 2, 3, 1], (0.5, 1)).estimate, 2)
    0.25
    """
    if len(specificity) != 2 or not 0 <= specificity[0] < specificity[1] <= 1:
        raise InputError("specificity must be a rising range within 0 and 1, such as (0.8, 1).")
    z, method = critical_z(level), "delong-logit"
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    if not (smaller := smaller_class(positive, patients)):
        return Estimate.not_estimable(BOTH_CLASSES, len(values), method)
    _, true, false, rank = steps(positive, values)
    hits, alarms = true / true[-1], (false / false[-1]).round(12)
    start, end = round(1 - specificity[1], 12), round(1 - specificity[0], 12)
    cases = end - _clipped_mean(alarms, start, end)
    controls = -_clipped_mean(hits, *np.interp([start, end], alarms, hits))
    parts = np.where(positive, cases[rank], controls[rank])
    area, width, n = float(parts[positive].mean()), end - start, len(parts)
    if smaller == 1:
        return Estimate(area, n=n, method=method, note=ONE_PATIENT)
    error = standard_error(positive, parts, patients)
    if not error or not 1e-9 < area / width < 1 - 1e-9:
        return Estimate(area, n=n, method=method, note="no interval: the variance is zero")
    low, high = logit_limits(area / width, z * error / width)
    return Estimate(area, low * width, high * width, n=n, method=method)


def precision_recall_curve(truth: ArrayLike, scores: ArrayLike) -> "pd.DataFrame":
    """Each threshold's recall (sensitivity) and precision (PPV); empty without a case.

    >>> precision_recall_curve([1, 0], [2, 1]).precision.tolist()
    [1.0, 0.5]
    """
    import pandas as pd

    positive, (values,), _ = check_scores(truth, None, scores=scores)
    if not positive.any():
        return pd.DataFrame(columns=["threshold", "recall", "precision"], dtype=float)
    thresholds, true, false = (column[1:] for column in steps(positive, values)[:3])
    return pd.DataFrame(
        {"threshold": thresholds, "recall": true / true[-1], "precision": true / (true + false)}
    )


def average_precision(
    truth: ArrayLike, scores: ArrayLike, level: float = 0.95, clusters: ArrayLike | None = None
) -> Estimate:
    """The mean precision at the cases' own values, with Wilson's interval on the number of cases.

    Reference: Boyd, Eng and Page 2013, ECML PKDD:451.

    >>> round(average_precision([1, 1, 0, 0], [4, 2, 3, 1]).estimate, 3)
    0.833
    """
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    if not smaller_class(positive, patients):
        return Estimate.not_estimable(BOTH_CLASSES, len(values), "wilson")
    _, true, false, rank = steps(positive, values)
    precisions = (true[1:] / (true + false)[1:])[rank[positive]]
    size = len(precisions) / mean_effect(precisions, among(patients, positive))
    mean = float(precisions.mean())
    low, high = wilson_limits(mean * size, size, critical_z(level))
    return Estimate(mean, low, high, n=len(values), method="wilson")


def _clipped_mean(edges: Floats, low: float, high: float) -> Floats:
    """The mean of a value held within `low` and `high`, as it runs from each edge to the next."""
    held, widths = edges.clip(low, high), np.diff(edges)
    integral = held * (edges - held / 2)
    return np.asarray(np.divide(np.diff(integral), widths, out=held[1:].copy(), where=widths > 0))
