"""Ordered grades and labelled scales, and the cut-offs that name them."""

import numpy as np
import pytest

from tests.cohort.clinic import refused
from tests.tables.marker import (
    FITTED,
    GRADE,
    GRADES,
    MARKER,
    above,
    expected,
    frame,
    remedy,
    result,
    scores_of,
)
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.models.c45 import C45Classifier


def test_new_patients_keep_labels_that_are_numerals(read, tmp_path):
    cohort = read(frame(GRADE), "data.sav", labels={code: str(6 - code) for code in range(1, 6)})
    new = load_new_patients(cohort.schema, tmp_path / "data.sav")
    assert new.X["m"].tolist() == cohort.X["m"].tolist() == list(6 - GRADE)


@pytest.mark.parametrize("name", ["data.sav", "data.dta"])
def test_a_labelled_scale_gives_the_tree_of_its_codes(read, name):
    pain = (MARKER // 6).clip(0, 10).astype(int)
    words = "none barely faint mild annoying moderate distracting distressing intense severe worst"
    labelled = read(frame(pain), name, labels=dict(enumerate(words.split())), **FITTED)
    plain = read(frame(pain), **FITTED)
    assert (labelled.X["m"].cat.ordered, labelled.warnings) == (True, [])
    assert scores_of(labelled, "A").tolist() == scores_of(plain, "A").tolist()
    trees = [C45Classifier().fit(c.X, c.y).predict_proba(c.X) for c in (labelled, plain)]
    np.testing.assert_array_equal(*trees)


@pytest.mark.parametrize("first", [0, 1])
def test_labelled_grades_take_a_cut_off_by_code(read, first):
    labels = dict(enumerate(GRADES, first))
    cohort = read(frame(GRADE - 1 + first), "data.sav", labels=labels, **above(3 + first))
    assert (result(cohort), cohort.warnings) == (expected(GRADE, 4), [])


def test_a_cut_off_is_never_applied_to_the_wrong_digits(read):
    numerals = {code: str(code - 1) for code in range(1, 6)}
    assert result(read(frame(GRADE), "data.dta", labels=numerals, **above(3))) == expected(GRADE, 4)
    labels = {code: f"Grade {code - 1}" for code in range(1, 6)}
    with refused("could be a level's place or the number in its name") as error:
        read(frame(GRADE), "data.dta", labels=labels, **above(3))
    cohort = read(frame(GRADE), "data.dta", labels=labels, given=remedy(error, "above_level"))
    assert result(cohort) == expected(GRADE, 5)


def test_words_are_ordered_as_the_study_says(read):
    table = frame(np.array(GRADES)[GRADE - 1])
    with refused("neither is any other cell...`ordered`"):
        read(table, **above(4))
    with refused("gives the levels of 'm' no order"):
        read(table, ordered="m")
    with refused("'malignant' is not among the column's levels"):
        read(table, ordered={"m": GRADES[:4]})
    cohort = read(
        table,
        ordered={"m": GRADES},
        derive={"high": "m >= 'suspicious'"},
        describe="high",
        **above(4),
    )
    assert result(cohort) == expected(GRADE, 4)
    assert cohort.described["high"].tolist() == list(GRADE >= 4)
    assert load_new_patients(cohort.schema, table[5:6]).X["m"].cat.codes.tolist() == [2]
