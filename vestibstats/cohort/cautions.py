"""Warnings about a cohort that can be analysed, but whose results may mislead."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.cohort.chance import as_numbers
from vestibstats.tables.column import Floats
from vestibstats.tables.spelling import quoted

NEARLY_PERFECT = 0.95  # Youden's J
LOPSIDED = 0.2  # the share of one class that took a test which nobody of the other took
FEWEST_IN_A_CLASS = 10  # with fewer, chance alone separates the classes
MOST_IN_A_CLASS = 5_000  # enough to see a near-perfect predictor


def idle_columns(X: pd.DataFrame) -> list[str]:
    empty, constant = [], []
    for name, cells in X.items():
        values = as_numbers(cells)
        lowest = np.fmin.reduce(values)
        if np.isnan(lowest):
            empty.append(name)
        elif lowest == np.fmax.reduce(values):
            constant.append(name)
    idle = {"No patient has a value for": empty, "Every recorded value is the same in": constant}
    return [f"{words} {quoted(names)}." for words, names in idle.items() if names]


def leaks(X: pd.DataFrame, y: NDArray[np.int8], defined_by: list[str]) -> list[str]:
    """Columns that give the outcome away, by their values or by being filled at all."""
    classes = [_spread(np.flatnonzero(y == label)) for label in (1, 0)]
    if min(map(len, classes)) < FEWEST_IN_A_CLASS:
        return []
    by_value, by_absence, one_class = [], [], []
    for name, cells in X.items():
        numbers = as_numbers(cells)
        positives, negatives = (numbers[rows] for rows in classes)
        gap = abs(np.isnan(positives).mean() - np.isnan(negatives).mean())
        positives, negatives = (own[~np.isnan(own)] for own in (positives, negatives))
        fewer, more = sorted((len(positives), len(negatives)))
        if gap >= NEARLY_PERFECT:
            by_absence.append(name)
        elif gap >= LOPSIDED and fewer == 0 and more >= FEWEST_IN_A_CLASS:
            one_class.append(name)
        testable = name not in defined_by and fewer >= FEWEST_IN_A_CLASS
        if testable and _best_youden(positives, negatives, cells.dtype) >= NEARLY_PERFECT:
            by_value.append(name)
    warnings = []
    if one_class:
        warnings.append(
            f"Only patients of one class have a value for {quoted(one_class)}, so being tested "
            "gives the diagnosis away and accuracy is overstated. Take such columns out of `tests`."
        )
    if by_value:
        warnings.append(
            f"The outcome is predicted almost perfectly by one column alone: {quoted(by_value)}. "
            "If it was used to define the outcome, list it under outcome.defined_by; if it was "
            "recorded after the diagnosis, take it out of `tests`."
        )
    if by_absence:
        warnings.append(
            "The outcome is predicted almost perfectly by whether a column is missing: "
            f"{quoted(by_absence)}. If the diagnosis decided who was tested, accuracy is "
            "overstated."
        )
    return warnings


def _spread(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[:: len(rows) // MOST_IN_A_CLASS + 1]


def _best_youden(positives: Floats, negatives: Floats, dtype: object) -> float:
    """Of the best threshold, or of the best split of the levels."""
    classes = (positives, negatives)
    if isinstance(dtype, pd.CategoricalDtype):
        levels = len(dtype.categories)
        shares = [np.bincount(own.astype(int), minlength=levels) / len(own) for own in classes]
        return float((shares[0] - shares[1]).clip(min=0).sum())
    cuts = np.union1d(positives, negatives)
    below = [np.searchsorted(np.sort(own), cuts, side="right") / len(own) for own in classes]
    return float(np.abs(below[0] - below[1]).max())
