"""Fit a study, then put every question to its predictions."""

import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.evaluate import (
    accuracy,
    agreement,
    battery,
    bias,
    combinations,
    cotraining,
    curves,
    cut_offs,
    external,
    given,
    grades,
    indeterminate,
    markers,
    method_level,
    model_size,
    paired,
    patients,
    pconf,
    settings,
    sites,
    spectrum,
    subgroups,
)
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.predictions import predictions_table
from vestibstats.evaluate.resamples import resamples_table
from vestibstats.fitting.fits import fit_study
from vestibstats.parallel import progress
from vestibstats.results.analysis import Analysis, Findings
from vestibstats.results.estimates import Estimates

# Each has `findings(fits, inference)`, which is empty where the question does not arise.
QUESTIONS = (
    accuracy,
    method_level,
    paired,
    given,
    markers,
    cut_offs,
    combinations,
    indeterminate,
    agreement,
    grades,
    bias,
    spectrum,
    battery,
    cotraining,
    settings,
    curves,
    pconf,
    patients,
    model_size,
    subgroups,
    sites,
    external,
)


def run_analysis(cohort: Cohort, n_jobs: int | None = None) -> Analysis:
    fits, inference = fit_study(cohort, n_jobs or cohort.study.n_jobs), Inference(cohort)
    questions = progress(QUESTIONS, "Estimates", len(QUESTIONS))
    found = Findings.joined(question.findings(fits, inference) for question in questions)
    return Analysis(
        cohort,
        fits.plan.n_repeats,
        Estimates(found.rows),
        predictions_table(
            cohort, [*fits.calls.values(), *found.calls], fits.plan.hidden, fits.folds
        ),
        found.exhibits,
        cohort.warnings + found.warnings,
        resamples_table(fits),
        pd.concat(found.external, ignore_index=True) if found.external else None,
    )
