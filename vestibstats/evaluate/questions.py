"""Fit a study, then put every question to its predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.evaluate import (
    accuracy,
    agreement,
    battery,
    bias,
    cotraining,
    curves,
    given,
    method_level,
    paired,
    patients,
    pconf,
    settings,
    spectrum,
)
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.resamples import resamples_table
from vestibstats.fitting.fits import Fits, fit_study
from vestibstats.results.analysis import Analysis, Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Estimates

# Each has `findings(fits, inference)`, which is empty where the question does not arise.
QUESTIONS = (
    accuracy,
    method_level,
    paired,
    given,
    agreement,
    bias,
    spectrum,
    battery,
    cotraining,
    settings,
    curves,
    pconf,
    patients,
)


def run_analysis(cohort: Cohort, n_jobs: int | None = None) -> Analysis:
    fits, inference = fit_study(cohort, n_jobs or cohort.study.n_jobs), Inference(cohort)
    found = Findings.joined(question.findings(fits, inference) for question in QUESTIONS)
    return Analysis(
        cohort,
        fits.plan.n_repeats,
        Estimates(found.rows),
        _predictions(fits, [*fits.calls.values(), *found.calls]),
        found.exhibits,
        cohort.warnings + found.warnings,
        resamples_table(fits),
    )


def _predictions(fits: Fits, all_calls: Sequence[Calls]) -> pd.DataFrame:
    cohort = fits.cohort
    unsplit = np.full(len(cohort.y), np.nan)
    folds = next((own.folds for own in all_calls if own.folds is not None), unsplit)
    columns = {
        "row": cohort.rows,
        **({} if cohort.ids is None else {"id": cohort.ids.to_numpy()}),
        "fold": pd.array(folds, dtype="Int16"),
        "truth": pd.array(np.where(cohort.y < 0, np.nan, cohort.y), dtype="Int8"),
        "hidden": fits.plan.hidden.astype(np.int8),
        "tests_taken": cohort.tests_taken,
    }
    for calls in all_calls:
        columns[calls.column] = pd.array(calls.values, dtype="Int8")
        if calls.scores is not None:
            columns[f"{calls.column}:score"] = calls.scores
    return pd.DataFrame(columns)
