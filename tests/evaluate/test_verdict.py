from math import nan

import pytest

from vestibstats.evaluate.verdict import judge, patients_needed
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import SENSITIVITY

GAIN, LOSS, SMALL_LOSS = (0.01, 0.05), (-0.09, -0.01), (-0.02, -0.01)
NARROW, WIDE = (-0.01, 0.01), (-0.2, 0.2)


@pytest.mark.parametrize(
    ("one", "other", "margin", "expected"),
    [
        (GAIN, GAIN, None, "better"),
        (GAIN, NARROW, 0.03, "better"),
        (GAIN, NARROW, None, "inconclusive"),
        (GAIN, WIDE, 0.03, "inconclusive"),
        (GAIN, LOSS, 0.03, "trade-off"),
        (GAIN, SMALL_LOSS, 0.03, "trade-off"),
        (LOSS, NARROW, 0.03, "worse"),
        (SMALL_LOSS, NARROW, None, "worse"),
        (SMALL_LOSS, NARROW, 0.03, "non-inferior"),
        (NARROW, NARROW, 0.03, "non-inferior"),
        (NARROW, NARROW, None, "inconclusive"),
        (NARROW, (nan, nan), 0.03, "inconclusive"),
    ],
)
def test_verdict(one, other, margin, expected):
    rows = differences(one, other)
    assert judge(rows, margin) == judge(rows[::-1], margin) == expected


def differences(*limits):
    key = Key(Family.METHOD, "new", SENSITIVITY, versus="old")
    return [Row(key, (low + high) / 2, low, high, level=0.95) for low, high in limits]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        # 80% power takes 2.80 standard errors: 100 * (2.80 * 0.2 / 1.96 / 0.05) ** 2 = 3,269.
        ((WIDE, NARROW), 3300),
        # A loss of 0.1 lies beyond the margin, and is shown sooner: 817.
        (((-0.3, 0.1), NARROW), 820),
        ((WIDE, (nan, nan)), None),
    ],
)
def test_patients_needed(limits, expected):
    assert patients_needed(differences(*limits), margin=0.05, labelled=100) == expected
