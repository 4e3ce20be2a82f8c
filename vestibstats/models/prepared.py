"""`fit` for the models that have `prepare` and `fit_rows`, which `models.folds` describes."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from vestibstats.models.encoding import encode_labels, require_same_order
from vestibstats.models.splits import patient_codes


class PreparedEstimator(BaseEstimator):
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each row's patient, where a patient has several rows."""
        require_same_order(X, y, groups)
        table = self.prepare(X)
        labels, patients = encode_labels(y, len(table)), patient_codes(groups, len(table))
        self.fit_rows(table, labels, np.arange(len(table)), patients)
        return self
