"""Identifiers and dates never become predictors."""

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import refused
from tests.tables.marker import GRADE, MARKER, above, expected, frame, result
from vestibstats.errors import InputError


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("pt_last_name", np.resize(["Zzex", "Zzdw", "Zzcy"], 60)),
        ("PatientName", np.resize(["Zzex", "Zzdw", "Zzcy"], 60)),
        ("chart", 4100 + 37 * np.arange(60)),
        ("k", 4_100_003 + 3571 * np.arange(60)),
        ("born", pd.date_range("1950", periods=60, freq="201D").strftime("%Y%m%d")),
    ],
)
def test_identifiers_are_refused_and_never_printed(read, name, cells, declared):
    with pytest.raises(InputError, match=r"looks like (identifiers|dates)") as error:
        read(
            frame(MARKER, **{name: cells}),
            model="cotraining",
            tests={"A": ["m", name]},
            nominal=[name] if declared else [],
        )
    assert str(cells[0]) not in str(error.value)


def test_a_measurement_that_looks_like_an_id_can_be_declared(read):
    counts = 4_100_003 + 3571 * np.arange(60)
    assert read(frame(counts), numeric="m").X["m"].tolist() == list(counts)


@pytest.mark.parametrize(
    ("name", "stated", "start", "step"),
    [
        ("data.dta", "%tdDD/NN/CCYY", 22_000, 1),
        ("data.dta", "%tm", 700, 1),
        ("data.sav", "MOYR8", 1.38e10, 3e6),
        ("data.sav", "EDATE10", 1.38e10, 86_400),
        ("data.xpt", "MMDDYYS10.", 22_000, 1),
    ],
)
def test_dates_in_any_format_are_dates(read, name, stated, start, step):
    seen = np.append(start + step * np.arange(59.0), 4e11)
    options = {"name": name, "writing": {"variable_format": {"seen": stated}}}
    assert result(read(frame(GRADE, seen=seen), **options, **above(4))) == expected(GRADE, 4)
    with refused("column 'seen'...is a date"):
        read(frame(GRADE, seen=seen), **options, model="cotraining", tests={"A": "seen"})
