"""A tree in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vestibstats.models.c45.tree import TOLERANCE, Tree
from vestibstats.models.encoding import Encoding, Floats, Indices

# For each column tested on the way to a node: a level, or the bounds (above, at most).
Path = dict[int, int | tuple[float, float]]


@dataclass(frozen=True)
class Wording:
    """Puts the paths of one tree into words. `labels` renames columns."""

    tree: Tree
    encoding: Encoding
    labels: Mapping[str, str]

    def leaves(self) -> Iterator[tuple[int, int, str]]:
        """Each leaf, from left to right: itself, the node that answers for it, its conditions."""
        for node, answering, path in self._walk():
            if not self.tree.n_children[node]:
                yield node, answering, " and ".join(self._conditions(path)) or "always"

    def reasons(self, matrix: Floats) -> Iterator[tuple[Indices, str]]:
        """Groups of rows, each with the conditions that lead it to a leaf or to an unknown."""
        arrived = {0: np.arange(len(matrix))}
        for node, _, path in self._walk():
            rows, conditions = arrived.pop(node), self._conditions(path)
            if not self.tree.n_children[node]:
                yield rows, " and ".join(conditions) or "always"
                continue
            column, threshold = self.tree.column[node], self.tree.threshold[node]
            values = matrix[rows, column]
            known = ~np.isnan(values)
            unknown = f"{self._name(column)} unknown (branches averaged)"
            yield rows[~known], " and ".join([*conditions, unknown])
            above = values - threshold >= self.tree.allowance[node]
            branches = values if np.isnan(threshold) else above
            for branch in range(self.tree.n_children[node]):
                arrived[self.tree.first_child[node] + branch] = rows[known & (branches == branch)]

    def _walk(self) -> Iterator[tuple[int, int, Path]]:
        tree = self.tree
        waiting: list[tuple[int, int, Path]] = [(0, 0, {})]
        while waiting:
            node, parent, path = waiting.pop()
            yield node, parent if tree.counts[node].sum() < TOLERANCE else node, path
            for branch in reversed(range(tree.n_children[node])):
                column, threshold = int(tree.column[node]), float(tree.threshold[node])
                step = _narrowed(path.get(column), threshold, branch)
                waiting.append((tree.first_child[node] + branch, node, path | {column: step}))

    def _conditions(self, path: Path) -> list[str]:
        return [self._condition(column, step) for column, step in path.items()]

    def _condition(self, column: int, step: int | tuple[float, float]) -> str:
        name = self._name(column)
        if isinstance(step, int):
            levels: Any = self.encoding.levels[column]
            return f"{name} = {levels[step]}"
        if ranked := self.encoding.ranked[column]:
            within = [str(level) for rank, level in enumerate(ranked) if step[0] < rank <= step[1]]
            return f"{name} = {_span(within)}"
        above, at_most = (f"{bound:.12g}" for bound in step)
        if step[0] == -np.inf:
            return f"{name} ≤ {at_most}"
        return f"{name} > {above}" if step[1] == np.inf else f"{above} < {name} ≤ {at_most}"

    def _name(self, column: int) -> str:
        name = self.encoding.names[column]
        return self.labels.get(name, name)


def _span(levels: list[str]) -> str:
    """Neighbouring levels of an ordered column."""
    return " or ".join(levels) if len(levels) <= 3 else f"{levels[0]} to {levels[-1]}"


def _narrowed(
    earlier: int | tuple[float, float] | None, threshold: float, branch: int
) -> int | tuple[float, float]:
    if np.isnan(threshold):
        return branch
    above, at_most = earlier if isinstance(earlier, tuple) else (-np.inf, np.inf)
    return (max(above, threshold), at_most) if branch else (above, min(at_most, threshold))
