"""Keeping who was measured from counting as evidence.

Clinicians order a test when they suspect disease, so its mere presence can give the diagnosis
away. Scoring a gap as neutral does not stop that: the faintest noise moves half of the measured
across a threshold that the unmeasured never cross. So a column that is recorded more often in one
class is used only if its values tell the classes apart among the patients who have one.
"""

import numpy as np
from scipy.special import chdtrc, ndtr
from scipy.stats import false_discovery_control

from vestibstats.models.encoding import Floats, Indices, Mask, common_values, distinct_rows

TELLING_Z = 2.5  # from which uptake is taken to differ between the classes
FALSE_DISCOVERY_RATE = 0.01  # at which the values of such columns are believed


def telling(recorded: Mask, y: Floats) -> Mask:
    """For each column of `recorded`, whether the classes differ in it, by a score test."""
    residuals, rates = y - y.mean(), recorded.mean(axis=0)
    spread = np.sqrt(rates * (1 - rates) * (residuals @ residuals))
    return np.asarray((spread > 0) & (np.abs(residuals @ recorded) > TELLING_Z * spread))


def distinct_gaps(recorded: Mask) -> Indices:
    """One column for each pattern of gaps. A column with no gap, or no value, has none."""
    partial = np.flatnonzero(recorded.any(axis=0) & ~recorded.all(axis=0))
    if not len(partial):
        return partial
    _, first = np.unique(distinct_rows(recorded.T[partial])[1], return_index=True)
    return partial[np.sort(first)]


def leaking(
    matrix: Floats,
    n_levels: Indices,
    y: Floats,
    groups: Indices | None = None,
    blocks: Indices | None = None,
) -> Mask:
    """The columns that say who was measured and, as far as these patients show, nothing else.

    Columns with one number in `blocks` are judged together, so that weak ones can add up. By
    default those are the columns that have the same gaps.
    """
    recorded = ~np.isnan(matrix)
    leaks = telling(recorded, y)
    suspects = np.flatnonzero(leaks)
    if not len(suspects):
        return leaks
    block = distinct_rows(recorded.T[suspects])[1] if blocks is None else blocks[suspects]
    members = [suspects[block == number] for number in np.unique(block)]
    p_values = [_p_value(matrix[:, own], n_levels[own], y, groups) for own in members]
    for own, adjusted in zip(members, false_discovery_control(p_values), strict=True):
        leaks[own] = adjusted > FALSE_DISCOVERY_RATE
    return leaks


def design_effect(terms: Floats, groups: Indices | None) -> float:
    """How much the variance of the terms' sum grows because a patient's rows are alike."""
    if groups is None or not terms.any():
        return 1.0
    by_patient = np.bincount(groups, terms)
    return max(1.0, float(by_patient @ by_patient / (terms @ terms)))


def _p_value(matrix: Floats, n_levels: Indices, y: Floats, groups: Indices | None) -> float:
    """For no link between any of these columns and the class, among the patients with a value."""
    z, directions = [], []
    for values, nominal in zip(matrix.T, n_levels, strict=True):
        rows = np.flatnonzero(~np.isnan(values))
        residuals = y[rows] - y[rows].mean()
        for feature, step in _features(values[rows], bool(nominal)):
            centred = feature - feature.mean()
            variance = (centred @ centred) * (residuals @ residuals) / max(len(rows) - 1, 1)
            if variance < 1e-12:
                continue
            variance *= design_effect(centred * residuals, None if groups is None else groups[rows])
            # The continuity correction keeps one patient with a rare value from convincing us.
            z.append(max(abs(centred @ residuals) - step / 2, 0) / np.sqrt(variance))
            directions.append(np.bincount(rows, centred / np.linalg.norm(centred), len(y)))
    if not z:
        return 1.0
    strongest = 2 * len(z) * ndtr(-max(z))
    # A sum of correlated squares is close to a scaled chi-square (Satterthwaite).
    stacked = np.array(directions)
    scale = np.square(stacked @ stacked.T).sum() / len(z)
    together = chdtrc(len(z) / scale, np.square(z).sum() / scale)
    return float(min(strongest, together, 1.0))


def _features(values: Floats, nominal: bool) -> list[tuple[Floats, float]]:
    """Each level, or the rank and its distance from the middle; each with its largest step."""
    if nominal:
        levels = common_values(values)
        marked = levels[1:] if len(levels) == 2 else levels
        return [((values == level).astype(float), 1.0) for level in marked]
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2) / len(values)
    step = float(np.diff(ranks).max(initial=0))
    shapes = [ranks, np.abs(ranks - 0.5)] if len(ranks) > 2 else [ranks]
    return [(shape[position], step) for shape in shapes]
