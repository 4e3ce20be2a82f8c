"""Each row's calls and groups, as predictions.csv and external.csv hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.results.calls import Calls, Floats, Mask


def predictions_table(
    cohort: Cohort, all_calls: Sequence[Calls], hidden: Mask, folds: Floats | None = None
) -> pd.DataFrame:
    folds = np.full(len(cohort.y), np.nan) if folds is None else folds
    columns = {
        "row": cohort.rows,
        **({} if cohort.ids is None else {"id": cohort.ids.to_numpy()}),
        "fold": pd.array(folds, dtype="Int16"),
        "truth": pd.array(np.where(cohort.y < 0, np.nan, cohort.y), dtype="Int8"),
        "hidden": hidden.astype(np.int8),
        "tests_taken": cohort.tests_taken,
        **_groups(cohort),
    }
    for calls in all_calls:
        if not calls.scores_only:
            columns[calls.column] = pd.array(calls.values, dtype="Int8")
        if calls.scores is not None:
            columns[calls.ranking.column] = calls.scores
    return pd.DataFrame(columns)


def _groups(cohort: Cohort) -> dict[str, Any]:
    """A patient's number is made up, and says only which rows belong together."""
    groups = {"patient": cohort.clusters, "site": cohort.sites}
    if cohort.study.cluster and cohort.clusters is None:
        groups["patient"] = np.arange(len(cohort.y))
    groups |= {f"subgroup:{column}": own for column, own in cohort.subgroups.items()}
    return {name: own for name, own in groups.items() if own is not None}
