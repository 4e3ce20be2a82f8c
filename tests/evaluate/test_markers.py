"""Markers and combinations, in tables small enough to count by hand."""

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import OUTCOME, Rows, given
from tests.evaluate.test_given import CASS
from vestibstats import InputError, analyze, stats

SCORES = {
    ("ill", 9): 6,
    ("ill", 5): 3,
    ("ill", 1): 1,
    ("well", 1): 12,
    ("well", 5): 6,
    ("well", 9): 2,
}


def analysed(counts, tests, **options):
    study, table = given(counts, tests)
    return analyze(study | {"given": options}, table, 1)


def fractions(result, analysis, test):
    rows = Rows(result.analysis.estimates).select(analysis, test=test)
    return {row.key.public.measure: (row.k, row.n) for row in rows}


def test_the_zone_between_two_cut_offs():
    assert fractions(analysed(SCORES, "A", above={"A": [3, 7]}), "zones", "A") == {
        "ruled_out": (13, 30),
        "ruled_out_cases": (1, 13),
        "between": (9, 30),
        "between_cases": (3, 9),
        "ruled_in": (8, 30),
        "ruled_in_cases": (6, 8),
    }


@pytest.mark.parametrize(
    ("lower", "ratios"),
    [
        ([], {"<5": 1 / 6, ">=5 <9": 1, ">=9": 6}),
        (["A"], {">9": np.nan, "<=9 >5": 6, "<=5": 4 / 9}),
    ],
)
def test_likelihood_ratios_of_intervals(lower, ratios):
    found = Rows(analysed(SCORES, "A", intervals={"A": [5, 9]}, lower=lower).analysis.estimates)
    ours = {own: found["intervals", "given", "A", f"lr_positive{own}"].estimate for own in ratios}
    assert ours == pytest.approx(ratios, nan_ok=True)


def test_one_test_after_another():
    result = analysed(CASS, "AB", combine={"Sure": "A then B", "Safe": "A then B if negative"})
    assert fractions(result, "combination", "Sure")["spared"] == (81 + 25 + 44 + 151, 871)
    assert fractions(result, "combination", "Safe")["spared"] == (473 + 29 + 22 + 46, 871)
    gain = Rows(result.analysis.estimates)["combination-pairs", "given", "Safe vs B", "sensitivity"]
    assert gain.estimate == pytest.approx(29 / 608)


def test_lacking_the_second_test_is_warned_of():
    counts = {
        ("ill", "ill", "ill"): 4,
        ("ill", "ill", ""): 4,
        ("ill", "well", ""): 2,
        ("well", "ill", "well"): 2,
        ("well", "well", ""): 8,
    }
    result = analysed(counts, "AB", combine={"Sure": "A then B"})
    assert fractions(result, "accuracy", "Sure")["sensitivity"] == (4, 6)
    assert "sensitivity would be 80.0%" in " ".join(result.warnings)


def test_indeterminate_results_are_apart_from_tests_not_done():
    counts = {
        ("ill", "ill", "ill"): 6,
        ("ill", "equivocal", "ill"): 3,
        ("ill", "", "ill"): 1,
        ("well", "well", "well"): 8,
        ("well", "equivocal", "well"): 2,
    }
    result = analysed(counts, "AB", combine={"Both": "A and B"})
    for test in ("A", "Both"):
        found = fractions(result, "indeterminate", test)
        assert found["indeterminate"] == (5, 19)
        assert (found["sensitivity"], found["specificity"]) == ((6, 9), (8, 10))
    assert Rows(result.analysis.estimates)["missing", "all", "A", "not_taken"].k == 1


def test_a_combination_needs_cut_offs():
    with pytest.raises(InputError, match=r"'A' has no cut-off.*cut_off: \{A: youden\}"):
        analysed(SCORES, "A", combine={"Alone": "A"})


def test_folds_repeats_and_seed_apply_to_a_chosen_cut_off():
    ill = np.repeat([1, 0], [20, 40])
    table = pd.DataFrame({"diagnosis": np.where(ill, "ill", "well")})
    table["A"] = np.random.default_rng(0).normal(size=60)
    study = {"outcome": OUTCOME, "model": "given", "tests": ["A"], "folds": 4, "repeats": 3}
    study["given"] = {"cut_off": {"A": "youden"}}
    one, other = (analyze(study | {"seed": seed}, table, 1) for seed in (0, 1))
    assert one.predictions["fold"].max() == 4 and one.resamples["repeat"].max() == 3
    assert not one.predictions["fold"].equals(other.predictions["fold"])
    found = Rows(one.analysis.estimates)
    held_out = found["accuracy", "given", "A", "sensitivity"]
    assert held_out.k == one.predictions.query("truth == 1")["given:A"].sum()
    assert held_out.conf_low < stats.proportion(held_out.k, 20).conf_low
    assert found["apparent", "given", "A", "youden"].estimate > 0


def test_a_cut_off_draws_whole_patients():
    """Copies of a patient's row add no information, so they must not narrow the interval."""
    ill, patients = np.repeat([1, 0], 100), np.repeat(np.arange(200), 8)

    def mean_width(rows, clusters=None):
        samples = np.random.default_rng(0).normal(ill, size=(8, len(ill)))
        rule = stats.CutOffRule(sensitivity=0.7)
        found = [stats.cut_off(ill[rows], x[rows], rule, 0.95, clusters, 300) for x in samples]
        return np.mean([own.conf_high - own.conf_low for own in found])

    alone = mean_width(np.arange(200))
    assert mean_width(patients, patients) == pytest.approx(alone, rel=0.2)
    assert mean_width(patients) < 0.6 * alone
