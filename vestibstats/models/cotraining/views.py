"""One test's view of an encoded table, and how any learner is fitted and asked on it."""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from vestibstats.errors import InputError
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.c45.presorted import Presorted, presort, without_columns
from vestibstats.models.c45.tree import TOLERANCE, likeliest
from vestibstats.models.cotraining.uptake import Strata
from vestibstats.models.encoding import (
    Encoding,
    Floats,
    Indices,
    Labels,
    cells,
    lend_encoding,
    taken_tests,
)
from vestibstats.models.learners import positive_score
from vestibstats.study.models import LEAST_LEAF_SHARE

# Under this share of the table, sorting a tree's rows is quicker than finding them in its order.
SORTED_APART = 0.1


class View:
    """A test's columns. C4.5 reads them in place; other learners get the user's form of table."""

    def __init__(self, test: str, data: Floats, columns: Indices, encoding: Encoding) -> None:
        """`data` is the whole table, columns by rows. Views share it, also when pickled."""
        self.test, self.data, self.columns = test, data, columns
        self.encoding = encoding.select(columns)
        self.taken = taken_tests(data.T, {test: columns})[:, 0]

    def prepare(self, learner: Any) -> None:
        """Set the unfitted learner that `fit` copies."""
        self.learner = learner
        blanks = np.isnan(self.data[self.columns])
        self.gappy = np.flatnonzero((blanks & self.taken).any(axis=1))
        self.gaps = blanks[self.gappy]  # only for the columns that some taker lacks

    @cached_property
    def sorted(self) -> Presorted:
        return presort(self.data, self.columns)

    def strata(self, rows: Indices, labels: Labels) -> Strata:
        """Those takers, grouped by the gaps in this test that go with the label."""
        return Strata.of(self.gaps[:, rows], labels)

    def fit(self, owner: Any, rows: Indices, labels: Labels, strata: Strata | None = None) -> Any:
        """A learner fitted on `rows`. `owner` is the estimator that encoded the table.

        With `strata`, a tree weighs the two classes equally within each stratum.
        """
        unusable = np.zeros(len(self.columns), bool)
        if strata is not None:
            unusable[self.gappy] = strata.one_sided
        if not _is_tree(self.learner) and _varies(labels):
            values = np.where(unusable, np.nan, self._cells(rows))
            if _varies(values):
                try:
                    return clone(self.learner).fit(self.encoding.decode(values), labels.astype(int))
                except ValueError as error:
                    raise self._refusal(error) from error
        # Many learners fail on one class or on constant columns. A one-leaf tree stands in.
        tree = copy(self.learner) if _is_tree(self.learner) else C45Classifier()
        if len(rows) < SORTED_APART * len(self.taken):
            table = presort(self._cells(rows).T, np.arange(len(self.columns)))
            rows = np.arange(len(rows))
        else:
            table = self.sorted
        lend_encoding(owner, tree, self.columns)
        if unusable.any():
            table = without_columns(table, unusable)
        weights = np.ones(len(rows))
        if strata is not None and (balanced := strata.weights(labels)).any():
            weights = balanced
            tree.min_leaf = max(tree.min_leaf, int(LEAST_LEAF_SHARE * weights.sum()))
        order = np.argsort(rows, kind="stable")
        order = order[weights[order] > 0]
        sample = rows[order], labels[order], weights[order]
        return tree.fit_presorted(table, np.array([0, 1]), *sample, as_j48=strata is None)

    def count_patients(self, learner: Any, rows: Indices, labels: Labels) -> None:
        """Make a balanced tree's `rules` count patients, not weights."""
        if _is_tree(self.learner):
            learner.count_unweighted(self.data, self.columns, rows, labels)

    def cut_off(self, learner: Any, rows: Indices) -> float | None:
        """The mean risk of a learner's training `rows`, which is their prevalence if calibrated.

        None for a tree, which is balanced instead, and for a learner that gives no risks.
        """
        if _is_tree(learner) or not hasattr(learner, "predict_proba"):
            return None
        return float(self.call(learner, rows)[1].mean())

    def call(
        self, learner: Any, rows: Indices, cut_off: float | None = None
    ) -> tuple[Floats, Floats]:
        """The calls and scores of `rows`; NaN for those who did not take the test.

        A score above `cut_off` is positive. Without one, the learner makes its own call.
        """
        calls, scores = np.full((2, len(rows)), np.nan)
        took = np.flatnonzero(self.taken[rows])
        if learner is None or not len(took):
            return calls, scores
        if _is_tree(learner):
            probabilities = learner.proba_of_rows(self.data, self.columns, rows[took])
            calls[took], scores[took] = likeliest(probabilities), probabilities[:, 1]
            return calls, scores
        table = self.encoding.decode(self._cells(rows[took]))
        try:
            calls[took], scores[took] = learner.predict(table), positive_score(learner, table)
        except ValueError as error:
            raise self._refusal(error) from error
        if cut_off is not None:
            calls[took] = scores[took] - cut_off > TOLERANCE
        return calls, scores

    def is_constant(self, learner: Any, rows: Indices, cut_off: float | None) -> bool:
        """A tree that can say one class only; another learner that says one on all of `rows`."""
        if _is_tree(learner):
            return bool(learner.is_constant_)
        calls = self.call(learner, rows, cut_off)[0]
        return not (np.any(calls == 0) and np.any(calls == 1))

    def _cells(self, rows: Indices) -> Floats:
        return cells(self.data.T, rows, self.columns)

    def _refusal(self, error: ValueError) -> InputError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return InputError(
            f"The learner for test {self.test!r} failed: {cause}. Choose another; those from "
            "make_learner accept gaps and nominal columns."
        )


def _varies(values: Floats | Labels) -> bool:
    return bool(np.any(np.fmin.reduce(values) < np.fmax.reduce(values)))


def _is_tree(learner: Any) -> bool:
    return type(learner) is C45Classifier  # a subclass may have a `fit` of its own
