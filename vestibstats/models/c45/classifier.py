"""C4.5 as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted

from vestibstats.errors import InputError
from vestibstats.models.c45 import pruning
from vestibstats.models.c45.growing import grow
from vestibstats.models.c45.presorted import Presorted, draw_cases, lower_thresholds, presort
from vestibstats.models.c45.resolution import least_gaps
from vestibstats.models.c45.rules import Wording
from vestibstats.models.c45.tree import TOLERANCE, Tree, likeliest, probabilities
from vestibstats.models.encoding import (
    Encoding,
    Floats,
    Indices,
    encode,
    fit_encoding,
    label_column,
    require_same_order,
)
from vestibstats.models.jit import read_only

ClassNames = Mapping[Any, str] | Sequence[str] | None


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A C4.5 decision tree (Quinlan 1993) that agrees with Weka 3.6's J48.

    A categorical or text column gets a branch for each level. A case with an unknown value
    goes down every branch, with a share of its weight. Nothing is random.

    Parameters
    ----------
    min_leaf : the weight that at least two branches of a test must hold (J48's -M).
    confidence : of the pruning estimate, above 0 and at most 0.5; smaller prunes more (-C).
    prune : False leaves the tree as grown, less the tests that correct no training error (-U).
    subtree_raising : whether pruning may replace a node by its heaviest branch (False is -S).
    """

    encoding_: Encoding

    def __init__(
        self,
        min_leaf: int = 2,
        confidence: float = 0.25,
        prune: bool = True,
        subtree_raising: bool = True,
    ) -> None:
        self.min_leaf = min_leaf
        self.confidence = confidence
        self.prune = prune
        self.subtree_raising = subtree_raising

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on any classes; -1 is a class like another. A row of weight zero is left out.

        The classes of a categorical `y` are its categories, in their order, used or not.
        """
        require_same_order(X, y)
        matrix = fit_encoding(self, X)
        classes, labels = _classes_and_codes(y, len(matrix))
        weights = _case_weights(sample_weight, len(matrix))
        rows = np.flatnonzero(weights)
        table = presort(matrix.T, np.arange(matrix.shape[1]))
        return self.fit_presorted(table, classes, rows, labels[rows], weights[rows])

    def fit_presorted(
        self,
        table: Presorted,
        classes: NDArray[Any],
        rows: Indices,
        labels: NDArray[np.integer],
        weights: Floats,
        as_j48: bool = True,
    ) -> Self:
        """Fit on some ascending `rows` of a table that many trees share. No other row is used.

        `encoding_` must already describe the table's columns. `as_j48` is that of `least_gaps`.
        """
        self._check_parameters()
        table = Presorted(*map(read_only, table))
        self.classes_, n_levels = classes, self.encoding_.n_levels
        # A column with nearly a level for each row has a gain that would distort the average.
        many_levels = 0.3 * len(rows) - n_levels <= TOLERANCE
        averaged = ~many_levels | many_levels.all()
        sample = pruning.Sample(rows.astype(np.uint32), labels.astype(np.uint32), weights.copy())
        cases = draw_cases(table, *sample)
        gaps = least_gaps(cases, n_levels, as_j48)
        tree = grow(cases, n_levels, averaged, gaps, len(classes), float(self.min_leaf))
        pruning.collapse(tree)
        lower_thresholds(tree, table, sample.rows)
        if self.prune:
            confidence = pruning.confidence_at(self.confidence)
            pruning.prune(tree, table, sample, confidence, bool(self.subtree_raising))
        self.tree_ = pruning.without_dead_nodes(tree)
        self.rule_counts_ = self.tree_.counts
        return self

    def count_unweighted(
        self, data: Floats, columns: Indices, rows: Indices, labels: NDArray[np.integer]
    ) -> None:
        """Make `rules` count each of these rows once, whatever its weight was. No call changes."""
        sample = pruning.Sample(
            rows.astype(np.uint32), labels.astype(np.uint32), np.ones(len(rows))
        )
        unsorted = Presorted(*map(read_only, (data, columns, sample.rows[:0], columns[:0])))
        self.rule_counts_ = pruning.recount(self.tree_, unsorted, sample)

    @property
    def n_nodes_(self) -> int:
        """Tests and leaves together: J48's "size of the tree"."""
        return len(self.tree_.column)

    @property
    def is_constant_(self) -> bool:
        """Whether every leaf calls the same class, so that no patient can get another."""
        counts = self.tree_.counts[self.tree_.n_children == 0]
        calls = likeliest(counts[counts.sum(axis=1) >= TOLERANCE])
        return bool((calls == calls[0]).all())

    def predict_proba(self, X: Any) -> Floats:
        matrix = encode(self, X)
        return self.proba_of_rows(matrix.T, np.arange(matrix.shape[1]), np.arange(len(matrix)))

    def proba_of_rows(self, data: Floats, columns: Indices, rows: Indices) -> Floats:
        """For `rows` of an encoded table (columns by rows) that has this tree's at `columns`."""
        tree = Tree(*map(read_only, self.tree_))
        return probabilities(tree, read_only(data), read_only(columns), read_only(rows))

    def predict(self, X: Any) -> NDArray[Any]:
        winners = likeliest(self.predict_proba(X))
        return self.classes_[winners]

    def rules(
        self, labels: Mapping[str, str] | None = None, class_names: ClassNames = None
    ) -> pd.DataFrame:
        """A row for each leaf: its `conditions`, `call`, training `weight` and `errors`.

        `labels` renames columns. `class_names` is a mapping, or follows `classes_`.
        """
        check_is_fitted(self)
        wording = Wording(self.tree_, self.encoding_, labels or {})
        leaves, answering, conditions = map(list, zip(*wording.leaves(), strict=True))
        counts, winners = self.rule_counts_[leaves], likeliest(self.tree_.counts[answering])
        weight = counts.sum(axis=1)
        return pd.DataFrame(
            {
                "conditions": conditions,
                "call": self._named(class_names)[winners],
                "weight": weight,
                "errors": weight - counts[np.arange(len(counts)), winners],
            }
        )

    def explain(
        self, X: Any, labels: Mapping[str, str] | None = None, class_names: ClassNames = None
    ) -> pd.Series:
        """The rule behind each row's call, as "conditions → call"."""
        matrix = encode(self, X)
        reasons = np.empty(len(matrix), object)
        for rows, reason in Wording(self.tree_, self.encoding_, labels or {}).reasons(matrix):
            reasons[rows] = reason
        calls = self._named(class_names)[likeliest(self.predict_proba(X))]
        texts = [f"{reason} → {call}" for reason, call in zip(reasons, calls, strict=True)]
        return pd.Series(texts, X.index if isinstance(X, pd.DataFrame) else None, name="rule")

    def _named(self, class_names: ClassNames) -> NDArray[Any]:
        if class_names is None:
            return self.classes_
        if isinstance(class_names, Mapping):
            class_names = [class_names.get(label, label) for label in self.classes_]
        if len(class_names) != len(self.classes_):
            raise InputError(f"Give one name for each of the classes {self.classes_.tolist()}.")
        return np.array(class_names, object)

    def _check_parameters(self) -> None:
        if not isinstance(self.min_leaf, Integral) or self.min_leaf < 1:
            raise InputError(f"min_leaf is {self.min_leaf!r}. Use a whole number, 1 or more.")
        if not isinstance(self.confidence, Real) or not 1e-30 < self.confidence <= 0.5:
            raise InputError(f"confidence is {self.confidence!r}. Use one above 0, up to 0.5.")


def _classes_and_codes(y: Any, n_rows: int) -> tuple[NDArray[Any], NDArray[np.integer]]:
    values = label_column(y, n_rows)
    if pd.isna(values).any():
        raise InputError("y holds an unknown label (NaN). Fit a tree on labelled rows only.")
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return y.dtype.categories.to_numpy(), pd.Categorical(y).codes
    check_classification_targets(values)
    return np.unique(values, return_inverse=True)


def _case_weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}. Give one weight a row.")
    if weights.min() < 0 or weights.sum() < TOLERANCE:
        raise InputError("sample_weight must not be negative, nor every weight be zero.")
    return weights
