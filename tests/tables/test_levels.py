"""Names and levels keep the spelling that tells them apart."""

import numpy as np
import pytest

from tests.tables.marker import (
    FITTED,
    MARKER,
    frame,
)
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.new_patients import load_new_patients


def test_utf8_is_read_as_written(tmp_path):
    table = frame(MARKER, age=np.resize(["<65", "≥65"], 60)).rename(columns={"m": "β-hCG"})
    table.to_csv(tmp_path / "data.csv", index=False)
    text = "data: data.csv\noutcome: {column: disease, positive: yes}\nmodel: cotraining\n"
    (tmp_path / "study.yml").write_text(text + "tests: {β: [β-hCG, age]}", encoding="utf-8")
    cohort = load_cohort(tmp_path / "study.yml")
    assert cohort.tests == {"β": ["β-hCG", "age"]}
    assert list(cohort.X["age"].cat.categories) == ["<65", "≥65"]


@pytest.mark.parametrize("levels", [["AA", "Aa", "aa"], ["250.1", "250.10", "250.2"]])
def test_distinct_values_stay_distinct(read, levels):
    table = frame(np.resize(levels, 60))
    cohort = read(table, nominal="m", **FITTED)
    assert cohort.X["m"].tolist() == table["m"].tolist()
    assert load_new_patients(cohort.schema, table[1:2]).X["m"].tolist() == [levels[1]]
    assert len(read(table, nominal="m", exclude={"m": levels[1]}, **FITTED).y) == 40


def test_genotypes_need_no_option(read):
    assert read(frame(np.resize(["AA", "Aa", "aa"], 60)), **FITTED).X["m"].nunique() == 3
