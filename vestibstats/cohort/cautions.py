"""Warnings about a cohort that can be analysed, but whose results may mislead."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.cohort.chance import as_numbers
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
    positives, negatives = (X.iloc[_spread(np.flatnonzero(y == label))] for label in (1, 0))
    if min(len(positives), len(negatives)) < FEWEST_IN_A_CLASS:
        return []
    by_value = [
        name
        for name in X.columns
        if name not in defined_by
        and _best_youden(positives[name], negatives[name]) >= NEARLY_PERFECT
    ]
    gap = (positives.isna().mean() - negatives.isna().mean()).abs()
    by_absence = list(X.columns[gap >= NEARLY_PERFECT])
    fewer, more = np.sort([positives.count(), negatives.count()], axis=0)
    lopsided = (fewer == 0) & (more >= FEWEST_IN_A_CLASS) & (gap >= LOPSIDED)
    one_class = [name for name in X.columns[lopsided] if name not in by_absence]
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


def _best_youden(positives: pd.Series, negatives: pd.Series) -> float:
    """Of the best threshold, or of the best split of the levels."""
    first, second = (np.sort(v[~np.isnan(v)]) for v in map(as_numbers, (positives, negatives)))
    if min(len(first), len(second)) < FEWEST_IN_A_CLASS:
        return 0
    if isinstance(positives.dtype, pd.CategoricalDtype):
        levels = len(positives.dtype.categories)
        shares = [np.bincount(v.astype(int), minlength=levels) / len(v) for v in (first, second)]
        return float((shares[0] - shares[1]).clip(min=0).sum())
    cuts = np.concatenate([first, second])
    below = [
        np.searchsorted(values, cuts, side="right") / len(values) for values in (first, second)
    ]
    return float(np.abs(below[0] - below[1]).max())
