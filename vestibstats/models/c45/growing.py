"""Growing a tree by gain ratio (Quinlan 1993, with the 1996 correction for numeric cuts).

Each node holds its cases sorted on every column, and hands them on in order, so nothing is
sorted here. Entropies are totals: bits times weight.
"""

import numpy as np

from vestibstats.models.c45.presorted import Cases
from vestibstats.models.c45.tree import TOLERANCE, Tree
from vestibstats.models.encoding import Floats, Indices, Mask
from vestibstats.models.jit import compiled

_WHOLE_X_LOG_X = np.arange(8192) * np.log2(np.arange(8192).clip(1))


@compiled
def grow(
    root: Cases, n_levels: Indices, averaged: Mask, gaps: Floats, n_classes: int, min_leaf: float
) -> Tree:
    """Grow in full, using up `root`. `averaged` marks the columns that set the average gain.

    A cut separates two values only if they are further apart than their column's entry in `gaps`.
    """
    sums = np.empty((n_classes + 1, len(root.labels) + 1))
    zero = int(np.intp(0))  # not a literal, for which numba would compile each callee again
    column, first_child, n_children = [zero], [zero], [zero]
    threshold, share = [np.nan], [1.0]
    counts = [np.zeros(n_classes)]

    # A task is the cases bound for the siblings low..high-1, and their share at the parent.
    # Halving such runs divides the cases among any number of branches in few passes.
    tasks = [(zero, zero, zero + 1, 1.0, root)]
    while len(tasks):
        parent, low, high, reach, cases = tasks.pop()
        if high - low == 1:
            counts[low], share[low] = _class_weights(cases, n_classes), reach
            if not _can_split(counts[low], min_leaf):
                continue
            chosen, midpoint = _choose_test(cases, n_levels, averaged, gaps, min_leaf, sums)
            if chosen < 0:
                continue
            parent, low, reach = low, len(column), 1.0
            high = low + max(n_levels[chosen], 2)
            column[parent], threshold[parent] = chosen, midpoint
            first_child[parent], n_children[parent] = low, high - low
            for _ in range(low, high):
                column.append(zero)
                first_child.append(zero)
                n_children.append(zero)
                threshold.append(np.nan)
                share.append(0.0)
                counts.append(np.zeros(n_classes))

        tested, middle = column[parent], (low + high) // 2
        limit = middle - first_child[parent] - 0.5 if n_levels[tested] else threshold[parent]
        n_known, n_below, below, known = cases.n_known[tested], zero, 0.0, 0.0
        for position in range(n_known):
            known += cases.weights[cases.ids[tested, position]]
            if cases.values[tested, position] <= limit:
                n_below, below = position + 1, known
        halves = (
            (low, middle, zero, n_below, below / known),
            (middle, high, n_below, n_known, 1 - below / known),
        )
        larger = int(2 * n_below < n_known)
        for half in (1 - larger, larger):  # the larger comes last, and takes over the memory
            first, last, start, stop, part = halves[half]
            if start < stop:
                spread = part if part * reach > TOLERANCE else 0.0
                taken = _take(
                    cases, tested, start, stop, spread, half == larger, n_classes, min_leaf
                )
                tasks.append((parent, first, last, part * reach, taken))

    table, allowance = np.empty((len(counts), n_classes)), np.empty(len(counts))
    for node in range(len(counts)):
        allowance[node] = gaps[column[node]] / 10
        for label in range(n_classes):
            table[node, label] = counts[node][label]
    return Tree(
        np.array(column),
        np.array(threshold),
        np.array(first_child),
        np.array(n_children),
        np.array(share),
        table,
        allowance,
    )


@compiled
def _class_weights(cases: Cases, n_classes: int) -> Floats:
    counts = np.zeros(n_classes)
    for case in range(len(cases.labels)):
        counts[cases.labels[case]] += cases.weights[case]
    return counts


@compiled
def _can_split(counts: Floats, min_leaf: float) -> bool:
    total, heaviest = 0.0, 0.0
    for weight in counts:
        total, heaviest = total + weight, max(heaviest, weight)
    return 2 * min_leaf - total <= TOLERANCE and total - heaviest >= TOLERANCE


