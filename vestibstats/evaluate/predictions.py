"""Each row's calls and groups, as predictions.csv and external.csv hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.results.calls import Calls, Mask


def predictions_table(cohort: Cohort, all_calls: Sequence[Calls], hidden: Mask) -> pd.DataFrame:
    unsplit = np.full(len(cohort.y), np.nan)
    folds = next((own.folds for own in all_calls if own.folds is not None), unsplit)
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
        columns[calls.column] = pd.array(calls.values, dtype="Int8")
        if calls.scores is not None:
            columns[f"{calls.column}:score"] = calls.scores
    return pd.DataFrame(columns)


def _groups(cohort: Cohort) -> dict[str, Any]:
    """A patient's number is made up, and says only which rows belong together."""
    groups = {"patient": cohort.clusters, "site": cohort.sites}
    groups |= {f"subgroup:{column}": own for column, own in cohort.subgroups.items()}
    return {name: own for name, own in groups.items() if own is not None}
