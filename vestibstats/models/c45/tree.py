"""A tree as flat arrays, and the probabilities that it gives."""

from typing import NamedTuple

import numpy as np

from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.jit import compiled

TOLERANCE = 1e-6  # weights and gains closer than this count as equal


class Tree(NamedTuple):
    """An entry a node. Node 0 is the root; siblings are adjacent, and follow their parent."""

    column: Indices
    threshold: Floats  # NaN for a nominal test, whose branches are the levels
    first_child: Indices
    n_children: Indices  # 0 for a leaf
    share: Floats  # of the parent's weight among cases with a known value
    counts: Floats  # nodes by classes: the training weight
    allowance: Floats  # a value less than this far above the threshold counts as equal to it


def likeliest(weights: Floats) -> Indices:
    """The heaviest class of each row. A later class must beat an earlier one."""
    winner = np.zeros(len(weights), np.intp)
    heaviest = weights[:, 0]
    for label in range(1, weights.shape[1]):
        beats = weights[:, label] - heaviest > TOLERANCE
        winner[beats] = label
        heaviest = np.where(beats, weights[:, label], heaviest)
    return winner


@compiled
def probabilities(tree: Tree, data: Floats, columns: Indices, rows: Indices) -> Floats:
    """Class probabilities of `rows`. The tree's column j is `data[columns[j]]`."""
    n_nodes, n_classes = tree.counts.shape
    weight = np.zeros(n_nodes)
    for node in range(n_nodes):
        for label in range(n_classes):
            weight[node] += tree.counts[node, label]

    found = np.zeros((len(rows), n_classes))
    waiting, waiting_share = np.empty(n_nodes, np.intp), np.empty(n_nodes)
    for position in range(len(rows)):
        waiting[0], waiting_share[0], n_waiting = 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            node, share = waiting[n_waiting], waiting_share[n_waiting]
            while tree.n_children[node]:
                value = data[columns[tree.column[node]], rows[position]]
                first, threshold = tree.first_child[node], tree.threshold[node]
                if np.isnan(value):
                    for child in range(first, first + tree.n_children[node]):
                        if weight[child] >= TOLERANCE:
                            waiting[n_waiting] = child
                            waiting_share[n_waiting] = share * tree.share[child]
                            n_waiting += 1
                    share = 0.0
                    break
                above = value - threshold >= tree.allowance[node]
                branch = int(value) if np.isnan(threshold) else int(above)
                if weight[first + branch] < TOLERANCE:  # an empty leaf answers as its parent
                    break
                node = first + branch
            for label in range(n_classes):
                found[position, label] += share * tree.counts[node, label] / weight[node]
    return found
