import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from vestibstats import InputError, LabelledKFold, StackedClassifier, cross_predict, stats
from vestibstats.models import training

OTHER_CODES = "it codes y other than 0 and 1, which would leave the positive class to be guessed"
EXPECTED_FAILURES = {
    "check_classifiers_classes": OTHER_CODES,
    "check_classifier_data_not_an_array": OTHER_CODES,
    "check_estimators_dtypes": OTHER_CODES,
    "check_fit2d_1feature": OTHER_CODES,
}


def patients(n=2000, seed=0, prevalence=0.2, **shifts):
    """A normal measure for each test, shifted in the ill: its log likelihood ratio is known."""
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < prevalence).astype(int)
    return pd.DataFrame({test: rng.normal(shift * y) for test, shift in shifts.items()}), y


def fitted(X, y, **options):
    return StackedClassifier({test: [test] for test in X}, **options).fit(X, y)


def risk(model, X):
    return model.predict_proba(X)[:, 1]


@parametrize_with_checks([StackedClassifier()], expected_failed_checks=lambda _: EXPECTED_FAILURES)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_probabilities_approach_bayes_rule_for_any_pattern_of_tests():
    X, y = patients(6000, a=2.0, b=1.0, c=0.0)
    new, _ = patients(seed=1, a=2.0, b=1.0, c=0.0)
    new = new.mask(np.random.default_rng(2).random(new.shape) < 0.3).dropna(how="all")
    exact = expit(logit(0.2) + (2 * new.a - 2).fillna(0) + (new.b - 0.5).fillna(0))
    assert np.abs(risk(fitted(X, y), new) - exact).mean() < 0.02


def test_the_trees_find_what_no_linear_model_can():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 2)), columns=["a", "b"])
    y = (X.a * X.b > 0.3).astype(int)
    model = StackedClassifier().fit(X[:2000], y[:2000])
    assert roc_auc_score(y[2000:], risk(model, X[2000:])) > 0.98


def test_contributions_add_up_and_a_skipped_test_gives_exactly_nothing():
    X, y = patients(a=2.0, b=1.0)
    X.loc[::3, "b"] = np.nan
    model = fitted(X, y)
    parts = model.contributions(X)
    np.testing.assert_allclose(model.intercept_ + parts.sum(axis=1), logit(risk(model, X)))
    assert ((parts.b == 0) == X.b.isna()).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("share_of_the_well", [0.0, 0.01, 0.1])
def test_a_noise_test_that_the_ill_take_leaks_only_on_request(share_of_the_well, seed):
    X, y = patients(seed=seed, weak=0.3, noise=0.0)
    X["noise"] = X.noise.where((y == 1) | (np.arange(len(y)) % 100 < 100 * share_of_the_well))
    train, new = X[:1000], X[1000:]
    blind = fitted(train, y[:1000])
    assert not blind.contributions(new).noise.any()
    np.testing.assert_allclose(risk(blind, new), risk(blind, new.assign(noise=np.nan)))
    told = fitted(train, y[:1000], use_missingness=True)
    assert roc_auc_score(y[1000:], risk(told, new)) > 0.9


def test_the_prevalence_among_takers_does_not_enter_a_useful_test():
    X, y = patients(8000, a=1.0, b=1.5)
    X["b"] = X.b.where((y == 1) | (np.arange(len(y)) % 10 == 0))
    neutral = pd.DataFrame({"a": 0.5, "b": np.linspace(0.55, 0.95, 20)})  # a ratio of 1 at 0.75
    assert abs(fitted(X, y).contributions(neutral).b.mean()) < 0.3  # a leak would give log(10)


def test_either_of_two_duplicates_is_calibrated_alone():
    X, y = patients(4000, a=2.0)
    new, truth = patients(4000, seed=1, a=2.0)
    model = fitted(X.assign(b=X.a), y)
    assert model.weights_.max() < 0.7
    for table in (new.assign(b=np.nan), new.assign(b=new.a, a=np.nan), new.assign(b=new.a)):
        assert 0.85 < stats.calibration_slope(truth, risk(model, table)).estimate < 1.15


def test_no_test_means_no_call():
    X, y = patients(300, a=2.0, b=1.0)
    X.iloc[:3] = np.nan
    model = fitted(X, y)
    assert (model.predict(X) == -1).sum() == 3
    assert np.isnan(model.predict_proba(X[:3])).all()
    assert model.score(X, y) == model.score(X[3:], y[3:])
    assert cross_predict(model, X, y, cv=3).call.isna().sum() == 3


def test_unlabelled_rows_are_ignored():
    X, y = patients(400, a=2.0, b=1.0)
    mixed = fitted(pd.concat([X * 50, X]), np.r_[np.full(400, -1), y])
    np.testing.assert_array_equal(risk(mixed, X), risk(fitted(X, y), X))


