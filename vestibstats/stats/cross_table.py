"""The square table of two raters' calls, from which agreement is measured."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_clusters, check_columns, check_count
from vestibstats.stats.clusters import Floats, Mask, Patients, Rows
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
    calls = check_columns(first=first, second=second)
    patients = check_clusters(clusters, first=first, second=second)
    (scale,) = check_columns(grades=grades)
    if not 2 <= len(scale) == len(set(scale)):
        raise InputError("grades must list at least two different calls, such as [0, 1, 2].")
    masks = [[own == grade for grade in scale] for own in calls]
    for own, graded in zip(calls, masks, strict=True):
        if len(strays := own[~np.any([*graded, np.isnan(own)], axis=0)]):
            allowed = ", ".join(f"{grade:g}" for grade in scale)
            raise InputError(
                f"Each call must be {allowed} or NaN (none), but one is {strays[0]:g}."
            )
    return tabulate(masks[0], masks[1], patients)


def tabulate(first: Sequence[Mask], second: Sequence[Mask], patients: Patients) -> CrossTable:
    """Unchecked. Each rater has a mask for each call, and a row in none of them is left out."""
    counts = np.array([[np.count_nonzero(a & b) for b in second] for a in first], np.float64)
    if patients is None:
        return CrossTable(counts)
    kept = np.any(first, axis=0) & np.any(second, axis=0)
    cells = np.argmax(first, axis=0) * len(second) + np.argmax(second, axis=0)
    return CrossTable(counts, Rows(cells[kept], patients[kept]))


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
