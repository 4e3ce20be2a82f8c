"""How good is one probability from all the tests, beside the vote and beside boosting?"""

from functools import partial

import numpy as np
import pandas as pd

from vestibstats.analysis.accuracy import accuracy_rows, proportion_row, whole_cohort_rows
from vestibstats.analysis.battery import battery_findings
from vestibstats.analysis.battery_folds import STACKED, Fold
from vestibstats.analysis.bias import verification_bounds
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import RUNS, Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.paired import paired_rows
from vestibstats.analysis.stacked_curves import curve_findings
from vestibstats.cohort.cohort import Cohort
from vestibstats.models.encoding import Labels
from vestibstats.models.learners import make_learner
from vestibstats.models.splits import Split
from vestibstats.models.stacking.classifier import StackedClassifier
from vestibstats.parallel import parallel_map
from vestibstats.study.options import OVERALL

BOOSTING = "boosting"


def stacked_model(cohort: Cohort) -> StackedClassifier:
    options = cohort.study.stacked
    return StackedClassifier(
        cohort.tests,
        target_sensitivity=options.target_sensitivity,
        cost_ratio=options.cost_ratio,
        use_missingness=options.use_missingness,
        random_state=cohort.study.seed,
    )


def fit_folds(design: Design, splits: list[Split]) -> list[Fold]:
    fit = partial(_fit_fold, design.cohort, design.training_labels)
    return parallel_map(fit, splits, design.n_jobs, "Stacking")


def stacked_calls(design: Design) -> Calls:
    """Out of fold, without the work on batteries."""
    return pooled_calls(fit_folds(design, design.splits()), len(design.cohort.y))


def stacked_findings(design: Design, votes: pd.DataFrame) -> Findings:
    truth = design.cohort.y
    splits = design.splits()
    # Unlabelled patients are never held out, so their calls come from a fit on everyone else.
    unlabelled = np.flatnonzero(truth < 0)
    extra = [(np.flatnonzero(truth >= 0), unlabelled)] if len(unlabelled) else []
    fitted = fit_folds(design, splits + extra)
    folds = fitted[: len(splits)]
    stacked = pooled_calls(fitted, len(truth))

    models = [stacked, *([_boosting(design, stacked)] if design.study.stacked.boosting else [])]
    runs = [Calls.read(votes, run, OVERALL) for run in RUNS]
    found = Findings(_model_rows(design, folds, stacked) + verification_bounds(design, stacked))
    for calls in models:
        rows = accuracy_rows(design, calls) + whole_cohort_rows(design, calls)
        found += Findings(rows, calls.predictions)
    for other in (*runs, *models[1:]):
        found += Findings(paired_rows(design, stacked, other, "paired-stacked", full=True))
    return found + curve_findings(design, models, runs) + battery_findings(design, folds, stacked)


def pooled_calls(folds: list[Fold], n_patients: int) -> Calls:
    values, scores = np.full((2, n_patients), np.nan)
    for fold in folds:
        values[fold.rows] = fold.model.model_.calls(fold.evidence)
        scores[fold.rows] = fold.model.model_.probabilities(fold.evidence)
    return Calls(STACKED, OVERALL, values, scores)


def _fit_fold(cohort: Cohort, labels: Labels, split: Split) -> Fold:
    train, held_out = split
    train = train[labels[train] >= 0]
    model = stacked_model(cohort).fit(cohort.X.iloc[train], labels[train])
    return Fold(model, held_out, model.evidence(cohort.X.iloc[held_out]))


def _boosting(design: Design, stacked: Calls) -> Calls:
    """A patient with no test gets no call here either, so that the denominators are the same."""
    frame = design.cross_predict(make_learner(BOOSTING, design.study.seed))
    values, scores = (np.where(stacked.made, frame[part], np.nan) for part in ("call", "score"))
    return Calls(BOOSTING, OVERALL, values, scores)


def _model_rows(design: Design, folds: list[Fold], stacked: Calls) -> list[Row]:
    """What the folds' models were like, and what became of the unlabelled patients."""

    def median(test: str, measure: str, values: list[float]) -> Row:
        key = ("stacked-model", STACKED, test, measure)
        return Row(*key, float(np.median(values)), n=len(folds), method="median of folds")

    rows = [median(OVERALL, "threshold", [fold.model.threshold_ for fold in folds])]
    for test in design.cohort.tests:
        rows.append(median(test, "weight", [fold.model.weights_[test] for fold in folds]))
    unlabelled = stacked.values[(design.cohort.y < 0) & stacked.made]
    if len(unlabelled):
        key = ("stacked-model", STACKED, OVERALL, "unlabelled_called_positive")
        rows.append(proportion_row(design, key, int(unlabelled.sum()), len(unlabelled)))
    return rows
