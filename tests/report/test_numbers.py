from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vestibstats import stats
from vestibstats.analysis.findings import Row
from vestibstats.report import numbers


def test_a_proportion_in_prose():
    row = Row.of("", "", "", "", stats.proportion(717, 750), k=717, level=0.95)
    assert numbers.in_prose(row) == "95.6% (717/750; 95% CI 93.9 to 96.9)"
    assert numbers.cell(row) == "95.6 (93.9 to 96.9)"


def test_rounding_leaves_an_interval_its_width():
    row = Row("", "", "", "", -0.001, -0.0021, 0.0034)
    assert numbers.cell(row, numbers.coefficient) == "0.00 (−0.0021 to 0.0034)"


def test_a_difference_in_prose():
    row = Row.of("", "", "", "", stats.paired_difference(1, 1, 7, 12), level=0.95)
    assert numbers.in_prose(row, numbers.points, with_p=True) == (
        "−28.6 percentage points (95% CI −51.7 to −2.6; p = 0.04)"
    )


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
    assert numbers.p_value(p) == shown


@pytest.mark.parametrize(
    ("style", "value", "shown"),
    [
        (numbers.percent, 0, "0.0"),
        (numbers.percent, 1, "100.0"),
        (numbers.percent, 5898 / 5900, "99.97"),
        (numbers.percent, 2 / 5900, "0.03"),
        (numbers.percent, 1 / 16, "6.3"),
        (numbers.percent, nan, "not estimable"),
        (numbers.points, -0.0, "0.0"),
        (numbers.points, -0.0003, "−0.03"),
        (numbers.coefficient, -0.001, "0.00"),
        (numbers.coefficient, 0.998, "0.998"),
        (numbers.ratio, inf, "∞"),
        (numbers.count, 9102, "9,102"),
        (numbers.stated, 0.975, "97.5%"),
    ],
)
def test_rounding(style, value, shown):
    assert style(value) == shown


@settings(derandomize=True, database=None)
@given(st.floats(1e-9, 1 - 1e-9))
def test_rounding_never_reaches_an_end_or_crosses_five_per_cent(share):
    assert 0 < float(numbers.percent(share)) < 100
    assert (float(numbers.p_value(share).strip("<>")) < 0.05) == (round(share, 12) < 0.05)
