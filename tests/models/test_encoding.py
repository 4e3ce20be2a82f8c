import numpy as np
import pandas as pd
import pytest

from vestibstats import C45Classifier, InputError
from vestibstats.models.encoding import encode, fit_encoding, medians, resolve_tests, taken_tests

NAN = np.nan
TABLE = pd.DataFrame(
    {
        "count": pd.array([3, None, 5], "Int64"),
        "side": pd.Categorical(["right", "left", None], ["right", "both", "left"]),
        "text": ["b", None, "a"],
        "flag": [True, False, True],
        "boxed": pd.Series([1.5, None, 2], dtype=object),
    }
)


def test_levels_follow_the_dtype_or_are_sorted():
    model = C45Classifier()
    expected = [[3, 0, 1, 1, 1.5], [NAN, 2, NAN, 0, NAN], [5, NAN, 0, 1, 2]]
    matrix = fit_encoding(model, TABLE)
    np.testing.assert_array_equal(matrix, expected)
    assert model.encoding_.n_levels.tolist() == [0, 3, 2, 0, 0]
    pd.testing.assert_series_equal(model.encoding_.decode(matrix).side, TABLE.side)


def test_new_rows_are_matched_by_level_and_unseen_ones_are_unknown():
    model = C45Classifier()
    fit_encoding(model, TABLE[["side", "text"]])
    new = pd.DataFrame({"side": pd.Categorical(["left", "up"]), "text": ["c", "b"]})
    np.testing.assert_array_equal(encode(model, new), [[2, NAN], [NAN, 1]])


def test_text_that_was_empty_in_training_is_unknown_later():
    model = C45Classifier()
    fit_encoding(model, TABLE[["text"]][1:2])
    assert np.isnan(encode(model, TABLE[["text"]])).all()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(boxed=[1, -np.inf, 2]), "'boxed' holds an infinite"),
        (TABLE.assign(seen=pd.Timestamp("2020-01-01")), "'seen' has type datetime"),
        (TABLE[["text", "text"]], "'text' appears more than once"),
        (TABLE[:0], "0 rows"),
    ],
)
def test_unusable_training_tables(table, message):
    with pytest.raises(InputError, match=message):
        fit_encoding(C45Classifier(), table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(count="many"), "'count' was numeric"),
        (TABLE.iloc[:, ::-1], "same order"),
        (np.zeros((1, 5)), "needs a DataFrame"),
    ],
)
def test_new_tables_that_do_not_match(table, message):
    model = C45Classifier()
    fit_encoding(model, TABLE)
    with pytest.raises(ValueError, match=message):
        encode(model, table)


def test_tests_list_names_patterns_or_positions():
    names = ["gain [%]", "svar_1", "svar_2", "tc"]
    found = resolve_tests({"A": ["tc", "svar_*", "svar_1"], "B": "gain [%]", "C": [2]}, names)
    assert {test: own.tolist() for test, own in found.items()} == {
        "A": [3, 1, 2],
        "B": [0],
        "C": [2],
    }
    assert resolve_tests({"A": [1]}, ["1", "2"])["A"].tolist() == [0]  # a name, if one fits
    for tests, message in [
        ({"A": ["svar1"]}, "Did you mean 'svar_1'"),
        ({"A": []}, "no column"),
        (["tc"], "must map"),
    ]:
        with pytest.raises(InputError, match=message):
            resolve_tests(tests, names)


def test_one_filled_column_makes_a_test_taken():
    matrix = np.array([[1, NAN, NAN], [NAN, NAN, 0]])
    taken = taken_tests(matrix, {"A": np.array([0, 1]), "B": np.array([2])})
    assert taken.tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize("n_rows", [1, 2, 7, 100_000])
def test_medians_are_those_of_the_known_values(n_rows):
    rng = np.random.default_rng(n_rows)
    matrix = rng.normal(size=(n_rows, 6)).round(1)
    matrix[rng.random(matrix.shape) < np.linspace(0, 1, 6)] = NAN
    np.testing.assert_array_equal(medians(matrix), pd.DataFrame(matrix).median())
