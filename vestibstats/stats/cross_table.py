"""The square table of two raters' calls, from which agreement is measured."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_clusters, check_columns, check_count
from vestibstats.stats.clusters import Floats, Rows
from vestibstats.stats.labelled_table import Order, by_labels


@dataclass(frozen=True, slots=True, eq=False)
class CrossTable:
    """Counts with the first rater in the rows, and the rows behind them if they share patients."""

    counts: Floats
    rows: Rows | None = field(default=None, repr=False)


Table = CrossTable | ArrayLike


def cross_table(
    first: ArrayLike,
    second: ArrayLike,
    clusters: ArrayLike | None = None,
    grades: Sequence[float] = (1, 0),
) -> CrossTable:
    """Count the rows that both raters called. `grades` lists the possible calls, in order.

    >>> cross_table([1, 1, 0, 0, 1], [1, 0, 0, 0, float("nan")]).counts.tolist()
    [[1.0, 1.0], [0.0, 2.0]]
    """
    calls = np.array(check_columns(first=first, second=second))
    patients = check_clusters(clusters, first=first, second=second)
    (scale,) = check_columns(grades=grades)
    if not 2 <= len(scale) == len(set(scale)):
        raise InputError("grades must list at least two different calls, such as [0, 1, 2].")
    if len(strays := calls[~np.isin(calls, scale) & ~np.isnan(calls)]):
        allowed = ", ".join(f"{grade:g}" for grade in scale)
        raise InputError(f"Each call must be {allowed} or NaN (none), but one is {strays[0]:g}.")
    kept, size = ~np.isnan(calls).any(axis=0), len(scale)
    row, column = (calls[:, kept, None] == scale).argmax(axis=2)
    cells = row * size + column
    counts = np.bincount(cells, minlength=size**2).reshape(size, size).astype(np.float64)
    return CrossTable(counts, None if patients is None else Rows(cells, patients[kept]))


def square_table(table: Table, order: Order) -> tuple[Floats, Rows | None]:
    """The checked counts, as floats so that their products cannot overflow, and their rows."""
    if isinstance(table, CrossTable):
        return table.counts, table.rows
    cells = np.asarray(by_labels(table, order), dtype=object)
    if cells.shape == (4,):
        cells = cells.reshape(2, 2)
    if cells.ndim != 2 or not 2 <= cells.shape[0] == cells.shape[1]:
        raise InputError(
            f"Give a square table of counts, such as [[40, 9], [6, 45]]; it is {cells.shape}."
        )
    counts = [check_count(cell, "Each cell of the table") for cell in cells.flat]
    return np.array(counts, dtype=np.float64).reshape(cells.shape), None
