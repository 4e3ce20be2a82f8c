from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import Rows, battery
from tests.report.words import main_text
from vestibstats import InputError, analyze, stats
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.battery_trial import Trials, differences
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.battery_rule import BatteryRule, cells, tally
from vestibstats.fitting.fits import fit_study
from vestibstats.fitting.plan import Plan
from vestibstats.results.calls import Calls
from vestibstats.results.exhibits import BatteryLine, BatteryVerdict, Need, Recommendation
from vestibstats.results.keys import Family

MARGIN = {"model": "stacked", "statistics": {"margin": 0.05}, "repeats": 1}
SAME = np.array([[900, 0, 0, 100], [900, 0, 0, 100]])
WORSE = np.array([[800, 0, 100, 100], [900, 0, 0, 100]])


def known_answer():
    study, table = battery({"A": 2.0, "Copy": 0, "B": 2.0, "Noise": 0}, n=2000, skipped=0.1)
    table[study["tests"]["Copy"]] = table[study["tests"]["A"]]
    return study | MARGIN, table


def verdicts(analysis, family=Family.DROP_ONE):
    return {own.name: own for own in analysis.every(BatteryVerdict) if own.family is family}


def needs(analysis, family=Family.DROP_ONE):
    return {name: own.need for name, own in verdicts(analysis, family).items()}


def rule(n_tests, **options):
    study, table = battery({f"T{number}": 1 for number in range(n_tests)}, n=60)
    return BatteryRule(load_cohort(study | MARGIN | options, table).study)


@pytest.fixture(scope="module")
def analysis():
    study, table = known_answer()
    options = {"subsets": True, "burden": {"A": 30, "Copy": 10, "B": 5, "Noise": 1}}
    options["compare"] = {"Short": ["a", "B"], "Poor": ["Noise", "B"]}
    return analyze(study | {"battery": options}, table).analysis


def test_the_cheaper_duplicate_and_the_needed_test_are_kept(analysis):
    assert len(analysis.every(BatteryLine)) == 15
    assert analysis.exhibit(Recommendation).tests == ("Copy", "B")
    kept = Rows(analysis.estimates).select("battery-stability", measure="kept_in_resamples")
    np.testing.assert_allclose([row.estimate for row in kept], [0, 1, 1, 0], atol=0.05)


def test_each_test_has_one_verdict(analysis):
    can_go = dict.fromkeys(["A", "Copy", "Noise"], Need.CAN_GO)
    assert needs(analysis) == can_go | {"B": Need.NEEDED}


def test_batteries_named_in_advance_are_judged_as_they_stand(analysis):
    assert needs(analysis, Family.BATTERY_COMPARE) == {"Short": Need.CAN_GO, "Poor": Need.NEEDED}


def test_patients_left_without_a_test_are_counted_apart(analysis):
    calls, taken, rows = analysis.predictions, analysis.cohort.taken, Rows(analysis.estimates)
    scored = calls[calls["truth"].notna() & calls["stacked:Overall"].notna()]
    left = (taken["B"] & ~taken["A"] & ~taken["Noise"])[scored.index]
    assert left.any() and scored["stacked-without:B"].isna().equals(left)
    key = ("drop-one", "stacked-without", "B")
    assert (rows[(*key, "no_result")].k, rows[(*key, "no_result")].n) == (left.sum(), len(left))
    for measure, label in (("sensitivity", 1), ("specificity", 0)):
        own = scored[(scored["truth"] == label) & ~left]
        right = (own[["stacked-without:B", "stacked:Overall"]] == label).sum()
        row = rows[(*key, measure)]
        assert row.n == len(own)
        assert row.estimate == pytest.approx((right.iloc[0] - right.iloc[1]) / len(own))
        listed = rows["battery", "stacked-1101", "A + Copy + Noise", f"{measure}_change"]
        assert (listed.estimate, listed.conf_low) == pytest.approx((row.estimate, row.conf_low))


def test_noise_that_alone_covers_some_patients_can_still_go():
    study, table = battery({"A": 2.5, "Noise": 0}, n=1500, skipped=0)
    table.loc[table.index % 3 == 0, study["tests"]["A"]] = np.nan
    found = analyze(study | MARGIN, table).analysis
    assert needs(found) == {"A": Need.NEEDED, "Noise": Need.CAN_GO}


def test_tests_that_nobody_took_together_cannot_replace_each_other():
    study, table = battery({"A": 3, "B": 3}, n=1500, skipped=0)
    for remainder, columns in enumerate(study["tests"].values()):
        table.loc[table.index % 2 == remainder, columns] = np.nan
    assert set(needs(analyze(study | MARGIN, table).analysis).values()) == {Need.NO_OVERLAP}


@pytest.mark.parametrize("model", ["stacked", "logistic"])
def test_a_required_test_stays(model):
    study, table = known_answer()
    found = analyze(study | {"model": model, "battery": {"required": "noise"}}, table).analysis
    assert needs(found)["Noise"] is Need.REQUIRED
    assert found.exhibit(Recommendation).tests in {("A", "B", "Noise"), ("Copy", "B", "Noise")}


