"""Checks on the arguments of the statistics. Each returns its argument in the form used inside."""

from collections.abc import Collection, Iterable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError, did_you_mean


def check_count(value: object, name: str) -> int:
    """A Python integer, so that products of counts cannot overflow."""
    if isinstance(value, int | np.integer | float | np.floating) and (
        value >= 0 and float(value).is_integer()
    ):
        return int(value)
    raise InputError(f"{name} must be one count (a whole number, 0 or more), not {value!r}.")


def check_pairs(cells: Iterable[object], name: str) -> tuple[int, int, int, int]:
    """The four cells of a paired table: both, first only, second only, neither."""
    counts = [check_count(cell, f"Each cell of {name}") for cell in cells]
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
        raise InputError(
            f"{name} must be 1 (positive), 0 (negative) or {'-1 or ' * unlabelled}NaN (unknown), "
            f"but it holds {values[~valid][0]:g}."
        )
    return ones, zeros


def check_risks(
    truth: ArrayLike, risks: ArrayLike, clusters: ArrayLike | None = None
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.intp] | None]:
    """The labels, risks and patients of the rows that have both a label and a risk."""
    y, p = check_columns(truth=truth, probabilities=risks)
    positive, negative = check_binary(y, "truth", unlabelled=True)
    known = (positive | negative) & ~np.isnan(p)
    patients = None if clusters is None else np.unique(clusters, return_inverse=True)[1][known]
    return y[known], p[known], patients
