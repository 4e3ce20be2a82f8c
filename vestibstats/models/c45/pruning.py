"""Collapse, and error-based pruning with subtree raising (Quinlan 1993, chapter 4).

The walks keep their own stacks, so that the depth of a tree is no limit.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vestibstats.models.c45.presorted import Ids, Presorted
from vestibstats.models.c45.tree import TOLERANCE, Tree
from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.jit import compiled

_SLACK = 0.1 + TOLERANCE  # in errors, by which the simpler tree may be worse


class Sample(NamedTuple):
    """Training cases, in no particular order."""

    rows: Ids
    labels: Ids
    weights: Floats


class Confidence(NamedTuple):
    level: float
    z: float


def confidence_at(level: float) -> Confidence:
    single = float(np.float32(level))  # as J48 holds it
    return Confidence(single, NormalDist().inv_cdf(1 - single))


@compiled
def collapse(tree: Tree) -> None:
    """Make a leaf of each node whose subtree makes no fewer training errors."""
    errors = np.zeros(len(tree.column))
    for node in range(len(errors) - 1, -1, -1):
        own = _weight_and_errors(tree.counts[node])[1]
        for branch in range(tree.n_children[node]):
            errors[node] += errors[tree.first_child[node] + branch]
        if tree.n_children[node] == 0:
            errors[node] = own
        elif errors[node] >= own - 1e-3:
            tree.n_children[node] = 0


@compiled
def prune(
    tree: Tree, table: Presorted, sample: Sample, confidence: Confidence, may_raise: bool
) -> None:
    """From the bottom up, keep each subtree, or put a leaf or its heaviest branch in its place."""
    estimates = np.zeros(len(tree.column))
    spreads = np.zeros(len(tree.column), np.intp)  # whether a subtree shares out any unknown
    zero = int(np.intp(0))  # not a literal, for which numba would compile each callee again
    # A visit is a node, the next branch to descend, and the node's cases with their division.
    visits = [(zero, zero, sample, np.empty(0, np.intp))]
    while len(visits):
        node, branch, cases, starts = visits.pop()
        first, n_children = tree.first_child[node], tree.n_children[node]
        if branch == 0:  # recount, since a raised subtree has more cases than it grew on
            _count(cases, tree.counts[node])
            if n_children == 0:
                estimates[node] = _estimated_errors(tree.counts[node], confidence)
                continue
            starts = _divide(tree, node, table, cases, tree.share[first : first + n_children])
        if branch < n_children:
            visits.append((node, branch + 1, cases, starts))
            own = _branch(cases, starts, branch, tree.share[first + branch])
            visits.append((first + branch, zero, own, starts))
            continue

        as_subtree, heaviest, most = 0.0, first, 0.0
        spreads[node] = starts[-2] < starts[-1]
        for child in range(first, first + n_children):
            as_subtree += estimates[child]
            spreads[node] |= spreads[child]
            weight = _weight_and_errors(tree.counts[child])[0]
            if most - weight < TOLERANCE:
                heaviest, most = child, weight
        as_leaf = _estimated_errors(tree.counts[node], confidence)
        as_raised = np.nan if may_raise else np.inf
        if may_raise and not spreads[heaviest]:  # its own cases would stay where they are
            others = _other_branches(cases, starts, heaviest - first, tree.share[heaviest])
            as_raised = _errors_if_given(tree, heaviest, table, others, estimates, confidence)
        if np.isnan(as_raised):
            as_raised = _errors_if_given(tree, heaviest, table, cases, estimates[:0], confidence)

        if as_leaf < min(as_subtree, as_raised) + _SLACK:
            tree.n_children[node], estimates[node], spreads[node] = 0, as_leaf, 0
        elif as_raised < as_subtree + _SLACK:
            tree.column[node] = tree.column[heaviest]
            tree.threshold[node] = tree.threshold[heaviest]
            tree.allowance[node] = tree.allowance[heaviest]
            tree.first_child[node] = tree.first_child[heaviest]
            tree.n_children[node] = tree.n_children[heaviest]
            visits.append((node, zero, cases, starts))
        else:
            estimates[node] = as_subtree


@compiled
def recount(tree: Tree, table: Presorted, sample: Sample) -> Floats:
    """Nodes by classes: the weight of `sample` that reaches each node. The tree is not altered."""
    counts = np.zeros(tree.counts.shape)
    visits = [(int(np.intp(0)), sample)]
    while len(visits):
        node, cases = visits.pop()
        _count(cases, counts[node])
        if tree.n_children[node]:
            starts = _divide(tree, node, table, cases, np.empty(tree.n_children[node]))
            for branch in range(tree.n_children[node]):
                child = tree.first_child[node] + branch
                visits.append((child, _branch(cases, starts, branch, tree.share[child])))
    return counts


def without_dead_nodes(tree: Tree) -> Tree:
    alive, first_child = _renumber(tree)
    return Tree._make(field[alive] for field in tree)._replace(first_child=first_child)


@compiled
def _renumber(tree: Tree) -> tuple[Indices, Indices]:
    alive, first_child = np.zeros(len(tree.column), np.intp), np.zeros(len(tree.column), np.intp)
    node, n_alive = 0, 1
    while node < n_alive:
        first_child[node] = n_alive
        for branch in range(tree.n_children[alive[node]]):
            alive[n_alive] = tree.first_child[alive[node]] + branch
            n_alive += 1
        node += 1
    return alive[:n_alive], first_child[:n_alive].copy()


@compiled
def _errors_if_given(
    tree: Tree, top: int, table: Presorted, given: Sample, estimates: Floats, confidence: Confidence
) -> float:
    """The estimated errors of the subtree at `top` if it had these cases. It is not altered.

    With its present `estimates`, the cases are added to those it has, which spares a deep tree
    a cubic cost. The answer is then NaN if a case meets an unknown value: shares would change.
    """
    adding = len(estimates) > 0
    errors, counts = 0.0, np.empty(tree.counts.shape[1])
    visits = [(top, given)]
    while len(visits):
        node, cases = visits.pop()
        if adding and len(cases.rows) == 0:
            errors += estimates[node]
            continue
        if tree.n_children[node] == 0:
            _count(cases, counts)
            for label in range(len(counts) if adding else 0):
                counts[label] += tree.counts[node, label]
            errors += _estimated_errors(counts, confidence)
            continue
        shares = np.empty(tree.n_children[node])
        starts = _divide(tree, node, table, cases, shares)
        if adding and starts[-2] < starts[-1]:
            return np.nan
        for branch in range(len(shares)):
            own = _branch(cases, starts, branch, shares[branch])
            visits.append((tree.first_child[node] + branch, own))
    return errors


@compiled
def _divide(tree: Tree, node: int, table: Presorted, cases: Sample, shares: Floats) -> Indices:
    """Reorder the cases by branch, unknowns last; fill `shares`; return where each run starts."""
    source, threshold = table.data[table.columns[tree.column[node]]], tree.threshold[node]
    allowance = tree.allowance[node]
    rows, labels, weights = cases.rows.copy(), cases.labels.copy(), cases.weights.copy()
    branches, starts = np.empty(len(rows), np.uint32), np.zeros(len(shares) + 2, np.intp)
    for case in range(len(rows)):
        value = source[rows[case]]
        if np.isnan(value):
            branches[case] = len(shares)
        else:
            branches[case] = value if np.isnan(threshold) else value - threshold >= allowance
        starts[branches[case]] += 1
    for branch in range(len(shares) + 1):
        starts[branch + 1] += starts[branch]
    for case in range(len(rows) - 1, -1, -1):
        starts[branches[case]] -= 1
        place = starts[branches[case]]
        cases.rows[place], cases.labels[place] = rows[case], labels[case]
        cases.weights[place] = weights[case]

    known = 0.0
    for branch in range(len(shares)):
        own = 0.0
        for weight in cases.weights[starts[branch] : starts[branch + 1]]:
            own += weight
        shares[branch], known = own, known + own
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known if known >= TOLERANCE else 1 / len(shares)
    return starts


@compiled
def _branch(cases: Sample, starts: Indices, branch: int, share: float) -> Sample:
    """One branch's run of the divided cases, with its share of the unknowns."""
    start, stop, unknowns = starts[branch], starts[branch + 1], starts[-2]
    if unknowns == starts[-1] or share <= TOLERANCE:
        return Sample(cases.rows[start:stop], cases.labels[start:stop], cases.weights[start:stop])
    size = stop - start + starts[-1] - unknowns
    own = Sample(np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size))
    for place in range(size):
        known = start + place < stop
        case = start + place if known else unknowns + start + place - stop
        own.rows[place], own.labels[place] = cases.rows[case], cases.labels[case]
        own.weights[place] = cases.weights[case] * (1.0 if known else share)
    return own


