"""Checks on the arguments of the statistics. Each returns its argument in the form used inside."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError, did_you_mean
from vestibstats.stats.clusters import Floats, Mask, Patients, among
from vestibstats.stats.labelled_table import by_labels


def check_count(value: object, name: str) -> int:
    """A Python integer, so that products of counts cannot overflow."""
    if isinstance(value, int | np.integer | float | np.floating) and (
        value >= 0 and float(value).is_integer()
    ):
        return int(value)
    raise InputError(f"{name} must be one count (a whole number, 0 or more), not {value!r}.")


def check_pairs(cells: Iterable[object], name: str) -> tuple[int, int, int, int]:
    """The four cells of a paired table: both, first only, second only, neither."""
    table = by_labels(cells, "positive first")
    flat = np.ravel(table) if getattr(table, "shape", None) == (2, 2) else table
    counts = [check_count(cell, f"Each cell of {name}") for cell in flat]
    if len(counts) != 4:
        raise InputError(f"{name} needs four counts: both, first only, second only, neither.")
    return counts[0], counts[1], counts[2], counts[3]


def check_share(value: object, name: str, example: float) -> float:
    """A number strictly between 0 and 1."""
    if isinstance(value, float | Real) and 0 < float(value) < 1:
        return float(value)
    raise InputError(f"{name} must lie between 0 and 1, such as {example}, not {value!r}.")


def check_level(level: object) -> float:
    return check_share(level, "The confidence level", 0.95)


def check_method(method: str, known: Collection[str]) -> None:
    if method not in known:
        raise InputError(
            f"There is no method {method!r} here; the choices are {', '.join(known)}."
            + did_you_mean(str(method), known)
        )


def check_columns(**columns: ArrayLike) -> list[NDArray[np.float64]]:
    """Equally long vectors of numbers, one value a patient."""
    _check_indexes(columns)
    vectors = []
    for name, column in columns.items():
        try:
            vectors.append(np.asarray(column, dtype=np.float64))
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold numbers, with NaN where unknown.") from error
    if any(vector.ndim != 1 or vector.shape != vectors[0].shape for vector in vectors):
        shapes = ", ".join(f"{name} {v.shape}" for name, v in zip(columns, vectors, strict=True))
        raise InputError(f"Give one value for each patient; the shapes are {shapes}.")
    return vectors


def check_binary(
    values: NDArray[np.float64], name: str, unlabelled: bool = False
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Masks of the ones and of the zeros. The rest must be NaN, or -1 if `unlabelled` allows."""
    ones, zeros = values == 1, values == 0
    valid = ones | zeros | np.isnan(values)
    if unlabelled:
        valid |= values == -1
    if not valid.all():
        unknown = "-1 or NaN" if unlabelled else "NaN"
        raise InputError(
            f"{name} must be 1 (positive), 0 (negative) or {unknown} (unknown), "
            f"but it holds {values[~valid][0]:g}."
        )
    return ones, zeros


def check_labels(
    labels: ArrayLike, name: str, **columns: ArrayLike
) -> tuple[NDArray[np.intp], list[object]]:
    """Each row's number among the sorted labels, -1 where it has none, and those labels."""
    import pandas as pd

    _check_indexes({**columns, name: labels})
    if np.ndim(labels) != 1 or any(np.shape(labels) != np.shape(c) for c in columns.values()):
        raise InputError(f"{name} must have one value for each row.")
    codes, distinct = pd.factorize(pd.Series(labels), sort=True)
    return codes, distinct.tolist()


def check_clusters(clusters: ArrayLike | None, **columns: ArrayLike) -> Patients:
    """Each row's patient as a number, or None if no patient has two of the columns' rows."""
    if clusters is None:
        return None
    patients, distinct = check_labels(clusters, "clusters", **columns)
    if (patients < 0).any():
        raise InputError("clusters has a missing value. Give every row its patient's identifier.")
    return patients if len(distinct) < len(patients) else None


def check_scores(
    truth: ArrayLike, clusters: ArrayLike | None, **scores: ArrayLike
) -> tuple[Mask, list[Floats], Patients]:
    """Who is positive, their scores and their patients, on labelled rows that have every score."""
    labels, *columns = check_columns(truth=truth, **scores)
    patients = check_clusters(clusters, truth=truth, **scores)
    positive, negative = check_binary(labels, "truth", unlabelled=True)
    kept = (positive | negative) & ~np.isnan(columns).any(axis=0)
    return positive[kept], [column[kept] for column in columns], among(patients, kept)


def check_risks(
    truth: ArrayLike, risks: ArrayLike, clusters: ArrayLike | None = None
) -> tuple[Floats, Floats, Patients]:
    """As `check_scores`, for probabilities, with the truth as 1 and 0."""
    positive, (p,), patients = check_scores(truth, clusters, probabilities=risks)
    if ((p < 0) | (p > 1)).any():
        raise InputError("probabilities must lie from 0 to 1. Convert scores or percentages first.")
    return positive.astype(np.float64), p, patients


def _check_indexes(columns: Mapping[str, Any]) -> None:
    """Refuse pandas Series whose positions and labels would pair the rows differently."""
    indexes = [(name, c.index) for name, c in columns.items() if hasattr(c, "iloc")]
    for (first, one), (second, other) in combinations(indexes, 2):
        if len(one) != len(other) or one.equals(other):
            continue
        # A Series made afresh from an array has only positions, unless the other reorders them.
        fresh = any(list(index) == list(range(len(index))) for index in (one, other))
        if not fresh or set(one) == set(other):
            raise InputError(
                f"{first} and {second} have different indexes, so their rows may not match. Align "
                f"them with {second}.reindex({first}.index), or pass .to_numpy() to go by position."
            )
