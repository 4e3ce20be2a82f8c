"""What the classifiers over a battery of tests share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from vestibstats.models.encoding import UNLABELLED, encode_labels, require_same_order


class AbstainingClassifier(ClassifierMixin, BaseEstimator):
    """A two-class model that takes gaps, and whose `predict` gives -1 for no call."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy among the labelled patients who get a call; NaN if there is none."""
        require_same_order(X, y)
        calls = self.predict(X)
        labels = encode_labels(y, len(calls))
        weights = np.ones(len(calls)) if sample_weight is None else np.asarray(sample_weight)
        weights = weights * ((labels != UNLABELLED) & (calls != UNLABELLED))
        return float(np.average(calls == labels, weights=weights)) if weights.any() else np.nan


def seeded(learner: Any, seed: int | None) -> Any:
    """A clone in which every part that has no seed of its own gets this one."""
    learner = clone(learner)
    unseeded = [
        name
        for name, value in learner.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return learner.set_params(**dict.fromkeys(unseeded, seed))
