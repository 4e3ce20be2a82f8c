"""A co-training study: fit run1 and run2 out of fold, then put each question to their calls."""

from dataclasses import replace

import pandas as pd
from sklearn.base import clone

from vestibstats.analysis.bias import without_defining_columns
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import RUNS, Design
from vestibstats.analysis.experiments import experiment_findings
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.method_level import method_level
from vestibstats.analysis.paired import adjusted_comparisons, paired_rows
from vestibstats.analysis.per_test import per_test_findings
from vestibstats.analysis.pseudo_labels import pseudo_label_findings
from vestibstats.analysis.stacked import stacked_calls, stacked_findings
from vestibstats.analysis.trees import tree_findings
from vestibstats.analysis.verdict import verdict_findings
from vestibstats.models.folds import cross_predict
from vestibstats.study.options import OVERALL

NOBODY_UNLABELLED = "run2 equals run1 because no patient is unlabelled"


def cotraining_findings(design: Design) -> Findings:
    cohort, labels = design.cohort, design.training_labels
    model = design.cotraining_model()
    votes, fold_models = cross_predict(
        model, cohort.X, labels, cv=design.splits(), n_jobs=design.n_jobs, return_models=True
    )
    final = clone(model).fit(cohort.X, labels)

    # Unlabelled patients are never held out, so their calls come from the fit on everyone.
    calls = votes.copy()
    audit = Findings()
    if (labels < 0).any():
        late = final.calls(cohort.X[labels < 0])
        calls.loc[cohort.y < 0, late.columns] = late
        audit = pseudo_label_findings(design, final, Calls.read(late, "run1", OVERALL))

    found = Findings()
    for run in RUNS:
        tests = [Calls.read(calls, run, test) for test in cohort.tests]
        found += per_test_findings(design, tests, Calls.read(calls, run, OVERALL))
    found += _compare_runs(design, votes)
    method = method_level(design, model, votes)
    found += method + verdict_findings(design, method.rows, final.pseudo_labels_)
    if (labels >= 0).all():
        found = _noting_equal_runs(found)
    return (
        found
        + audit
        + tree_findings(design, final, fold_models)
        + without_defining_columns(design, _overall_calls)
        + experiment_findings(design, votes)
        + stacked_findings(design, votes)
    )


def _compare_runs(design: Design, votes: pd.DataFrame) -> Findings:
    """The overall comparison is primary; those of the tests are adjusted as one family."""

    def compare(test: str) -> list[Row]:
        run1, run2 = (Calls.read(votes, run, test) for run in RUNS)
        return paired_rows(design, run2, run1, full=test == OVERALL)

    by_test = [row for test in design.cohort.tests for row in compare(test)]
    return Findings(compare(OVERALL) + adjusted_comparisons(by_test))


def _overall_calls(design: Design) -> list[Calls]:
    votes = design.cross_predict(design.cotraining_model())
    return [*(Calls.read(votes, run, OVERALL) for run in RUNS), stacked_calls(design)]


def _noting_equal_runs(found: Findings) -> Findings:
    rows = [
        replace(row, note="; ".join(filter(None, [row.note, NOBODY_UNLABELLED])))
        if row.model.startswith("run2")
        else row
        for row in found.rows
    ]
    return replace(found, rows=rows)
