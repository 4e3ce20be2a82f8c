"""What holds for every model that gives a probability, and the baselines beside them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from tests.models.cotraining_cases import TESTS, battery
from tests.models.test_stacked import patients
from tests.models.test_who_was_measured import small
from vestibstats import (
    AtOperatingPoint,
    ExtendedPConfClassifier,
    InputError,
    LogisticClassifier,
    PConfClassifier,
    StackedClassifier,
    UptakeClassifier,
    cross_predict,
)
from vestibstats.models.folds import call_columns
from vestibstats.models.learners import Indicators, make_learner
from vestibstats.models.pconf.threshold import TunedThresholdClassifier

REDUCIBLE = [StackedClassifier(TESTS), LogisticClassifier(TESTS)]
OURS = [*REDUCIBLE, UptakeClassifier(TESTS), PConfClassifier(), ExtendedPConfClassifier(cv=3)]
WRAPPED = [
    AtOperatingPoint(small("boosting", max_iter=5)),
    TunedThresholdClassifier(make_learner("logistic")),
]
PIPELINES = [small("random-forest", n_estimators=5), make_learner("svm"), make_learner("knn")]


def each(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: type(model).__name__)


def labelled():
    X, y = battery()
    return X[y >= 0], y[y >= 0]


@each(OURS + WRAPPED + PIPELINES)
def test_units_do_not_matter(model):
    X, y = labelled()

    def scores(unit):
        scaled = X.assign(a1=X.a1 * unit, b2=X.b2 * unit)
        return pd.DataFrame(call_columns(clone(model).fit(scaled[:150], y[:150]), scaled[150:]))

    expected = scores(1)
    for unit in (1e-4, 1e-9, 1e6):
        pd.testing.assert_frame_equal(scores(unit), expected, atol=1e-6)


@each(OURS + WRAPPED + PIPELINES[:1])
def test_labels_in_another_order_are_refused(model):
    X, y = labelled()
    shuffled = pd.Series(y, X.index).sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=r"y\.loc\[X\.index\]"):
        clone(model).fit(X, shuffled)
    clone(model).fit(X, shuffled.loc[X.index])


@each(OURS)
def test_fitting_on_rows_equals_fitting_on_their_table(model):
    X, y = battery()
    train, test = np.arange(200), np.arange(200, 300)
    found = cross_predict(model, X, y, [(train, test)], 1)[200:].drop(columns="fold")
    pd.testing.assert_frame_equal(found, clone(model).fit(X[:200], y[:200]).calls(X[200:]))
    assert (found.call.isna() == X[200:].isna().all(axis=1)).all()


def test_an_ordered_column_is_read_by_rank():
    X, y = patients(300, a=1.5)
    grades = pd.cut(X.a, [-9, -1, 0, 1, 2, 9], labels=["none", "trace", "mild", "marked", "gross"])
    ordered, ranks = grades.to_frame(), grades.cat.codes.to_frame("a")
    for model in (
        StackedClassifier(),
        LogisticClassifier(),
        PConfClassifier(),
        make_learner("knn"),
    ):
        found = clone(model).fit(ordered, y).predict_proba(ordered.astype(str))
        np.testing.assert_array_equal(found, clone(model).fit(ranks, y).predict_proba(ranks))


@each(
    [
        StackedClassifier(),
        LogisticClassifier(),
        ExtendedPConfClassifier(cv=5),
        AtOperatingPoint(KNeighborsClassifier(2)),
    ]
)
def test_noise_that_identifies_patients_is_not_learnt(model):
    rng = np.random.default_rng(0)
    groups = np.arange(240) // 3
    X, y = rng.normal(size=(80, 30))[groups] + rng.normal(0, 0.01, (240, 30)), groups % 2
    new = rng.normal(size=(300, 30))
    misled, told = (clone(model).fit(X, y, own).calls(new).score.std() for own in (None, groups))
    assert told < 0.1 < 0.15 < misled


def test_a_threshold_is_tuned_on_other_patients():
    class Suspicious(KNeighborsClassifier):
        def predict_proba(self, X):
            assert self.kneighbors(X)[0].min() > 0, "This patient was trained on."
            return super().predict_proba(X)

    groups = np.arange(200) // 4
    X, y = groups[:, None].astype(float), groups % 2
    model = TunedThresholdClassifier(make_pipeline(Indicators(), Suspicious()))
    model.fit(X, y, groups)
    with pytest.raises(AssertionError, match="trained on"):
        model.fit(X, y)


@each(REDUCIBLE)
def test_smaller_batteries_call_whoever_took_one_of_their_tests(model):
    X, y = battery(600)
    X["nobody"] = np.nan
    tests = {**TESTS, "NOBODY": ["nobody"]}
    model = clone(model).set_params(tests=tests)
    table, held_out = model.prepare(X), np.arange(400, 600)
    reductions = model.fit_rows(table, y, np.arange(400), None).reductions(table, held_out)
    np.testing.assert_array_equal(reductions.truth, y[reductions.training_rows])
    took = X[["a1", "b1", "noise", "nobody"]].notna().to_numpy()
    for bits in range(1, 16):
        kept = (bits >> np.arange(4)) % 2 == 1
        for calls, rows in zip(
            reductions.calls(kept), (reductions.training_rows, held_out), strict=True
        ):
            np.testing.assert_array_equal(np.isnan(calls), ~took[rows][:, kept].any(axis=1))
    np.testing.assert_array_equal(reductions.calls(np.ones(4, bool))[1], model.calls(X[400:]).call)
    alone = clone(model).set_params(tests={"A": ["a*"]}).fit(X[:400], y[:400]).calls(X[400:]).call
    assert np.nanmean(np.abs(reductions.calls(np.arange(4) == 0)[1] - alone.to_numpy())) < 0.03


def test_the_best_test_is_not_one_that_few_took():
    X, y = patients(1000, weak=0.5, common=1.5, rare=4.0)
    X.loc[40:, "rare"] = X.loc[:99, "common"] = np.nan
    tests = {test: [test] for test in X}
    model = StackedClassifier(tests, best_test=True).fit(X, y)
    assert model.best_test_ == "common"
    alone = StackedClassifier({"common": "common"}).fit(X, y).calls(X)
    assert list(alone) == ["call", "score"]
    np.testing.assert_allclose(model.calls(X)[["best-test:call", "best-test:score"]], alone)


def test_uptake_is_constant_when_nothing_is_missing():
    X, y = patients(200, a=2.0, b=1.0)
    calls = UptakeClassifier({"a": "a", "b": "b"}).fit(X, y).calls(X)
    np.testing.assert_allclose(calls.score, y.mean(), atol=1e-3)
    assert not calls.call.any()


def test_an_overconfident_comparator_is_cut_where_the_rule_intends():
    (X, y), (new, truth) = (patients(n, seed, a=1.5) for n, seed in ((2000, 0), (20_000, 1)))
    X, new = (np.tile(own, 4) for own in (X, new))  # naive Bayes counts each copy anew

    def rates(**options):
        calls = AtOperatingPoint(GaussianNB(), **options).fit(X, y).predict(new)
        return calls[truth == 1].mean(), 1 - calls[truth == 0].mean()

    assert sum(rates()) - 1 == pytest.approx(0.547, abs=0.02)
    assert rates(target_sensitivity=0.95)[0] == pytest.approx(0.95, abs=0.03)
    assert rates(cost_ratio=1)[0] == pytest.approx(0.431, abs=0.06)
    assert AtOperatingPoint(GaussianNB()).fit(X, y).predict(np.full((1, 4), np.nan)) == [-1]
