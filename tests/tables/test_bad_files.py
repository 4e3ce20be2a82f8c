"""Each mistake is refused with its place, its cause and a remedy."""

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import (
    clinic,
    csv_text,
    load,
    load_file,
    load_text,
    refused,
    with_cell,
)
from vestibstats.cohort.load import load_cohort
from vestibstats.tables.readers import FORMATS

CLEAN = csv_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n\n", "no row of column names"),
        (CLEAN.split("\n")[0], "no rows of data"),
        (CLEAN.replace(",", " "), "no row of column names"),
        (CLEAN.replace("P005,", "P005,,"), "row 7: 8 cells under 7 column names"),
        (CLEAN.replace("P005,", ""), "row 7: 6 cells under 7 column names"),
        (CLEAN[:-12], "row 41: ...cells under 7"),
        (CLEAN.replace("\nP005", "\nSecond ward\nP005"), "row 7: 1 cell under"),
        (CLEAN.replace("\n", ",x\n").replace(",x", "", 1), "row 2: 8 cells under 7 column names"),
        (csv_text(clinic().assign(note="x")).replace("x\nP030", '"x\nP030'), "row 31...runs on"),
        (CLEAN + "Total,,400,500,,,2000\n", "row 42 looks like a row of totals"),
        (CLEAN + f",,{clinic()['caloric_left'].sum()},,,,{clinic()['age'].sum()}\n", "totals"),
        (CLEAN + CLEAN.replace("P0", "Q0"), "row 42, column 'diagnosis'"),
        (
            csv_text(with_cell(7, "age", "1.234"), sep=";", decimal=","),
            "row 7...could be a decimal",
        ),
        (csv_text(with_cell(7, "age", "1.5"), sep=";", decimal=","), "row 7...decimal comma"),
        (csv_text(with_cell(7, "age", "1,5")), "row 7...decimal point"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_text_file(tmp_path, text, message):
    with refused(f"clinic.csv...{message}"):
        load_text(tmp_path, text)


def test_nothing_settles_1_234_in_a_semicolon_file(tmp_path):
    text = csv_text(with_cell(7, "age", "1.234"), sep=";")
    with refused("row 7, column 'age': '1.234' could be a decimal...`decimal: comma`"):
        load_text(tmp_path, text, tests={"A": "age"})


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_damaged_file(tmp_path, suffix):
    path = tmp_path / f"clinic{suffix}"
    path.write_bytes(np.random.default_rng(0).bytes(3001))
    with refused(path.name):
        load_file(path)


def test_absent_and_unknown_files(tmp_path):
    with refused("clinic.pdf is in no known format"):
        load_text(tmp_path, CLEAN, name="clinic.pdf")
    with refused("no data file...Did you mean 'clinic.pdf'"):
        load_file(tmp_path / "clinic.csv")
    with refused("Cannot open the study file"):
        load_cohort(tmp_path / "study.yml")


def test_files_past_the_limits(tmp_path):
    with refused("5,000,001 rows; the limit is 5,000,000"):
        load_text(tmp_path, "patient,diagnosis\n" + "1,a\n" * 5_000_001)
    with refused("5,001 columns; the limit is 5,000"):
        load(pd.DataFrame(np.zeros((1, 5001))))
    with (tmp_path / "huge.xlsx").open("wb") as file:
        file.truncate(501 * 10**6)
    with refused("takes 501 MB; the limit"):
        load_file(tmp_path / "huge.xlsx")
