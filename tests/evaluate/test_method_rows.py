from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from tests.cohorts import battery
from vestibstats import analyze, stats
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate import method_level
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.resamples import resamples_table
from vestibstats.fitting import plan
from vestibstats.fitting.fits import fit_study
from vestibstats.fitting.plan import HALVINGS, Plan
from vestibstats.results.estimates import Estimates
from vestibstats.results.exhibits import Comparison
from vestibstats.results.keys import Family
from vestibstats.results.measures import (
    NPV_AT_PREVALENCE,
    PPV_AT_PREVALENCE,
    RATES,
    SENSITIVITY,
    SPECIFICITY,
)
from vestibstats.stats import method_limits, resampled
from vestibstats.stats.resampled import Resampled, Rounds


def cohort_of(n=240, change=lambda table: table, **options):
    study, table = battery({"A": 2.0, "B": 1.5}, n=n)
    return load_cohort(study | options, change(table))


@cache
def fits():
    return fit_study(cohort_of(statistics={"prevalence": 0.05, "margin": 0.01}), 1)


def findings_of(fitted):
    return method_level.findings(fitted, Inference(fitted.cohort))


@cache
def found():
    return Estimates(findings_of(fits()).rows)


def test_estimates_are_the_means_over_the_repeats_among_patients_with_a_call():
    truth = fits().cohort.y
    for measure, call in ((SENSITIVITY, 1), (SPECIFICITY, 0)):
        for model, test in (("run1", "A"), ("run2", "Overall"), ("stacked", "Overall")):
            calls = np.array([own[model, test].values for own in fits().of(model).repeats])
            calls = calls[:, truth == call]
            calls = calls[~np.isnan(calls)]
            row = found().one(Family.METHOD, model, measure, test)
            assert (row.estimate, row.n) == (pytest.approx(np.mean(calls == call)), len(calls) / 2)


def test_predictive_values_follow_from_the_quoted_rates_at_the_stated_prevalence():
    hit, clear = (found().one(Family.METHOD, "stacked", rate).estimate for rate in RATES)
    expected = {
        PPV_AT_PREVALENCE: 0.05 * hit / (0.05 * hit + 0.95 * (1 - clear)),
        NPV_AT_PREVALENCE: 0.95 * clear / (0.95 * clear + 0.05 * (1 - hit)),
    }
    for measure, value in expected.items():
        row = found().one(Family.METHOD, "stacked", measure)
        assert (row.estimate, row.prevalence) == (pytest.approx(value), 0.05)
        assert 0 < row.conf_low < value < row.conf_high < 1


def test_a_difference_reconciles_with_its_two_rows_even_if_one_was_fitted_less_often():
    slow = [
        replace(own, repeats=own.repeats[:1], halvings=own.halvings[:3])
        if "logistic" in own.procedure.models
        else own
        for own in fits().trained
    ]
    rows = Estimates(findings_of(replace(fits(), trained=slow)).rows)
    differences = rows.select(Family.METHOD, model="stacked", versus="logistic")
    assert len(differences) == 5
    for row in differences:
        one, other = (rows.one(Family.METHOD, m, row.key.measure) for m in ("stacked", "logistic"))
        assert row.estimate == one.estimate - other.estimate
        assert one.conf_low - other.conf_high <= row.conf_low < row.conf_high
        assert row.conf_high <= one.conf_high - other.conf_low


def test_holm_adjusts_the_per_test_differences_alone():
    adjusted = [row for row in found() if not np.isnan(row.p_adjusted)]
    assert [(row.key.versus, row.key.test) for row in adjusted] == [("run1", t) for t in "AABB"]
    assert [r.p_adjusted for r in adjusted] == list(stats.holm([r.p_value for r in adjusted]))


def test_only_an_inconclusive_verdict_says_how_many_patients_would_settle_it():
    verdicts = findings_of(fits()).exhibits
    open_ = [own for own in verdicts if own.outcome is Comparison.INCONCLUSIVE]
    assert open_ and all(own.patients_needed > 240 for own in open_)
    assert all(own.patients_needed is None for own in verdicts if own not in open_)


def test_with_no_unlabelled_patient_the_two_runs_are_identical():
    cohort = cohort_of(100, lambda table: table[table["diagnosis"] != ""])
    verdicts = {(v.model, v.versus): v.outcome for v in findings_of(fit_study(cohort, 1)).exhibits}
    assert verdicts["run2", "run1"] is Comparison.IDENTICAL
    assert verdicts["stacked", "run1"] is not Comparison.IDENTICAL


