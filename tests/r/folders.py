"""Result folders whose rows come from the real analysis code, for calls chosen by a test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats import r
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.inference import Inference
from vestibstats.render.csv_files import write_csv
from vestibstats.results import measures
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Estimates
from vestibstats.results.keys import Family, Patients


def inference_of(truth, **statistics):
    """On a cohort with exactly these labels, even ones that a study would refuse."""
    study = {
        "outcome": {"column": "truth", "positive": 1, "negative": 0},
        "model": "given",
        "tests": {"A": ["a"], "B": ["b"]},
        "statistics": statistics,
    }
    generator = np.random.default_rng(0)
    valid = pd.DataFrame(generator.integers(0, 2, (40, 3)), columns=["truth", "a", "b"])
    rows = np.arange(len(truth))
    X = pd.DataFrame({"a": 1.0, "b": np.where(rows % 3, 1.0, np.nan)})
    y = np.asarray(truth, dtype=np.int8)
    return Inference(
        replace(load_cohort(study, valid), X=X, y=y, rows=rows, indeterminate=pd.DataFrame())
    )


def calls_of(inference, name, positives, negatives):
    """Each class gets these calls in turn; its remaining patients get none."""
    values = np.full(len(inference.cohort.y), np.nan)
    for label, given in ((1, positives), (0, negatives)):
        values[np.flatnonzero(inference.cohort.y == label)[: len(given)]] = given
    return Calls(name, name, values)


def agreement_rows(inference, first, second):
    rows = []
    for patients in (Patients.UNLABELLED, Patients.POSITIVE, Patients.NEGATIVE):
        key = {"versus": "", "other_test": second.test, "patients": patients}
        among = inference.population(patients)
        if among.members.any():
            rows += inference.compare(
                Family.AGREEMENT, first, second, measures.AGREEMENTS, among, **key
            )
    return rows


def write_folder(folder, inference, calls, rows):
    cohort = inference.cohort
    columns = {
        "row": cohort.rows,
        "id": 'a "quoted", text',
        "fold": next((one.folds for one in calls if one.folds is not None), np.nan),
        "truth": np.where(cohort.y < 0, np.nan, cohort.y),
        "hidden": 0,
        "tests_taken": cohort.tests_taken,
    }
    for one in calls:
        columns[one.column] = one.values
        if one.scores is not None:
            columns[f"{one.column}:score"] = one.scores
    write_csv(pd.DataFrame(columns), folder / "predictions.csv")
    write_estimates(folder, rows)
    return folder


def write_estimates(folder, rows):
    write_csv(Estimates(rows).frame, folder / "estimates.csv")


def write_analysis(folder, analysis):
    write_estimates(folder, analysis.estimates)
    write_csv(analysis.predictions, folder / "predictions.csv")
    write_csv(analysis.resamples, folder / "resamples.csv")
    return folder


def assert_r_agrees(folder, inference, calls, rows):
    check = r.check(write_folder(folder, inference, calls, rows))
    assert len(check) == len(rows)
    assert check.checked.all(), check[~check.checked].to_string()
    assert (check.tolerance == 1e-6).all()
    assert check.agrees.all(), check[~check.agrees].to_string()
