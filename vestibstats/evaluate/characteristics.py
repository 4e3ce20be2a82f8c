"""Each measure in each group of patients: quartiles, or counts by level.

A row's `test` is the column, and its `n` the number of recorded values.
"""

from collections.abc import Mapping
from dataclasses import replace
from math import nan

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from vestibstats.cohort.cohort import Cohort
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients

QUARTILES = {quantities.MEDIAN: 0.5, quantities.Q1: 0.25, quantities.Q3: 0.75}
MOST_LEVELS = 8
# A summary of fewer patients, or a rare level of free text, would come close to a patient's row.
FEWEST_SUMMARISED = 5


def characteristic_rows(cohort: Cohort, groups: Mapping[Patients, NDArray[np.bool_]]) -> list[Row]:
    large = {name: mask for name, mask in groups.items() if mask.sum() >= FEWEST_SUMMARISED}
    rows = []
    for column, values in cohort.X.items():
        recorded, levels = values.notna().to_numpy(), _levels(values)
        for group, members in large.items():
            key = Key(Family.CHARACTERISTICS, "", quantities.MISSING, column, patients=group)
            chosen = members & recorded
            size = int(members.sum())
            rows.append(Row.counted(key, size - int(chosen.sum()), size))
            if levels is None:
                rows += _quartile_rows(key, values.array[chosen])
            else:
                rows += _level_rows(key, levels[0], levels[1][chosen])
    return rows


def _levels(values: pd.Series) -> tuple[list[str], NDArray[np.integer]] | None:
    """The measures that name a column's levels, and each patient's place among them."""
    if not values.count():
        return None
    if not isinstance(values.dtype, pd.CategoricalDtype):
        numbers, low, high = values.to_numpy(), values.min(), values.max()
        if ((numbers > low) & (numbers < high)).any():
            return None
        names = [f"{np.format_float_positional(v, trim='-')}" for v in sorted({low, high})]
        return names, (numbers > low).astype(np.int8)
    codes, levels = values.cat.codes.to_numpy(), values.cat.categories
    sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
    kept = used = np.flatnonzero(sizes)
    if len(used) > MOST_LEVELS:
        commonest = np.argsort(-sizes, kind="stable")[: MOST_LEVELS - 1]
        kept = np.sort(commonest[sizes[commonest] >= FEWEST_SUMMARISED])
    place = np.full(len(levels) + 1, len(kept))  # the last one serves the code of a missing value
    place[kept] = np.arange(len(kept))
    names = [f"{levels[code]}" for code in kept]
    return names + [""] * (len(kept) < len(used)), place[codes]


def _quartile_rows(key: Key, values: ArrayLike) -> list[Row]:
    size = np.size(values)
    if size < FEWEST_SUMMARISED:
        note = f"not estimable: fewer than {FEWEST_SUMMARISED} values"
        return [
            Row(replace(key, measure=name), nan, n=size, method="quantile", note=note)
            for name in QUARTILES
        ]
    quartiles = np.quantile(np.asarray(values), list(QUARTILES.values())).tolist()
    return [
        Row(replace(key, measure=name), value, n=size, method="quantile")
        for name, value in zip(QUARTILES, quartiles, strict=True)
    ]


def _level_rows(key: Key, names: list[str], places: NDArray[np.integer]) -> list[Row]:
    size, counts = len(places), np.bincount(places, minlength=len(names)).tolist()
    return [
        Row.fraction(
            replace(key, measure=quantities.LEVEL if name else quantities.OTHER_LEVELS, level=name),
            count,
            size,
        )
        for name, count in zip(names, counts, strict=True)
    ]
