from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import battery
from vestibstats import analyze, stats
from vestibstats.analysis.battery_choice import Chooser, tally
from vestibstats.analysis.battery_trials import Trials
from vestibstats.analysis.design import Design
from vestibstats.analysis.stacked import fit_folds, pooled_calls
from vestibstats.cohort.load import load_cohort
from vestibstats.study.options import Statistics

MARGIN = {"statistics": {"margin": 0.05}, "repeats": 1}
SAME = np.array([[900, 0, 0, 100], [900, 0, 0, 100]])
WORSE = np.array([[800, 0, 100, 100], [900, 0, 0, 100]])


def known_answer():
    study, table = battery({"A": 2.0, "Copy": 0, "B": 2.0, "Noise": 0}, n=2000, skipped=0.1)
    table[study["tests"]["Copy"]] = table[study["tests"]["A"]]
    return study | MARGIN, table


def recommended(analysis):
    return analysis.details["batteries"].query("recommended")["tests"].item()


@pytest.fixture(scope="module")
def analysis():
    study, table = known_answer()
    options = {"subsets": True, "burden": {"A": 30, "Copy": 10, "B": 5, "Noise": 1}}
    return analyze(study | {"battery": options}, table).analysis


def test_the_cheaper_duplicate_and_the_needed_test_are_kept(analysis):
    assert len(analysis.details["batteries"]) == 15
    assert recommended(analysis) == ("Copy", "B")
    kept = analysis.estimates.select("battery-stability", measure="kept_in_resamples")
    np.testing.assert_allclose([row.estimate for row in kept], [0, 1, 1, 0], atol=0.05)


def test_patients_left_without_a_test_stay_in_the_denominator_as_errors(analysis):
    calls, taken = analysis.predictions, analysis.cohort.taken
    scored = calls[calls["truth"].notna() & calls["stacked:Overall"].notna()]
    stranded = (taken["B"] & ~taken["A"])[scored.index]
    assert stranded.any() and scored.loc[stranded, "stacked-without:B"].isna().all()
    key = ("drop-one", "stacked-without", "B")
    assert analysis.estimates[(*key, "no_informative_test")].k == stranded.sum()
    for measure, label in (("sensitivity", 1), ("specificity", 0)):
        own = scored[scored["truth"] == label]
        right = (own[["stacked-without:B", "stacked:Overall"]] == label).sum()
        row = analysis.estimates[(*key, measure)]
        assert row.n == len(own)
        assert row.estimate == pytest.approx((right.iloc[0] - right.iloc[1]) / len(own))
        listed = analysis.estimates[
            "battery", "stacked-1101", "A + Copy + Noise", f"{measure}_change"
        ]
        assert (listed.estimate, listed.conf_low) == pytest.approx((row.estimate, row.conf_low))


def test_a_margin_alone_searches_and_jobs_change_nothing():
    one, two = (analyze(*known_answer(), n_jobs=jobs) for jobs in (1, 2))
    assert recommended(one.analysis) in {("A", "B"), ("Copy", "B")}
    pd.testing.assert_frame_equal(one.estimates, two.estimates, check_exact=True)


def test_without_a_margin_nothing_is_recommended():
    study, table = battery({"A": 2.0, "Noise": 0})
    found = analyze(study | {"battery": {"subsets": True}}, table).analysis
    assert not found.details["batteries"][["recommended", "non_inferior"]].to_numpy().any()
    rows = {row.measure: row for row in found.estimates.select("drop-one", test="Noise")}
    lowest = min(rows["sensitivity"].conf_low, rows["specificity"].conf_low)
    assert rows["smallest_margin"].estimate == -lowest


def test_a_test_whose_tree_is_constant_can_be_needed():
    study, table = battery({"A": 0.5, "B": 0.5}, n=6000, unlabelled=0, skipped=0)
    table = table[(table["diagnosis"] == "well") | (table.index % 4 == 0)]
    found = analyze(study | MARGIN, table).analysis
    assert found.estimates["classifiers", "run2", "B", "constant"].estimate == 1
    assert recommended(found) == ("A", "B")


def test_a_folds_choice_ignores_its_held_out_labels():
    cohort = load_cohort(*known_answer())
    splits = Design(cohort).splits()
    held_out, flipped = splits[0][1], cohort.y.copy()
    flipped[held_out] = 1 - flipped[held_out]
    outcomes = []
    for design in (Design(cohort), Design(replace(cohort, y=flipped))):
        folds = fit_folds(design, splits)
        trials = Trials(design, folds, pooled_calls(folds, len(flipped)))
        outcomes.append(trials.nested_choices(Chooser((1,) * 4, cohort.study.statistics), True))
    (choices, calls), (other_choices, other_calls) = outcomes
    assert choices[0] == other_choices[0]
    np.testing.assert_array_equal(calls[held_out], other_calls[held_out])
    assert not np.array_equal(calls, other_calls, equal_nan=True)


def test_tally_counts_pairs_by_class():
    positive, right, full_right = np.random.default_rng(0).random((3, 200)) < [[0.3], [0.6], [0.8]]
    expected = [stats.pair_counts(right[own], full_right[own]) for own in (positive, ~positive)]
    np.testing.assert_array_equal(tally(positive, right, full_right), expected)


def test_no_difference_in_few_patients_is_not_non_inferiority():
    chooser = Chooser((1, 1), Statistics(margin=0.03))
    assert chooser.choose({(0, 1): SAME, (0,): WORSE, (1,): SAME}) == (1,)
    assert chooser.choose({(0, 1): SAME // 20, (1,): SAME // 20}) == (0, 1)


def test_past_twelve_tests_a_search_finds_the_needed_ones():
    chooser = Chooser((1,) * 20, Statistics(margin=0.03))
    tallies = chooser.explore(
        lambda tried: [SAME if {3, 17} <= set(b) else WORSE for b in tried], True
    )
    assert (len(tallies), chooser.choose(tallies)) == (210, (3, 17))
