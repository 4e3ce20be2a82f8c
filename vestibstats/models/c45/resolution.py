"""How close two values of a column must be to count as equal."""

import numpy as np

from vestibstats.models.c45.presorted import Cases
from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.jit import compiled

_J48_GAP = 1e-5
_ROUNDING = 1e-12  # of a column's typical value: what arithmetic alone may put between equals
_SAFE_VALUE = 0.5  # from here up, J48's gap spares five significant digits
_SMALL_VALUE = 0.01  # a column that stays below this is in a small unit
_MOST_MERGED = 0.1  # the share of neighbouring values that J48's gap may merge


@compiled
def least_gaps(cases: Cases, n_levels: Indices, as_j48: bool) -> Floats:
    """For each column, the distance up to which no cut separates two values.

    J48 uses one fixed distance, which erases a column in a small unit such as mol/L. With
    `as_j48` it is kept for the columns of ordinary scale. Otherwise only rounding is forgiven.
    """
    gaps = np.full(len(n_levels), _J48_GAP)
    for column in range(len(n_levels)):
        values = cases.values[column, : cases.n_known[column]]
        if n_levels[column] or len(values) == 0 or values[0] == values[-1]:
            continue
        quarter = len(values) // 4
        typical = max(abs(values[quarter]), abs(values[-1 - quarter]))
        if typical == 0:
            typical = max(abs(values[0]), abs(values[-1]))
        gaps[column] = _ROUNDING * typical
        if as_j48 and (typical >= _SAFE_VALUE or _is_coarse(values)):
            gaps[column] = max(gaps[column], _J48_GAP)
    return gaps


@compiled
def _is_coarse(ascending: Floats) -> bool:
    distinct, merged = 0, 0
    for position in range(len(ascending) - 1):
        step = ascending[position + 1] - ascending[position]
        distinct += step > 0
        merged += (step > 0) & (step <= _J48_GAP)
    largest = max(abs(ascending[0]), abs(ascending[-1]))
    return bool(largest >= _SMALL_VALUE and merged <= _MOST_MERGED * distinct)
