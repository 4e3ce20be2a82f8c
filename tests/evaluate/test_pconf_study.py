import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.metrics import fbeta_score, precision_score

from tests.cohorts import Rows
from tests.models import pconf_oracle
from tests.models.pconf_cases import pconf_cohort, simulated
from vestibstats.errors import InputError
from vestibstats.evaluate.questions import run_analysis
from vestibstats.fitting.plan import Plan
from vestibstats.fitting.predict import predict

MODELS = ["pconf", "pconf-extended", "logistic", "logistic-tuned", "all-positive"]
MEASURES = ["x0", "x1", "x2", "x3"]
BLANK, UNLABELLED = [0, 1], list(range(110, 120))


@pytest.fixture(scope="module")
def analysis():
    X, y = simulated(120)
    X.loc[BLANK] = np.nan
    y[UNLABELLED] = -1
    claims = {"source": "A paper", "features": ["x1"], "true_positives": {"pconf": 10}}
    return run_analysis(
        pconf_cohort(X, y, ["x0"], repeats=2, pconf={"claims": claims, "missing": "median"}), 1
    )


def estimate(analysis, of, model, measure, test="Overall"):
    return Rows(analysis.estimates)[of, model, test, measure].estimate


def oracle_folds(analysis, repeat):
    X, y = analysis.cohort.X[MEASURES].to_numpy(), analysis.cohort.y.astype(int)
    for train, test in Plan(analysis.cohort).repeats[repeat].splits:
        train, test = np.setdiff1d(train, BLANK + UNLABELLED), np.setdiff1d(test, BLANK)
        yield X[train], y[train], X[test], test


def test_rows_are_those_of_the_predictions(analysis):
    rows = Rows(analysis.estimates).select("accuracy", measure="f2")
    assert [row.key.model for row in rows] == [*MODELS, "uptake"]
    scored = analysis.predictions.drop(index=BLANK + UNLABELLED)
    truth = scored["truth"].astype(int)
    for model in MODELS:
        calls = scored[f"{model}:Overall"].astype(int)
        f2 = fbeta_score(truth, calls, beta=2)
        assert estimate(analysis, "accuracy", model, "f2") == pytest.approx(f2)
        if model != "all-positive":
            weighted = precision_score(truth, calls, average="weighted")
            found = estimate(analysis, "accuracy", model, "weighted_precision")
            assert found == pytest.approx(weighted)


def test_f2_and_chosen_features_over_repeats_match_the_plain_loop(analysis):
    f2, chosen = [], []
    for repeat in range(2):
        truth, calls = [], []
        for train, labels, new, rows in oracle_folds(analysis, repeat):
            truth += analysis.cohort.y[rows].tolist()
            calls += pconf_oracle.fit_and_call(train, labels, new).tolist()
            best = pconf_oracle.search(train, labels)
            chosen += max(best, key=lambda subset: best[subset][0])
        f2.append(fbeta_score(truth, calls, beta=2))
    assert estimate(analysis, "accuracy", "pconf", "f2") == pytest.approx(f2[0])
    found = [estimate(analysis, "repeats", "pconf", f"f2_{k}") for k in ("mean", "min", "max")]
    assert found == pytest.approx([np.mean(f2), min(f2), max(f2)])
    for position, name in enumerate(MEASURES):
        assert Rows(analysis.estimates)["selection", "pconf", name, "chosen"].k == chosen.count(
            position
        )


def test_apparent_f2_is_the_best_of_the_search(analysis):
    trained = analysis.cohort.X.index.difference(BLANK + UNLABELLED)
    X, y = analysis.cohort.X.loc[trained, MEASURES], analysis.cohort.y[trained].astype(int)
    best, _ = max(pconf_oracle.search(X.to_numpy(), y).values())
    assert estimate(analysis, "apparent", "pconf", "f2") == pytest.approx(best)


def test_a_patient_with_no_value_gets_no_call_from_any_model(analysis):
    calls = analysis.predictions.filter(like=":Overall")
    assert calls.loc[BLANK].isna().all(axis=None)
    assert {row.n for row in Rows(analysis.estimates).select("accuracy", measure="accuracy")} == {
        108
    }


def test_unlabelled_patients_are_called_and_bound_the_accuracy(analysis):
    assert analysis.predictions.loc[UNLABELLED, "pconf:Overall"].notna().all()
    right = estimate(analysis, "accuracy", "pconf", "accuracy") * 108
    assert estimate(analysis, "worst-case", "pconf", "accuracy") == pytest.approx(right / 118)


def test_every_model_is_compared_with_pconf_in_one_holm_family(analysis):
    tested = [
        row for row in Rows(analysis.estimates).select("paired") if not np.isnan(row.p_adjusted)
    ]
    assert {row.key.public.model for row in tested} == {f"{model} - pconf" for model in MODELS[1:]}
    smallest = min(tested, key=lambda row: row.p_value)
    assert smallest.p_adjusted == pytest.approx(8 * smallest.p_value)


def test_claims_are_met_with_the_published_features(analysis):
    assert estimate(analysis, "published-matched", "pconf", "tp") == 10
    assert estimate(analysis, "claims", "pconf", "f2_ceiling") == pytest.approx(50 / (4 * 27 + 10))


def test_dropping_the_defining_column_lowers_accuracy(analysis):
    with_it, without = (
        estimate(analysis, of, "pconf-extended", "accuracy")
        for of in ("accuracy", "without-defining")
    )
    assert without < with_it


def test_results_do_not_depend_on_n_jobs(analysis):
    assert run_analysis(analysis.cohort, 2).estimates.frame.equals(analysis.estimates.frame)


def test_predict_gives_reasons_that_support_each_call(analysis):
    new = simulated(30, seed=5)[0].set_axis(range(100, 130))
    new.loc[100] = np.nan
    found = predict(analysis.cohort, new)[0].filter(like="pconf")
    assert found.loc[100].filter(regex="call|confidence").isna().all()
    extended = found.drop(index=100).rename(columns=lambda c: c.removeprefix("pconf-extended:"))
    added = extended.filter(like="contribution:")
    np.testing.assert_allclose(added.sum(axis=1) + extended["baseline"], logit(extended.confidence))
    assert (
        extended["call"]
        .eq(analysis.cohort.positive)
        .eq(extended["confidence"] > extended["threshold"])
        .all()
    )
    patient = extended["confidence"].idxmax()
    feature = added.loc[patient].idxmax().removeprefix("contribution:")
    assert extended.at[patient, "reasons"].startswith(
        f"{feature} = {new.at[patient, feature]:.12g}"
    )
    assert (
        not extended.loc[extended["call"] == analysis.cohort.negative, "reasons"]
        .str.contains("(+", regex=False)
        .any()
    )


def test_no_rare_value_is_tabled():
    X, y = simulated(40, 1)
    X["sign"] = pd.Categorical(["rare"] * 3 + ["left"] * 17 + ["right"] * 20)
    rows = Rows(run_analysis(pconf_cohort(X, y, nominal=["sign"], repeats=1), 1).estimates)
    assert {row.key.level for row in rows.select("drivers-by-value", test="sign")} == {
        "left",
        "right",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"figure_pairs": [["x0", "site"]]}, "site"),
        ({"confidence_against": ["x00"]}, "x0'"),
        ({"claims": {"source": "A paper", "true_positives": {"svm": 3}}}, "svm"),
        ({"claims": {"source": "A paper", "true_positives": {"pconf": 11}}}, "from 1 to 10"),
    ],
)
def test_mistaken_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        run_analysis(pconf_cohort(*simulated(40), pconf=options), 1)
