"""A marker's accuracy at stated thresholds, and the likelihood ratio of each interval."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_columns, check_scores
from vestibstats.stats.confusion import Confusion
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.likelihood_ratio import lr_positive


def threshold_tables(
    truth: ArrayLike, scores: ArrayLike, thresholds: ArrayLike, clusters: ArrayLike | None = None
) -> dict[float, Confusion]:
    """The table of calling a value at or above each threshold positive.

    >>> threshold_tables([1, 1, 0], [3, 1, 1], [2])
    {2.0: Confusion(tp=1, fp=0, fn=1, tn=1)}
    """
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    cuts = check_columns(thresholds=thresholds)[0].tolist()
    return {cut: Confusion.from_calls(positive, values >= cut, patients) for cut in cuts}


def interval_likelihood_ratios(
    truth: ArrayLike,
    scores: ArrayLike,
    edges: ArrayLike,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
) -> dict[tuple[float, float], Estimate]:
    """The likelihood ratio of a value from each edge to below the next, with Koopman's interval.

    >>> interval_likelihood_ratios([1, 1, 0], [3, 1, 1], [2])[-np.inf, 2].estimate
    0.5
    """
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    cuts = np.unique(check_columns(edges=edges)[0])
    band = np.digitize(values, cuts)
    return {
        ends: lr_positive(Confusion.from_calls(positive, band == i, patients), level=level)
        for i, ends in enumerate(pairwise([-np.inf, *cuts.tolist(), np.inf]))
    }