@compiled
def _take(
    cases: Cases,
    tested: int,
    start: int,
    stop: int,
    spread: float,
    in_place: bool,
    n_classes: int,
    min_leaf: float,
) -> Cases:
    """The cases at start..stop-1 in the tested column, and a share `spread` of its unknowns."""
    labels, weights, values, ids, n_known = cases
    factor = np.empty(len(labels))
    factor[:] = spread
    for position in range(n_known[tested]):
        factor[ids[tested, position]] = start <= position < stop
    if not in_place:
        room = stop - start + len(labels) - n_known[tested] + 1
        labels, weights = np.empty(room, np.uint32), np.empty(room)
        values, ids = np.empty((len(ids), room)), np.empty((len(ids), room), np.uint32)

    # These loops write every case and advance only past those kept: no branch to mispredict.
    new_id, n_kept = np.empty(len(factor), np.uint32), 0
    for case in range(len(factor)):
        labels[n_kept], weights[n_kept] = cases.labels[case], cases.weights[case] * factor[case]
        new_id[case] = (n_kept + 1) * (factor[case] > 0)  # from 1; 0 is left behind
        n_kept += factor[case] > 0
    taken = Cases(labels[:n_kept], weights[:n_kept], values, ids, np.zeros(len(ids), np.intp))

    grows = _can_split(_class_weights(taken, n_classes), min_leaf)
    for column in range(len(ids)):
        if grows or column == tested:
            old_values, old_ids = cases.values[column], cases.ids[column]
            own_values, own_ids, filled = values[column], ids[column], np.uint64(0)
            for position in range(n_known[column]):
                renamed = new_id[old_ids[position]]
                own_values[filled], own_ids[filled] = old_values[position], renamed - 1
                filled += np.uint64(renamed > 0)
            taken.n_known[column] = filled
    return taken


@compiled
def _choose_test(
    cases: Cases, n_levels: Indices, averaged: Mask, gaps: Floats, min_leaf: float, sums: Floats
) -> tuple[int, float]:
    """The best column (-1 if none) and, if it is numeric, the midpoint of its cut."""
    weight = 0.0
    for own in cases.weights:
        weight += own
    gains, ratios = np.zeros(len(n_levels)), np.zeros(len(n_levels))
    cuts = np.zeros(len(n_levels), np.intp)
    gain_sum, n_averaged = 0.0, 0
    for column in range(len(n_levels)):
        n_known = cases.n_known[column]
        if n_known == 0 or cases.values[column, 0] == cases.values[column, n_known - 1]:
            cases.n_known[column] = 0  # of no use here or below
            continue
        end = _accumulate(cases, column, gaps[column], sums)
        if n_levels[column]:
            gain, branches = _nominal_test(sums, end, min_leaf, weight)
        else:
            gain, branches, cuts[column] = _numeric_test(sums, end, n_known, min_leaf, weight)
        if np.isnan(gain):
            continue
        split_information = _x_log_x(weight) - branches - _x_log_x(weight - sums[0, end])
        gains[column] = gain / weight
        ratios[column] = gain / split_information if split_information >= TOLERANCE else 0.0
        if averaged[column]:
            gain_sum, n_averaged = gain_sum + gains[column], n_averaged + 1

    chosen, best = -1, 0.0
    for column in range(len(n_levels) if n_averaged else 0):
        if gains[column] >= gain_sum / n_averaged - 1e-3 and ratios[column] - best > TOLERANCE:
            chosen, best = column, ratios[column]
    if chosen < 0 or n_levels[chosen]:
        return chosen, np.nan

    values, position, cut = cases.values[chosen], -1, -1
    while cut < cuts[chosen]:
        position += 1
        cut += values[position] + gaps[chosen] < values[position + 1]
    midpoint = values[position] / 2 + values[position + 1] / 2
    return chosen, midpoint if midpoint < values[position + 1] else values[position]


@compiled
def _accumulate(cases: Cases, column: int, gap: float, sums: Floats) -> int:
    """Fill `sums[:, cut]` with the weight below each cut, and return the number of cuts.

    Row 0 is all classes together and row k is class k; the last row is left as working space.
    The entry after the last cut holds the totals.
    """
    labels, weights, totals = cases.labels, cases.weights, sums[0]
    values, ids, last = cases.values[column], cases.ids[column], cases.n_known[column] - 1
    cut = np.uint64(0)
    for label in range(1, len(sums) - 1):
        own, total, part, cut = sums[label], 0.0, 0.0, np.uint64(0)
        for position in range(last):
            case = ids[position]
            total += weights[case]
            part += weights[case] * (labels[case] == label)
            totals[cut], own[cut] = total, part
            cut += np.uint64(values[position] + gap < values[position + 1])
        case = ids[last]
        totals[cut] = total + weights[case]
        own[cut] = part + weights[case] * (labels[case] == label)
    return int(np.intp(cut))