def test_an_unknown_test_in_a_named_battery_is_refused():
    study, table = known_answer()
    with pytest.raises(InputError, match=r"battery\.compare\.Short.*Noise"):
        load_cohort(study | {"battery": {"compare": {"Short": ["Noize"]}}}, table)


def test_a_shifted_threshold_alone_does_not_make_a_test_needed():
    study, table = battery({"A": 2, "B": 2}, n=600, unlabelled=0, skipped=0)
    cohort = load_cohort(study | MARGIN, table)
    full = (table["t0_signal"] > 1).to_numpy(float)
    shifted = SimpleNamespace(calls=lambda _: (table["t0_signal"] > 0.85).to_numpy(float))
    trials = Trials(
        Inference(cohort), shifted, BatteryRule(cohort.study), Calls("m", "Overall", full), True
    )
    judged = trials.judge(Family.DROP_ONE, "B", (0,), "without")
    assert differences(judged.findings.rows)[1].conf_high < 0
    assert judged.verdict.need is Need.UNDECIDED


def test_a_small_study_says_how_many_patients_would_settle_it():
    options = MARGIN | {"statistics": {"margin": 0.03}}
    study, table = battery({"A": 2.5, "Noise": 0}, n=150, unlabelled=0, skipped=0)
    verdict = verdicts(analyze(study | options, table).analysis)["Noise"]
    assert verdict.need is Need.UNDECIDED
    study, table = battery(
        {"A": 2.5, "Noise": 0}, n=verdict.patients_needed, unlabelled=0, skipped=0
    )
    assert needs(analyze(study | options, table).analysis)["Noise"] is Need.CAN_GO


def test_no_battery_is_recommended_for_a_model_at_chance():
    study, table = battery({"A": 0, "B": 0}, n=2000)
    result = analyze(study | MARGIN, table)
    assert set(needs(result.analysis).values()) == {Need.NOT_JUDGED}
    assert not result.analysis.exhibit(Recommendation)
    assert "no battery is recommended" in main_text(result)


def test_a_margin_alone_searches_and_jobs_change_nothing():
    one, two = (analyze(*known_answer(), n_jobs=jobs) for jobs in (1, 2))
    assert one.analysis.exhibit(Recommendation).tests in {("A", "B"), ("Copy", "B")}
    pd.testing.assert_frame_equal(one.estimates, two.estimates, check_exact=True)


def test_without_a_margin_nothing_can_go():
    study, table = battery({"A": 2.0, "Noise": 0})
    found = analyze(study | {"model": "stacked", "battery": {"subsets": True}}, table).analysis
    assert needs(found) == {"A": Need.NEEDED, "Noise": Need.NO_MARGIN}
    assert not any(line.recommended for line in found.every(BatteryLine))
    rows = {r.key.measure.name: r for r in Rows(found.estimates).select("drop-one", test="Noise")}
    lowest = min(rows["sensitivity"].conf_low, rows["specificity"].conf_low)
    assert rows["smallest_margin"].estimate == -lowest


def test_a_folds_choice_ignores_its_held_out_labels(monkeypatch):
    cohort = load_cohort(*known_answer())
    monkeypatch.setattr(Plan, "repeats", Plan(cohort).repeats)
    held_out, flipped = Plan.repeats[0].splits[0][1], cohort.y.copy()
    flipped[held_out] = 1 - flipped[held_out]
    outcomes = []
    for own in (cohort, replace(cohort, y=flipped)):
        batteries = fit_study(own, 1).batteries
        choices = batteries.nested_choices(BatteryRule(cohort.study))
        outcomes.append((choices, batteries.calls_by_fold(choices)))
    (choices, calls), (other_choices, other_calls) = outcomes
    assert choices[0] == other_choices[0]
    np.testing.assert_array_equal(calls[held_out], other_calls[held_out])
    assert not np.array_equal(calls, other_calls, equal_nan=True)


def test_a_tally_counts_pairs_by_class():
    truth, smaller, full = (np.random.default_rng(0).random((3, 200)) < [[0.3], [0.6], [0.8]]) * 1.0
    smaller[:20] = np.nan
    right = np.where(np.isnan(smaller), np.nan, smaller == truth)
    expected = [stats.pair_counts(right[truth == c], (full == c)[truth == c]) for c in (1, 0)]
    np.testing.assert_array_equal(tally(cells(truth, smaller, full)), expected)


def test_no_difference_in_few_patients_is_not_non_inferiority():
    assert rule(2).choose({(0,): WORSE, (1,): SAME}.get) == (1,)
    assert rule(2).choose({(0,): WORSE, (1,): SAME // 20}.get) == (0, 1)


def test_a_test_that_is_needed_alone_is_never_dropped_with_others():
    tallies = {(1, 2): WORSE, (0, 2): SAME, (0, 1): WORSE, (2,): SAME}
    assert rule(3, battery={"subsets": True}).choose(tallies.get) == (0, 2)


def test_past_twelve_tests_a_search_finds_the_needed_ones():
    chosen = rule(20, battery={"subsets": True}).choose(
        lambda kept: SAME if {3, 17} <= set(kept) else WORSE
    )
    assert chosen == (3, 17)
