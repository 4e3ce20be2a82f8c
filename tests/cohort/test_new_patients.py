import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.cohort.clinic import clinic, csv_text, load, load_file, with_cell
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.errors import InputError


def test_new_patients_get_the_cohort_s_columns_types_and_levels(tmp_path):
    table = clinic()[:2].drop(columns="diagnosis").iloc[:, ::-1].rename(columns=str.upper)
    table["SIDE"] = table["SIDE"].str.upper()
    (tmp_path / "new.csv").write_text(csv_text(table, sep=";", decimal=","), encoding="utf-8")
    new = load_new_patients(load().schema, tmp_path / "new.csv")
    pd.testing.assert_frame_equal(new.X, load().X[:2])
    assert (new.ids.tolist(), new.rows.tolist(), new.warnings) == (["P000", "P001"], [2, 3], [])


def test_an_unseen_level_is_missing():
    new = load_new_patients(load().schema, with_cell(2, "side", "both"))
    assert new.X["side"].isna().sum() == load().X["side"].isna().sum() + 1
    (warning,) = new.warnings
    assert "'side' was read as missing for 1 patient:" in warning


@pytest.mark.parametrize("absent", [["caloric_left", "caloric_right"], ["side", "falls", "age"]])
def test_a_test_without_columns_was_not_taken(absent):
    new = load_new_patients(load().schema, clinic().drop(columns=["patient", *absent]))
    assert new.X[absent].isna().all(axis=None)
    assert new.X.dtypes.equals(load().X.dtypes)
    assert new.ids is None
    assert "counts as not taken" in new.warnings[0]


def test_codes_take_the_labels_of_the_study_s_file(tmp_path):
    table = clinic().assign(side=np.resize([1, 2], 40))
    labels = {"side": {1: "right", 2: "left"}}
    pyreadstat.write_sav(table, tmp_path / "clinic.sav", variable_value_labels=labels)
    new = load_new_patients(load_file(tmp_path / "clinic.sav").schema, table[:2])
    assert new.X["side"].tolist() == ["right", "left"]


def test_numerals_as_labels_are_not_taken_for_codes(tmp_path):
    table = clinic().assign(side=np.resize([1, 2], 40))
    labels = {"side": {1: "0", 2: "1"}}
    pyreadstat.write_dta(table, tmp_path / "clinic.dta", variable_value_labels=labels)
    new = load_new_patients(
        load_file(tmp_path / "clinic.dta").schema, table[:2].assign(side=[1, 0])
    )
    assert new.X["side"].tolist() == ["1", "0"]


def test_given_calls_are_read_as_in_the_study():
    cohort = load(clinic().assign(scan=clinic()["diagnosis"]), model="given", tests="scan")
    new = load_new_patients(cohort.schema, pd.DataFrame({"scan": ["normal", "Abnormal"]}))
    assert new.X["scan"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (clinic()[:1].assign(age="old"), "row 2, column 'age': 'old' is not a number"),
        (clinic().rename(columns={"falls": "fall"}), "lacks 'falls'. Did you mean 'fall'"),
        (clinic()[["patient"]], "has none of the study's columns"),
    ],
)
def test_unusable_new_patients(table, message):
    with pytest.raises(InputError, match=message):
        load_new_patients(load().schema, table)