def test_the_resamples_give_back_the_estimates_and_name_nobody():
    table = resamples_table(fits())
    cases = table[table["repeat"].notna() & (table["truth"] == 1)]
    expected = found().one(Family.METHOD, "run2", SENSITIVITY).estimate
    assert cases["run2:Overall"].mean() == pytest.approx(expected)
    assert len(table) == (2 + HALVINGS) * (fits().cohort.y >= 0).sum()
    assert "id" not in table


def test_halves_share_nobody_and_split_every_kind_of_patient_evenly():
    own = Plan(cohort_of(cotraining={"hide_labels": 0.6}))
    truth, seen = own.cohort.y, set()
    for (one, scored_by_one), (other, scored_by_other) in (r.splits for r in own.halvings):
        assert sorted([*one, *other]) == list(range(len(truth)))
        assert set(scored_by_one) == set(other[truth[other] >= 0])
        assert set(scored_by_other) == set(one[truth[one] >= 0])
        for labels, kinds in ((truth, (-1, 0, 1)), (own.labels, (0, 1))):
            for kind in kinds:
                assert abs(np.sum(labels[one] == kind) - np.sum(labels[other] == kind)) <= 1
        seen.add(tuple(one))
    assert len(seen) == HALVINGS


def test_a_large_cohort_is_divided_so_that_its_halvings_need_few_rounds(monkeypatch):
    monkeypatch.setattr(plan, "LARGE_COHORT", 40)
    monkeypatch.setattr(plan, "SMALLEST_CLASS", 10)
    rounds = Plan(cohort_of(200)).halvings
    assert len(rounds) < HALVINGS <= sum(len(own.splits) for own in rounds) / 2
    for own in rounds:
        assert sorted(np.concatenate([train for train, _ in own.splits])) == list(range(200))


@pytest.mark.parametrize("options", [{"cotraining": {"min_votes": 1}}, {"model": "pconf"}])
def test_a_study_with_an_unsteady_model_is_never_divided(options, monkeypatch):
    monkeypatch.setattr(plan, "LARGE_COHORT", 40)
    monkeypatch.setattr(plan, "SMALLEST_CLASS", 10)
    rounds = Plan(cohort_of(200, **options)).halvings
    assert [len(own.splits) for own in rounds] == [2] * HALVINGS


def test_a_divided_cohorts_interval_allows_for_folds_that_differ():
    """The halves explain nothing here, so the t-interval of the folds' rates is the answer."""
    rates, size = np.linspace(0.6, 0.9, 10), 3000
    calls = np.concatenate([np.arange(size) < size * rate for rate in rates])[None].astype(float)
    rows = np.arange(calls.size)[None]
    repeats, halvings = Rounds(calls, calls, rows // size + 1), Rounds(calls, calls, rows % 20 + 1)
    mean = Resampled(np.ones(calls.size, bool), repeats, halvings).mean(resampled.SENSITIVITY)
    found, expected = method_limits.share(mean, 0.95), ttest_1samp(rates, 0).confidence_interval()
    assert found.conf_high - found.conf_low == pytest.approx(expected.high - expected.low, rel=0.03)


def test_a_patients_rows_stay_together_in_folds_halves_and_hidden_labels():
    def two_rows_each(table):
        return table.assign(patient=table.index // 2)

    own = Plan(
        cohort_of(240, two_rows_each, id=None, cluster="patient", cotraining={"hide_labels": 0.5})
    )
    patient, labelled = own.cohort.clusters, own.cohort.y >= 0
    for train, held_out in (split for r in own.repeats + own.halvings for split in r.splits):
        assert not set(patient[train]) & set(patient[held_out])
    assert own.hidden.any() and not set(patient[own.hidden]) & set(patient[labelled & ~own.hidden])


def test_two_runs_of_a_counted_vote_have_no_method_level_difference_in_auc():
    study, table = battery({"A": 3, "B": 2})
    rows = analyze(study | {"repeats": 1}, table).estimates.query("analysis == 'method'")
    compared = set(rows.query("measure == 'auc'")["model"])
    assert "run2 - run1" in compared
    assert "run2-paper-majority - run1-paper" in set(rows["model"]) - compared
