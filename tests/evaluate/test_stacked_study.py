import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.cohorts import OUTCOME, Rows, battery
from tests.report.words import main_text, page_one
from vestibstats import InputError, StackedClassifier, analyze, cross_predict, simulate, units
from vestibstats.fitting.plan import Plan
from vestibstats.results.exhibits import Curves, Recommendation

STRENGTHS = {"A": 2.0, "B": 1.0, "Noise": 0.0}
STACKED = {"model": "stacked"}


@pytest.fixture(scope="module")
def result():
    study, table = battery(STRENGTHS, n=600, skipped=0.3)
    return analyze(study | STACKED | {"stacked": {"boosting": True, "cost_ratio": 9}}, table)


def test_predictions_are_the_out_of_fold_calls_of_the_public_model(result):
    cohort = result.analysis.cohort
    model = StackedClassifier(cohort.tests, cost_ratio=9)
    calls = cross_predict(model, cohort.X, cohort.y, Plan(cohort).repeats[0].splits).dropna()
    np.testing.assert_allclose(
        result.predictions["stacked:Overall:score"][calls.index], calls.score
    )


def test_it_runs_alone_beside_its_baselines(result):
    models = result.estimates.query("analysis == 'method' and measure == 'auc'")["model"]
    alone = {name for name in models if " - " not in name}
    assert alone == {"stacked", "best-test", "boosting", "logistic", "uptake"}
    assert "run1" not in main_text(result)


@pytest.mark.parametrize("model", ["stacked", "boosting", "logistic", "best-test"])
def test_comparators_share_the_threshold_rule(result, model):
    calls = result.predictions[[f"{model}:Overall", f"{model}:Overall:score"]].dropna()
    lowest_positive = calls[calls.iloc[:, 0] == 1].iloc[:, 1].min()
    assert 0.1 <= lowest_positive < 0.12


def test_everyone_with_a_test_gets_a_call_labelled_or_not(result):
    tested = result.predictions["tests_taken"] > 0
    assert not tested.all()
    assert (result.predictions["stacked:Overall"].notna() == tested).all()


def test_each_roc_curve_encloses_the_auc_of_its_scores(result):
    for curves in result.analysis.every(Curves):
        known = (
            result.predictions[["truth", f"{curves.model}:Overall:score"]].dropna().to_numpy(float)
        )
        area = np.trapezoid(curves.roc["sensitivity"], curves.roc["false_positive_rate"])
        assert area == pytest.approx(roc_auc_score(*known.T), abs=0.002)


def test_predictive_values_and_decision_curves_use_the_prevalence_in_the_text():
    study, table = battery(STRENGTHS, unlabelled=0)
    table.loc[(table["diagnosis"] == "well") & (table.index % 2 == 0), table.columns[2:]] = np.nan
    found = analyze(study | STACKED, table)
    rows, prevalence = Rows(found.analysis.estimates), (table["diagnosis"] == "ill").mean()
    assert f"prevalence of {units.PERCENT(prevalence)}%" in main_text(found)
    sensitivity, specificity, ppv = (
        rows["method", "stacked", "Overall", name].estimate
        for name in ("sensitivity", "specificity", "ppv_at_prevalence")
    )
    true, false = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    assert ppv == pytest.approx(true / (true + false))
    curve = found.analysis.exhibit(Curves).decision.set_index("threshold")
    assert curve.at[0.2, "everyone"] == pytest.approx(prevalence - (1 - prevalence) / 4)


def referred(seed, real=0.0, inside=False):
    """All values are noise, but 75% of the ill and 10% of the well have `referral`."""
    random = np.random.default_rng(seed)
    ill = random.random(500) < 0.3
    table = pd.DataFrame(random.normal(size=(500, 3)), columns=["routine", "referral", "beside"])
    table["routine"] += real * ill
    absent = random.random(500) > np.where(ill, 0.75, 0.1)
    table.loc[absent, ["referral"] if inside else ["referral", "beside"]] = np.nan
    table["diagnosis"] = np.where(random.random(500) < 0.2, "", np.where(ill, "ill", "well"))
    tests = {"Routine": ["routine"], "Referral": ["referral", "beside"]}
    study = {"outcome": OUTCOME, "tests": tests, "folds": 5, "repeats": 1, "simulated": True}
    return study, table


@pytest.mark.parametrize("inside", [False, True], ids=["whole test", "one column"])
@pytest.mark.parametrize(
    ("kind", "models"),
    [
        ("cotraining", ["run1", "run2", "stacked", "logistic", "best-test"]),
        ("pconf", ["pconf", "pconf-extended", "logistic", "logistic-tuned"]),
    ],
)
def test_who_was_measured_is_no_evidence_but_is_reported(kind, models, inside):
    results = [
        analyze(s | {"model": kind}, t, 1) for s, t in (referred(n, 0, inside) for n in range(4))
    ]
    rows = pd.concat(own.estimates for own in results)
    youden = rows.query("analysis == 'accuracy' and test == 'Overall' and measure == 'youden'")
    mean = youden.groupby("model")["estimate"].mean()
    assert mean[models].max() < 0.1
    assert mean["uptake"] > 0.5
    assert "which values had been recorded" in page_one(results[0])


@pytest.mark.parametrize("inside", [False, True], ids=["whole test", "one column"])
def test_a_real_test_beside_referral_noise_is_the_one_kept(inside):
    study, table = referred(0, real=1.5, inside=inside)
    found = analyze(study | STACKED | {"statistics": {"margin": 0.1}}, table)
    assert found.analysis.exhibit(Recommendation).tests == ("Routine",)


def test_a_columns_unit_changes_no_call():
    study, table = battery(STRENGTHS, n=200)
    before = analyze(study, table).predictions.filter(regex=":Overall$")
    table["t0_signal"] *= 1e-9
    pd.testing.assert_frame_equal(analyze(study, table).predictions[before.columns], before)


def test_the_analysis_without_a_defining_measure_drops_its_whole_test():
    study, table = battery({"A": 3, "Noise": 0}, n=600)
    table["t0_noise"] = table["t0_signal"] * 2
    found = analyze(study | STACKED | {"outcome": OUTCOME | {"defined_by": "t0_signal"}}, table)
    assert (
        Rows(found.analysis.estimates)["without-defining", "stacked", "Overall", "auc"].estimate
        < 0.6
    )


def test_a_simulated_cohort_shows_its_spectrum_bias():
    study = {
        "outcome": {"column": "diagnosis", "positive": "abnormal"},
        "model": "logistic",
        "tests": {"CALORIC": "caloric_*", "SVAR": ["time_constant", "svar_*"]},
        "repeats": 1,
    }
    found = analyze(study | {"simulator_seed": 3}, simulate(1200, 3))
    labelled, unlabelled = (
        Rows(found.analysis.estimates)[f"true-state-{who}", "logistic", "Overall", "auc"]
        for who in ("labelled", "unlabelled")
    )
    assert unlabelled.conf_high < labelled.conf_low
    assert "clear-cut" in page_one(found) and f"{unlabelled.estimate:.3f}" in page_one(found)
    with pytest.raises(InputError, match="simulator_seed"):
        analyze(study | {"simulator_seed": 4}, simulate(1200, 3))


def test_the_primary_model_is_declared():
    study, table = battery(STRENGTHS, n=200)
    assert "The primary model was the stacked model" in page_one(analyze(study, table))
    assert "The primary model was the run2 vote" in page_one(
        analyze(study | {"primary": "run2"}, table)
    )
    with pytest.raises(InputError, match=r"primary.*stacked"):
        analyze(study | {"primary": "pconf"}, table)
