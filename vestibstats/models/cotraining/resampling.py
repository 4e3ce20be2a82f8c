"""Balancing two classes by drawing training rows."""

import numpy as np

from vestibstats.models.encoding import Indices, Labels

METHODS = ("none", "over", "under")


def resample(labels: Labels, method: str, seed: int | None) -> Indices:
    """Ascending positions in `labels` (0 or 1), with the classes equally frequent.

    "over" keeps every row and adds random copies from the smaller class. "under" keeps the
    smaller class and a random part of the larger. A lone class is left as it is.
    """
    if method == "none" or labels.min() == labels.max():
        return np.arange(len(labels))
    smaller, larger = sorted((np.flatnonzero(labels == 0), np.flatnonzero(labels == 1)), key=len)
    random = np.random.default_rng(seed)
    if method == "over":
        parts = [smaller, larger, random.choice(smaller, len(larger) - len(smaller))]
    else:
        parts = [smaller, random.choice(larger, len(smaller), replace=False)]
    return np.sort(np.concatenate(parts))
