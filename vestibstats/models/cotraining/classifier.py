"""Co-training with missing sets of measures (Cao 2011): a learner for each test, then a vote."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from vestibstats.errors import InputError, did_you_mean
from vestibstats.models.abstaining import AbstainingClassifier, seeded
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.cotraining import resampling, voting
from vestibstats.models.cotraining.views import View
from vestibstats.models.encoding import (
    UNLABELLED,
    Encoding,
    Floats,
    Indices,
    Labels,
    Tests,
    encode,
    encode_labels,
    fit_encoding,
    require_both_classes,
    resolve_tests,
)

RUNS = ("run1", "run2")
OVERALL = "Overall"


class CoTrainingClassifier(AbstainingClassifier):
    """One learner for each diagnostic test, refitted once with pseudo-labelled patients.

    `y` is 1 (positive), 0 (negative) or -1 (unlabelled). Run1 fits each test's learner on the
    labelled patients who took that test, that is, who have any of its columns filled. These
    learners vote on the unlabelled patients, and run2 fits them again on both groups.
    A test not taken abstains, and a patient with no test gets no call.

    Parameters
    ----------
    tests : each test's columns, as names, glob patterns or positions. None is one test of all.
    learner : a scikit-learn classifier, or a dict of them by test. The default is C4.5.
    min_votes : the number of positive tests that makes a patient positive.
    pseudo_label : "informative-majority" of the tests taken whose learner is not constant;
        "majority" of all tests taken; a number of positive votes; or "none", which fits run1
        only. A tie stays unlabelled.
    resampling : "none", "over" or "under", to balance each learner's training classes.
    random_state : seeds the resampling, and any learner that has no seed of its own.

    Attributes
    ----------
    learners_ : by run, then by test. None where no patient with a label took the test.
    constant_ : tests by runs; True where the learner gives one call only, or there is none.
    pseudo_labels_ : for each training row, its pseudo-label, or -1 if it got none.
    ties_ : for each training row, whether a tied vote left it unlabelled.
    """

    uses_unlabelled = True
    encoding_: Encoding

    def __init__(
        self,
        tests: Tests | None = None,
        learner: Any = None,
        min_votes: int = 1,
        pseudo_label: str | int = "informative-majority",
        resampling: str = "none",
        random_state: int | None = 0,
    ) -> None:
        self.tests = tests
        self.learner = learner
        self.min_votes = min_votes
        self.pseudo_label = pseudo_label
        self.resampling = resampling
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        views = self.prepare(X)
        labels = encode_labels(y, len(views[0].taken))
        return self.fit_rows(views, labels, np.arange(len(labels)))

    def prepare(self, X: Any) -> list[View]:
        """Encode and sort `X`, which needs no label and so can be done once for all folds."""
        matrix = fit_encoding(self, X)
        self.columns_ = resolve_tests(self.tests, self.encoding_.names)
        self._check_parameters()
        views = self._views(matrix)
        for view in views:
            view.prepare(self._learner_for(view.test))
        return views

    def fit_rows(
        self, views: list[View], labels: Labels, rows: Indices, groups: Indices | None = None
    ) -> Self:
        """As `fit` on those rows of a prepared table. No other row's label or value is used."""
        labels = labels[rows]
        require_both_classes(labels)
        first = {view.test: self._fit_test(view, rows, labels) for view in views}
        constant = np.array([view.is_constant(first[view.test], rows) for view in views])

        self.pseudo_labels_ = np.full(len(rows), UNLABELLED, np.int8)
        self.ties_ = np.zeros(len(rows), bool)
        if self.pseudo_label != "none":
            blank = np.flatnonzero(labels == UNLABELLED)
            calls = np.array([view.call(first[view.test], rows[blank])[0] for view in views]).T
            outcome = voting.pseudo_labels(calls, constant, self.pseudo_label)
            self.pseudo_labels_[blank], self.ties_[blank] = outcome

        second, still_constant = dict(first), constant.copy()
        added = rows[self.pseudo_labels_ != UNLABELLED]
        labels = np.maximum(labels, self.pseudo_labels_)
        for position, view in enumerate(views):
            if view.taken[added].any():
                second[view.test] = self._fit_test(view, rows, labels)
                still_constant[position] = view.is_constant(second[view.test], rows)

        self.classes_ = np.array([0, 1])
        self.learners_ = dict(zip(RUNS, (first, second), strict=True))
        self._constant = np.column_stack([constant, still_constant])
        return self

    @property
    def constant_(self) -> pd.DataFrame:
        return pd.DataFrame(self._constant, pd.Index(self.columns_, name="test"), list(RUNS))

    def calls(self, X: Any) -> pd.DataFrame:
        """Columns "run1:TEST", ..., "run1:Overall", "run2:TEST", ...: 1, 0 or NaN (no call).

        Each has a twin ending in ":score": the probability of positive (or the decision
        function of a learner that gives none), and for Overall the number of positive votes.
        """
        check_is_fitted(self, "learners_")
        matrix = encode(self, X)
        columns = self.call_rows(self._views(matrix), np.arange(len(matrix)))
        return pd.DataFrame(columns, X.index if isinstance(X, pd.DataFrame) else None)

    def call_rows(self, views: list[View], rows: Indices) -> dict[str, Floats]:
        """The columns of `calls` for those rows of a prepared table."""
        calls, scores = {}, {}
        for run, learners in self.learners_.items():
            answers = {view.test: view.call(learners[view.test], rows) for view in views}
            votes = voting.positive_votes(np.array([call for call, _ in answers.values()]).T)
            answers[OVERALL] = voting.overall_call(votes, self.min_votes), votes
            for test, (call, score) in answers.items():
                calls[f"{run}:{test}"], scores[f"{run}:{test}:score"] = call, score
        return calls | scores

    def predict(self, X: Any) -> Indices:
        """Run2's overall call: 1, 0, or -1 for a patient on whom no test gives a call."""
        calls = self.calls(X)[f"run2:{OVERALL}"]
        return np.asarray(calls.fillna(UNLABELLED), np.intp)

    def decision_function(self, X: Any) -> Floats:
        """Run2's positive votes, shifted to be above zero for a positive call. NaN if no call."""
        return np.asarray(self.calls(X)[f"run2:{OVERALL}:score"] - self.min_votes + 0.5)

    def _views(self, matrix: Floats) -> list[View]:
        data = matrix.T
        return [View(test, data, own, self.encoding_) for test, own in self.columns_.items()]

    def _fit_test(self, view: View, rows: Indices, labels: Labels) -> Any:
        usable = np.flatnonzero(view.taken[rows] & (labels != UNLABELLED))
        if not len(usable):
            return None
        drawn = usable[resampling.resample(labels[usable], self.resampling, self.random_state)]
        return view.fit(self, rows[drawn], labels[drawn])

    def _learner_for(self, test: str) -> Any:
        given = self.learner.get(test) if isinstance(self.learner, Mapping) else self.learner
        if given is None:
            return C45Classifier()
        if not (hasattr(given, "fit") and hasattr(given, "predict")):
            raise InputError(
                f"The learner for test {test!r} is {given!r}. Give a scikit-learn classifier, "
                "such as one from vestibstats.models.learners.make_learner."
            )
        return seeded(given, self.random_state)

    def _check_parameters(self) -> None:
        tests = list(self.columns_)
        if reserved := [name for name in tests if name == OVERALL or str(name).endswith(":score")]:
            raise InputError(f"The results use the name {reserved[0]!r}. Rename that test.")
        for test in self.learner if isinstance(self.learner, Mapping) else ():
            if test not in tests:
                hint = did_you_mean(str(test), map(str, tests))
                raise InputError(f"`learner` names {test!r}, which is not a test.{hint}")
        votes = f"a number of votes from 1 to {len(tests)}"
        if not _is_count(self.min_votes, len(tests)):
            raise InputError(f"min_votes is {self.min_votes!r}. Use {votes}.")
        if self.pseudo_label not in voting.RULES and not _is_count(self.pseudo_label, len(tests)):
            raise InputError(
                f"pseudo_label is {self.pseudo_label!r}. Use one of {voting.RULES} or {votes}."
            )
        if self.resampling not in resampling.METHODS:
            raise InputError(f"resampling is {self.resampling!r}. Use one of {resampling.METHODS}.")


def _is_count(value: Any, most: int) -> bool:
    return isinstance(value, Integral) and 1 <= int(value) <= most
