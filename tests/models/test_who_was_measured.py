"""Which patients were measured is not evidence, unless the user asks for that."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from vestibstats import (
    AtOperatingPoint,
    ExtendedPConfClassifier,
    LogisticClassifier,
    PConfClassifier,
    StackedClassifier,
    UptakeClassifier,
)
from vestibstats.models.gaps import leaking
from vestibstats.models.learners import RandomImputer, make_learner

LAYOUTS = {"whole test": {"A": ["a*"], "B": ["gappy"]}, "inside a test": {"A": ["a*", "gappy"]}}


def small(name, **settings):
    learner = make_learner(name)
    learner[-1].set_params(**settings)
    return learner


MODELS = {
    "stacked": StackedClassifier,
    "logistic": LogisticClassifier,
    "pconf": lambda _: PConfClassifier(),
    "pconf-extended": lambda _: ExtendedPConfClassifier(cv=3),
    "boosting": lambda _: small("boosting", max_iter=15),
}


def cohort(n, seed, real=0.0, gappy=0.0):
    """`gappy` is recorded for 75% of the ill and 10% of the well. The shifts are in the ill."""
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < 0.3).astype(int)
    X = pd.DataFrame(rng.normal(np.outer(y, [real, 0, gappy])), columns=["a1", "a2", "gappy"])
    return X.assign(gappy=X.gappy.where(rng.random(n) < np.where(y, 0.75, 0.1))), y


def youden(model, n=300, seeds=4, **shifts):
    new, truth = cohort(2000, 999, **shifts)
    calls = np.mean(
        [model.fit(*cohort(n, seed, **shifts)).predict(new) for seed in range(seeds)], 0
    )
    assert calls.min() >= 0
    return calls[truth == 1].mean() - calls[truth == 0].mean()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("n", [60, 600])
def test_noise_that_mostly_the_ill_have_gives_no_skill(name, layout, n):
    assert abs(youden(MODELS[name](LAYOUTS[layout]), n)) < 0.1


@pytest.mark.parametrize("name", ["stacked", "logistic", "pconf", "pconf-extended"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_real_test_beside_the_noise_is_kept(name, layout):
    model = MODELS[name](LAYOUTS[layout])
    assert youden(model, real=1.5) == pytest.approx(0.5, abs=0.08)  # 0.547 at best
    assert model.left_out_ == ["gappy"]
    assert MODELS[name](LAYOUTS[layout]).fit(*cohort(600, 0, gappy=1.5)).left_out_ == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gaps_count_on_request(layout):
    assert youden(StackedClassifier(LAYOUTS[layout], use_missingness=True)) > 0.55
    assert youden(UptakeClassifier(LAYOUTS[layout])) > 0.55


def test_the_papers_median_filling_tells_who_was_measured():
    assert youden(PConfClassifier(missing="median")) > 0.1


def test_another_learner_does_not_see_the_gaps():
    assert youden(StackedClassifier(learner=ExtraTreesClassifier(3, max_depth=3)), seeds=2) < 0.1


@pytest.mark.parametrize("model", [StackedClassifier(), LogisticClassifier()], ids=repr)
def test_a_gap_in_a_useful_column_leaves_the_odds_as_they_were(model):
    model.fit(*cohort(6000, 0, real=1.0, gappy=1.5))
    new = pd.DataFrame({"a1": np.linspace(0, 1, 50), "a2": 0.0})
    blank, neutral = (
        model.contributions(new.assign(gappy=value))["all"] for value in (np.nan, 0.75)
    )
    assert abs((neutral - blank).mean()) < 0.5  # uptake alone would give 3.3


@pytest.mark.parametrize("name", ["stacked", "logistic", "pconf", "pconf-extended"])
def test_a_patient_with_only_the_noise_is_uninformed_but_called(name):
    model = MODELS[name](LAYOUTS["whole test"]).fit(*cohort(300, 0, real=1.5))
    new = pd.DataFrame({"a1": [2.0, None, None, None], "a2": np.nan, "gappy": [None, 3, -3, None]})
    assert model.informed(new).tolist() == [True, False, False, False]
    calls = model.calls(new)["call"]
    assert calls[1] == calls[2] == 0 or (name.startswith("pconf") and calls[1] == calls[2] == 1)
    assert np.isnan(calls[3])


@pytest.mark.parametrize("name", MODELS)
def test_nothing_but_leaking_columns_gives_everyone_one_call(name):
    X, y = cohort(300, 0)
    X = X[["gappy"]].assign(other=X.a1.where(X.gappy.isna()))
    assert len(set(MODELS[name](None).fit(X, y).predict(X))) == 1


def test_weak_columns_with_the_same_gaps_add_up():
    rng = np.random.default_rng(0)
    y = np.arange(600.0) % 2
    taken = rng.random((600, 1)) < np.where(y, 0.9, 0.4)[:, None]
    values = np.where(taken, rng.normal(0.15 * y[:, None], size=(600, 30)), np.nan)
    numeric = np.zeros(30, int)
    assert not leaking(values, numeric, y).any()
    assert leaking(values, numeric, y, blocks=np.arange(30)).mean() > 0.8


def test_draws_depend_on_no_order_or_batch_and_pile_up_nowhere():
    X, _ = cohort(600, 0)
    filled = RandomImputer().fit(X).transform(X)
    shuffled = X.sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(RandomImputer().fit(shuffled).transform(X[::-7]), filled[::-7])
    assert filled.gappy.isin(X.gappy.dropna()).all()
    assert filled.gappy.value_counts().max() < 15


def test_a_comparator_without_skill_calls_nobody_by_rounding():
    assert abs(youden(AtOperatingPoint(small("boosting", max_iter=10)), seeds=2)) < 0.1
