"""Net benefit, the height of a decision curve."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_risks, check_share


def net_benefit(
    truth: ArrayLike, risks: ArrayLike, thresholds: ArrayLike, prevalence: float | None = None
) -> NDArray[np.float64]:
    """True positives less false positives weighted by each threshold's odds, per patient.

    Calls of 1 and 0 may stand in for risks. With a `prevalence`, sensitivity and specificity are
    weighted by it, which needs both classes; the risks themselves are taken as they are.

    Reference: Vickers and Elkin 2006, Med Decis Making 26:565.

    >>> net_benefit([1, 0, 0, 0], [0.9, 0.3, 0.1, 0.1], [0.2, 0.5])
    array([0.1875, 0.25  ])
    >>> net_benefit([1, 0, 0, 0], [0.9, 0.3, 0.1, 0.1], [0.2, 0.5], prevalence=0.1)
    array([0.025, 0.1  ])
    """
    y, p, _ = check_risks(truth, risks)
    cuts = np.asarray(thresholds, dtype=np.float64)
    if not ((cuts >= 0) & (cuts < 1)).all():
        raise InputError("Each threshold must be a risk from 0 to below 1, such as 0.2.")
    controls, cases = (np.sort(p[y == label]) for label in (0, 1))
    false, true = (len(own) - np.searchsorted(own, cuts) for own in (controls, cases))
    sizes: tuple[float, float] = (len(y), len(y))
    if prevalence is not None:
        ill = check_share(prevalence, "The prevalence", 0.1)
        sizes = (len(cases) / ill, len(controls) / (1 - ill))
    if not all(sizes):
        return np.full(cuts.shape, np.nan)
    return np.asarray(true / sizes[0] - false / sizes[1] * cuts / (1 - cuts))
