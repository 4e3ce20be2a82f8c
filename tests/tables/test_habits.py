"""Files as people save them give the cohort of a clean one."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cohort.clinic import assert_same_patients, clinic, csv_text, load, load_text, with_cell

CLEAN = csv_text()
HEADER, BODY = CLEAN.split("\n", 1)
HABITS = {
    "decimal commas": csv_text(sep=";", decimal=","),
    "semicolons and points": csv_text(sep=";"),
    "tabs and decimal commas": csv_text(sep="\t", decimal=","),
    "a comma in a name": csv_text(clinic().assign(**{"TSH, mU/L": 1.5}), sep=";", decimal=","),
    "a line break in a name": csv_text(clinic().assign(**{"TSH\n(mU/L)": 1.5})),
    "a line break in a cell": csv_text(clinic().assign(note="seen, twice\nby us")),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a title": "Diagnosis, by patient; 2020\n\nExported,today\n" + CLEAN,
    "a separator line": "sep=;\n" + csv_text(sep=";"),
    "empty rows": CLEAN.replace("\nP005", "\n\n  \n,,,,,,\nP005") + "\n\n",
    "a note below": CLEAN + "\nSource: the clinic\n",
    "a padded note below": CLEAN + "Source: the clinic,,,,,,\n",
    "all in quotes": csv_text(quoting=1),
    "spaces after separators": csv_text(quoting=1).replace(",", ", "),
    "spare separators": CLEAN.replace("\n", ",\n"),
    "spare separators in the rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "spare separator in the header": HEADER + ",\n" + BODY,
    "columns reversed": csv_text(clinic().iloc[:, ::-1]),
    "row numbers": clinic().to_csv(),
    "row names without a heading": clinic().to_csv(index_label=False),
    "spaces": csv_text(sep=" ", quoting=2),
    "aligned with spaces": csv_text(sep=" ", quoting=2).replace(" 1", "   1"),
    "a row of units": CLEAN.replace("\n", "\n,,°/s,°/s,,,years\n", 1),
    "two header rows": "patient,diagnosis,Ear,,side,falls,age\n,,caloric_left,caloric_right,,,\n"
    + BODY,
    "groups above the names": ",,Caloric,,Bedside,,\n" + CLEAN,
    "a column twice": csv_text(clinic().iloc[:, [*range(7), 6]]),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "true minus signs": CLEAN.replace("-", "−"),
    "outcomes in capitals": CLEAN.replace("abnormal", " ABNORMAL ", 3),
    "a level in capitals": HEADER + "\n" + BODY.replace("right", "Right.", 2),
    "thin spaces for blanks": csv_text(na_rep="\u2009"),
    "exponents": csv_text(float_format="%.4E"),
    **{
        f"missing as {na}": csv_text(na_rep=na)
        for na in ("NA", "n/a", "NaN", "#N/A", "Null", "?", ".")
    },
}


@pytest.mark.parametrize("habit", HABITS)
def test_habit(tmp_path, habit):
    assert_same_patients(load_text(tmp_path, HABITS[habit]), load())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding(tmp_path, encoding):
    assert_same_patients(load_text(tmp_path, CLEAN, saved_as=encoding), load())


@pytest.mark.parametrize("level", ["слева", "左側", "µ ≥ 5 °C ✅", "Ã"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, level):
    cohort = load_text(tmp_path, CLEAN.replace("côté gauche", level))
    assert level in cohort.X["side"].cat.categories


def test_another_encoding_can_be_named(tmp_path):
    text = CLEAN.replace("côté gauche", "слева")
    cohort = load_text(tmp_path, text, saved_as="cp1251", encoding="cp1251")
    assert "слева" in cohort.X["side"].cat.categories


def test_names_match_in_any_case_and_keep_the_file_s_spelling(tmp_path):
    header = HEADER.title().replace("_", " ").replace(",", " ,")
    cohort = load_text(
        tmp_path, f"{header}\n{BODY}", cotraining={"scatter": ["age", "caloric_left"]}
    )
    assert cohort.tests["CALORIC"] == ["Caloric Left", "Caloric Right"]
    assert list(cohort.study.cotraining.scatter) == ["Age", "Caloric Left"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    text = csv_text(clinic().assign(note="two\nlines")).replace("\nP002", "\n\n \nP002")
    assert load_text(tmp_path, "Title\n\n" + text).rows[:4].tolist() == [4, 5, 8, 9]


@pytest.mark.parametrize(
    ("decimal", "cell", "number"),
    [
        ("comma", "1.234", 1234),
        (None, "1.234,5", 1234.5),
        (None, "1\u00a0234,5", 1234.5),
        (None, "-1,234.5", -1234.5),
        ("comma", "1.234.567", 1234567),
        ("point", "1,234", 1234),
        ("point", "1.234", 1.234),
    ],
)
def test_thousands_are_read_if_clear_or_if_the_mark_is_stated(tmp_path, decimal, cell, number):
    text = csv_text(with_cell(2, "age", cell), sep=";")
    cohort = load_text(tmp_path, text, tests={"A": "age"}, decimal=decimal)
    assert cohort.X.loc[0, "age"] == number


def test_other_columns_settle_an_unclear_number(tmp_path):
    text = csv_text(with_cell(2, "age", "1,234"), sep=";", decimal=",")
    assert load_text(tmp_path, text).X.loc[0, "age"] == 1.234


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    digits=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=10),
    exponent=st.integers(-14, 4),
    decimal=st.sampled_from(".,"),
)
def test_numbers_of_twelve_digits_arrive_exactly(tmp_path_factory, digits, exponent, decimal):
    numbers = np.resize([float(f"{whole}e{exponent}") for whole in digits], 40)
    text = csv_text(clinic().assign(age=numbers), sep=";", decimal=decimal)
    assert load_text(tmp_path_factory.mktemp("numbers"), text).X["age"].tolist() == list(numbers)
