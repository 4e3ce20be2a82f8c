import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.models.cotraining_cases import TESTS, battery
from tests.models.test_stacked import EXPECTED_FAILURES, patients, risk
from vestibstats import LogisticClassifier
from vestibstats.models.ridge import fit_ridge
from vestibstats.models.training import Training


@parametrize_with_checks([LogisticClassifier()], expected_failed_checks=lambda _: EXPECTED_FAILURES)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_equation_reproduces_the_probabilities_by_hand():
    X, y = battery()
    X["b3"] = pd.cut(X.b1, [-9, 0, 1, 9], labels=["low", "mid", "high"], ordered=False)
    X["b4"] = 1.0 + (X.b2 > 0).where(X.b2.notna()).astype(float)
    model = LogisticClassifier({**TESTS, "B": ["b*"]}).fit(X, y)
    commonest, X = X.b3[y >= 0].mode()[0], X.dropna(how="all")
    log_odds = pd.Series(model.intercept_, X.index)
    for term in model.terms_.itertuples():
        value = X[term.column]
        if term.level is not None:
            value = (value == term.level).astype(float).where(value.notna())
        log_odds += (term.coefficient * (value - term.centre) / term.scale).fillna(0)
    np.testing.assert_allclose(expit(log_odds), risk(model, X))
    np.testing.assert_allclose(model.contributions(X).sum(axis=1) + model.intercept_, log_odds)
    terms = model.terms_.set_index("column")
    assert set(terms.loc["b3", "reference"]) == {commonest}
    assert terms.loc["b4", "scale"] == 1
    np.testing.assert_allclose(np.log(terms.odds_ratio), terms.coefficient)


@pytest.mark.filterwarnings("ignore:.C. was deprecated")
@pytest.mark.parametrize("rows_a_patient", [1, 3])
def test_fits_and_left_out_scores_agree_with_scikit_learns_refits(rows_a_patient):
    X, y = patients(120, prevalence=0.5, a=1.0, b=0.5, c=0.0)
    X, rows = (X - X.mean()).to_numpy(), np.arange(120)
    groups = rows // rows_a_patient
    fit = fit_ridge(X, X[:, :0], Training(rows, y.astype(float), groups, 0.0), penalty=2.0)
    oracle = LogisticRegression(C=0.5, tol=1e-9)
    np.testing.assert_allclose(fit.coefficients, oracle.fit(X, y).coef_[0], atol=1e-3)
    refits = [oracle.fit(X[groups != g], y[groups != g]).coef_[0] for g in groups[::10]]
    exact = np.vecdot(X[::10], refits - fit.coefficients)
    moved = (fit.left_out - fit.intercept - X @ fit.coefficients)[::10]
    assert np.linalg.norm(moved - exact) < 0.1 * np.linalg.norm(exact)


def test_probabilities_approach_bayes_rule_for_any_pattern_of_tests():
    X, y = patients(6000, a=2.0, b=1.0, c=0.0)
    new, _ = patients(seed=1, a=2.0, b=1.0, c=0.0)
    new = new.mask(np.random.default_rng(2).random(new.shape) < 0.3).dropna(how="all")
    exact = expit(logit(0.2) + (2 * new.a - 2).fillna(0) + (new.b - 0.5).fillna(0))
    assert np.abs(risk(LogisticClassifier().fit(X, y), new) - exact).mean() < 0.01


def test_noise_is_penalised_more_than_signal():
    noise, signal = (
        LogisticClassifier().fit(*patients(300, **dict.fromkeys("abcdefgh", shift)))
        for shift in (0.0, 1.0)
    )
    assert noise.penalty_ > 30 * signal.penalty_


def test_separation_outliers_and_empty_columns_give_a_finite_equation():
    X = pd.DataFrame({"a": np.arange(40.0), "huge": np.r_[1e300, np.zeros(38), 1], "none": np.nan})
    model = LogisticClassifier().fit(X, np.arange(40) >= 20)
    assert np.isfinite(model.terms_.coefficient).all()
    assert (model.predict(X) == (X.a >= 20)).mean() > 0.9


@pytest.mark.parametrize("rows_a_patient", [1, 3])
def test_a_category_of_fewer_than_five_patients_has_no_term(rows_a_patient):
    X, y = patients(60, a=1.0)
    X["job"] = ["mayor"] * 4 + ["nurse"] * 5 + ["clerk"] * 51
    X["rare_sign"], X["sign"] = (np.arange(60) < 4) * 1.0, (np.arange(60) < 5) * 1.0
    rows = np.arange(60).repeat(rows_a_patient)
    model = LogisticClassifier().fit(X.iloc[rows], y[rows], groups=rows)
    assert list(model.terms_.column) == ["a", "job", "sign"]
    assert list(model.terms_.level.dropna()) == ["nurse"]
    np.testing.assert_allclose(risk(model, X[:4]), risk(model, X[:4].assign(job=None)))
