import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import xlogy
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.models.c45_cases import ANSWERS, random_case, recorded_cases, rule_cases
from vestibstats import C45Classifier, InputError
from vestibstats.models.c45 import growing, presorted, pruning, resolution, tree

CASES = recorded_cases()
WEKA = json.loads(ANSWERS.read_text())


@pytest.mark.parametrize("name", CASES)
def test_size_and_probabilities_are_wekas(name):
    n_nodes, probabilities = WEKA[name]
    fitted = CASES[name].fitted()
    assert fitted.n_nodes_ == n_nodes
    np.testing.assert_allclose(fitted.predict_proba(CASES[name].new), probabilities, 0, 1e-9)


@parametrize_with_checks([C45Classifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, 10**6), st.sampled_from([1e-4, 0.1, 1.0]), st.sampled_from([0.0, 3.0]))
def test_skipping_cuts_ends_on_the_cut_of_a_plain_scan(seed, step, floor):
    # A large step stands for a large table, where a cut often fails to beat its neighbour.
    random = np.random.default_rng(seed)
    n = random.integers(3, 400)
    weights = random.choice([0.2, 1.0], n)
    positive = random.random(n) < np.linspace(*random.random(2), n)
    sums = np.zeros((3, n + 1))
    sums[0, :n], sums[1, :n] = np.cumsum(weights), np.cumsum(weights * positive)

    def bits(total, part):
        rest = np.maximum(total - part, 0)
        return (xlogy(total, total) - xlogy(part, part) - xlogy(rest, rest)) / np.log(2)

    below, whole = sums[:2, : n - 1], sums[:2, n - 1 : n]
    best, expected = 0.0, -1
    for cut, gain in enumerate(bits(*whole) - bits(*below) - bits(*(whole - below))):
        if gain - best > step:
            best, expected = gain, cut

    gain, cut = growing._best_cut(sums, 0, n - 2, n - 1, floor, step)
    if best - floor > step:
        assert (gain, cut) == (pytest.approx(best), expected)
    else:
        assert cut == -1 or gain - floor <= step


def test_a_tree_deeper_than_the_stack_allows():
    x = np.arange(31_200.0)
    X, y = x[:, None], x // 26 % 2
    fitted = pickle.loads(pickle.dumps(C45Classifier().fit(X, y)))
    depth = np.zeros(fitted.n_nodes_, int)
    for node, (first, n) in enumerate(
        zip(fitted.tree_.first_child, fitted.tree_.n_children, strict=True)
    ):
        depth[first : first + n] = depth[node] + 1
    assert depth.max() > 1100
    assert fitted.score(X, y) == 1
    assert fitted.predict_proba([[np.nan]])[0] == pytest.approx([0.5, 0.5])
    assert fitted.rules().weight.sum() == len(x)


def test_rows_of_weight_zero_are_left_out():
    case = random_case(3)
    kept = np.arange(len(case.X)) % 3 > 0
    weighted = C45Classifier().fit(case.X, case.y, kept)
    assert weighted.n_nodes_ > 1
    pd.testing.assert_frame_equal(
        weighted.rules(), C45Classifier().fit(case.X[kept], case.y[kept]).rules()
    )


def test_rules_merge_bounds_and_use_the_given_names():
    X = pd.DataFrame({"x": np.arange(60) / 10})
    fitted = C45Classifier().fit(X, [0] * 20 + [1] * 20 + [0] * 9 + [1] + [0] * 10)
    rules = fitted.rules({"x": "Gain"}, {0: "normal", 1: "abnormal"})
    assert rules.to_numpy().tolist() == [
        ["Gain ≤ 1.9", "normal", 20, 0],
        ["1.9 < Gain ≤ 3.9", "abnormal", 20, 0],
        ["Gain > 3.9", "normal", 20, 1],
    ]
    new = pd.DataFrame({"x": [3.9, np.nan]}, ["first", "second"])
    assert fitted.explain(new, class_names=["normal", "abnormal"]).to_dict() == {
        "first": "1.9 < x ≤ 3.9 → abnormal",
        "second": "x unknown (branches averaged) → normal",
    }
    with pytest.raises(InputError, match="one name for each"):
        fitted.rules(class_names=["normal"])


