import warnings
from functools import partial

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
from vestibstats.models.splits import deal

X, y = battery()
FOLDS = list(LabelledKFold(4).split(X, y))
MODELS = {
    "tree": C45Classifier(),
    "co-training": CoTrainingClassifier(TESTS),
    "paper": CoTrainingClassifier(TESTS, min_votes=1, pseudo_label="majority"),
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
@pytest.mark.parametrize("name", ["co-training", "paper", "resampled", "mixed"])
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
    search = GridSearchCV(model, {"min_votes": ["auto"]}, cv=LabelledKFold(2))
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


PATIENTS = np.random.default_rng(0).integers(120, size=len(y))


@pytest.mark.parametrize("strata", [y, np.array(["unknown", "well", "ill"])[y + 1]])
def test_dealing_keeps_a_patient_whole_and_the_folds_even(strata):
    folds = pd.Series(deal(strata, 4, 0, [f"id{patient}" for patient in PATIENTS]))
    assert (folds.groupby(PATIENTS).nunique() == 1).all()
    assert np.ptp(folds.groupby(PATIENTS).first().value_counts()) <= 1
    assert not folds.equals(pd.Series(deal(strata, 4, 1, PATIENTS)))


def test_dealing_single_rows_is_stratified():
    folds = deal(y, 4, 0)
    np.testing.assert_array_equal(folds, deal(y, 4, 0, np.arange(len(y))))
    assert np.ptp(pd.crosstab(y, folds).to_numpy(), axis=1).max() <= 1


def test_no_row_of_a_held_out_patient_trains_not_even_an_unlabelled_one():
    splits = list(LabelledKFold(4).split(X, y, PATIENTS))
    held_out = np.concatenate([test for _, test in splits])
    np.testing.assert_array_equal(np.sort(held_out), np.flatnonzero(y >= 0))
    for train, test in splits:
        np.testing.assert_array_equal(train, np.flatnonzero(~np.isin(PATIENTS, PATIENTS[test])))


def test_groups_reach_the_inner_folds_also_through_a_pipeline():
    model = MODELS["co-training"]
    found, models = cross_predict(model, X, y, 3, return_models=True, groups=PATIENTS)
    piped = cross_predict(make_pipeline(model), X, y, 3, return_models=True, groups=PATIENTS)[1]
    for fold, (train, test) in enumerate(LabelledKFold(3).split(X, y, PATIENTS)):
        alone = clone(model).fit(X.iloc[train], y[train], PATIENTS[train])
        assert models[fold].votes_ == piped[fold][-1].votes_ == alone.votes_
        assert alone.votes_ != clone(model).fit(X.iloc[train], y[train]).votes_
        assert (found.fold.iloc[test] == fold).all()


def test_groups_reach_the_folds_of_a_search():
    class Spy(LabelledKFold):
        def split(self, X, y=None, groups=None):
            seen.append(groups)
            return super().split(X, y, groups)

    seen = []
    search = GridSearchCV(C45Classifier(), {"min_leaf": [2]}, cv=Spy(2))
    cross_predict(search, X, y, 2, n_jobs=1, groups=PATIENTS)
    assert [len(set(groups)) < len(groups) for groups in seen] == [True, True]


@pytest.mark.parametrize(
    ("cv", "groups", "message"),
    [
        (FOLDS, PATIENTS, "patients that it trains on"),
        (4, PATIENTS[1:], "patient of each"),
        (4, np.where(PATIENTS == 0, np.nan, PATIENTS), "patient of each"),
        (4, y, "two labelled patients of each class"),
    ],
)
def test_mistakes_in_groups_are_named(cv, groups, message):
    with pytest.raises(InputError, match=message):
        cross_predict(MODELS["co-training"], X, y, cv, groups=groups)


@pytest.mark.parametrize(
    "fit",
    [C45Classifier().fit, CoTrainingClassifier().fit, partial(cross_predict, C45Classifier())],
)
def test_labels_in_another_order_than_the_table_are_refused(fit):
    X = pd.DataFrame({"a": np.arange(40.0)})
    with pytest.raises(InputError, match="X and y have the same index in different orders"):
        fit(X, (X.a > 20).astype(int)[::-1])


@pytest.mark.parametrize(
    "fit", [CoTrainingClassifier().fit, partial(cross_predict, C45Classifier())]
)
def test_groups_in_another_order_than_the_table_are_refused(fit):
    X = pd.DataFrame({"a": np.arange(40.0)})
    with pytest.raises(InputError, match="X and groups have the same index in different orders"):
        fit(X, (X.a > 20).astype(int), groups=(X.a // 2)[::-1])


def test_calling_in_batches_changes_nothing(monkeypatch):
    model = CoTrainingClassifier(TESTS)
    whole = cross_predict(model, X, y, 3, n_jobs=1)
    monkeypatch.setattr("vestibstats.models.folds.ROWS_AT_ONCE", 7)
    pd.testing.assert_frame_equal(cross_predict(model, X, y, 3, n_jobs=1), whole)


def test_a_forest_in_parallel_gives_the_same_and_keeps_the_warning_filters():
    forest = make_learner("random-forest")
    forest[-1].set_params(n_estimators=5)
    alone, filters = cross_predict(forest, X, y, 4, n_jobs=1), list(warnings.filters)
    beside = cross_predict(forest, X, y, 4, n_jobs=2)
    pd.testing.assert_frame_equal(beside, alone)
    assert warnings.filters == filters
