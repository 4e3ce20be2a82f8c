"""Checks on loaded trees. Compiled code follows their indices without looking."""

from typing import Any

import numpy as np

from vestibstats.models.c45 import C45Classifier
from vestibstats.models.c45.tree import TOLERANCE, Tree
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.stacking.boost import BoostedScore
from vestibstats.models.stacking.kernel import N_BINS, N_LEAVES


def check_bounds(part: Any) -> None:
    sound = True
    if isinstance(part, BoostedScore):
        sound = _boosted(part)
    elif isinstance(part, C45Classifier):
        sound = _tree(part.tree_, part.encoding_.n_levels)
    elif isinstance(part, CoTrainingClassifier):
        sound = _learners(part)
    if not sound:
        raise ValueError(f"{type(part).__name__} points outside itself.")


def _within(indices: Any, size: int) -> bool:
    return bool(indices.dtype == np.int64 and ((indices >= 0) & (indices < size)).all())


def _boosted(score: BoostedScore) -> bool:
    n_trees = len(score.splits)
    return (
        score.splits.shape == (n_trees, N_LEAVES - 1, 3)
        and score.leaves.shape == (n_trees, N_LEAVES)
        and _within(score.splits[..., 0], len(score.features))
        and _within(score.splits[..., 2], 2)
        and all(own.edges.size == len(own.edges) < N_BINS for own in score.features)
    )


def _tree(tree: Tree, n_levels: Any) -> bool:
    n_nodes = len(tree.column)
    shapes = {own.shape for name, own in tree._asdict().items() if name != "counts"}
    if shapes != {(n_nodes,)} or tree.counts.shape != (n_nodes, 2):
        return False
    tests = np.flatnonzero(tree.n_children)
    columns, first, sizes = tree.column[tests], tree.first_child[tests], tree.n_children[tests]
    if not (
        _within(columns, len(n_levels)) and _within(first, n_nodes) and _within(sizes, n_nodes)
    ):
        return False
    children = [
        child for at, size in zip(first, sizes, strict=True) for child in range(at, at + size)
    ]
    return bool(
        tree.counts[0].sum() >= TOLERANCE
        and (sizes == np.where(np.isnan(tree.threshold[tests]), n_levels[columns], 2)).all()
        and (first > tests).all()
        and sorted(children) == list(range(1, n_nodes))  # each has one parent
    )


def _learners(model: CoTrainingClassifier) -> bool:
    """Each tree reads its test's columns straight from the whole table."""
    encoding = model.encoding_
    sizes = {len(own) for own in (encoding.names, encoding.levels, encoding.ranked)}
    if len(sizes) > 1 or any(map(all, zip(encoding.levels, encoding.ranked, strict=True))):
        return False
    return all(_within(own, len(encoding.names)) for own in model.columns_.values()) and all(
        tree is None or tree.encoding_ == encoding.select(model.columns_[test])
        for run in model.learners_.values()
        for test, tree in run.items()
    )
