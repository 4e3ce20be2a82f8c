"""The classifiers that a study file can name, each able to take gaps and nominal columns."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_random_state

from vestibstats.errors import InputError, did_you_mean
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.encoding import (
    Encoded,
    Encoding,
    Floats,
    encode,
    fit_encoding,
    label_column,
    medians,
    require_same_order,
)
from vestibstats.models.filling import Donors
from vestibstats.models.gaps import leaking

NAMES = ("c45", "logistic", "random-forest", "boosting", "svm", "naive-bayes", "knn")


def make_learner(name: str, seed: int = 0) -> Any:
    """An unfitted classifier with scikit-learn's default settings.

    All but C4.5 come last in a pipeline, whose first steps learn from the training rows only.
    They hide who was measured, and each column's unit.
    """
    if name not in NAMES:
        hint = did_you_mean(name, NAMES) or f" Use one of {', '.join(NAMES)}."
        raise InputError(f"There is no learner called {name!r}.{hint}")
    if name == "c45":
        return C45Classifier()

    # Imported here because they take a while, and the default study needs none of them.
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    learners = {
        "logistic": linear_model.LogisticRegression(max_iter=1000),
        "random-forest": ensemble.RandomForestClassifier(random_state=seed),
        "boosting": ensemble.HistGradientBoostingClassifier(random_state=seed),
        "svm": svm.SVC(),
        "naive-bayes": naive_bayes.GaussianNB(),
        "knn": neighbors.KNeighborsClassifier(),
    }
    # A straight line cannot single out the median, and draws would only flatten its slope.
    filler = imputer() if name == "logistic" else RandomImputer(seed)
    # The last digits differ by unit, and would decide a value that lies on a tree's cut.
    rounded = FunctionTransformer(np.round, kw_args={"decimals": 9})
    first = [own.set_output(transform="default") for own in (LeakFilter(encoded=True), filler)]
    return make_pipeline(*first, Indicators(), StandardScaler(), rounded, learners[name])


def imputer() -> "Imputer":
    return Imputer()


def positive_score(classifier: Any, X: Any) -> Any:
    """The probability of class 1, failing that the decision function, failing that the call."""
    if hasattr(classifier, "predict_proba"):
        return classifier.predict_proba(X)[:, classifier.classes_ == 1].sum(axis=1)
    if hasattr(classifier, "decision_function"):
        return classifier.decision_function(X)
    return classifier.predict(X)


class _TableTransformer(TransformerMixin, BaseEstimator):
    encoding_: Encoding

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _like(self, X: Any, matrix: Floats) -> Any:
        if isinstance(X, Encoded):
            return Encoded(matrix, self.encoding_)
        table = self.encoding_.decode(matrix)
        if self.encoding_.from_frame and hasattr(X, "columns"):
            table.index, table.columns = X.index, X.columns
        return table


class LeakFilter(OneToOneFeatureMixin, _TableTransformer):
    """Empties the columns that tell only who was measured (see `vestibstats.models.gaps`).

    With `encoded`, it returns an `Encoded` table, which only the steps of this module can read.
    """

    def __init__(self, encoded: bool = False) -> None:
        self.encoded = encoded

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> Any:
        require_same_order(X, y)
        matrix = fit_encoding(self, X)
        _, classes = np.unique(label_column(y, len(matrix)), return_inverse=True)
        positive = (classes == classes.max()).astype(float)
        self.leaks_ = leaking(matrix, self.encoding_.n_levels, positive)
        return self._emptied(X, matrix)

    def transform(self, X: Any) -> Any:
        return self._emptied(X, encode(self, X))

    def _emptied(self, X: Any, matrix: Floats) -> Any:
        matrix = np.where(self.leaks_, np.nan, matrix)
        return Encoded(matrix, self.encoding_) if self.encoded else self._like(X, matrix)


class RandomImputer(OneToOneFeatureMixin, _TableTransformer):
    """Fills gaps with draws from the training column. A row always gets the same draws."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        seed = int(check_random_state(self.random_state).randint(2**31))
        self.donors_ = Donors.fit(fit_encoding(self, X), seed)
        return self

    def transform(self, X: Any) -> Any:
        return self._like(X, self.donors_.fill(encode(self, X)))


class Imputer(OneToOneFeatureMixin, _TableTransformer):
    """Fills gaps with the training median, or the mode of a nominal column. No label is used.

    The table keeps its form, so a tree still sees nominal columns. A column that is empty in
    training is filled with 0 or its first level.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        matrix = fit_encoding(self, X)
        self.fill_ = np.nan_to_num(medians(matrix))
        for column in np.flatnonzero(self.encoding_.n_levels):
            known = matrix[~np.isnan(matrix[:, column]), column].astype(np.intp)
            has_levels = self.encoding_.levels[column]
            self.fill_[column] = np.bincount(known, minlength=1).argmax() if has_levels else np.nan
        return self

    def transform(self, X: Any) -> Any:
        matrix = encode(self, X)
        return self._like(X, np.where(np.isnan(matrix), self.fill_, matrix))


class Indicators(_TableTransformer):
    """A float array: numeric columns as they are, and a 0/1 column for each nominal level."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.empty_ = np.isnan(fit_encoding(self, X)).all(axis=0)
        return self

    def transform(self, X: Any) -> Floats:
        matrix = np.where(self.empty_, 0.0, encode(self, X))
        blocks = [
            values[:, None] == np.arange(n_levels) if n_levels else values[:, None]
            for values, n_levels in zip(matrix.T, self.encoding_.n_levels, strict=True)
        ]
        return np.hstack(blocks, dtype=np.float64)
