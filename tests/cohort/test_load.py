from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import STUDY_TEXT, clinic, load, load_yaml, with_cell
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.simulator import LABELS, TESTS, simulate
from vestibstats.cohort.summary import summary

ROOT = Path(__file__).parents[2]


def recoded(positive, negative):
    table = clinic()
    table["diagnosis"] = table["diagnosis"].map({"abnormal": positive, "normal": negative})
    return table


def only_warning(cohort):
    (warning,) = cohort.warnings
    return warning


@pytest.mark.parametrize(
    ("words", "cells"),
    [
        (("yes", "no"), ("Yes", "No")),
        (("no", "yes"), ("NO", "yes")),
        (("yes", "no"), (True, False)),
        (("true", "false"), (1, 0)),
        (("1", "0"), ("TRUE", "FALSE")),
        (("1", "2"), (1.0, 2.0)),
        (("1.0", "010"), ("01", "10")),
        (("on", "off"), ("on", "off")),
        (("None", "NA"), ("none", "NA")),
        (("+", '"-"'), ("+", "-")),
        (("[a, b]", ""), ("b", "c")),
    ],
)
def test_outcome_values_match_as_a_person_expects(tmp_path, words, cells):
    text = STUDY_TEXT.replace(": abnormal", f": {words[0]}").replace(": normal", f": {words[1]}")
    assert load_yaml(tmp_path, text, recoded(*cells)).y.tolist() == load().y.tolist()


def test_python_s_booleans_match_yes_and_no():
    outcome = {"column": "diagnosis", "positive": True, "negative": np.False_}
    assert load(recoded("yes", "no"), outcome=outcome).y.tolist() == load().y.tolist()


def test_bare_codes_are_named_with_their_column():
    cohort = load(recoded(1, 0), outcome={"column": "diagnosis", "positive": 1})
    assert (cohort.positive, cohort.negative) == ("diagnosis = 1", "diagnosis = 0")


def test_declared_codes_levels_and_unlabelled_values():
    table = with_cell(2, "diagnosis", "unsure").assign(age=np.resize([1, 2, 10, 99], 40))
    table.loc[0, "caloric_left"] = 99
    outcome = {"column": "diagnosis", "positive": "abnormal", "unlabelled": "unsure"}
    cohort = load(table, outcome=outcome, nominal="age", missing={"ag*": 99}, real=99)
    assert cohort.y[0] == -1
    assert list(cohort.X["age"].cat.categories) == ["1", "2", "10"]
    assert cohort.X.loc[0, "caloric_left"] == 99
    assert np.isnan(load(table, outcome=outcome, missing=[99.0]).X.loc[0, "caloric_left"])


def test_limits_are_levels_where_most_cells_are_not_numbers():
    cohort = load(clinic().assign(age=np.resize(["<3", "3-5", "<3", "6"], 40)))
    assert set(cohort.X["age"].cat.categories) == {"<3", "3-5", "6"}


def test_a_name_is_itself_even_if_it_looks_like_a_pattern():
    table = clinic().rename(columns={"age": "gain [l]", "falls": "gain l"})
    assert load(table, tests={"A": "gain [l]"}).tests == {"A": ["gain [l]"]}


def test_a_plain_list_makes_each_column_a_test():
    cohort = load(model="pconf", tests=["AGE", "caloric_*"])
    assert cohort.tests == {
        "AGE": ["age"],
        "caloric_left": ["caloric_left"],
        "caloric_right": ["caloric_right"],
    }
    assert cohort.unused_columns == ["side", "falls"]


def test_a_resolved_study_loads_again():
    first = load(missing={"age": 1}, battery={"burden": {"caloric": 30, "bedside": 5}})
    assert first.study.battery.burden == {"CALORIC": 30, "BEDSIDE": 5}
    assert load_cohort(first.study, clinic()).study == first.study


def test_defined_by_takes_tests_patterns_and_unused_columns():
    def defined_by(names):
        outcome = {"column": "diagnosis", "positive": "abnormal", "defined_by": names}
        return load(clinic().assign(mri=1), outcome=outcome).defined_by

    assert defined_by("caloric") == defined_by("cal*") == ["caloric_left", "caloric_right"]
    assert defined_by("mri") == defined_by([]) == []
    assert defined_by(None) is None


def test_given_calls_and_scores():
    table = clinic().assign(reader=np.resize(["Abnormal", "normal", "", "unclear"], 40))
    options = {"model": "given", "tests": {"Reader": "reader", "Age": "age"}, "missing": "unclear"}
    cohort = load(table, given={"above": {"age": 65}, "reference": "reader"}, **options)
    np.testing.assert_array_equal(cohort.X["reader"][:4], [1, 0, np.nan, np.nan])
    assert cohort.X["age"].tolist() == table["age"].tolist()
    assert (cohort.study.given.above, cohort.study.given.reference) == ({"Age": [65]}, "Reader")
    falls = load(
        table[:3], model="given", tests="falls", given={"positive": "yes", "negative": "no"}
    )
    assert falls.X["falls"].tolist() == table["falls"][:3].tolist()


