"""Pooling over sites, and large design effects."""

import numpy as np
import pytest

from vestibstats import stats


@pytest.mark.parametrize("measure", ["sensitivity", "auc"])
def test_pooled_limits_are_nested_and_stay_within_zero_and_one(measure):
    generator = np.random.default_rng(0)
    for _ in range(60):
        sites = np.repeat(np.arange(k := generator.integers(3, 8)), generator.integers(4, 30, k))
        truth = np.arange(len(sites)) % 2
        scores = truth * generator.choice([-9, 0, 3, 9], k)[sites] + generator.normal(
            size=len(sites)
        )
        found = stats.pool_sites(measure, truth, scores if measure == "auc" else scores > 1, sites)
        mean, new = found.summary, found.prediction
        ends = [0, new.conf_low, mean.conf_low, mean.estimate, mean.conf_high, new.conf_high, 1]
        assert (np.diff(ends) > -1e-12).all()


@pytest.mark.parametrize("method", ["wilson", "clopper-pearson", "jeffreys", "mid-p"])
def test_fifty_copies_of_each_row_are_worth_one(method):
    hits, others = np.arange(40) % 5 > 0, np.arange(40) % 3 > 0
    copies = np.repeat(np.arange(40), 50)
    for once, often in (
        (stats.rate(hits, method), stats.rate(hits[copies], method, clusters=copies)),
        (
            stats.rate_difference(hits, others),
            stats.rate_difference(hits[copies], others[copies], clusters=copies),
        ),
    ):
        assert (often.conf_low, often.conf_high) == pytest.approx((once.conf_low, once.conf_high))
