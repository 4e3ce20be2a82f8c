"""The subgroups and the sites within which accuracy is judged."""

from itertools import pairwise

import numpy as np
import pandas as pd

from vestibstats.cohort.chance import Codes
from vestibstats.cohort.columns import ColumnReader
from vestibstats.cohort.schema import CutOff
from vestibstats.errors import InputError
from vestibstats.tables.levels import read_levels
from vestibstats.tables.spelling import number_text
from vestibstats.tables.table import Table

MOST_SUBGROUPS = 30
MOST_NUMBERS_AS_GROUPS = 10
MOST_SITES = 200


def read_subgroups(
    table: Table, name: str, cuts: list[float] | None, reader: ColumnReader
) -> pd.Categorical:
    if cuts:
        ends = [number_text(cut) for cut in cuts]
        bands = [f"<{ends[0]}", *(f"{a} to <{b}" for a, b in pairwise(ends)), f"≥{ends[-1]}"]
        cut_offs = [CutOff(value=cut, equal_goes_up=True) for cut in cuts]
        numbers = reader.numbers(table, name, cut_offs)
        return pd.cut(numbers, [-np.inf, *cuts, np.inf], right=False, labels=bands)
    cells = reader.read(table, [name])[name]
    groups = pd.Categorical(cells)
    if cells.dtype == float:
        if len(groups.categories) > MOST_NUMBERS_AS_GROUPS:
            raise InputError(
                f"subgroups.{name} holds measurements, so it needs cut points, as in "
                f"`subgroups: {{{name}: [{cells.median():.3g}]}}`."
            )
        return groups.rename_categories(number_text)
    if len(groups.categories) > MOST_SUBGROUPS:
        raise InputError(
            f"subgroups.{name} has {len(groups.categories):,} categories; the limit is "
            f"{MOST_SUBGROUPS}. Merge some by giving them the same words under `value_labels`."
        )
    return groups


def read_sites(
    table: Table, name: str, clusters: Codes | None, reader: ColumnReader
) -> pd.Categorical:
    column = table[name]
    missing = reader.missing(column)
    if missing[column.codes].any():
        raise table.fault(
            column,
            missing,
            f"is no site. Fill it in, or leave such rows out with `exclude: {{{name}: NA}}`.",
        )
    most = min(MOST_SITES, len(table.rows) // 2)
    sites = read_levels(column, missing) if len(column.filled) <= 5 * most else None
    if sites is None or not 2 <= len(sites.categories) <= most:
        raise InputError(
            f"site: column {name!r} of {table.source} must hold from 2 to {MOST_SITES} sites, "
            "with several patients at each. Name another column, or remove `site`."
        )
    if clusters is not None:
        first = np.unique(clusters, return_index=True)[1][clusters]
        if (moved := np.flatnonzero(sites.codes != sites.codes[first])).size:
            raise InputError(
                f"{table.source}, rows {table.rows[first[moved[0]]]} and {table.rows[moved[0]]} "
                "are one patient at two sites, so a site could not be left out. Give each patient "
                "one site or, if the sites number their patients alike, ids of their own."
            )
    return sites
