"""Columns sorted once, from which any number of trees draw their training cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vestibstats.models.c45.tree import Tree
from vestibstats.models.encoding import Floats, Indices, Mask
from vestibstats.models.jit import compiled

Ids = NDArray[np.uint32]  # unsigned, so that numba does not test for a negative index


class Presorted(NamedTuple):
    """Some columns of a table. Only the order is stored: four bytes for a filled cell."""

    data: Floats  # the whole table, columns by rows
    columns: Indices
    order: Ids  # for each column in turn, its rows with a known value, ascending by value
    starts: Indices  # where each column begins in `order`, then the end


class Cases(NamedTuple):
    """The cases at a node. Column j lists its first `n_known[j]` values in ascending order."""

    labels: Ids
    weights: Floats
    values: Floats  # columns by cases
    ids: Ids  # the case that each value belongs to
    n_known: Indices


def presort(data: Floats, columns: Indices) -> Presorted:
    orders = []
    for column in columns:
        known = np.flatnonzero(~np.isnan(data[column]))  # NaN would also slow NumPy's sort
        orders.append(known[np.argsort(data[column, known])].astype(np.uint32))
    starts = np.cumsum([0, *map(len, orders)], dtype=np.intp)
    return Presorted(data, columns, np.concatenate(orders), starts)


def without_columns(table: Presorted, blank: Mask) -> Presorted:
    """The table as if those of its columns were empty, so that no tree tests them."""
    sizes = np.diff(table.starts)
    starts = np.cumsum([0, *np.where(blank, 0, sizes)], dtype=np.intp)
    return table._replace(order=table.order[np.repeat(~blank, sizes)], starts=starts)


@compiled
def draw_cases(table: Presorted, rows: Ids, labels: Ids, weights: Floats) -> Cases:
    """The cases at the root. `rows` ascend, and may repeat."""
    first_id = np.zeros(table.data.shape[1], np.uint32)
    copies = np.zeros(table.data.shape[1], np.uint32)
    for case in range(len(rows) - 1, -1, -1):
        first_id[rows[case]] = case
        copies[rows[case]] += 1

    shape = (len(table.columns), len(rows) + 1)  # a spare slot saves a branch below
    values, ids = np.empty(shape), np.empty(shape, np.uint32)
    n_known = np.empty(len(table.columns), np.intp)
    for column in range(len(table.columns)):
        source, own_values, own_ids = table.data[table.columns[column]], values[column], ids[column]
        filled = 0
        for row in table.order[table.starts[column] : table.starts[column + 1]]:
            own_values[filled], own_ids[filled] = source[row], first_id[row]
            if copies[row] > 1:
                for copy in range(1, copies[row]):
                    own_values[filled + copy] = source[row]
                    own_ids[filled + copy] = first_id[row] + copy
            filled += copies[row]
        n_known[column] = filled
    return Cases(labels.copy(), weights.copy(), values, ids, n_known)


@compiled
def lower_thresholds(tree: Tree, table: Presorted, rows: Ids) -> None:
    """Move each threshold down to the nearest value among the training `rows`."""
    trains = np.zeros(table.data.shape[1], np.uint32)
    for row in rows:
        trains[row] = 1
    for node in range(len(tree.column)):
        if tree.n_children[node] == 0 or np.isnan(tree.threshold[node]):
            continue
        column = tree.column[node]
        source = table.data[table.columns[column]]
        low, high = table.starts[column], table.starts[column + 1]
        while high - low > 1:
            middle = (low + high) // 2
            if source[table.order[middle]] - tree.threshold[node] < tree.allowance[node]:
                low = middle
            else:
                high = middle
        while not trains[table.order[low]]:
            low -= 1
        tree.threshold[node] = source[table.order[low]]