def test_exact_repeats_are_dropped_whatever_their_spelling():
    copies = clinic()[:3].assign(age=lambda t: t["age"].astype(float).astype(str))
    copies["diagnosis"] = copies["diagnosis"].str.upper()
    table = pd.concat([clinic(), copies, clinic()[:1].assign(patient="P999")])
    cohort = load(table, repeated_rows="drop")
    assert cohort.excluded["Exact repeats of an earlier row"] == 3


def test_the_thyroid_table_has_as_many_repeats_as_pandas_finds():
    expected = pd.read_csv(ROOT / "data/hypothyroid.csv").duplicated().sum()
    cohort = load_cohort(ROOT / "reports/thyroid.study.yml")
    assert list(cohort.excluded.values()) == [expected]
    assert len(cohort.y) == 3086


def test_coarse_rows_may_repeat_by_chance():
    assert (
        load(
            clinic()[["diagnosis", "side", "falls"]], id=None, tests={"A": ["side", "falls"]}
        ).warnings
        == []
    )


@pytest.mark.parametrize(
    "visits", [(9, 10), ("2020-02-01", "2021-01-31"), pd.to_datetime(["2020-02-01", "2021-01-31"])]
)
def test_first_and_last_visits(visits):
    table = pd.concat([clinic().assign(visit=visits[1]), clinic()[:2].assign(visit=visits[0])])
    first, last = (load(table, visit={"column": "visit", "keep": end}) for end in ("first", "last"))
    assert first.rows.tolist() == list(range(4, 44))
    assert last.rows.tolist() == list(range(2, 42))
    assert first.excluded == {"Other visits of the same patients": 2}


def test_a_named_visit():
    table = pd.concat([clinic().assign(visit="year 1"), clinic()[:37].assign(visit="Baseline")])
    cohort = load(table, visit={"column": "visit", "keep": "baseline"})
    assert cohort.rows.tolist() == list(range(42, 79))
    assert list(cohort.excluded.values()) == [37, 3]


def test_long_ids_stay_apart():
    ids = np.arange(40) + 10**18
    assert load(clinic().assign(patient=ids)).ids.tolist() == list(map(str, ids))


def test_warnings_of_a_column_that_gives_the_outcome_away():
    ill = clinic()["diagnosis"] == "abnormal"
    by_value = clinic().assign(age=clinic()["age"] - 100 * ill)
    by_level = clinic().assign(side=np.where(ill, "left", np.resize(["none", "right"], 40)))
    by_absence = clinic().assign(age=clinic()["age"].where(ill))
    assert "one column alone: 'age'" in only_warning(load(by_value))
    assert "one column alone: 'side'" in only_warning(load(by_level))
    assert "whether a column is missing: 'age'" in only_warning(load(by_absence))
    outcome = {"column": "diagnosis", "positive": "abnormal", "defined_by": "age"}
    assert load(by_value, outcome=outcome).warnings == []


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (clinic().assign(age=None), "No patient has a value for 'age'"),
        (
            clinic().assign(side=np.resize(["left", "Left", "right", "B"], 40)),
            "differ only in letter case",
        ),
        (clinic().assign(age=np.resize([1, "nd", 2, "nd", 3, "nd"], 40)), "read as categories"),
        (clinic().assign(age=np.resize(["1", "1,2", "2", "3"], 40)), "read as decimal marks"),
    ],
)
def test_doubtful_columns_are_pointed_out(table, warning):
    assert warning in only_warning(load(table))


def test_the_simulator_s_table_says_that_it_is_simulated():
    table = simulate(400)
    cohort = load(table, tests=TESTS)
    assert cohort.simulated
    assert cohort.labels == LABELS
    assert cohort.unused_columns == []
    assert not load(table.assign(simulated="no"), tests=TESTS).simulated


def test_the_digest_follows_the_data(tmp_path):
    changed = with_cell(2, "side", "left")
    assert load().data_sha256 == load().data_sha256 != load(changed).data_sha256
    before = load_yaml(tmp_path, STUDY_TEXT)
    assert before.data_sha256 != load_yaml(tmp_path, STUDY_TEXT, changed).data_sha256
    assert (before.study.data, before.study_text) == (tmp_path / "clinic.csv", STUDY_TEXT)
    assert load_cohort(tmp_path / "study.yml", changed).study.data is None


def test_summary(tmp_path):
    table = pd.concat([clinic(), clinic()[:1]]).assign(ward="A")
    assert summary(load_yaml(tmp_path, STUDY_TEXT + "repeated_rows: drop", table)).splitlines() == [
        "Read 40 patients from clinic.csv.",
        "Outcome: 13 positive (abnormal), 23 negative (normal), 4 unlabelled.",
        "Tests:",
        "  CALORIC  2 columns, taken by 34",
        "  BEDSIDE  3 columns (1 nominal), taken by 40",
        "Rows left out: 1 (exact repeats of an earlier row).",
        "Columns left out: 'ward'.",
    ]


def test_the_summary_keeps_a_column_s_capitals():
    cohort = load(clinic().assign(BMI=range(20, 60)), exclude={"BMI": ">57"})
    assert "Rows left out: 2 (BMI is above 57)." in summary(cohort)
