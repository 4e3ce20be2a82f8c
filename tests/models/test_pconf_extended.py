import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from scipy.stats import multivariate_normal
from sklearn.metrics import fbeta_score, roc_auc_score

from tests.models.pconf_cases import hepatitis, simulated
from vestibstats.errors import InputError
from vestibstats.models.folds import cross_predict
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier


def test_confidence_is_the_ratio_of_scipy_densities_on_the_observed_columns():
    X, y = simulated(400, 5, missing=0)
    X = X.drop(columns="site")
    model = ExtendedPConfClassifier(shrinkage=0.2).fit(X, y)
    assert (model.scale_, model.pooling_) == ("asinh", "patients")
    new = simulated(60, 5, seed=1, missing=0.3)[0][X.columns].dropna(how="all")

    unit = 2 * (X - X.median()).abs().mean()
    train, points = (np.arcsinh((part - X.median()) / unit).to_numpy() for part in (X, new))
    means = np.array([np.vstack([train[y == c], train.mean(0)]).mean(0) for c in (0, 1)])
    residuals = train - means[y]
    pooled = (residuals.T @ residuals + np.diag(train.var(0))) / (len(y) + 1)
    shrunk = 0.8 * pooled + 0.2 * np.diag(pooled.diagonal())
    ratios = []
    for point in points:
        seen = ~np.isnan(point)
        block = shrunk[np.ix_(seen, seen)]
        low, high = (multivariate_normal.logpdf(point[seen], mean[seen], block) for mean in means)
        ratios.append(high - low)

    slopes = (logit(model.confidence(new)) - model.baseline_) / ratios  # calibration is a line
    np.testing.assert_allclose(slopes, slopes[0], rtol=1e-6)
    assert 0.7 < slopes[0] < 1.3


def test_confidences_are_calibrated_on_new_patients():
    model = ExtendedPConfClassifier().fit(*simulated(2000))
    X, y = simulated(8000, seed=1)
    confidence = pd.Series(model.confidence(X))
    fifths = pd.DataFrame({"said": confidence, "seen": y}).groupby(pd.qcut(confidence, 5)).mean()
    np.testing.assert_allclose(fifths["said"], fifths["seen"], atol=0.04)


def test_reasons_name_the_observed_values_and_add_up_to_the_confidence():
    X, y = simulated()
    X.index = [f"p{number}" for number in range(len(X))]
    model = ExtendedPConfClassifier().fit(X, y)
    reasons = model.explain(X)
    by_patient = reasons.groupby(level=0, sort=False)["contribution"]
    np.testing.assert_allclose(by_patient.sum() + model.baseline_, logit(model.confidence(X)))
    assert by_patient.size().tolist() == X.notna().sum(axis=1).tolist()
    assert by_patient.apply(lambda own: own.abs().is_monotonic_decreasing).all()
    assert all(X.at[row.Index, row.feature] == row.value for row in reasons.itertuples())
    by_site = reasons[reasons["feature"] == "site"].groupby("value")["contribution"].mean()
    assert by_site.idxmax() == "c"


def test_a_gap_is_not_filled_in():
    X, y = simulated()
    model = ExtendedPConfClassifier().fit(X, y)
    assert (model.contributions(X).to_numpy()[X.isna()] == 0).all()
    assert logit(model.confidence(X.mask(X.notna()))) == pytest.approx(model.baseline_)


def test_a_level_that_training_never_saw_counts_as_unknown():
    X, y = simulated()
    X["site"] = X["site"].cat.add_categories("declared")
    model = ExtendedPConfClassifier().fit(X, y)
    unknown = model.confidence(X.assign(site=None))
    for level in ("declared", "new"):
        np.testing.assert_array_equal(model.confidence(X.assign(site=level)), unknown)


def test_discrete_columns_alone_are_enough():
    X, y = hepatitis()
    signs = X.loc[:, X.nunique() == 2]
    assert roc_auc_score(y, cross_predict(ExtendedPConfClassifier(), signs, y, 5)["score"]) > 0.8


def test_more_columns_than_patients():
    X, y = simulated(60, 120)
    new, truth = simulated(400, 120, seed=1)
    assert roc_auc_score(truth, ExtendedPConfClassifier(cv=3).fit(X, y).confidence(new)) > 0.65


def test_beats_the_published_method_on_hepatitis():
    X, y = hepatitis()
    published, extended = (
        fbeta_score(y, cross_predict(model, X, y)["call"], beta=2)
        for model in (PConfClassifier(missing="median"), ExtendedPConfClassifier())
    )
    assert published < 0.7 < extended


def test_batches_change_nothing(monkeypatch):
    X, y = simulated()
    whole = ExtendedPConfClassifier(cv=3).fit(X, y).confidence(X)
    monkeypatch.setattr("vestibstats.models.encoding.CELLS_AT_ONCE", 300)
    np.testing.assert_allclose(ExtendedPConfClassifier(cv=3).fit(X, y).confidence(X), whole, 1e-5)


def test_nothing_that_varies_is_refused():
    with pytest.raises(InputError, match="constant or empty"):
        ExtendedPConfClassifier().fit(pd.DataFrame({"a": [1.0] * 6, "b": np.nan}), [0, 1] * 3)


@pytest.mark.parametrize("shrinkage", [0, 1.5, np.nan])
def test_shrinkage_is_checked(shrinkage):
    with pytest.raises(InputError, match="shrinkage"):
        ExtendedPConfClassifier(shrinkage).fit(*simulated())