@compiled
def _x_log_x(weight: float) -> float:
    if weight < TOLERANCE:
        return 0.0
    if weight < len(_WHOLE_X_LOG_X) and int(weight) == weight:
        return float(_WHOLE_X_LOG_X[int(weight)])
    return float(weight * np.log2(weight))


@compiled
def _entropy(sums: Floats, low: int, high: int) -> float:
    """Of the classes between two cuts. A negative `low` is the start."""
    rest = sums[0, high] - (sums[0, low] if low >= 0 else 0.0)
    entropy = _x_log_x(rest)
    for label in range(1, len(sums) - 1):
        own = sums[label, high] - (sums[label, low] if low >= 0 else 0.0)
        entropy, rest = entropy - _x_log_x(own), rest - own
    return entropy - _x_log_x(rest)


@compiled
def _nominal_test(sums: Floats, end: int, min_leaf: float, weight: float) -> tuple[float, float]:
    """The gain (NaN if the test is invalid) and the sum of w log w over the branches."""
    gain, branches, n_heavy = _entropy(sums, int(np.intp(-1)), end), 0.0, 0
    for cut in range(end + 1):
        own = sums[0, cut] - (sums[0, cut - 1] if cut else 0.0)
        gain, branches = gain - _entropy(sums, cut - 1, cut), branches + _x_log_x(own)
        n_heavy += min_leaf - own < TOLERANCE
    if n_heavy < 2:
        return np.nan, 0.0
    return gain if gain * sums[0, end] / weight >= TOLERANCE else 0.0, branches


@compiled
def _numeric_test(
    sums: Floats, end: int, n_known: int, min_leaf: float, weight: float
) -> tuple[float, float, int]:
    """As `_nominal_test`, less the cost of choosing among the cuts, and the best cut."""
    known = sums[0, end]
    side = 0.1 * known / (len(sums) - 1)
    side = min_leaf if side - min_leaf < TOLERANCE else min(side, 25.0)
    first, last = int(np.intp(0)), end - 1
    while first <= last and side - sums[0, first] >= TOLERANCE:
        first += 1
    while first <= last and side - (known - sums[0, last]) >= TOLERANCE:
        last -= 1
    if first > last or 2 * side - n_known > TOLERANCE:
        return np.nan, 0.0, 0
    cost, step = np.log2(last - first + 1.0), TOLERANCE * weight
    gain, cut = _best_cut(sums, first, last, end, cost, step)
    if cut < 0 or gain - cost < step:
        return np.nan, 0.0, 0
    return gain - cost, _x_log_x(sums[0, cut]) + _x_log_x(known - sums[0, cut]), cut


@compiled
def _best_cut(
    sums: Floats, first: int, last: int, end: int, floor: float, step: float
) -> tuple[float, int]:
    """The gain and cut that an upward scan ends on, if each must beat the last by `step`.

    The cut is -1 if none passes `floor`. Most cuts are never scored. Gain is convex in the two
    class weights below a cut, so the corners of their box bound it over a block of cuts.
    """
    start, spare, ceilings = int(np.intp(-1)), end + 1, sums[-1]
    whole = _entropy(sums, start, end)
    size = max(4, int(np.sqrt(last - first + 1.0)))
    n_blocks = (last - first) // size + 1
    gain = whole - _entropy(sums, start, first) - _entropy(sums, first, end)
    for block in range(n_blocks):
        low, high = first + block * size, min(first + (block + 1) * size, last)
        ceiling, gain = gain, whole - _entropy(sums, start, high) - _entropy(sums, high, end)
        floor, ceiling = max(floor, gain - 8 * step), max(ceiling, gain)
        for one, other in ((low, high), (high, low)):
            sums[1, spare] = sums[1, one]
            sums[0, spare] = sums[1, one] + sums[0, other] - sums[1, other]
            corner = whole - _entropy(sums, start, spare) - _entropy(sums, spare, end)
            ceiling = max(ceiling, corner if len(sums) == 3 else np.inf)
        ceilings[block] = ceiling + 1e-3  # covers rounding, and weights too small to count

    # A scan from the floor rejoins the scan from zero at any cut that beats all before it
    # by a step. Without such a cut, the scan from zero has to be run.
    while True:
        best, highest, chosen, rejoined = floor, floor, -1, floor == 0
        for block in range(n_blocks):
            low = first + block * size
            for cut in range(low, min(low + size, last + 1) if ceilings[block] > best else low):
                gain = whole - _entropy(sums, start, cut) - _entropy(sums, cut, end)
                if gain - best > step:
                    best, chosen, rejoined = gain, cut, rejoined or gain - highest > step
                highest = max(highest, gain)
        if rejoined or chosen < 0:
            return best, chosen
        floor = 0.0
