"""The compiled loops of gradient boosting on binned columns (Friedman 2001).

`bins` has a row for each column and a column for each patient; bin 0 is a blank.
A tree is complete and stored breadth first: node k has children 2k + 1 and 2k + 2.
`splits[k]` holds the column, the last bin that goes left, and 1 if a blank goes right.
"""

import numpy as np
from numpy.typing import NDArray

from vestibstats.models.jit import compiled

BIN_BITS = 7
N_BINS = 2**BIN_BITS
DEPTH = 3
N_LEAVES = 2**DEPTH
LEAF_PENALTY = 2.0
MIN_LEAF_HESSIAN = 0.25
# Two columns often part a small node alike. The first then wins, and not the one that rounding
# favours, which would differ from one machine to another.
TIED_GAIN = 1e-9

Bins = NDArray[np.uint8]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@compiled
def _goes_right(value: int, last_left: int | np.uint8, blank_right: int) -> bool:
    return bool((value > last_left) | ((value == 0) & (blank_right != 0)))


@compiled
def _find_leaves(bins: Bins, splits: Integers, at: Bins) -> None:
    """Fill `at` with each patient's leaf in one tree."""
    at[:] = 0
    # A pass over everyone for each node is quicker than a walk for each patient, because
    # the processor handles dozens of bytes at once.
    for node in range(N_LEAVES - 1):
        values, here = bins[splits[node, 0]], np.uint8(node)
        last_left, blank_right = np.uint8(splits[node, 1]), splits[node, 2]
        for row in range(len(at)):
            child = np.uint8(2 * node + 1 + _goes_right(values[row], last_left, blank_right))
            at[row] = child if at[row] == here else at[row]
    for row in range(len(at)):
        at[row] -= N_LEAVES - 1


@compiled
def add_trees(bins: Bins, splits: Integers, leaves: Floats, log_odds: Floats) -> None:
    """Add each tree's leaf value to each patient's log odds."""
    at = np.zeros(len(log_odds), np.uint8)
    for tree in range(len(splits)):
        _find_leaves(bins, splits[tree], at)
        for row in range(len(at)):
            log_odds[row] += leaves[tree, at[row]]


