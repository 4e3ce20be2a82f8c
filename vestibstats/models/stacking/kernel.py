"""The compiled loops of gradient boosting on binned columns (Friedman 2001).

`bins` has a row for each column and a column for each patient; bin 0 is a blank.
A tree is complete and stored breadth first: node k has children 2k + 1 and 2k + 2.
`splits[k]` holds the column, the last bin that goes left, and 1 if a blank goes right.
"""

import numpy as np
from numpy.typing import NDArray

from vestibstats.models.jit import compiled

N_BINS = 128
DEPTH = 3
N_LEAVES = 2**DEPTH
LEAF_PENALTY = 2.0
MIN_LEAF_HESSIAN = 0.25

Bins = NDArray[np.uint8]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@compiled
def _goes_right(value: int, last_left: int, blank_right: int) -> int:
    return (value > last_left) | ((value == 0) & blank_right)


@compiled
def add_trees(bins: Bins, splits: Integers, leaves: Floats, log_odds: Floats) -> None:
    """Add each tree's leaf value to each patient's log odds."""
    for tree in range(len(splits)):
        for row in range(len(log_odds)):
            node = 0
            for _ in range(DEPTH):
                value = bins[splits[tree, node, 0], row]
                side = _goes_right(value, splits[tree, node, 1], splits[tree, node, 2])
                node = 2 * node + 1 + side
            log_odds[row] += leaves[tree, node - (N_LEAVES - 1)]


@compiled
def _improve_split(histogram: Floats, column: int, best_gain: float, split: Integers) -> float:
    """Overwrite `split` if a cut in this column gains more. Returns the best gain so far."""
    gradient = hessian = 0.0
    for value in range(N_BINS):
        gradient += histogram[value, 0]
        hessian += histogram[value, 1]
    unsplit = gradient**2 / (hessian + LEAF_PENALTY)
    has_blanks = histogram[0, 1] > 0
    for blank_right in range(1 + has_blanks):
        left_gradient = histogram[0, 0] * (1 - blank_right)
        left_hessian = histogram[0, 1] * (1 - blank_right)
        previous = 0
        for value in range(1, N_BINS):
            if histogram[value, 1] == 0:
                continue
            right_hessian = hessian - left_hessian
            if previous > 0 and min(left_hessian, right_hessian) >= MIN_LEAF_HESSIAN:
                gain = left_gradient**2 / (left_hessian + LEAF_PENALTY) - unsplit
                gain += (gradient - left_gradient) ** 2 / (right_hessian + LEAF_PENALTY)
                if gain > best_gain:
                    best_gain = gain
                    split[0] = column
                    split[1] = (previous + value - 1) // 2  # midway across the empty bins
                    # A blank that training never met follows the heavier side.
                    split[2] = blank_right if has_blanks else right_hessian > left_hessian
            left_gradient += histogram[value, 0]
            left_hessian += histogram[value, 1]
            previous = value
    return best_gain


@compiled
def grow_tree(
    bins: Bins, rows: Integers, slopes: Floats, columns: Integers, splits: Integers, leaves: Floats
) -> None:
    """Fill `splits` and `leaves` with the Newton step for `rows`, using only `columns`.

    `slopes` holds the residual and the Hessian of each of `rows`.
    """
    position = np.zeros(len(rows), np.int64)  # counted from the left within the current level
    histograms = np.zeros((N_LEAVES, N_BINS, 2))
    gains = np.zeros(N_LEAVES)
    for level in range(DEPTH):
        width = 1 << level
        for node in range(width):
            gains[node] = 0.0
            splits[width - 1 + node, 1] = N_BINS  # everyone goes left unless a split is found
        for column in columns:
            histograms[:width] = 0.0
            for i in range(len(rows)):
                value = bins[column, rows[i]]
                histograms[position[i], value, 0] += slopes[i, 0]
                histograms[position[i], value, 1] += slopes[i, 1]
            for node in range(width):
                split = splits[width - 1 + node]
                gains[node] = _improve_split(histograms[node], column, gains[node], split)
        for i in range(len(rows)):
            node = width - 1 + position[i]
            value = bins[splits[node, 0], rows[i]]
            position[i] = 2 * position[i] + _goes_right(value, splits[node, 1], splits[node, 2])
    hessians = np.zeros(N_LEAVES)
    for i in range(len(rows)):
        leaves[position[i]] += slopes[i, 0]
        hessians[position[i]] += slopes[i, 1]
    for leaf in range(N_LEAVES):
        leaves[leaf] /= hessians[leaf] + LEAF_PENALTY


@compiled
def boost(
    bins: Bins,
    y: Floats,
    train: Integers,
    log_odds: Floats,
    draws: Floats,
    columns: Integers,
    rate: float,
    splits: Integers,
    leaves: Floats,
) -> None:
    """Grow a tree on `train` for each row of `columns`, and update everyone's log odds.

    Each tree sees a systematic sample, started at its entry in `draws`, in which a patient's
    chance grows with the residual and is undone by a weight. Patients who are already well
    predicted, usually most, then cost almost nothing.
    """
    rows = np.zeros(len(train), np.int64)
    slopes = np.zeros((len(train), 2))
    for tree in range(len(columns)):
        size = 0
        due = draws[tree]
        for row in train:
            probability = 1.0 / (1.0 + np.exp(-log_odds[row]))
            residual = y[row] - probability
            chance = min(0.02 + 2.0 * abs(residual), 0.7)
            due += chance
            if due >= 1.0:
                due -= 1.0
                rows[size] = row
                slopes[size, 0] = residual / chance
                slopes[size, 1] = probability * (1.0 - probability) / chance
                size += 1
        grow_tree(bins, rows[:size], slopes, columns[tree], splits[tree], leaves[tree])
        for leaf in range(N_LEAVES):
            leaves[tree, leaf] *= rate
        add_trees(bins, splits[tree : tree + 1], leaves[tree : tree + 1], log_odds)
