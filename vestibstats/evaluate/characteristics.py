"""Each column in each class of patients: quartiles, or counts by level.

A row's `test` is the column, and its `n` the number of recorded values. No row describes fewer
patients than `statistics.smallest_group`, or lets such a count be found by subtraction.
"""

from collections.abc import Mapping
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.models.encoding import Indices
from vestibstats.results import quantities
from vestibstats.results.calls import Floats, Mask
from vestibstats.results.estimates import TOO_FEW, WITHHELD, Row
from vestibstats.results.keys import Family, Key, Patients

# Each quantile, and how many times the smallest group it needs so that no side of it is smaller.
QUANTILES = {quantities.MEDIAN: (0.5, 2), quantities.Q1: (0.25, 4), quantities.Q3: (0.75, 4)}
MOST_LEVELS = 8


def characteristic_rows(cohort: Cohort, groups: Mapping[Patients, Mask]) -> list[Row]:
    fewest, rows = cohort.study.statistics.smallest_group, []
    groups = {patients: members for patients, members in groups.items() if members.any()}
    unclear = {cohort.tests[test][0]: own.to_numpy() for test, own in cohort.indeterminate.items()}
    for column, values in [*cohort.described.items(), *cohort.X.items()]:
        recorded = values.notna().to_numpy()
        keys = {
            own: Key(Family.CHARACTERISTICS, "", quantities.MISSING, column, patients=own)
            for own in groups
        }
        absent = ~recorded & ~unclear.get(column, np.False_)
        for patients, members in groups.items():
            rows.append(
                Row.counted(keys[patients], int((members & absent).sum()), int(members.sum()))
            )
        if (levels := _levels(values, fewest)) is None:
            numbers = values.to_numpy()
            for patients, members in groups.items():
                rows += _quantile_rows(keys[patients], numbers.compress(members & recorded), fewest)
            continue
        names, places = levels
        counts = np.array(
            [np.bincount(places[own & recorded], minlength=len(names)) for own in groups.values()]
        )
        rows += _level_rows(list(keys.values()), names, counts, fewest)
    return rows


def _levels(values: pd.Series, fewest: int) -> tuple[list[str], Indices] | None:
    """The names of a column's levels, and each patient's place among them; None for a measurement.

    Rare levels are pooled under a blank name, since the name alone could point to a patient.
    """
    if not values.count():
        return None
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, names = values.cat.codes.to_numpy(), list(map(str, values.cat.categories))
    else:
        numbers, low, high = values.to_numpy(), values.min(), values.max()
        if ((numbers > low) & (numbers < high)).any():
            return None
        codes = np.where(np.isnan(numbers), -1, numbers > low)
        names = [np.format_float_positional(np.float32(own), trim="-") for own in (low, high)]
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    used = np.count_nonzero(sizes)
    commonest = np.argsort(-sizes, kind="stable")[: MOST_LEVELS - (used > MOST_LEVELS)]
    kept = np.sort(commonest[sizes[commonest] >= fewest])
    place = np.full(len(names) + 1, len(kept))  # the last one serves the code of a missing value
    place[kept] = np.arange(len(kept))
    pooled = [""] if len(kept) < used else []
    return [names[code] for code in kept] + pooled, place[codes]


def _quantile_rows(key: Key, values: Floats, fewest: int) -> list[Row]:
    shares = [share for share, _ in QUANTILES.values()]
    # Sorting first is faster than leaving np.quantile to partition at so many places.
    found = np.quantile(np.sort(values), shares) if len(values) else np.full(len(shares), nan)
    return [
        Row(replace(key, measure=measure), float(value), n=len(values), method="quantile")
        if fewest == 1 or len(values) >= times * fewest
        else Row.withheld(replace(key, measure=measure), WITHHELD, len(values))
        for (measure, (_, times)), value in zip(QUANTILES.items(), found, strict=True)
    ]


def _level_rows(keys: list[Key], names: list[str], counts: Indices, fewest: int) -> list[Row]:
    """`counts` has a row for each of `keys`, everyone first, and a column for each level."""
    small = (counts > 0) & (counts < fewest)
    hidden = small.copy()
    for own, flags in zip(counts, hidden, strict=True):
        if flags.sum() == 1 and (others := np.flatnonzero((own > 0) & ~flags)).size:
            flags[others[np.argmin(own[others])]] = True  # or the group's total would give it away
    hidden[0] = hidden.any(axis=0)
    rows = []
    for (group, level), count in np.ndenumerate(counts):
        measure = quantities.LEVEL if names[level] else quantities.OTHER_LEVELS
        key = replace(keys[group], measure=measure, level=names[level])
        size = int(counts[group].sum())
        if hidden[group, level]:
            rows.append(Row.withheld(key, TOO_FEW if small[group, level] else WITHHELD, size))
        else:
            rows.append(Row.fraction(key, int(count), size))
    return rows