@compiled
def grow_tree(
    bins: Bins,
    highest: Bins,
    rows: Integers,
    slopes: Floats,
    columns: Integers,
    splits: Integers,
    leaves: Floats,
) -> None:
    """Fill `splits` and `leaves` with the Newton step for `rows`, using only `columns`.

    `highest` is each column's last bin. `slopes` has the residual and Hessian of each of `rows`.
    """
    position = np.zeros(len(rows), np.uint8)  # counted from the left within the current level
    histograms = np.zeros((len(columns), N_LEAVES // 2, N_BINS, 2))
    values = np.empty((len(rows), len(columns)), np.uint8)
    for own in range(len(columns)):
        source = bins[columns[own]]
        for i in range(len(rows)):
            values[i, own] = source[np.uint64(rows[i])]
    filled = np.zeros(N_BINS + 1, np.uint8)
    gains, sizes = np.zeros(N_LEAVES), np.zeros(N_LEAVES, np.int64)
    sizes[0] = len(rows)
    for level in range(DEPTH):
        width = 1 << level
        for node in range(width):
            gains[node] = 0.0
            splits[width - 1 + node, 1] = N_BINS  # everyone goes left unless a split is found
        for i in range(len(rows)):
            node, residual, hessian = position[i], slopes[i, 0], slopes[i, 1]
            for own in range(len(columns)):
                histograms[own, node, values[i, own], 0] += residual
                histograms[own, node, values[i, own], 1] += hessian
        for own, column in enumerate(columns):
            for node in range(width):
                if sizes[node]:
                    gains[node] = _improve_split(
                        histograms[own, node],
                        highest[column],
                        filled,
                        gains[node],
                        column,
                        splits[width - 1 + node],
                    )
        sizes[:] = 0
        for i in range(len(rows)):
            at = np.uint64(width - 1 + position[i])
            value = bins[np.uint64(splits[at, 0]), np.uint64(rows[i])]
            position[i] = 2 * position[i] + _goes_right(value, splits[at, 1], splits[at, 2])
            sizes[position[i]] += 1
    hessians = np.zeros(N_LEAVES)
    for i in range(len(rows)):
        leaves[position[i]] += slopes[i, 0]
        hessians[position[i]] += slopes[i, 1]
    for leaf in range(N_LEAVES):
        leaves[leaf] /= hessians[leaf] + LEAF_PENALTY


@compiled
def _improve_split(
    histogram: Floats, highest: int, filled: Bins, best_gain: float, column: int, split: Integers
) -> float:
    """Overwrite a node's split if a cut in this column gains more, and empty its histogram.

    Returns the best gain so far. `filled` is room for the bins in use, which are often few.
    """
    blank_gradient, blank_hessian = histogram[0, 0], histogram[0, 1]
    n_filled, gradient, hessian = 0, blank_gradient, blank_hessian
    for value in range(1, highest + 1):
        filled[np.uint8(n_filled)] = value
        n_filled += histogram[np.uint8(value), 1] != 0
        gradient += histogram[np.uint8(value), 0]
        hessian += histogram[np.uint8(value), 1]
    unsplit = gradient**2 / (hessian + LEAF_PENALTY)
    has_blanks = blank_hessian > 0
    for blank_right in range(1 + has_blanks):
        left_gradient = blank_gradient * (1 - blank_right)
        left_hessian = blank_hessian * (1 - blank_right)
        best, heavier_right, to_beat = -1, False, unsplit + best_gain + TIED_GAIN
        for i in range(n_filled - 1):
            left_gradient += histogram[filled[i], 0]
            left_hessian += histogram[filled[i], 1]
            right_hessian = hessian - left_hessian
            # The two sides' gains over one denominator, so that most cuts need no division.
            left, right = left_hessian + LEAF_PENALTY, right_hessian + LEAF_PENALTY
            both = left_gradient**2 * right + (gradient - left_gradient) ** 2 * left
            if (
                both > to_beat * left * right
                and min(left_hessian, right_hessian) >= MIN_LEAF_HESSIAN
            ):
                best_gain, best = both / (left * right) - unsplit, i
                heavier_right, to_beat = (
                    right_hessian > left_hessian,
                    unsplit + best_gain + TIED_GAIN,
                )
        if best >= 0:
            split[0] = column
            split[1] = (filled[best] + filled[best + 1] - 1) // 2  # across the empty bins
            # A blank that training never met follows the heavier side.
            split[2] = blank_right if has_blanks else heavier_right
    for value in range(highest + 1):
        histogram[value, 0] = histogram[value, 1] = 0.0
    return best_gain


@compiled
def boost(
    bins: Bins,
    highest: Bins,
    y: Floats,
    train: NDArray[np.bool_],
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
    rows, slopes = np.zeros(len(y), np.int64), np.zeros((len(y), 2))
    odds_against, chances = np.zeros(len(y)), np.zeros(len(y))
    at, factors = np.zeros(len(y), np.uint8), np.zeros(N_LEAVES)
    for row in range(len(y)):
        odds_against[row] = np.exp(-log_odds[row])
    for tree in range(len(columns)):
        # Separate loops without branches, since no processor can foresee who is drawn.
        for row in range(len(y)):
            residual = y[row] - 1.0 / (1.0 + odds_against[row])
            chances[row] = min(0.02 + 2.0 * abs(residual), 0.7) * train[row]
        size, due = 0, draws[tree]
        for row in range(len(y)):
            rows[np.uint64(size)] = row
            due += chances[row]
            size = int(due)
        for drawn in range(size):
            own = np.uint64(rows[drawn])
            probability = 1.0 / (1.0 + odds_against[own])
            slopes[drawn, 0] = (y[own] - probability) / chances[own]
            slopes[drawn, 1] = probability * (1.0 - probability) / chances[own]
        grow_tree(bins, highest, rows[:size], slopes, columns[tree], splits[tree], leaves[tree])
        for leaf in range(N_LEAVES):
            leaves[tree, leaf] *= rate
            factors[leaf] = np.exp(-leaves[tree, leaf])
        _find_leaves(bins, splits[tree], at)
        for row in range(len(y)):
            log_odds[row] += leaves[tree, at[row]]
            odds_against[row] *= factors[at[row]]


@compiled
def bin_values(values: Floats, edges: Floats) -> Bins:
    """One more than the number of `edges` below each value; 0 for a blank."""
    padded = np.full(N_BINS, np.inf)
    for edge in range(len(edges)):
        padded[edge] = edges[edge]
    bins = np.zeros(len(values), np.uint8)
    for row in range(len(values)):
        # A binary search of fixed length has no branches, and so outruns `np.searchsorted`.
        below, value = 0, values[row]
        for halving in range(1, BIN_BITS + 1):
            step = N_BINS >> halving
            below += step * (padded[np.uint8(below + step - 1)] < value)
        bins[row] = (below + 1) * (not np.isnan(value))
    return bins
