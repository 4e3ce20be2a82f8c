from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vestibstats import stats, units
from vestibstats.report.prose import in_prose
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import SENSITIVITY


def test_a_proportion_in_prose():
    key = Key(Family.ACCURACY, "run1", SENSITIVITY)
    row = Row.of(key, stats.proportion(717, 750), k=717, level=0.95)
    assert in_prose(row) == "95.6% (717/750; 95% CI 93.9 to 96.9)"


def test_rounding_leaves_an_interval_its_width():
    assert units.COEFFICIENT.limits(-0.0021, 0.0034) == "−0.0021 to 0.0034"


def test_a_difference_in_prose():
    key = Key(Family.PAIRED, "run2", SENSITIVITY, versus="run1")
    row = Row.of(key, stats.paired_difference(1, 1, 7, 12), level=0.95)
    assert in_prose(row, with_p=True) == "−28.6 percentage points (95% CI −51.7 to −2.6; p = 0.04)"


@pytest.mark.parametrize(
    ("p", "shown"),
    [
        (1, "1.00"),
        (0.996, ">0.99"),
        (0.254, "0.25"),
        (0.051, "0.051"),
        (0.05, "0.05"),
        (0.04996, "0.04996"),
        (0.046, "0.046"),
        (0.0042, "0.004"),
        (0.001, "0.001"),
        (0.00099, "<0.001"),
        (0, "<0.001"),
    ],
)
def test_p_values(p, shown):
    assert units.P_VALUE(p) == shown


@pytest.mark.parametrize(
    ("style", "value", "shown"),
    [
        (units.PERCENT, 0, "0.0"),
        (units.PERCENT, 1, "100.0"),
        (units.PERCENT, 5898 / 5900, "99.97"),
        (units.PERCENT, 2 / 5900, "0.03"),
        (units.PERCENT, 1 / 16, "6.3"),
        (units.PERCENT, nan, "not estimable"),
        (units.POINTS, -0.0, "0.0"),
        (units.POINTS, -0.0003, "−0.03"),
        (units.COEFFICIENT, -0.001, "0.00"),
        (units.COEFFICIENT, 0.998, "0.998"),
        (units.RATIO, inf, "∞"),
        (units.COUNT, 9102, "9,102"),
        (units.STATED_PERCENT.in_words, 0.975, "97.5%"),
        (units.MEASUREMENT, 0.199999988, "0.2"),
        (units.MEASUREMENT, 2.5e-9, "0.0000000025"),
    ],
)
def test_rounding(style, value, shown):
    assert style(value) == shown


@settings(derandomize=True, database=None)
@given(st.floats(1e-9, 1 - 1e-9))
def test_rounding_never_reaches_an_end_or_crosses_five_per_cent(share):
    assert 0 < float(units.PERCENT(share)) < 100
    assert (float(units.P_VALUE(share).strip("<>")) < 0.05) == (round(share, 12) < 0.05)
