"""A marker's cut-off, limits of the measuring range, and combinations of tests."""

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import OUTCOME, given
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.errors import InputError
from vestibstats.fitting.fits import fit_study
from vestibstats.study.combinations import AtLeast, Then, read_rule

NAN = np.nan
NAMES = {name: name for name in ("A", "B", "C", "free T4", "Signs and symptoms", "PSA (total)")}


def fitted(ill, well, **options):
    table = pd.DataFrame({"diagnosis": ["ill"] * len(ill) + ["well"] * len(well), "A": ill + well})
    study = {"outcome": OUTCOME, "model": "given", "tests": ["A"], "given": options}
    return fit_study(load_cohort(study | ({"folds": 2} if "cut_off" in options else {}), table), 1)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("a AND b and C", AtLeast(3, ("A", "B", "C"))),
        ("free_t4 or 'Signs and symptoms'", AtLeast(1, ("free T4", "Signs and symptoms"))),
        ("2 of (A,PSA (total), B or C)", AtLeast(2, ("A", "PSA (total)", AtLeast(1, ("B", "C"))))),
        ("A then B", Then("A", "B", True)),
        ("A then B if negative then C if positive", Then(Then("A", "B", False), "C", True)),
    ],
)
def test_a_rule_is_read(text, rule):
    assert read_rule("rule", text, NAMES) == rule


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A and B or C", "Add brackets"),
        ("A and fre T4", "Did you mean 'free T4'"),
        ("4 of (A, B)", "4 of 2"),
        ("2 of (A, A, B)", "twice"),
        ("A and", "at its end"),
        ("A B", "at 'B'"),
        ("", "at its end"),
        ("(" * 500 + "A", "levels"),
        ("print('A')", "not one of the study's tests"),
    ],
)
def test_a_bad_rule_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_rule("rule", text, NAMES)


def test_a_combination_needs_every_result_that_it_asks_for():
    pairs = [(a, b) for a in ("ill", "well", "") for b in ("ill", "well", "")][:-1]
    study, table = given({(("ill", "well")[at % 2], *own): 1 for at, own in enumerate(pairs)})
    rules = {"All": "A and B", "Any": "A or B", "Sure": "A then B", "Safe": "A then B if negative"}
    calls = fit_study(load_cohort(study | {"given": {"combine": rules}}, table), 1).calls
    expected = {
        "All": [1, 0, NAN, 0, 0, NAN, NAN, NAN],
        "Any": [1, 1, NAN, 1, 0, NAN, NAN, NAN],
        "Sure": [1, 0, NAN, 0, 0, 0, NAN, NAN],
        "Safe": [1, 1, 1, 1, 0, NAN, NAN, NAN],
    }
    for name, values in expected.items():
        np.testing.assert_array_equal(calls["given", name].values, values)


def test_no_patient_helps_to_choose_their_own_cut_off():
    fits = fitted([3.0, 7.1, 8.2, 9.3], [1.1, 1.2, 1.3, 2.0], cut_off={"A": "youden"})
    (trained,) = fits.trained
    assert trained.final.estimator.cut_offs_ == {"A": 2.5}
    assert trained.apparent["given", "A"].values[0] == 1
    assert fits.calls["given", "A"].values[0] == 0
    assert fits.calls["given", "A"].folds is None


def test_a_marker_without_a_cut_off_has_scores_only():
    (calls,) = fitted([3.5, 7.1], [1.1, 4.2], lower=["A"]).judged
    assert calls.scores_only and calls.made.all() and calls.column == "given:A:score"
    assert calls.scores.tolist() == [-3.5, -7.1, -1.1, -4.2]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"outside": {"A": 15}}, [1, 1, 1, 0]),
        ({"outside": {"A": 15}, "strict": "A"}, [1, 0, 0, 0]),
        ({"below": {"A": -15}, "strict": "A"}, [1, 0, 0, 0]),
        ({"above": {"A": [15, 3]}}, [0, 1, 0, 1]),
    ],
)
def test_sides_and_strictness(options, expected):
    assert fitted([-20, 15], [-15, 3], **options).calls["given", "A"].values.tolist() == expected


@pytest.mark.parametrize(
    ("ill", "well", "lower", "cut_off"),
    [
        (["0.01", "0.01", "0.2", "0.3"], ["<0.01"] * 4, [], 0.01),
        ([">0.5"] * 4, ["0.1", "0.2", "0.48", "0.48"], [], 0.49),
        (["<0.01"] * 4, ["0.012", "0.012", "0.2", "0.3"], ["A"], 0.011),
    ],
)
def test_a_chosen_cut_off_keeps_clear_of_the_limits_beside_it(ill, well, lower, cut_off):
    (trained,) = fitted(ill, well, cut_off={"A": "youden"}, lower=lower).trained
    assert trained.final.estimator.cut_offs_["A"] == cut_off
    assert trained.apparent["given", "A"].values.tolist() == [1] * 4 + [0] * 4


def test_a_limit_that_straddles_a_chosen_cut_off_gets_no_call():
    fits = fitted([3.1, 4.2, 5.0, 6.3], [0.5, 1.1, 1.2, 1.9], cut_off={"A": "youden"})
    new = pd.DataFrame({"A": ["<10", "5", "<2", ">1", ">3", "<2.5", "<=2.6"]})
    calls = fits.trained[0].final.predict(load_new_patients(fits.cohort.schema, new).X)
    np.testing.assert_array_equal(calls["given", "A"].values, [NAN, 1, 0, NAN, 1, 0, NAN])
