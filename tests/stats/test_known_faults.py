"""Cases in which other tools print a wrong or a misleading number."""

from math import inf, isnan

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from vestibstats import stats
from vestibstats.errors import InputError
from vestibstats.stats.proportion import METHODS


def assert_not_estimable(found, reason):
    assert np.isnan([found.estimate, found.conf_low, found.conf_high, found.p_value]).all()
    assert found.note.startswith("not estimable: ") and reason in found.note


@pytest.mark.parametrize("test", ["mid-p", "exact", "asymptotic"])
def test_identical_predictions_give_p_of_one_and_an_interval_with_width(test):
    for found in (
        stats.mcnemar(0, 0, test),
        stats.paired_difference(30, 0, 0, 20, test=test),
        stats.ppv_difference((20, 0, 0, 5), (20, 0, 0, 40)),
        stats.npv_difference((20, 0, 0, 5), (20, 0, 0, 40)),
        stats.youden_difference((20, 0, 0, 5), (20, 0, 0, 40)),
    ):
        assert (found.p_value, found.note) == (1, "no discordant pairs")
        assert isnan(found.estimate) or found.conf_low < -0.01 < 0.01 < found.conf_high


def test_identical_scores_give_p_of_one_and_no_interval():
    found = stats.auc_difference([1, 1, 0, 0], [4, 2, 3, 1], [40, 20, 30, 10])
    assert (found.estimate, found.p_value) == (0, 1)
    assert isnan(found.conf_low) and "no interval" in found.note


def test_mcnemar_refuses_a_table():
    table = np.arange(9).reshape(3, 3)
    with pytest.raises(InputError, match="two discordant counts"):
        stats.mcnemar(table)
    with pytest.raises(InputError, match="one count"):
        stats.mcnemar(table[0], table[1])


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([[0, 0], [0, 50]], "both give everyone the same"),
        ([[0, 50], [0, 0]], "both give everyone the same"),
        ([[0, 0], [7, 43]], "one of the two"),
        ([[0, 0], [0, 0]], "no complete pairs"),
        ([[0, 0, 3, 4], [0, 0, 5, 6], [0] * 4, [0] * 4], "no class in common"),
    ],
)
def test_kappa_that_is_undefined_or_forced_to_zero(table, reason):
    assert_not_estimable(stats.kappa(table), reason)


def test_two_constants_have_no_positive_agreement():
    assert_not_estimable(stats.positive_agreement([[0, 0], [0, 50]]), "positive result")


@pytest.mark.parametrize("measure", [stats.kappa, stats.ac1])
def test_perfect_agreement_never_has_an_interval_without_width(measure):
    found = measure([[10, 0], [0, 40]])
    assert found.conf_low < 0.95 and found.estimate == found.conf_high == 1
    large_sample = measure([[10, 5], [5, 40]]).method
    forced = measure([[10, 0], [0, 40]], large_sample)
    assert isnan(forced.conf_low) and "no interval" in forced.note


def test_the_small_cell_rule_starts_below_five():
    assert stats.kappa([[5, 5], [5, 40]]).method == "fleiss-cohen-everitt"
    assert stats.kappa([[5, 4], [5, 40]]).method == "jeffreys-dirichlet"


@pytest.mark.parametrize("method", METHODS)
def test_limits_are_exactly_zero_and_one_at_the_ends(method):
    none, every = stats.proportion(0, 10, method), stats.proportion(38, 38, method)
    assert (none.conf_low, every.conf_high) == (0, 1)
    assert none.conf_high > 0.2 and every.conf_low < 0.95


def test_the_positive_class_is_one_wherever_it_sorts():
    truth = pd.Categorical([1, 1, 1, 0, 0], categories=[1, 0])
    assert stats.Confusion.from_calls(truth, [1, 1, 0, 0, 0]) == stats.Confusion(2, 0, 1, 2)
    for unstated in (["abnormal", "normal"], [1, 2]):
        with pytest.raises(InputError, match="truth must"):
            stats.Confusion.from_calls(unstated, [1, 0])


def test_a_noise_score_may_fall_below_a_half():
    generator = np.random.default_rng(0)
    truth = np.repeat([1, 0], 30)
    areas = np.array([stats.auc(truth, generator.random(60)).estimate for _ in range(200)])
    assert areas.mean() == approx(0.5, abs=0.02) and (areas < 0.5).sum() > 70


def test_perfect_separation_keeps_its_uncertainty():
    truth, scores = np.repeat([1, 0], [10, 30]), -np.arange(40)
    perfect, reversed_ = stats.auc(truth, scores), stats.auc(truth, -scores)
    assert (perfect.estimate, perfect.conf_high, reversed_.estimate) == (1, 1, 0)
    assert perfect.conf_low == approx(stats.proportion(10, 10, "clopper-pearson").conf_low)
    assert reversed_.conf_high == approx(1 - perfect.conf_low)
    assert "perfect separation" in perfect.note


def test_a_missing_call_removes_the_pair_and_is_never_negative():
    first = pd.array([1, 1, 0, 0, None, 1], dtype="Int8")
    assert stats.pair_counts(first, [1, 0, 0, np.nan, 0, None]) == (1, 1, 0, 1)


def test_nothing_is_added_to_an_empty_cell():
    table = stats.Confusion(tp=8, fp=0, fn=2, tn=20)
    koopman, log = stats.lr_positive(table), stats.lr_positive(table, "log")
    assert koopman.estimate == koopman.conf_high == log.estimate == inf
    assert 1 < koopman.conf_low < 10 and "no false positives" in koopman.note
    assert isnan(log.conf_low) and "log method fails" in log.note
    stated = stats.ppv(table, prevalence=0.01)
    assert stated.estimate == 1 and stated.conf_low < 0.1 and "Koopman" in stated.note


def test_an_empty_denominator_is_named():
    silent, healthy = stats.Confusion(0, 0, 750, 5900), stats.Confusion(0, 3, 0, 20)
    for measure in (stats.ppv, stats.lr_positive, lambda t: stats.class_weighted(t, "precision")):
        assert_not_estimable(measure(silent), "no positive results")
    for measure in (stats.sensitivity, stats.youden, stats.f_score, stats.lr_negative):
        assert_not_estimable(measure(healthy), "no positive patients")
    assert_not_estimable(stats.npv(healthy, prevalence=0.1), "no positive patients")
    assert_not_estimable(stats.auc([1, 1, -1], [0.2, 0.4, 0.1]), "no negative patients")
    assert_not_estimable(stats.paired_difference(0, 0, 0, 0), "no complete pairs")


def test_a_note_says_when_the_interval_and_the_test_disagree():
    assert "disagree" in stats.paired_difference(1, 1, 7, 12, test="exact").note
    assert stats.paired_difference(1, 1, 7, 12).note == ""


def test_no_interval_is_no_claim_of_non_inferiority():
    assert not stats.non_inferior(stats.paired_difference(0, 0, 0, 0), 0.1)
    assert not stats.non_inferior(stats.Estimate(0, conf_low=-0.05, conf_high=0.05), 0.05)


def test_small_integer_types_do_not_overflow_at_a_million_patients():
    cells = [400_000, 100_000, 90_000, 410_000]
    for measure in (
        lambda x: stats.paired_difference(*x, method="newcombe"),
        lambda x: stats.lr_positive(stats.Confusion(*x)),
        lambda x: stats.ppv_difference(x, x[::-1]),
        stats.kappa,
    ):
        assert measure(np.array(cells, dtype=np.int32)) == measure(cells)
    assert stats.kappa(np.array(cells, dtype=np.int32)).estimate == approx(0.62)
