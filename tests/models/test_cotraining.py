import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.models.cotraining_cases import TESTS, battery
from vestibstats import (
    C45Classifier,
    CoTrainingClassifier,
    InputError,
    LabelledKFold,
    cross_predict,
)
from vestibstats.models.cotraining import voting
from vestibstats.models.cotraining.readings import ANY_ONE, TwoReadingsClassifier
from vestibstats.models.learners import make_learner

X, y = battery()
COLUMNS = {"A": ["a1", "a2"], "B": ["b1", "b2"], "NOISE": ["noise"]}
NAN = np.nan
PAPER = {"min_votes": 1, "pseudo_label": "informative-majority"}


class Recorder(ClassifierMixin, BaseEstimator):
    """Keeps what it was fitted on, and calls everyone positive."""

    def fit(self, X, y):
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        return self

    def predict(self, X):
        return np.ones(len(X), int)


class PlainTree(C45Classifier):
    """Goes the way of any other learner, without the shared sort."""


OTHER_LABELS = "Uses labels other than 1, 0 and -1, from which the positive class is a guess."


@parametrize_with_checks(
    [CoTrainingClassifier()],
    expected_failed_checks=lambda _: dict.fromkeys(
        [
            "check_classifiers_classes",
            "check_classifier_data_not_an_array",
            "check_estimators_dtypes",
            "check_fit2d_1feature",
        ],
        OTHER_LABELS,
    ),
    xfail_strict=True,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_it_is_the_method_written_out_with_single_trees():
    def run(labels):
        calls, informative = {}, []
        for test, columns in COLUMNS.items():
            took = X[columns].notna().any(axis=1).to_numpy()
            used = took & (labels >= 0)
            tree = C45Classifier().fit(X.loc[used, columns], labels[used])
            calls[test] = np.where(took, tree.predict(X[columns]), NAN)
            informative += [test] * (tree.rules().call.nunique() > 1)
        calls = pd.DataFrame(calls, X.index)
        return calls.assign(Overall=calls.max(axis=1)), informative

    first, informative = run(y)
    share = first[informative].mean(axis=1).to_numpy()
    pseudo = np.select([y >= 0, share > 0.5, share < 0.5], [-1, 1, 0], -1)
    second, _ = run(np.where(y >= 0, y, pseudo))

    model = CoTrainingClassifier(TESTS, **PAPER).fit(X, y)
    expected = pd.concat([first.add_prefix("run1:"), second.add_prefix("run2:")], axis=1)
    pd.testing.assert_frame_equal(model.calls(X)[expected.columns], expected)
    np.testing.assert_array_equal(model.pseudo_labels_, pseudo)
    np.testing.assert_array_equal(model.ties_, (y < 0) & (share == 0.5))
    assert model.constant_.run1.to_dict() == {"A": False, "B": False, "NOISE": True}
    assert model.ties_.any() and not first.equals(second)


@pytest.mark.parametrize(
    ("rule", "labels", "ties"),
    [
        ("informative-majority", [1, -1, 1, -1, -1], [1]),
        ("majority", [1, 0, -1, 0, -1], [2]),
        (1, [1, 1, 1, 0, -1], []),
        (2, [1, 0, 0, 0, -1], []),
    ],
)
def test_pseudo_label_rules(rule, labels, ties):
    calls = np.array([[1, 1, 0], [1, 0, 0], [1, NAN, 0], [NAN, NAN, 0], [NAN, NAN, NAN]])
    found, tied = voting.pseudo_labels(calls, np.array([False, False, True]), rule)
    assert (found.tolist(), np.flatnonzero(tied).tolist()) == (labels, ties)


def test_no_test_means_no_call():
    model = CoTrainingClassifier(TESTS).fit(X, y)
    untested = X.isna().all(axis=1).to_numpy()
    assert untested.any()
    assert model.calls(X)[untested].isna().all(axis=None)
    np.testing.assert_array_equal(model.predict(X) == -1, untested)
    np.testing.assert_array_equal(np.isnan(model.decision_function(X)), untested)
    scored = ~untested & (y >= 0)
    assert model.score(X, y) == pytest.approx(np.mean(model.predict(X)[scored] == y[scored]))


def test_min_votes_counts_positive_tests():
    calls = CoTrainingClassifier(TESTS, min_votes=2).fit(X, y).calls(X)
    votes = calls[[f"run2:{test}" for test in TESTS]].sum(axis=1, min_count=1)
    np.testing.assert_array_equal(calls["run2:Overall:score"], votes)
    np.testing.assert_array_equal(
        calls["run2:Overall"], (votes >= 2).where(votes.notna()).astype(float)
    )


def test_a_count_alone_labels_by_its_call_those_with_enough_tests():
    model = CoTrainingClassifier(TESTS, min_votes=2).fit(X, y)
    calls = model.calls(X)
    enough = calls[[f"run1:{test}" for test in TESTS]].count(axis=1) >= 2
    expected = np.where(enough & (y < 0), calls["run1:Overall"], -1)
    np.testing.assert_array_equal(model.pseudo_labels_, expected)
    assert model.votes_["run2"] == voting.CountVote(("A", "B", "NOISE"), 2)


@pytest.mark.parametrize(("labels", "rule"), [(y.clip(0), "majority"), (y, "none")])
def test_run2_is_run1_when_nobody_is_pseudo_labelled(labels, rule):
    model = CoTrainingClassifier(TESTS, pseudo_label=rule).fit(X, labels)
    assert all(model.learners_["run2"][test] is model.learners_["run1"][test] for test in TESTS)
    assert (model.pseudo_labels_ == -1).all()


@pytest.mark.parametrize("resampling", ["none", "over", "under"])
def test_the_shared_sort_changes_nothing(resampling):
    quick, plain = (
        CoTrainingClassifier(TESTS, learner, resampling=resampling, **PAPER).fit(X, y).calls(X)
        for learner in (C45Classifier(), PlainTree())
    )
    pd.testing.assert_frame_equal(quick, plain, rtol=1e-12)


@pytest.mark.parametrize(("resampling", "size"), [("over", max), ("under", min)])
def test_resampling_balances_each_learners_own_patients(resampling, size):
    model = CoTrainingClassifier(TESTS, Recorder(), resampling=resampling).fit(X, y)
    seen, own = model.learners_["run1"]["B"], X.b1.notna().to_numpy() & (y >= 0)
    assert np.bincount(seen.y_).tolist() == [size(np.bincount(y[own]))] * 2
    assert set(zip(seen.X_.b1, seen.y_, strict=True)) <= set(zip(X.b1[own], y[own], strict=True))
    assert seen.X_.b1.nunique() == min(own.sum(), len(seen.y_))


def test_each_test_can_have_its_own_learner_and_sees_the_users_table():
    learners = {"A": Recorder(), "B": make_learner("svm")}
    model = CoTrainingClassifier(TESTS, learners).fit(X, y)
    first = model.learners_["run1"]
    expected = X.loc[X.a1.notna() & (y >= 0), ["a1", "a2"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(first["A"].X_, expected)
    assert isinstance(first["NOISE"], C45Classifier)
    assert model.constant_.run1[["A", "B"]].tolist() == [True, False]
    assert not hasattr(learners["A"], "X_")


def test_a_fitted_tree_stands_alone():
    model = CoTrainingClassifier(TESTS).fit(X, y)
    takers = X.dropna(subset="a1")
    tree = model.learners_["run2"]["A"]
    np.testing.assert_array_equal(tree.predict(takers[["a1", "a2"]]), model.calls(takers)["run2:A"])
    assert tree.rules().conditions.str.contains("a1").all()


def test_an_unseeded_learner_takes_the_models_seed():
    def scores(seed):
        model = CoTrainingClassifier({"B": ["b*"]}, RandomForestClassifier(3), random_state=seed)
        return model.fit(X, y).calls(X)

    assert scores(1).equals(scores(1)) and not scores(1).equals(scores(2))


@pytest.mark.parametrize("learner", ["c45", "logistic", "naive-bayes"])
def test_degenerate_tests(learner):
    table = X.assign(
        nobody=NAN, ill=X.b1.where(y == 1), same=1.0, late=X.b1.where(y == -1), text="x"
    )
    tests = TESTS | {"NOBODY": "nobody", "ILL": "ill", "SAME": ["same", "text"], "LATE": "late"}
    model = CoTrainingClassifier(tests, make_learner(learner), **PAPER).fit(table, y)
    calls = model.calls(table.assign(nobody=1.0, text="unseen"))
    assert model.learners_["run2"]["NOBODY"] is None and calls["run2:NOBODY"].isna().all()
    assert set(calls["run2:ILL"].dropna()) == {1}
    assert set(calls["run1:SAME"]) == {0} and calls["run1:SAME:score"].between(0, 0.5).all()
    assert calls["run1:LATE"].isna().all() and calls["run2:LATE"].nunique() == 2
    assert model.constant_.loc[["NOBODY", "ILL", "SAME"]].all(axis=None)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(), CoTrainingClassifier(TESTS, C45Classifier()))
    grid = {
        "cotrainingclassifier__min_votes": [1, 3],
        "cotrainingclassifier__learner__min_leaf": [2, 9],
    }
    search = GridSearchCV(pipeline, grid, cv=LabelledKFold(3), error_score="raise").fit(X, y)
    assert search.best_params_["cotrainingclassifier__min_votes"] == 1
    assert search.best_estimator_[-1].pseudo_labels_.max() == 1


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"tests": {"Overall": ["a1"]}}, "Rename that test"),
        ({"min_votes": 4}, "from 1 to 3"),
        ({"pseudo_label": "most"}, "informative-majority"),
        ({"pseudo_label": 0}, "from 1 to 3"),
        ({"resampling": "smote"}, "'over'"),
        ({"learner": {"NOSE": C45Classifier()}}, "Did you mean 'NOISE'"),
        ({"learner": "logistic"}, "make_learner"),
        ({"learner": {"B": LogisticRegression()}}, "test 'B' failed.*NaN"),
    ],
)
def test_mistakes_are_named(parameters, message):
    with pytest.raises(InputError, match=message):
        CoTrainingClassifier(TESTS).set_params(**parameters).fit(X, y)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.where(y == 1, "abnormal", "normal"), "Code y as 1"),
        (y.clip(0) + 1, "Code y as 1"),
        (np.where(y < 0, NAN, y), "-1 .unlabelled."),
        (y.clip(max=0), "one class"),
    ],
)
def test_labels_are_never_guessed(labels, message):
    with pytest.raises(InputError, match=message):
        CoTrainingClassifier(TESTS).fit(X, labels)


def test_two_readings_are_those_of_two_separate_models():
    X, y = battery()
    options = {"tests": TESTS, "min_votes": 1, "pseudo_label": "informative-majority"}
    both = cross_predict(TwoReadingsClassifier(**options), X, y, 3, n_jobs=1)
    for prefix, change in (("", {}), (ANY_ONE, {"pseudo_label": 1})):
        alone = cross_predict(CoTrainingClassifier(**options | change), X, y, 3, n_jobs=1)
        expected = alone.drop(columns="fold").add_prefix(prefix)
        pd.testing.assert_frame_equal(both[expected.columns], expected)
    assert not both["run2:Overall"].equals(both[f"{ANY_ONE}run2:Overall"])