@compiled
def _other_branches(cases: Sample, starts: Indices, branch: int, share: float) -> Sample:
    """All that `_branch` leaves behind."""
    start, skipped = starts[branch], starts[branch + 1] - starts[branch]
    size = len(cases.rows) - skipped
    rest = Sample(np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size))
    for place in range(size):
        case = place if place < start else place + skipped
        rest.rows[place], rest.labels[place] = cases.rows[case], cases.labels[case]
        rest.weights[place] = cases.weights[case] * (1.0 if case < starts[-2] else 1 - share)
    return rest


@compiled
def _count(cases: Sample, counts: Floats) -> None:
    counts[:] = 0.0
    for case in range(len(cases.labels)):
        counts[cases.labels[case]] += cases.weights[case]


@compiled
def _weight_and_errors(counts: Floats) -> tuple[float, float]:
    total, heaviest = 0.0, 0.0
    for weight in counts:
        total += weight
        if weight - heaviest > TOLERANCE:
            heaviest = weight
    return total, total - heaviest


@compiled
def _estimated_errors(counts: Floats, confidence: Confidence) -> float:
    """A leaf's weight times the upper confidence limit of its error rate."""
    n, errors = _weight_and_errors(counts)
    if n < TOLERANCE:
        return 0.0
    whole, z = max(errors, 1.0), confidence.z
    if whole + 0.5 >= n:
        allowance = max(n - whole, 0.0)
    else:  # Wilson's limit with a continuity correction
        rate = (whole + 0.5) / n
        width = z * np.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
        allowance = n * (rate + z * z / (2 * n) + width) / (1 + z * z / n) - whole
    if errors < 1:  # the limit is exact at no errors; interpolate from there
        at_none = n * (1 - confidence.level ** (1 / n))
        allowance = at_none + errors * (allowance - at_none)
    return errors + allowance
