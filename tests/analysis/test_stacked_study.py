import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.cohorts import battery
from vestibstats import analyze
from vestibstats.analysis.design import Design
from vestibstats.analysis.stacked import stacked_calls, stacked_model
from vestibstats.cohort.load import load_cohort
from vestibstats.render.document import walk

STRENGTHS = {"A": 2.0, "B": 1.0, "Noise": 0.0}


@pytest.fixture(scope="module")
def analysis():
    study, table = battery(STRENGTHS, n=600, skipped=0.3)
    return analyze(study | {"stacked": {"boosting": True}}, table).analysis


def prose(study, table):
    report = analyze(study, table).report()
    return " ".join(b for b in walk([*report.summary, *report.sections]) if isinstance(b, str))


def test_rows_come_from_the_out_of_fold_calls_of_the_public_model(analysis):
    calls = Design(analysis.cohort).cross_predict(stacked_model(analysis.cohort)).dropna()
    row = analysis.estimates["accuracy", "stacked", "Overall", "auc"]
    assert row.estimate == pytest.approx(roc_auc_score(analysis.cohort.y[calls.index], calls.score))
    assert row.n == len(calls) == analysis.estimates["accuracy", "boosting", "Overall", "auc"].n


def test_everyone_with_a_test_gets_a_call_labelled_or_not(analysis):
    tested = analysis.predictions["tests_taken"] > 0
    assert not tested.all()
    assert (analysis.predictions["stacked:Overall"].notna() == tested).all()


def test_each_roc_curve_encloses_its_auc(analysis):
    for model, curve in analysis.details["stacked-roc"].groupby("model"):
        area = np.trapezoid(curve["sensitivity"], curve["false_positive_rate"])
        auc = analysis.estimates["accuracy", model, "Overall", "auc"].estimate
        assert area == pytest.approx(auc, abs=0.002)


def test_hidden_labels_never_train():
    study, table = battery(STRENGTHS)
    design = Design(load_cohort(study | {"cotraining": {"hide_labels": 0.5}}, table))
    before = stacked_calls(design).scores
    splits, labels = design.splits(), design.cohort.y
    labels[design.hidden] = 1 - labels[design.hidden]
    flipped = Design(design.cohort)
    object.__setattr__(flipped, "splits", lambda: splits)
    np.testing.assert_array_equal(stacked_calls(flipped).scores, before)


def test_prose_follows_the_margin():
    study, table = battery({"A": 2.5, "Noise": 0.0}, n=1000)
    assert "no smaller battery is recommended" in prose(study, table)
    assert "a battery of A stayed" in prose(study | {"statistics": {"margin": 0.1}}, table)
    assert "No smaller battery is recommended" in prose(
        study | {"statistics": {"margin": 0.001}}, table
    )


def test_one_test_has_no_battery_section():
    words = prose(*battery({"A": 2.0}))
    assert "One probability" in words and "Fewer tests" not in words


def test_a_test_without_a_learner_is_not_called_spare():
    study, table = battery({"A": 2.5, "Rare": 3.0}, n=1000)
    table.loc[table["diagnosis"] != "ill", study["tests"]["Rare"]] = np.nan
    words = prose(study | {"statistics": {"margin": 0.1}}, table)
    assert "No learner could be fitted for Rare" in words
    assert "Rare could not be assessed" in words
