"""Data that can be read but would mislead."""

import numpy as np
import pytest

from tests.cohorts import battery
from vestibstats.cohort.load import load_cohort
from vestibstats.drafting.draft import draft_study
from vestibstats.errors import InputError


@pytest.fixture
def study_and_table():
    return battery({"A": 1, "B": 1}, n=200)


def only_the_ill(table):
    return table["t1_noise"].where((table["diagnosis"] == "ill") & (table.index % 2 == 0))


def mostly_words(table):
    return np.where(table.index % 3, "non fait", [f"0,{row % 7 + 1}" for row in table.index])


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        (only_the_ill, "Only patients of one class"),
        (mostly_words, "read as categories"),
        (lambda table: 1.0, "Every recorded value is the same"),
        (lambda table: np.resize(["weak", "brisk", "Not done"], len(table)), "read as a finding"),
    ],
)
def test_a_doubtful_column_is_warned_of(study_and_table, cells, warning):
    study, table = study_and_table
    assert not load_cohort(study, table).warnings
    (given,) = load_cohort(study, table.assign(t1_noise=cells)).warnings
    assert warning in given
    assert "t1_noise" in given


@pytest.mark.parametrize("ids", [lambda row: 1001 + row, "K-{:04}".format])
def test_repeats_do_not_hide_an_id_in_any_language(study_and_table, tmp_path, ids):
    _, table = study_and_table
    table["patient"] = [ids(row % 185) for row in table.index]
    table.rename(columns={"patient": "Номер"}).to_csv(
        tmp_path / "data.csv", index=False, encoding="cp1251"
    )
    draft = draft_study(tmp_path / "data.csv", tmp_path, positive="ill", encoding="cp1251")
    (tmp_path / "study.yml").write_text(draft, encoding="utf-8")
    assert "id: Номер" in draft
    with pytest.raises(InputError, match="visit"):
        load_cohort(tmp_path / "study.yml")


@pytest.mark.parametrize(
    ("other", "cause"), [("Unknown", "is needed"), ("", "no negative patient")]
)
def test_unknown_or_blank_is_never_taken_for_healthy(study_and_table, other, cause):
    study, table = study_and_table
    study["outcome"] = {"column": "diagnosis", "positive": "ill"}
    with pytest.raises(InputError, match=cause):
        load_cohort(study, table.replace({"well": other}))
