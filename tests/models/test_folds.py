import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, RepeatedKFold
from sklearn.pipeline import make_pipeline

from tests.models.cotraining_cases import TESTS, battery
from vestibstats import (
    C45Classifier,
    CoTrainingClassifier,
    InputError,
    LabelledKFold,
    cross_predict,
)
from vestibstats.models.learners import make_learner

X, y = battery()
FOLDS = list(LabelledKFold(4).split(X, y))
MODELS = {
    "tree": C45Classifier(),
    "co-training": CoTrainingClassifier(TESTS),
    "resampled": CoTrainingClassifier(TESTS, resampling="over"),
    "mixed": CoTrainingClassifier(TESTS, {"B": make_learner("naive-bayes")}, resampling="under"),
}


def test_folds_are_stratified_and_unlabelled_rows_always_train():
    held_out = np.concatenate([test for _, test in FOLDS])
    np.testing.assert_array_equal(np.sort(held_out), np.flatnonzero(y >= 0))
    assert np.ptp([y[test].sum() for _, test in FOLDS]) <= 1
    for train, test in FOLDS:
        np.testing.assert_array_equal(train, np.setdiff1d(np.arange(len(y)), test))
    assert set(next(LabelledKFold(4, random_state=1).split(X, y))[1]) != set(FOLDS[0][1])


def test_folds_take_any_classes():
    classes = np.repeat(["a", "b", "c"], 2)
    for _, test in LabelledKFold(2).split(classes, classes):
        assert classes[test].tolist() == ["a", "b", "c"]


def rare_level():
    """Text in which one level belongs to a single patient, so that one fold does not see it."""
    table = X.astype({"a2": "str"})
    table.iloc[FOLDS[1][1][0], :2] = 1.0, "only once"
    return table


@pytest.mark.parametrize("table", [X, rare_level()], ids=["categorical", "text"])
@pytest.mark.parametrize("name", ["co-training", "resampled", "mixed"])
def test_it_equals_fitting_each_fold_alone(name, table):
    found, models = cross_predict(MODELS[name], table, y, cv=4, return_models=True)
    for fold, (train, test) in enumerate(FOLDS):
        alone = clone(MODELS[name]).fit(table.iloc[train], y[train])
        expected = alone.calls(table.iloc[test])
        expected.insert(0, "fold", float(fold))
        pd.testing.assert_frame_equal(found.iloc[test], expected, rtol=1e-12)
        np.testing.assert_array_equal(models[fold].pseudo_labels_, alone.pseudo_labels_)
        assert models[fold].encoding_ == alone.encoding_
    assert found[y < 0].isna().all(axis=None)


@pytest.mark.parametrize("name", MODELS)
def test_held_out_labels_cannot_change_their_predictions(name):
    before = cross_predict(MODELS[name], X, y, FOLDS, n_jobs=1)
    for flipped in (FOLDS[0][1][:1], FOLDS[0][1]):
        labels = y.copy()
        labels[flipped] = 1 - labels[flipped]
        after = cross_predict(MODELS[name], X, labels, FOLDS, n_jobs=1)
        assert after[after.fold == 0].equals(before[before.fold == 0])
    assert not after.equals(before)  # the other folds did train on those labels


def test_held_out_values_cannot_change_the_trees():
    train, test = FOLDS[0]
    moved = X.copy()
    moved.iloc[test, [0, 2]] += 0.03
    first, second = (
        cross_predict(MODELS["co-training"], table, y, [(train, test)], return_models=True)[1][0]
        for table in (X, moved)
    )
    for name, tree in first.learners_["run2"].items():
        pd.testing.assert_frame_equal(tree.rules(), second.learners_["run2"][name].rules())


@pytest.mark.parametrize("name", MODELS)
def test_any_number_of_jobs_gives_the_same(name):
    one, *others = (cross_predict(MODELS[name], X, y, 4, n_jobs) for n_jobs in (1, 2, 5))
    assert all(one.equals(other) for other in others)


def test_a_dask_cluster_gives_the_same():
    expected = cross_predict(MODELS["mixed"], X, y, 4, n_jobs=1)
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        assert cross_predict(MODELS["mixed"], X, y, 4).equals(expected)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_given_folds_are_used_as_they_are():
    rows = np.random.default_rng(0).permutation(len(y))
    train, test = rows[:150], rows[200:]
    found = cross_predict(MODELS["co-training"], X, y, [(train, test)])
    expected = clone(MODELS["co-training"]).fit(X.iloc[train], y[train]).calls(X.iloc[test])
    assert (y[test] < 0).any() and found.fold.count() == len(test)
    pd.testing.assert_frame_equal(found.iloc[test, 1:], expected, rtol=1e-12)


def test_a_supervised_model_is_not_shown_unlabelled_rows():
    train, test = FOLDS[0]
    train = train[y[train] >= 0]
    tree = C45Classifier().fit(X.iloc[train], y[train])
    found = cross_predict(C45Classifier(), X, y, FOLDS).iloc[test]
    assert found.columns.tolist() == ["fold", "call", "score"]
    np.testing.assert_array_equal(found.call, tree.predict(X.iloc[test]))
    np.testing.assert_array_equal(found.score, tree.predict_proba(X.iloc[test])[:, 1])


def test_wrapped_cotraining_keeps_its_unlabelled_rows_and_its_abstentions():
    model = MODELS["co-training"]
    expected = cross_predict(model, X, y, FOLDS)["run2:Overall"]
    search = GridSearchCV(model, {"min_votes": [1]}, cv=LabelledKFold(2))
    for wrapped in (make_pipeline(model), search):
        np.testing.assert_array_equal(cross_predict(wrapped, X, y, FOLDS).call, expected)


@pytest.mark.parametrize(
    ("cv", "labels", "message"),
    [
        (1, y, "Use between 2"),
        (500, y, "Use between 2"),
        (4, np.arange(len(y)) == 0, "two labelled patients of each class"),
        ([], y, "no folds"),
        ("10", y, "Give a number"),
        ([(np.arange(200), np.arange(199, 300))], y, "patients that it trains on"),
        (RepeatedKFold(n_splits=2, n_repeats=2, random_state=0), y, "holds a row out twice"),
    ],
)
def test_mistakes_are_named(cv, labels, message):
    with pytest.raises(InputError, match=message):
        cross_predict(MODELS["co-training"], X, labels, cv)
