"""A test's columns as bins for the trees and as normal scores for the linear model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.jit import read_only
from vestibstats.models.newton import neutral_points
from vestibstats.models.stacking.kernel import N_BINS, Bins, bin_values

MAX_LEVELS = 30
# Closer together in the tails, which is where a rare disease shows.
_QUANTILES = (1 - np.cos(np.linspace(0, np.pi, N_BINS)[1:-1])) / 2
# A hair past a half, so that a value midway between two others has one bin in any unit.
_MIDWAY = 0.500001


@dataclass(frozen=True)
class Feature:
    """A numeric column or, with `level`, whether a nominal column holds that level."""

    column: int
    level: int | None
    edges: Floats
    normal_scores: Floats  # of each bin: mean zero in training; bin 0 is a blank

    def bins(self, matrix: Floats) -> Bins:
        return bin_values(
            read_only(_values(matrix, self.column, self.level)), read_only(self.edges)
        )


def learn_features(matrix: Floats, n_levels: Indices) -> list[Feature]:
    """The features that vary among these patients. Ranks make outliers and units harmless."""
    features = []
    for column, nominal in enumerate(n_levels):
        for level in _common_levels(matrix[:, column]) if nominal else [None]:
            values = _values(matrix, column, level)
            known = np.sort(values[~np.isnan(values)])
            if len(known) and known[0] < known[-1]:
                edges = _edges(known)
                features.append(
                    Feature(
                        column,
                        level,
                        edges,
                        _normal_scores(bin_values(read_only(known), read_only(edges))),
                    )
                )
    return features


def with_neutral_blanks(features: list[Feature], bins: Bins, y: Floats) -> list[Feature]:
    """Give a blank the score that leaves the odds as they were, which the mean does not."""
    gapped = np.flatnonzero(~bins.all(axis=1))
    if not len(gapped):
        return features
    scores = np.array([features[j].normal_scores[bins[j]] for j in gapped])
    points = neutral_points(np.where(bins[gapped] > 0, scores, np.nan), y)
    changed = list(features)
    for j, point in zip(gapped, points, strict=True):
        changed[j] = replace(features[j], normal_scores=np.r_[point, features[j].normal_scores[1:]])
    return changed


def bin_features(features: list[Feature], matrix: Floats) -> Bins:
    return np.stack([feature.bins(matrix) for feature in features])


def linear_design(features: list[Feature], bins: Bins) -> Floats:
    """Patients by a constant and each feature's normal score."""
    scores = [feature.normal_scores[own] for feature, own in zip(features, bins, strict=True)]
    return np.stack([np.ones(bins.shape[1]), *scores]).T


def _common_levels(codes: Floats) -> list[int | None]:
    counts = np.bincount(codes[~np.isnan(codes)].astype(int))
    seen = np.count_nonzero(counts)
    kept = 1 if seen == 2 else min(seen, MAX_LEVELS)  # one of two levels says it all
    return [int(level) for level in np.argsort(-counts, kind="stable")[:kept]]


def _values(matrix: Floats, column: int, level: int | None) -> Floats:
    values = matrix[:, column]
    return values if level is None else np.where(np.isnan(values), np.nan, values == level)


def _edges(ordered: Floats) -> Floats:
    """Cuts midway between neighbouring distinct values."""
    distinct = _distinct(ordered)
    below = np.arange(len(distinct) - 1)
    if len(distinct) >= N_BINS:
        near = np.searchsorted(distinct, ordered[(_QUANTILES * len(ordered)).astype(int)])
        below = _distinct(np.minimum(near, below[-1]))
    return np.asarray(distinct[below] * (1 - _MIDWAY) + distinct[below + 1] * _MIDWAY)


def _distinct(ordered: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _normal_scores(bins: Bins) -> Floats:
    counts = np.bincount(bins, minlength=N_BINS)
    scores: Floats = ndtri((counts.cumsum() - counts / 2 + 0.5) / (len(bins) + 1))
    scores -= scores @ counts / len(bins)
    scores[0] = 0.0
    return scores
