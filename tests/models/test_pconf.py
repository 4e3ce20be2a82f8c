import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models import pconf_oracle as oracle
from tests.models.pconf_cases import hepatitis, simulated
from vestibstats.errors import InputError
from vestibstats.models.pconf import classifier as pconf
from vestibstats.models.pconf.classifier import PConfClassifier

CONTINUOUS = ["age", "bilirubin", "alk_phosphate", "sgot", "albumin", "protime"]


def assert_matches_the_loop(model, X, y, columns):
    expected = oracle.search(X[columns].to_numpy(float), y)
    found = model.search_
    assert found["features"].tolist() == [[columns[j] for j in subset] for subset in expected]
    np.testing.assert_allclose(found[["f2", "k"]], list(expected.values()))
    chosen = X[model.features_].to_numpy(float)
    np.testing.assert_allclose(model.confidence(X), oracle.posterior(chosen, y, chosen), atol=1e-6)


def test_search_on_hepatitis_matches_a_loop_over_scipy_densities():
    X, y = hepatitis()
    model = PConfClassifier(missing="median").fit(X, y)
    assert_matches_the_loop(model, X, y, CONTINUOUS)
    assert model.training_f2_ == model.search_["f2"].max()
    assert model.medians_.to_dict() == X[CONTINUOUS].median().to_dict()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(40, 120))
def test_search_matches_the_loop_on_simulated_patients(seed, width, n):
    X, y = simulated(n, width, seed)
    assert_matches_the_loop(PConfClassifier(missing="median").fit(X, y), X, y, list(X.columns[:-1]))


def test_the_published_features_bracket_the_published_20_deaths():
    X, y = hepatitis()
    model = PConfClassifier(["age", "alk_phosphate", "albumin", "protime"], missing="median").fit(
        X, y
    )
    found = [(model.confidence(X)[y == 1] > k * 32 / 155).sum() for k in (1.5, 2)]
    assert found == [22, 19]


@pytest.mark.parametrize("max_exhaustive", [12, 0])
def test_ignoring_gaps_takes_scipy_densities_on_the_observed_columns(max_exhaustive):
    X, y = simulated(80, 3, seed=2, missing=0.3)
    X = X.drop(columns="site")
    model = PConfClassifier(max_exhaustive=max_exhaustive).fit(X, y)
    ks = np.arange(1, 16) / 4
    for features, _, f2 in model.search_.itertuples(index=False):
        expected = oracle.posterior_on_observed(X[features].to_numpy(), y)
        called = expected > ks[:, None] * y.mean() + 1e-12
        assert f2 == pytest.approx(max(5 * (called @ y) / (4 * y.sum() + called.sum(axis=1))))
        np.testing.assert_allclose(
            PConfClassifier(features).fit(X, y).confidence(X), expected, 1e-6
        )
    assert (model.informed(X) == X[model.features_].notna().any(axis=1)).all()


def test_batches_change_nothing(monkeypatch):
    X, y = hepatitis()
    whole = PConfClassifier().fit(X, y)
    monkeypatch.setattr("vestibstats.models.encoding.CELLS_AT_ONCE", 200)
    monkeypatch.setattr(pconf, "COUNTS_AT_ONCE", 100)
    assert PConfClassifier().fit(X, y).search_.equals(whole.search_)


def test_ties_go_to_fewer_features():
    X, y = simulated(missing=0)
    X["x2"] += 100 * y
    model = PConfClassifier().fit(X, y)
    assert (model.features_, model.training_f2_) == (["x2"], 1)


def test_forward_selection_takes_the_best_addition_until_f2_stops_rising():
    X, y = simulated(300, 5, seed=3)
    full = PConfClassifier().fit(X, y).search_
    f2 = dict(zip(map(frozenset, full["features"]), full["f2"], strict=True))
    chosen = []
    while True:
        best = max(X.columns[:-1], key=lambda name: f2[frozenset([*chosen, name])])
        if f2[frozenset([*chosen, best])] <= f2.get(frozenset(chosen), 0):
            break
        chosen.append(best)
    assert len(chosen) > 1
    assert PConfClassifier(max_exhaustive=4).fit(X, y).features_ == chosen


@pytest.mark.parametrize(("width", "exhaustive"), [(12, True), (13, False)])
def test_search_is_exhaustive_up_to_twelve_features(width, exhaustive):
    tried = PConfClassifier().fit(*simulated(80, width)).search_
    assert (len(tried) == 2**width - 1) == exhaustive


def test_a_subset_is_smaller_than_the_smaller_class():
    tried = PConfClassifier().fit(*simulated(12, 5, missing=0)).search_
    assert tried["features"].map(len).max() == 2


def test_discrete_columns_alone_are_refused():
    X, y = hepatitis()
    with pytest.raises(InputError, match=r"needs a continuous column.*ExtendedPConfClassifier"):
        PConfClassifier().fit(X[["sex", "ascites"]].assign(age=X["age"].astype("category")), y)


@pytest.mark.parametrize(("name", "message"), [("sex", "cannot use 'sex'"), ("agee", "'age'")])
def test_a_named_feature_must_be_a_continuous_column(name, message):
    with pytest.raises(InputError, match=message):
        PConfClassifier(features=[name]).fit(*hepatitis())
