"""The design effect, by which every statistic allows for several rows from one patient.

A row's influence is how far it pulls the estimate. If a patient's rows pull together, the
influences summed by patient vary more than independent rows would, and the ratio of the two
variances is the design effect. Each procedure divides its counts by it, which for a score or Wald
interval is the same as multiplying the critical value by its square root.

References: Rao and Scott 1992, Biometrics 48:577; Obuchowski 1997, Biometrics 53:567.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# Each row's patient, numbered from 0, or None where every row is a patient of its own.
Patients = Indices | None

# The worst case counts for as much as this many informative patients.
PRIOR_PATIENTS = 2
NO_INFLUENCE = 1e-8  # smaller influences are rounding errors


@dataclass(frozen=True, slots=True)
class Rows:
    """The rows behind a table of counts: the cell of each, in reading order, and its patient."""

    cells: Indices
    patients: Indices


def among(patients: Patients, chosen: Mask) -> Patients:
    return None if patients is None else patients[chosen]


def design_effect(influence: Floats, patients: Patients) -> float:
    """The factor by which shared patients multiply a variance. Influences must sum to zero.

    >>> influence = np.array([0.5, 0.5, -0.5, -0.5])
    >>> round(design_effect(influence, np.array([0, 0, 1, 1])), 6)
    2.0

    Two ears that always agree are worth one.
    """
    if patients is None or (sizes := np.bincount(patients)).max(initial=0) <= 1:
        return 1.0
    worst = float(sizes @ sizes / sizes.sum())
    if np.abs(influence).max() < NO_INFLUENCE:
        return worst
    totals, squares = np.bincount(patients, influence), np.bincount(patients, influence**2)
    observed = float(totals @ totals / squares.sum())
    return cautious_effect(observed, worst, _informative(sizes * squares))


def cautious_effect(observed: float, worst: float, informative: float) -> float:
    """Move an observed design effect towards that of fully correlated rows.

    This is the small-sample correction. A test with two errors says little about whether errors
    come in pairs, however many patients took it. The floor keeps an interval from closing when a
    few patients' rows happen to cancel.
    """
    trust = informative / (informative + PRIOR_PATIENTS)
    scale = trust * math.sqrt(observed) + (1 - trust) * math.sqrt(worst)
    return float(max(scale**2, 1 - trust))


def overlap_effect(first: Floats, second: Floats, patients: Patients) -> float:
    """The factor by which patients who count in two estimates multiply the variance of their sum.

    Each influence is zero on the other estimate's rows. It is 1 if no patient counts in both.
    """
    if patients is None:
        return 1.0
    one, other = np.bincount(patients, first), np.bincount(patients, second)
    if not (shared := one @ other):
        return 1.0
    squares = one**2 + other**2
    informative = _informative(squares)
    return float(1 + 2 * shared / squares.sum() * informative / (informative + PRIOR_PATIENTS))


def class_influence(positive: Mask, values: Floats) -> Floats:
    """Each row's influence on the sum of the two classes' means."""
    influence = np.empty(len(values))
    for own in (positive, ~positive):
        influence[own] = (values[own] - values[own].mean()) / own.mean()
    return influence


def class_effects(influence: Floats, positive: Mask, patients: Patients) -> tuple[float, float]:
    """The design effects of the positive and the negative rows, for a statistic that uses both."""
    overlap = overlap_effect(influence * positive, influence * ~positive, patients)
    cases, controls = (
        overlap * design_effect(influence[own], among(patients, own))
        for own in (positive, ~positive)
    )
    return cases, controls


def table_effect(rows: Rows | None, values: ArrayLike) -> float:
    """The design effect of a mean over a table. `values` has one a cell, NaN to leave it out."""
    if rows is None:
        return 1.0
    by_row = np.ravel(np.asarray(values, dtype=np.float64))[rows.cells]
    return mean_effect(by_row, rows.patients)


def mean_effect(values: Floats, patients: Patients) -> float:
    """The design effect of the mean of the values that are not NaN."""
    if patients is None or not (known := ~np.isnan(values)).any():
        return 1.0
    return design_effect(values[known] - values[known].mean(), patients[known])


def independent_rows(chosen: Mask, patients: Patients) -> float:
    """What the chosen rows are worth if those of one patient always agree."""
    count = int(chosen.sum())
    return count / design_effect(np.zeros(count), among(patients, chosen))


def _informative(contributions: Floats) -> float:
    """How many patients a variance rests on, by Satterthwaite's rule."""
    return float(contributions.sum() ** 2 / (contributions @ contributions))
