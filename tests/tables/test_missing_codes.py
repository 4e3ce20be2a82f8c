"""Codes for no result are refused, and measurements that resemble them are left alone."""

import numpy as np
import pandas as pd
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
)
from vestibstats.cohort.new_patients import load_new_patients


@pytest.mark.parametrize(
    ("values", "codes", "labels"),
    [
        (GRADE, [8, 9] * 3, dict(enumerate(GRADES, 1)) | {8: "Don't know", 9: "No answer"}),
        (GRADE, [6], dict(enumerate(GRADES, 1)) | {6: "Don't know / Refused"}),
        (GRADE, [8, 9] * 3, None),
        (GRADE, [-1, -1], None),
        (MARKER, [-9], None),
        (MARKER, [999], None),
        (MARKER, [998, 999], None),
        (MARKER, [-8, -9], None),
        (MARKER, [-99, 9999], None),
        (MARKER * 9 + 1, [999] * 6, None),
        (MARKER / 10, [-1] * 3, None),
    ],
)
def test_missing_codes_are_refused_and_each_remedy_works(read, values, codes, labels):
    coded = np.append(values[: -len(codes)], codes)
    cut_off = np.sort(values)[40]
    options = {"name": "data.dta" if labels else "data.csv", "labels": labels, **above(cut_off)}
    with refused("may be a code for no result") as error:
        read(frame(coded), **options)
    as_missing = read(frame(coded), **options, **remedy(error, "missing"))
    assert result(as_missing) == expected(values, cut_off, slice(-len(codes)))
    assert result(read(frame(coded), **options, **remedy(error, "real"))) == expected(
        coded, cut_off
    )


def test_a_code_among_new_patients_is_refused(read):
    with refused("'999' stands apart"):
        load_new_patients(read(frame(MARKER), **FITTED).schema, pd.DataFrame({"m": [999]}))


@pytest.mark.parametrize(
    "values",
    [
        np.resize(np.arange(90, 100), 60),
        np.resize(np.arange(-9, 10), 60),
        np.append(np.arange(40, 98), [40, 99]),
        np.repeat([0, 1, 2, 3, 4, 5, 9], [25, 15, 10, 5, 3, 1, 1]),
    ],
)
def test_a_measurement_that_reaches_a_code_is_left_alone(read, values):
    assert read(frame(values), **FITTED).X["m"].tolist() == list(values)


def test_a_phase_may_be_negative(read):
    table = frame(MARKER, phase=[-9, *MARKER[1:]])
    assert read(table, tests="phase").X["phase"][0] == -9


def test_impossible_zeros_are_pointed_out(read):
    cholesterol = np.where(np.arange(60) % 5, 150 + MARKER, 0)
    (warning,) = read(frame(cholesterol)).warnings
    assert "is 0 in 12 rows" in warning
    assert read(frame(cholesterol), missing={"m": 0}).X["m"].count() == 48
    assert read(frame(cholesterol), real={"m": 0}).warnings == []
    assert read(frame((MARKER - 10).clip(0))).warnings == []