def test_an_empty_leaf_is_listed_with_its_parents_call():
    rules = rule_cases()["an empty leaf answers as its parent"].fitted().rules()
    assert rules[rules.weight == 0].to_numpy().tolist() == [["g = a and h = c", 0, 0, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_a_complete_row_is_explained_by_one_of_the_rules(seed):
    case = random_case(seed)
    fitted, complete = case.fitted(), case.new.dropna()
    rules = fitted.rules()
    assert set(fitted.explain(complete)) <= set(rules.conditions + " → " + rules.call.astype(str))


@pytest.mark.parametrize("unit", [1e-4, 1e-9, 1e6])
@pytest.mark.parametrize("seed", range(8))
def test_a_unit_changes_no_probability(seed, unit):
    case = random_case(seed)
    numeric = case.X.select_dtypes(float)
    X, new = (table.assign(**table[numeric.columns] * unit) for table in (case.X, case.new))
    found = C45Classifier().fit(X, case.y).predict_proba(new)
    np.testing.assert_allclose(found, case.fitted().predict_proba(case.new), atol=1e-12)


def test_rules_are_in_the_columns_own_unit():
    X = pd.DataFrame({"x": np.arange(20) * 1e-9})
    fitted = C45Classifier().fit(X, np.arange(20) > 6)
    assert fitted.rules().conditions.tolist() == ["x ≤ 6e-09", "x > 6e-09"]
    assert fitted.explain(X[6:8]).tolist() == ["x ≤ 6e-09 → False", "x > 6e-09 → True"]


def test_constant_means_that_one_class_only_can_be_called():
    X = pd.DataFrame({"x": np.arange(20.0), "same": 1.0, "empty": np.nan})
    assert not C45Classifier().fit(X, X.x > 9).is_constant_
    for fitted in (
        C45Classifier().fit(X, np.ones(20)),
        C45Classifier().fit(X[["same", "empty"]], X.x > 9),
    ):
        assert fitted.is_constant_
        assert fitted.rules().conditions.tolist() == ["always"]


def test_each_kernel_is_compiled_once_whatever_the_input():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    frozen = np.asfortranarray(X)
    frozen.flags.writeable = False
    for table in (X, X[:, :1], X[:, ::2], X.astype(np.float32), frozen, pd.DataFrame(X)):
        fitted = C45Classifier(np.int8(2), np.float32(0.25), subtree_raising=1).fit(table, y)
        fitted.tree_.counts.flags.writeable = table is X
        fitted.predict(table[:1])
    for module in (growing, presorted, pruning, resolution, tree):
        for name, kernel in vars(module).items():
            assert len(getattr(kernel, "signatures", ())) <= 1, name


@pytest.mark.parametrize(
    ("parameters", "y", "weights", "message"),
    [
        ({"min_leaf": 0}, [0, 1], None, "min_leaf"),
        ({"confidence": 0.9}, [0, 1], None, "confidence"),
        ({}, [0, np.nan], None, "labelled rows only"),
        ({}, [0, 1, 1], None, "one label a row"),
        ({}, [0, 1], [1, -1], "negative"),
        ({}, [0, 1], [1], "one weight a row"),
    ],
)
def test_mistakes_are_named(parameters, y, weights, message):
    with pytest.raises(InputError, match=message):
        C45Classifier(**parameters).fit([[1.0], [2.0]], y, weights)


def test_rules_name_the_levels_of_an_ordered_column():
    grades = ["none", "trace", "mild", "moderate", "marked", "severe", "total"]
    X = pd.DataFrame({"loss": pd.Categorical(grades * 9, grades, ordered=True)})
    tree = C45Classifier().fit(X, X.loss.isin(["trace", "mild"]))
    expected = ["loss = none", "loss = trace or mild", "loss = moderate to total"]
    assert list(tree.rules().conditions) == expected
    assert tree.explain(X)[2] == "loss = trace or mild → True"