def test_flipping_held_out_labels_changes_none_of_their_calls():
    X, y = patients(400, a=1.5, b=1.0)
    model, folds = StackedClassifier({"a": "a", "b": "b"}), list(LabelledKFold(3).split(X, y))
    held_out, flipped = folds[0][1], y.copy()
    flipped[held_out] = 1 - y[held_out]
    before, after = cross_predict(model, X, y, folds, 1), cross_predict(model, X, flipped, folds, 2)
    pd.testing.assert_frame_equal(before.iloc[held_out], after.iloc[held_out], check_exact=True)
    assert not before.equals(after)


def test_operating_points_do_what_they_say_on_new_patients():
    X, y = patients(4000, a=1.5)
    new, truth = patients(20_000, seed=1, a=1.5)

    def rates(**options):
        calls = fitted(X, y, **options).predict(new)
        return calls[truth == 1].mean(), 1 - calls[truth == 0].mean()

    assert sum(rates()) - 1 == pytest.approx(0.547, abs=0.02)  # 2 Phi(0.75) - 1
    assert rates(target_sensitivity=0.95)[0] == pytest.approx(0.95, abs=0.02)
    assert rates(cost_ratio=1)[0] == pytest.approx(0.431, abs=0.05)  # cut at 0.75 + log(4) / 1.5


def test_refitting_the_combiner_equals_fitting_without_the_test():
    X, y = patients(600, a=1.5, b=1.0, c=1.0)
    X.loc[::4, "b"] = np.nan
    model = fitted(X, y)
    smaller = model.refit(np.array([False, True, True])).calls(model.evidence(X))["score"]
    np.testing.assert_allclose(smaller, risk(fitted(X[["b", "c"]], y), X[["b", "c"]]), atol=1e-6)


def test_sampling_a_very_large_class_keeps_the_calibration(monkeypatch):
    monkeypatch.setattr(training, "MOST_OF_A_CLASS", 1000)
    X, y = patients(20_000, prevalence=0.04, a=1.5)
    model = fitted(X, y)
    assert len(model.stack_.y) == 1000 + y.sum()
    assert model.threshold_ == pytest.approx(y.mean(), rel=0.01)
    assert risk(model, X).mean() == pytest.approx(y.mean(), rel=0.1)


def test_tests_without_a_learner_change_nothing():
    X, y = patients(300, a=2.0)
    odd = X.assign(nobody=np.nan, constant=1.0, one_class=X.a.where(y == 0))
    model = fitted(odd, y)
    assert [test for test, scorer in model.scorers_.items() if scorer] == ["a"]
    assert not model.contributions(odd.fillna(3.0)).drop(columns="a").to_numpy().any()


@pytest.mark.parametrize("cases", [1, 2, 3, 20])
def test_few_cases_and_perfect_separation_give_finite_probabilities(cases):
    X, y = pd.DataFrame({"a": np.arange(40.0) + 1e300 * (np.arange(40) == 39)}), np.zeros(40, int)
    y[-cases:] = 1
    probabilities = risk(fitted(X, y), X)
    assert ((probabilities > 0) & (probabilities < 1)).all()
    assert cases < 3 or roc_auc_score(y, probabilities) == 1


def test_nominal_levels_are_learnt_and_an_unseen_one_is_a_gap():
    X, y = patients(600, a=0.5, b=2.0)
    X["b"] = pd.cut(X.b, [-9, 0, 1, 9], labels=["low", "mid", "high"])
    new = pd.DataFrame({"a": 0.0, "b": ["low", "high", "other", None]})
    low, high, unseen, blank = risk(fitted(X, y), new)
    assert low < unseen == blank < high


def test_another_learner_is_seeded():
    X, y = patients(300, a=2.0, b=1.0)
    first, second = (fitted(X, y, learner=ExtraTreesClassifier(5, max_depth=3)) for _ in range(2))
    np.testing.assert_array_equal(risk(first, X), risk(second, X))
    assert roc_auc_score(y, risk(first, X)) > 0.85


def test_pipeline_search_and_pickle():
    X, y = patients(300, a=2.0, b=1.0)
    pipeline = make_pipeline(StandardScaler(), StackedClassifier({"a": [0], "b": [1]}))
    search = GridSearchCV(clone(pipeline), {"stackedclassifier__cost_ratio": [100, 1]}, cv=3)
    assert search.fit(X, y).best_params_ == {"stackedclassifier__cost_ratio": 1}
    np.testing.assert_array_equal(risk(pickle.loads(pickle.dumps(search)), X), risk(search, X))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target_sensitivity": 95}, "such as 0.95"),
        ({"cost_ratio": 0}, "positive number"),
        ({"cost_ratio": 2, "target_sensitivity": 0.9}, "not both"),
        ({"learner": LinearSVC()}, "predict_proba"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        fitted(*patients(50, a=1.0), **options)
