"""Exact cases. tests/r holds the same statistics to R's glm."""

from math import isnan, log, sqrt

import numpy as np
import pytest

from vestibstats import InputError, stats
from vestibstats.stats import net_benefit


def test_two_risks_make_the_slope_a_scaled_log_odds_ratio():
    truth = [1] * 10 + [0] * 40 + [1] * 30 + [0] * 20
    slope = stats.calibration_slope(truth, [0.1] * 50 + [0.9] * 50)
    span, woolf = 2 * log(9), sqrt(1 / 10 + 1 / 40 + 1 / 30 + 1 / 20)
    assert slope.estimate == pytest.approx(log(6) / span)
    assert slope.conf_high - slope.estimate == pytest.approx(1.959964 * woolf / span)


def test_one_risk_makes_the_intercept_a_difference_of_log_odds():
    found = stats.calibration_intercept([1] * 30 + [0] * 70 + [-1, 1], [0.1] * 101 + [np.nan])
    assert (found.estimate, found.n) == (pytest.approx(log(3 / 7) - log(1 / 9)), 100)
    assert found.conf_high - found.estimate == pytest.approx(1.959964 / sqrt(21))


@pytest.mark.parametrize(
    ("truth", "risks", "reason"),
    [
        ([1, 1], [0.2, 0.7], "both classes"),
        ([0, 1, 0], [0.0, 0.3, 0.5], "exactly 0 or 1"),
        ([0, 1], [0.3, 0.3], "do not vary"),
        ([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.9], "separate"),
    ],
)
def test_a_slope_that_does_not_exist_says_why(truth, risks, reason):
    slope = stats.calibration_slope(truth, risks)
    assert isnan(slope.estimate) and reason in slope.note


def test_percentages_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        stats.brier_score([0, 1], [10, 90])


def test_treating_everyone_breaks_even_at_the_prevalence():
    benefit = net_benefit([1, 0, 0, 0], np.ones(4), np.array([0.1, 0.25]))
    np.testing.assert_allclose(benefit, [0.25 - 0.75 / 9, 0], atol=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("jitter", [1e-9, 1e-7, 1e-4])
def test_risks_that_hardly_vary_keep_their_band(jitter):
    generator = np.random.default_rng(0)
    risks = 0.3 + 0.1 * (np.arange(400) % 2) + jitter * generator.normal(size=400)
    curve = stats.calibration_curve(generator.random(400) < 0.35, risks)
    assert (curve.conf_high - curve.conf_low).between(0.05, 0.2).all()
