"""Result folders whose rows come from the real analysis code, for calls chosen by a test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Estimates
from vestibstats.cohort.cohort import Cohort
from vestibstats.render.csv_files import write_csv
from vestibstats.study.options import Outcome, Statistics, Study


def design_of(truth, **statistics):
    study = Study(
        title="Grid",
        outcome=Outcome(column="truth", positive=["1"], negative=["0"]),
        model="given",
        tests={"A": ["a"], "B": ["b"]},
        statistics=Statistics(**statistics),
    )
    rows = np.arange(len(truth))
    X = pd.DataFrame({"a": 1.0, "b": np.where(rows % 3, 1.0, np.nan)})
    y = np.asarray(truth, dtype=np.int8)
    return Design(Cohort(study, X, y, study.tests, "ill", "well", rows))


def calls_of(design, name, positives, negatives):
    """Each class gets these calls in turn; its remaining patients get none."""
    values = np.full(len(design.cohort.y), np.nan)
    for label, given in ((1, positives), (0, negatives)):
        values[np.flatnonzero(design.cohort.y == label)[: len(given)]] = given
    return Calls("model", name, values)


def write_folder(folder, design, calls, rows):
    y = design.cohort.y
    columns = {
        "row": design.cohort.rows,
        "id": 'a "quoted", text',
        "truth": np.where(y < 0, np.nan, y),
        "hidden": design.hidden.astype(int),
        "tests_taken": design.cohort.taken.sum(axis=1),
    }
    for one in calls:
        columns |= one.predictions
    folder.mkdir(exist_ok=True)
    write_csv(pd.DataFrame(columns), folder / "predictions.csv")
    write_estimates(folder, rows)
    return folder


def write_estimates(folder, rows):
    write_csv(Estimates(rows).frame, folder / "estimates.csv")


def under_analysis(rows, analysis):
    return [replace(row, analysis=analysis) for row in rows]
