"""The threshold searches, and what holds for every classifier that has a threshold."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, make_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.models.pconf_cases import simulated
from vestibstats.errors import InputError
from vestibstats.models.folds import cross_predict
from vestibstats.models.learners import Imputer, Indicators, make_learner
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.models.pconf.threshold import (
    ThresholdSearch,
    TunedThresholdClassifier,
    expected_f2_threshold,
)
from vestibstats.models.splits import LabelledKFold

PCONF_MODELS = [PConfClassifier(), ExtendedPConfClassifier(cv=3)]
ALL_MODELS = [
    *PCONF_MODELS,
    *(TunedThresholdClassifier(make_learner(name)) for name in ("logistic", "svm")),
]
OTHER_CODES = "it codes y other than 0 and 1, which would leave the positive class to be guessed"
EXPECTED_FAILURES = {
    "check_classifiers_train": "it wants predict to cut at 0.5; here the threshold is fitted",
    "check_classifiers_classes": OTHER_CODES,
    "check_classifier_data_not_an_array": OTHER_CODES,
    "check_estimators_dtypes": OTHER_CODES,
    "check_fit2d_1feature": OTHER_CODES,
}


def each(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: type(model).__name__)


@parametrize_with_checks(
    [
        *PCONF_MODELS,
        TunedThresholdClassifier(make_pipeline(Imputer(), Indicators(), LogisticRegression())),
    ],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_search_agrees_with_scikit_learn_at_each_threshold_below_one():
    rng = np.random.default_rng(0)
    labels = (np.arange(200) % 4 == 0).astype(np.int8)
    # Sixteenths fall on the thresholds themselves, where a call is negative.
    confidences = np.clip(rng.integers(0, 12, (5, 200)) + 6 * labels, 0, 16) / 16
    ks = np.arange(1, 16) / 4
    f2 = np.array([[fbeta_score(labels, c > k / 4, beta=2) for k in ks] for c in confidences])
    search = ThresholdSearch(labels, 5)
    search.add(confidences[:, :70], labels[:70]).add(confidences[:, 70:], labels[70:])
    np.testing.assert_allclose(search.best(), [f2.max(axis=1), ks[f2.argmax(axis=1)]])


def test_expected_f2_threshold_is_the_best_one_for_calibrated_confidences():
    rng = np.random.default_rng(0)
    confidences = rng.beta(0.5, 2, 100_000)
    y = rng.random(len(confidences)) < confidences
    grid = [fbeta_score(y, confidences > cut, beta=2) for cut in np.linspace(0.02, 0.4, 20)]
    assert (
        fbeta_score(y, confidences > expected_f2_threshold(confidences), beta=2) > max(grid) - 1e-3
    )


def test_a_forest_is_tuned_on_patients_that_it_was_not_fitted_on():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), np.arange(200) % 2
    forest = make_learner("random-forest").set_params(randomforestclassifier__n_estimators=20)
    tuned = TunedThresholdClassifier(forest).fit(X, y)
    # On noise the best F2 calls nearly everyone positive; the training fit looks perfect.
    assert tuned.calls(rng.normal(size=(200, 3)))["call"].mean() > 0.9


@each(ALL_MODELS)
def test_flipping_a_held_out_label_cannot_change_that_patients_prediction(model):
    X, y = simulated(60)
    folds = list(LabelledKFold(3).split(X, y))
    before = cross_predict(model, X, y, folds, n_jobs=1)
    for patient in (0, 1, 30):
        flipped = y.copy()
        flipped[patient] ^= 1
        after = cross_predict(model, X, flipped, folds, n_jobs=1)
        own_fold = before["fold"] == before["fold"][patient]
        assert after[own_fold].equals(before[own_fold])
        assert not after[~own_fold].equals(before[~own_fold])


@each(ALL_MODELS)
def test_unlabelled_rows_are_ignored(model):
    X, y = simulated()
    others = simulated(40, seed=1)[0].assign(x0=50.0)
    both = clone(model).fit(pd.concat([others, X]), np.r_[[-1] * 40, y])
    alone = clone(model).fit(X, y)
    np.testing.assert_allclose(both.confidence(X), alone.confidence(X))
    assert both.threshold_ == pytest.approx(alone.threshold_)


@each(ALL_MODELS)
def test_class_one_is_positive_even_as_the_majority(model):
    X, y = simulated()
    fitted = clone(model).fit(X, 1 - y)
    assert roc_auc_score(1 - y, fitted.predict_proba(X)[:, 1]) > 0.8
    assert fitted.predict(X)[y == 0].mean() > 0.9
    np.testing.assert_array_equal(fitted.predict(X), fitted.confidence(X) > fitted.threshold_)


@each(PCONF_MODELS)
def test_constant_and_empty_columns_change_nothing(model):
    X, y = simulated()
    padded = X.assign(constant=0.1, empty=np.nan, one_level="a")
    found = clone(model).fit(padded, y).confidence(padded)
    np.testing.assert_allclose(found, clone(model).fit(X, y).confidence(X))


@each(PCONF_MODELS)
@pytest.mark.filterwarnings("error")
def test_singular_covariances_give_a_sound_result(model):
    def singular(seed):
        X, y = simulated(400, 2, seed, missing=0)
        flat = np.where(y == 1, 0.0, X["x1"].clip(lower=0))
        return X.assign(copy=X["x0"], total=X["x0"] + X["x1"], flat_in_one_class=flat), y

    new, truth = singular(1)
    assert roc_auc_score(truth, clone(model).fit(*singular(0)).confidence(new)) > 0.8


@each(PCONF_MODELS)
def test_units_do_not_matter(model):
    X, y = simulated()
    rescaled = X.assign(x0=X["x0"] * 1e-9, x1=X["x1"] * 1e6 + 1e9)
    found = clone(model).fit(rescaled, y).confidence(rescaled)
    np.testing.assert_allclose(found, clone(model).fit(X, y).confidence(X), atol=1e-5)


@each(ALL_MODELS)
@pytest.mark.parametrize(("positives", "message"), [(0, "one class"), (1, "only 1 sample")])
def test_too_few_of_a_class_is_explained(model, positives, message):
    with pytest.raises(InputError, match=message):
        clone(model).fit(simulated(20)[0], np.arange(20) < positives)


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (PConfClassifier(), {"model__features": [[3], [0]]}),
        (ExtendedPConfClassifier(cv=3), {"model__shrinkage": [0.1, 1]}),
    ],
)
def test_works_in_a_pipeline_in_a_grid_search(model, grid):
    X, y = simulated()
    pipeline = Pipeline([("scale", StandardScaler()), ("model", model)])
    search = GridSearchCV(pipeline, grid, scoring=make_scorer(fbeta_score, beta=2), cv=3)
    assert search.fit(X.drop(columns="site"), y).best_score_ > 0.65
    assert len(set(search.cv_results_["mean_test_score"])) == 2
