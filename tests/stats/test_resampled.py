"""The method-level limits and the AUC within folds, on calls that a test makes up."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, t
from sklearn.metrics import fbeta_score, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from vestibstats import stats
from vestibstats.evaluate.method_level import ALL, COMPARED, differences, estimates
from vestibstats.results.measures import AUC, F2, SENSITIVITY, YOUDEN
from vestibstats.stats.fold_auc import fold_auc, fold_auc_difference
from vestibstats.stats.resampled import Resampled, Rounds


def method(positive, scores, halving_scores=None, repeats=3, folds=5):
    """Positive above zero. Scores are by row, or by round and row."""
    generator = np.random.default_rng(0)

    def rounds(own, count, parts):
        own = np.broadcast_to(own, (count, len(positive))).astype(float)
        dealt = np.empty(own.shape, np.intp)
        for row in dealt:
            row[np.lexsort((generator.random(len(row)), positive))] = np.arange(len(row)) % parts
        return Rounds(np.where(np.isnan(own), np.nan, own > 0), own, dealt + 1)

    halves = scores if halving_scores is None else halving_scores
    return Resampled(positive, rounds(scores, repeats, folds), rounds(halves, 10, 2))


POSITIVE = np.arange(200) < 60
SCORES = np.random.default_rng(1).normal(2 * POSITIVE - 1)


def limits(found):
    return found.conf_low, found.conf_high


def test_a_rule_that_learns_nothing_gets_the_interval_of_a_fixed_test():
    found = estimates(method(POSITIVE, SCORES), ALL, 0.95, 0.1)
    share = np.mean(SCORES[POSITIVE] > 0)
    # The variance has n - 1 as its divisor.
    assert limits(found[SENSITIVITY]) == pytest.approx(
        proportion_confint(share * 59, 59, method="wilson")
    )
    assert found[F2].estimate == pytest.approx(fbeta_score(POSITIVE, SCORES > 0, beta=2))
    table = stats.Confusion.from_calls(POSITIVE, SCORES > 0)
    assert limits(found[YOUDEN]) == pytest.approx(limits(stats.youden(table)), abs=0.003)
    for own, formula in zip(ALL[-2:], (stats.ppv, stats.npv), strict=True):
        fixed = formula(table, prevalence=0.1)
        assert limits(found[own]) == pytest.approx(limits(fixed), abs=0.01)


def test_halves_that_disagree_widen_folds_that_agree():
    steady = method(POSITIVE, np.ones(200))
    parts = steady.halvings.parts
    unstable = replace(steady, halvings=replace(steady.halvings, calls=(parts == 1) * 1.0))
    # Every gap is 1, so the training variance is 1/4: that of one patient where half are right.
    size, freedom = 1 / (1 / 60 + 1), 10 * (1 + 1 / 60) ** 2
    expected = proportion_confint(size, size, 2 * norm.sf(t.ppf(0.975, freedom)), "wilson")
    assert limits(estimates(unstable, ALL, 0.95, 0.1)[SENSITIVITY]) == pytest.approx(expected)


def test_neither_repeats_nor_copies_of_a_patients_row_count_as_more_patients():
    once = estimates(method(POSITIVE, SCORES, repeats=1), ALL, 0.95, 0.1)[SENSITIVITY]
    copied = method(np.repeat(POSITIVE, 2), np.repeat(SCORES, 2), repeats=20)
    copied = replace(copied, patients=np.arange(400) // 2)
    assert limits(estimates(copied, ALL, 0.95, 0.1)[SENSITIVITY]) == pytest.approx(limits(once))


def test_methods_that_agree_on_everyone_keep_a_width_that_falls_with_the_patients():
    same = method(POSITIVE, SCORES)
    found = differences(same, same, COMPARED, 0.95)[SENSITIVITY]
    reach = norm.ppf(0.975) * np.sqrt(2) / 62  # Bonett and Price's, with no discordant pair
    assert (found.estimate, found.p_value) == (0, 1)
    assert limits(found) == pytest.approx((-reach, reach))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([6, 30, 150]), st.sampled_from([0, 1, 8]))
def test_limits_are_sound_and_differences_coherent(seed, n, strength):
    generator, positive = np.random.default_rng(seed), np.arange(n) % 3 == 0

    def unstable():
        own = generator.normal(strength * (positive - 0.5)) + generator.normal(0, 2)
        noise = generator.choice([0, 1]) * generator.normal(size=(13, n))
        return method(positive, own + noise[:3], own + noise[3:], folds=2)

    one, other = unstable(), unstable()
    first, second = (estimates(own, ALL, 0.9, 0.2) for own in (one, other))
    for own in (found for found in first.values() if not found.note):
        assert -1 <= own.conf_low <= own.estimate <= own.conf_high <= 1
        assert own.conf_low < own.conf_high
    swapped = differences(other, one, COMPARED, 0.9)
    for measure, gain in differences(one, other, COMPARED, 0.9).items():
        ours, theirs = first[measure], second[measure]
        assert gain.estimate == ours.estimate - theirs.estimate
        assert ours.conf_low - theirs.conf_high <= gain.conf_low <= gain.estimate
        assert gain.estimate <= gain.conf_high <= ours.conf_high - theirs.conf_low
        assert (gain.conf_low > 0 or gain.conf_high < 0) == (gain.p_value < 0.1)
        assert swapped[measure].conf_low == pytest.approx(-gain.conf_high)


def test_what_cannot_be_estimated_says_why():
    no_cases = estimates(method(POSITIVE, np.where(POSITIVE, np.nan, SCORES)), ALL, 0.95, 0.1)
    assert all(no_cases[own].note.startswith("not estimable") for own in (SENSITIVITY, AUC, YOUDEN))
    no_halves = estimates(method(POSITIVE, SCORES, np.nan), ALL, 0.95, 0.1)[SENSITIVITY]
    assert "folds alone" in no_halves.note and no_halves.conf_low < no_halves.estimate


def test_in_one_fold_the_auc_and_its_difference_are_delongs():
    other, fold = np.round(SCORES + np.random.default_rng(2).normal(size=200)), np.ones(200)
    assert fold_auc(POSITIVE, other, fold).estimate == pytest.approx(roc_auc_score(POSITIVE, other))
    ours = fold_auc_difference(POSITIVE, SCORES, other, fold)
    theirs = stats.auc_difference(POSITIVE, SCORES, other)
    assert limits(ours) == pytest.approx(limits(theirs), abs=5e-4)


def test_the_folds_intercepts_do_not_move_the_auc():
    folds = np.arange(200) % 10
    assert fold_auc(POSITIVE, SCORES + 5 * folds, folds) == fold_auc(POSITIVE, SCORES, folds)
    assert fold_auc(POSITIVE, SCORES, POSITIVE).note.startswith("not estimable")
