"""Given calls make every estimate countable by hand."""

import math

import pytest

from tests.cohorts import OUTCOME, Rows, given
from vestibstats import analyze

# Weiner 1979 (CASS): two tests in 608 patients with coronary disease and 263 without.
CASS = {
    ("ill", "ill", "ill"): 473,
    ("ill", "ill", "well"): 29,
    ("ill", "well", "ill"): 81,
    ("ill", "well", "well"): 25,
    ("well", "ill", "ill"): 22,
    ("well", "ill", "well"): 46,
    ("well", "well", "ill"): 44,
    ("well", "well", "well"): 151,
}
GAPS = {
    ("ill", "ill", ""): 6,
    ("ill", "well", "ill"): 3,
    ("ill", "well", "well"): 1,
    ("ill", "", ""): 2,
    ("well", "well", ""): 15,
    ("well", "ill", "well"): 5,
    ("well", "", ""): 4,
    ("", "ill", ""): 7,
    ("", "well", "well"): 8,
}


def estimates(counts, **options):
    study, table = given(counts)
    return Rows(analyze(study | options, table).analysis.estimates)


def test_a_published_comparison():
    found = estimates(CASS)
    assert found["accuracy", "given", "A", "sensitivity"].estimate == 502 / 608
    assert found["accuracy", "given", "B", "specificity"].estimate == 197 / 263
    assert found["accuracy", "given", "Overall", "sensitivity"].k == 583
    assert found["paired", "given", "B", "sensitivity"].estimate == pytest.approx(52 / 608)
    assert found["paired", "given", "B", "specificity"].estimate == pytest.approx(2 / 263)
    assert found["paired", "given", "B", "specificity_first_only"].estimate == 46
    # The published weighted score statistic for the positive predictive values is 0.8070579.
    p = math.erfc(math.sqrt(0.8070579 / 2))
    assert found["paired", "given", "B", "ppv"].p_value == pytest.approx(p, abs=1e-6)


def test_holm_doubles_the_smaller_of_two():
    row = estimates(CASS)["paired", "given", "B", "sensitivity"]
    assert row.p_adjusted == pytest.approx(2 * row.p_value)


def test_the_options_reach_the_estimates():
    options = {"level": 0.9, "proportion": "clopper-pearson", "mcnemar": "exact", "margin": 0.1}
    found = estimates(CASS, statistics=options | {"prevalence": 0.5})
    row = found["accuracy", "given", "A", "sensitivity"]
    assert (row.method, row.level) == ("clopper-pearson", 0.9)
    assert found["paired", "given", "B", "specificity"].method == "tango; exact"
    assert found["accuracy", "given", "A", "ppv_at_prevalence"].estimate == pytest.approx(
        502 / 608 / (502 / 608 + 68 / 263)
    )
    assert found["non-inferiority", "given", "B", "shown"].estimate == 1


def test_a_patient_without_a_test_is_never_counted_negative():
    found = estimates(GAPS)
    fractions = {
        ("accuracy", "given", "Overall", "sensitivity"): (9, 10),
        ("accuracy", "given", "Overall", "specificity"): (15, 20),
        ("accuracy", "given", "B", "sensitivity"): (3, 4),
        ("whole-cohort", "given", "B", "detected"): (3, 12),
        ("whole-cohort", "given", "Overall", "cleared"): (15, 24),
        ("whole-cohort", "given", "Overall", "false_alarms"): (5, 24),
        ("tests_taken=2", "given", "Overall", "sensitivity"): (3, 4),
    }
    assert {key: (found[key].k, found[key].n) for key in fractions} == fractions


def test_bounds_had_the_unlabelled_been_verified():
    found = estimates(GAPS)
    assert found["best-case", "given", "Overall", "sensitivity"].estimate == 16 / 17
    assert found["worst-case", "given", "Overall", "sensitivity"].estimate == 9 / 18
    assert found["best-case", "given", "Overall", "specificity"].estimate == 23 / 28
    assert found["worst-case", "given", "Overall", "specificity"].estimate == 15 / 27


def test_a_constant_test_has_no_kappa():
    row = estimates(GAPS)["redundancy-unlabelled", "given", "A vs B", "kappa"]
    assert math.isnan(row.estimate)
    assert row.n == 8
    assert "not estimable" in row.note


def test_the_vote_without_the_test_that_defined_the_outcome():
    found = estimates(CASS, outcome=OUTCOME | {"defined_by": ["B"]})
    assert found["without-defining", "given", "Overall", "sensitivity"].k == 502


def test_scores_in_either_direction():
    scores = {("ill", 9, 1): 8, ("ill", 5, 6): 2, ("well", 2, 5): 7, ("well", 6, 9): 3}
    found = estimates(scores, given={"above": {"A": 5}, "below": {"B": 5}})
    assert found["accuracy", "given", "A", "sensitivity"].k == 10
    assert found["accuracy", "given", "B", "specificity"].k == 3
    assert found["accuracy", "given", "A", "auc"].estimate == pytest.approx(0.94)
    assert found["accuracy", "given", "B", "auc"].estimate == pytest.approx(0.86)


@pytest.mark.parametrize(
    ("above", "warning"),
    [({"A": 80, "B": 5}, "'A' gives everyone"), ({"A": 5, "B": 5}, "'B' does")],
)
def test_a_threshold_in_the_wrong_units_or_direction_is_warned_of(above, warning):
    study, table = given({("ill", 9, 1): 8, ("well", 2, 9): 9})
    assert warning in " ".join(analyze(study | {"given": {"above": above}}, table).warnings)
