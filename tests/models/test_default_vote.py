"""The default vote, on the cases in which a count of votes goes wrong."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score
from statsmodels.stats.meta_analysis import effectsize_2proportions

from tests.models import cotraining_cases
from vestibstats import CoTrainingClassifier, cross_predict
from vestibstats.cohort.load import load_cohort
from vestibstats.models import training
from vestibstats.models.cotraining import views
from vestibstats.models.cotraining.points import InnerCalls
from vestibstats.models.cotraining.skill import Skill, skill_of
from vestibstats.models.cotraining.uptake import Strata
from vestibstats.models.learners import make_learner

TESTS = {"A": ["a1", "a2"], "B": ["b1", "b2"], "C": ["c1", "c2"]}
PAPER = {"min_votes": 1, "pseudo_label": "informative-majority"}
# The columns that go missing together, and the shares of the ill and of the well who have them.
UPTAKE = {
    "a test": (["b1", "b2"], 0.75, 0.1),
    "a test that the well take": (["b1", "b2"], 0.1, 0.75),
    "a test that only the ill take": (["b1", "b2"], 0.75, 0.0),
    "a column": (["b1"], 0.75, 0.1),
    "a column of the real test": (["a2"], 0.75, 0.1),
    "a column of the real test that only the ill have": (["a2"], 1.0, 0.0),
}


def patients(n, seed, effect=0.0, uptake=None, prevalence=0.3):
    """Noise, but for an `effect` in a1."""
    random = np.random.default_rng(seed)
    y = (random.random(n) < prevalence).astype(int)
    X = pd.DataFrame(random.normal(size=(n, 6)), columns=np.ravel(list(TESTS.values())))
    X["a1"] += effect * y
    if uptake:
        columns, ill, well = UPTAKE[uptake]
        X.loc[random.random(n) >= np.where(y, ill, well), columns] = np.nan
    return X, y


def hidden(y):
    return np.where(np.arange(len(y)) % 2, -1, y)


def youden(calls, y):
    calls = np.asarray(calls)
    return np.nanmean(calls[y == 1]) - np.nanmean(calls[y == 0])


def mean_youden(model, n, seeds=8, **design):
    new, truth = patients(1000, 99, **design)
    samples = (patients(n, seed, **design) for seed in range(seeds))
    return np.mean([youden(model.fit(X, hidden(y)).predict(new), truth) for X, y in samples])


@pytest.mark.parametrize("n", [100, 400, 2000])
@pytest.mark.parametrize("uptake", UPTAKE)
def test_who_was_measured_is_not_evidence(uptake, n):
    assert abs(mean_youden(CoTrainingClassifier(TESTS), n, uptake=uptake)) < 0.1


def test_the_papers_vote_does_take_it_as_evidence():
    assert mean_youden(CoTrainingClassifier(TESTS, **PAPER), 400, uptake="a test") > 0.5


@pytest.mark.parametrize("learner", ["logistic", "naive-bayes"])
def test_a_filled_gap_is_not_evidence_for_another_learner(learner):
    model = CoTrainingClassifier(TESTS, {"B": make_learner(learner)})
    assert abs(mean_youden(model, 400, seeds=5, uptake="a column")) < 0.1


@pytest.mark.parametrize("uptake", UPTAKE)
def test_a_real_test_beside_the_noise_keeps_its_vote(uptake):
    model = CoTrainingClassifier(TESTS)
    # The best cut on a1 alone has a J of 0.68, so a higher one would be a leak.
    assert 0.55 < mean_youden(model, 400, effect=2.0, uptake=uptake) < 0.73
    assert "A" in model.votes_["run2"].voters


@pytest.mark.parametrize("prevalence", [0.08, 0.85])
@pytest.mark.parametrize("learner", ["c45", "logistic"])
def test_a_weak_test_is_used_at_any_prevalence(learner, prevalence):
    model = CoTrainingClassifier({"A": ["a1", "a2"]}, make_learner(learner))
    assert mean_youden(model, 2000, seeds=3, effect=0.8, prevalence=prevalence) > 0.2  # of 0.31


def test_specificity_holds_on_a_real_battery_at_high_prevalence():
    X, benign = load_breast_cancer(return_X_y=True)
    tests = {f"T{first}": list(range(first, first + 3)) for first in range(0, 30, 3)}
    default, paper = (
        cross_predict(CoTrainingClassifier(tests, **options), X, benign, 3)["run2:Overall"]
        for options in ({}, PAPER)
    )
    assert paper[benign == 0].mean() > 0.5
    assert default[benign == 0].mean() < 0.15 and default[benign == 1].mean() > 0.9


@pytest.mark.parametrize(("study", "hide"), [("thyroid", hidden), ("vestibular", np.asarray)])
def test_run2_keeps_the_cases_that_run1_finds(study, hide):
    cohort = load_cohort(Path(__file__).parents[2] / "reports" / f"{study}.study.yml")
    y = hide(cohort.y)
    default, paper = (
        cross_predict(CoTrainingClassifier(cohort.tests, **options), cohort.X, y, 3)
        for options in ({}, {"min_votes": 1, "pseudo_label": "majority"})
    )
    found, found_by_paper = default[y == 1].mean(), paper[y == 1].mean()
    assert found_by_paper["run2:Overall"] < found_by_paper["run1:Overall"] - 0.05
    assert found["run2:Overall"] > found["run1:Overall"] - 0.03
    assert youden(default["run2:Overall"], y) > 0.83


@pytest.mark.parametrize("options", [{}, PAPER], ids=["default", "paper"])
@pytest.mark.parametrize("unit", [1e-4, 1e-9, 1e6])
def test_a_unit_changes_nothing(unit, options):
    X, y = patients(400, 0, effect=2.0, uptake="a column")
    before, after = (
        cross_predict(CoTrainingClassifier(TESTS, **options), table, hidden(y), 3)
        for table in (X, X.assign(a1=X.a1 * unit, b1=X.b1 * unit))
    )
    pd.testing.assert_frame_equal(before, after)


def test_a_patient_without_a_voting_test_is_called_but_not_informed():
    X, y = patients(400, 0, effect=2.0)
    model = CoTrainingClassifier(TESTS).fit(X.assign(c1=np.nan, c2=np.nan), y)
    new = pd.DataFrame([{"a1": 4.0}, {"b1": 4.0}, {"c1": 4.0}, {}], columns=X.columns)
    assert model.votes_["run2"].voters == ("A",) and model.votes_["run2"].skill["C"] is None
    assert model.informed(new).tolist() == [True, False, False, False]
    assert model.predict(new).tolist() == [1, 0, 0, -1]


def test_nobody_votes_if_no_labelled_patient_took_a_test():
    X, y = patients(40, 0)
    X[hidden(y) >= 0] = np.nan
    model = CoTrainingClassifier(TESTS).fit(X, np.where(hidden(y) < 0, -1, y))
    assert not model.informed(X).any() and set(model.predict(X)) == {0, -1}


def test_copies_of_a_patient_do_not_make_noise_look_skilled():
    X, y = patients(60, 0)
    rows = np.repeat(np.arange(60), 6)
    apart, together = (
        CoTrainingClassifier(TESTS).fit(X.iloc[rows], y[rows], groups).votes_["run1"]
        for groups in (None, rows)
    )
    assert min(skill.z for skill in apart.skill.values()) > 5
    assert max(skill.z for skill in together.skill.values()) < 2.5


@pytest.mark.parametrize("run", ["run1", "run2"])
def test_a_reader_can_follow_the_rules_to_the_call(run):
    X, y = cotraining_cases.battery()
    model = CoTrainingClassifier(cotraining_cases.TESTS).fit(X, y)
    vote, calls, points = model.votes_[run], model.calls(X), pd.Series(0.0, X.index)
    labels = y if run == "run1" else np.maximum(y, model.pseudo_labels_)
    assert json.loads(json.dumps(asdict(vote)))["voters"] == ["A", "B"]
    for test in vote.voters:
        tree, skill = model.learners_[run][test], vote.skill[test]
        own = X[tree.feature_names_in_]
        took = own.notna().any(axis=1)
        said = tree.explain(own[took]).str.endswith("1")
        np.testing.assert_array_equal(said, calls.loc[took, f"{run}:{test}"])
        points[took] += np.where(said, skill.if_positive, skill.if_negative)
        rules = tree.rules()
        ill = np.where(rules.call == 1, rules.weight - rules.errors, rules.errors).sum()
        assert (rules.weight.sum(), ill) == pytest.approx(
            ((took & (labels >= 0)).sum(), (took & (labels == 1)).sum())
        )
    tested = X.notna().any(axis=1)
    np.testing.assert_allclose(calls.loc[tested, f"{run}:Overall:score"], points[tested])
    np.testing.assert_array_equal(calls.loc[tested, f"{run}:Overall"], points[tested] > vote.needed)
    scored = tested & (y >= 0)
    assert roc_auc_score(y[scored], points[scored]) > 0.85


def test_a_pseudo_label_is_the_call_of_unanimous_voters():
    X, y = cotraining_cases.battery()
    model = CoTrainingClassifier(cotraining_cases.TESTS).fit(X, y)
    calls = model.calls(X)
    opinions = calls[["run1:A", "run1:B"]].nunique(axis=1)
    expected = np.where((y < 0) & (opinions == 1), calls["run1:Overall"], -1)
    np.testing.assert_array_equal(model.pseudo_labels_, expected)
    np.testing.assert_array_equal(model.ties_, (y < 0) & (opinions == 2))
    assert model.ties_.any() and set(expected) == {-1, 0, 1}


def test_a_stated_pseudo_label_rule_leaves_the_vote_to_be_chosen():
    X, y = cotraining_cases.battery()
    model = CoTrainingClassifier(cotraining_cases.TESTS, pseudo_label=1).fit(X, y)
    any_vote = model.calls(X)[["run1:A", "run1:B", "run1:NOISE"]].max(axis=1).fillna(-1)
    np.testing.assert_array_equal(model.pseudo_labels_, np.where(y < 0, any_vote, -1))
    assert model.votes_["run2"].voters == ("A", "B")


def test_the_points_needed_move_when_copies_of_a_weak_test_outvote_a_strong_one():
    labels = np.repeat([1, 0], 200)
    weak = np.repeat([1.0, 0.0, 1.0, 0.0], [180, 20, 100, 100])
    calls = np.column_stack([labels, weak, weak, weak])
    skill = {"strong": Skill(0.9, 9, 1.0, -1.0)} | dict.fromkeys("xyz", Skill(0.4, 9, 0.6, -0.2))
    none = np.zeros(4, bool)
    vote = InnerCalls(calls, ~np.isnan(calls), labels, skill, none).vote(none)
    assert vote.needed == 1.8  # midway between 0.8, with the weak tests alone, and 2.8


def test_skill_is_the_mantel_haenszel_difference_between_the_ill_and_the_well():
    X, y = patients(500, 0, effect=1.0, uptake="a column")
    gap, calls = X.b1.isna().to_numpy(), (X.a1 > 0.5).to_numpy(float)
    weights = Strata.of(gap[None], y).weights(y)
    by_cell = pd.Series(calls).groupby([y, gap])
    found, n = by_cell.sum(), by_cell.size()
    differences = effectsize_2proportions(found[1], n[1], found[0], n[0], "diff")[0]
    expected = np.average(differences, weights=n[1] * n[0] / (n[1] + n[0]))
    assert skill_of(calls, y, weights, np.arange(len(y))).youden == pytest.approx(expected)


def test_a_sample_of_a_very_large_class_still_finds_the_best_cut(monkeypatch):
    monkeypatch.setattr(training, "MOST_OF_A_CLASS", 1000)
    X, y = patients(12_000, 0, effect=1.5, prevalence=0.1)
    model = CoTrainingClassifier(TESTS).fit(X, y)
    tree = model.learners_["run1"]["A"]
    assert tree.tree_.counts[0].sum() == pytest.approx(2000)
    assert tree.rule_counts_[0].tolist() == np.bincount(y).tolist()
    new, truth = patients(20_000, 1, effect=1.5)
    calls = model.predict(new)
    youden = calls[truth == 1].mean() - calls[truth == 0].mean()
    assert youden == pytest.approx(2 * norm.cdf(1.5 / 2) - 1, abs=0.03)


@pytest.mark.parametrize("options", [{}, PAPER, {"resampling": "over"}])
def test_sorting_a_trees_rows_apart_changes_no_call(options, monkeypatch):
    X, y = patients(600, 0, effect=1.0, uptake="a column of the real test")
    model, found = CoTrainingClassifier(TESTS, **options), []
    for share in (0, 10):
        monkeypatch.setattr(views, "SORTED_APART", share)
        found.append(cross_predict(model, X.round(1), y, 3, n_jobs=1))
    pd.testing.assert_frame_equal(*found)
