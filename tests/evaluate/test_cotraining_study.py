from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config

from tests.cohorts import OUTCOME, Rows, battery
from vestibstats import analyze
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.fitting.plan import Plan

STRENGTHS = {"Strong": 3, "Fair": 2, "Noise": 0}
EVERYTHING = {
    "outcome": OUTCOME | {"defined_by": ["t0_signal"]},
    "statistics": {"margin": 0.1},
    "cotraining": {"missing_strategies": True, "resampling_sweep": True, "hide_labels": 0.2},
    "stacked": {"boosting": True},
    "battery": {"subsets": True},
    "folds": 3,
}


@pytest.fixture(scope="module")
def cohort():
    study, table = battery(STRENGTHS)
    return load_cohort(study | EVERYTHING, table)


@pytest.fixture(scope="module")
def analysis(cohort):
    return run_analysis(cohort, n_jobs=1)


def test_the_number_of_jobs_changes_nothing(cohort, analysis):
    again = run_analysis(cohort, n_jobs=2)
    assert again.estimates.frame.to_csv() == analysis.estimates.frame.to_csv()
    assert again.predictions.to_csv() == analysis.predictions.to_csv()


def test_a_dask_cluster_changes_nothing(cohort, analysis):
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster), parallel_config(backend="dask"):
        again = run_analysis(cohort)
    assert again.estimates.frame.to_csv() == analysis.estimates.frame.to_csv()


def test_a_held_out_label_reaches_none_of_that_folds_calls(cohort, analysis, monkeypatch):
    monkeypatch.setattr(Plan, "repeats", Plan(cohort).repeats)
    held_out = Plan.repeats[0].splits[0][1]
    flipped = cohort.y.copy()
    flipped[held_out] = 1 - flipped[held_out]
    before, after = analysis.predictions, run_analysis(replace(cohort, y=flipped)).predictions
    # Pseudo-labels audit the fit to the whole cohort; they are no out-of-fold calls.
    # Whether batteries are searched at all depends on the model's accuracy in the whole cohort.
    apart = ("pseudo-label", "stacked-chosen", "stacked-recommended")
    calls = [name for name in before if ":" in name and not name.startswith(apart)]
    pd.testing.assert_frame_equal(before.loc[held_out, calls], after.loc[held_out, calls])
    assert not before[calls].equals(after[calls])


def test_a_hidden_label_reaches_no_model(cohort, analysis, monkeypatch):
    plan = Plan(cohort)
    monkeypatch.setattr(Plan, "repeats", plan.repeats)
    flipped = np.where(plan.hidden, 1 - cohort.y, cohort.y).astype(np.int8)
    after = run_analysis(replace(cohort, y=flipped)).predictions
    calls = [name for name in after if ":" in name]
    assert plan.hidden.sum() == round(0.2 * (cohort.y >= 0).sum())
    pd.testing.assert_frame_equal(analysis.predictions[calls], after[calls])


@pytest.mark.parametrize("model", ["run1", "run2", "stacked"])
def test_the_estimates_come_from_the_predictions(analysis, model):
    ill = analysis.predictions.query("truth == 1")[f"{model}:Overall"].dropna()
    row = Rows(analysis.estimates)["accuracy", model, "Overall", "sensitivity"]
    assert (row.k, row.n) == (ill.sum(), len(ill))


def test_only_labelled_patients_are_held_out_but_all_tested_ones_are_called(analysis):
    patients = analysis.predictions
    assert patients["fold"].isna().equals(patients["truth"].isna())
    assert (patients["run2:Overall"].notna() == (patients["tests_taken"] > 0)).all()


def test_every_missing_estimate_has_its_reason(analysis):
    estimates = analysis.estimates.frame
    missing = estimates[estimates["estimate"].isna()]
    assert len(missing) > 0
    assert (missing["note"] != "").all()


def test_the_audit_accounts_for_every_patient_without_a_label(analysis):
    outcomes = ("positive", "negative", "tie", "no_vote")
    total = sum(
        Rows(analysis.estimates)["pseudo-labels", "pseudo-label", "Overall", o].k for o in outcomes
    )
    assert (
        total == (analysis.predictions["truth"].isna() | analysis.predictions["hidden"].eq(1)).sum()
    )


def test_the_sweep_starts_from_run1_and_trades_sensitivity_for_specificity(analysis):
    def sweep(measure):
        keys = [("resampling", f"none-{votes}", "Overall", measure) for votes in (1, 2, 3)]
        return [Rows(analysis.estimates)[key].k for key in keys]

    assert (
        sweep("sensitivity")[0]
        == Rows(analysis.estimates)["accuracy", "run1-paper", "Overall", "tp"].estimate
    )
    assert sweep("sensitivity") == sorted(sweep("sensitivity"), reverse=True)
    assert sweep("specificity") == sorted(sweep("specificity"))


def test_errors_in_a_thousand_follow_the_method_level(analysis):
    change = Rows(analysis.estimates)["method", "run2 - run1", "Overall", "specificity"]
    alarms = Rows(analysis.estimates)["verdict", "run2 - run1", "Overall", "false_alarms_per_1000"]
    well = 1000 * (1 - analysis.predictions["truth"].mean())
    assert alarms.conf_high == pytest.approx(-well * change.conf_low)


def test_without_unlabelled_patients_run2_is_run1():
    result = analyze(*battery(STRENGTHS, unlabelled=0))
    assert result.predictions["run2:Overall"].equals(result.predictions["run1:Overall"])


def test_each_test_can_have_its_own_learner():
    study, table = battery(STRENGTHS)
    result = analyze(study | {"cotraining": {"learner": {"Fair": "logistic"}}}, table)
    distinct = result.predictions[["run1:Strong:score", "run1:Fair:score"]].nunique()
    assert distinct["run1:Fair:score"] > 5 * distinct["run1:Strong:score"]


def test_a_vote_that_needs_the_defining_test_is_not_repeated_without_it():
    study, table = battery(STRENGTHS)
    options = {"outcome": OUTCOME | {"defined_by": ["Strong"]}, "cotraining": {"min_votes": 3}}
    rows = Rows(analyze(study | options, table).analysis.estimates).select("without-defining")
    assert {row.key.model for row in rows} == {"stacked", "logistic"}


def test_the_papers_two_readings_stand_beside_the_default():
    study, table = battery(STRENGTHS, n=200)
    beside = analyze(study, table).predictions
    for name, rule in {"majority": "informative-majority", "any": 1}.items():
        own = analyze(study | {"cotraining": {"min_votes": 1, "pseudo_label": rule}}, table)
        assert own.predictions["run2:Overall"].equals(beside[f"run2-paper-{name}:Overall"])
        assert own.predictions["run1:Overall"].equals(beside["run1-paper:Overall"])
