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
from vestibstats.models.cotraining.points import PointsVote
from vestibstats.models.cotraining.runs import FirstRun, Fitted, Fitter
from vestibstats.models.cotraining.views import View
from vestibstats.models.cotraining.voting import AUTO, CountVote
from vestibstats.models.encoding import (
    UNLABELLED,
    Encoding,
    Floats,
    Indices,
    Labels,
    Mask,
    Tests,
    encode,
    encode_labels,
    fit_encoding,
    require_both_classes,
    require_same_order,
    resolve_tests,
    taken_tests,
)
from vestibstats.models.splits import patient_codes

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
    min_votes : "auto" lets the tests that show skill in inner folds vote with points, and takes
        no evidence from who was measured. A number is the paper's vote: plain learners, and a
        patient is positive if that many tests say so.
    pseudo_label : "auto" gives the overall call as the label: with points, if no voter taken
        disagrees; with a number, if the patient took that many tests. Or "informative-majority"
        of the tests taken whose learner is not constant; "majority" of all tests taken; a number
        of positive votes; or "none", which fits run1 only. A tie stays unlabelled.
    resampling : "none", "over" or "under", to balance each learner's training classes.
    random_state : seeds the inner folds, the resampling, and any learner without a seed.

    Attributes
    ----------
    learners_ : by run, then by test. None where no patient with a label took the test.
    votes_ : by run, the rule of the overall call: a `PointsVote` or a `CountVote`.
    cut_offs_ : by run, then by test, the risk above which a learner other than a tree calls a
        patient positive. None where the learner makes its own call.
    constant_ : tests by runs; True where the learner gives one call only, or there is none.
    pseudo_labels_ : for each training row, its pseudo-label, or -1 if it got none.
    ties_ : for each training row, whether a tied or split vote left it unlabelled.
    """

    uses_unlabelled = True
    encoding_: Encoding

    def __init__(
        self,
        tests: Tests | None = None,
        learner: Any = None,
        min_votes: str | int = AUTO,
        pseudo_label: str | int = AUTO,
        resampling: str = "none",
        random_state: int | None = 0,
    ) -> None:
        self.tests = tests
        self.learner = learner
        self.min_votes = min_votes
        self.pseudo_label = pseudo_label
        self.resampling = resampling
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each row's patient. A patient's rows stay together in the inner folds."""
        require_same_order(X, y, groups)
        views = self.prepare(X)
        labels = encode_labels(y, len(views[0].taken))
        patients = patient_codes(groups, len(labels))
        return self.fit_rows(views, labels, np.arange(len(labels)), patients)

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
        return self._fit_run2(self._fit_run1(views, labels, rows, groups))

    def _fit_run1(
        self, views: list[View], labels: Labels, rows: Indices, groups: Indices | None
    ) -> FirstRun:
        labels = labels[rows]
        require_both_classes(labels)
        fitter = Fitter(self, balanced=self.min_votes == AUTO)
        inner = fitter.inner_calls(views, rows, labels, groups) if fitter.balanced else None
        first = [fitter.fit(view, rows, labels) for view in views]
        return FirstRun(fitter, views, rows, labels, inner, first)

    def _fit_run2(self, run1: FirstRun) -> Self:
        fitter, views, rows, labels, inner, first = run1

        def vote_of(run: list[Fitted]) -> PointsVote | CountVote:
            if inner is not None:
                return inner.vote(np.array([own.constant for own in run]))
            pairs = zip(self.columns_, run, strict=True)
            voters = tuple(test for test, own in pairs if own.learner is not None)
            return CountVote(voters, int(self.min_votes))

        first_vote = vote_of(first)
        self.pseudo_labels_ = np.full(len(rows), UNLABELLED, np.int8)
        self.ties_ = np.zeros(len(rows), bool)
        if self.pseudo_label != "none":
            blank = np.flatnonzero(labels == UNLABELLED)
            outcome = self._pseudo_labels(views, first, first_vote, rows[blank])
            self.pseudo_labels_[blank], self.ties_[blank] = outcome

        added = rows[self.pseudo_labels_ != UNLABELLED]
        labels = np.maximum(labels, self.pseudo_labels_)
        second = [
            fitter.fit(view, rows, labels) if view.taken[added].any() else own
            for view, own in zip(views, first, strict=True)
        ]

        self.classes_ = np.array([0, 1])
        self.votes_ = dict(zip(RUNS, (first_vote, vote_of(second)), strict=True))
        self.learners_: dict[str, dict[str, Any]] = {}
        self.cut_offs_: dict[str, dict[str, float | None]] = {}
        for run, fitted in zip(RUNS, (first, second), strict=True):
            by_test = dict(zip(self.columns_, fitted, strict=True))
            self.learners_[run] = {test: own.learner for test, own in by_test.items()}
            self.cut_offs_[run] = {test: own.cut_off for test, own in by_test.items()}
        self._constant = np.array([[own.constant for own in run] for run in (first, second)]).T
        return self

    @property
    def constant_(self) -> pd.DataFrame:
        return pd.DataFrame(self._constant, pd.Index(self.columns_, name="test"), list(RUNS))

    def calls(self, X: Any) -> pd.DataFrame:
        """Columns "run1:TEST", ..., "run1:Overall", "run2:TEST", ...: 1, 0 or NaN (no call).

        Each has a twin ending in ":score": the probability of positive (or the decision
        function of a learner that gives none), and for Overall the total of points, or
        the number of positive votes. By default a tree's probability is for even classes.
        """
        check_is_fitted(self, "learners_")
        matrix = encode(self, X)
        columns = self.call_rows(self._views(matrix), np.arange(len(matrix)))
        return pd.DataFrame(columns, X.index if isinstance(X, pd.DataFrame) else None)

    def call_rows(self, views: list[View], rows: Indices) -> dict[str, Floats]:
        """The columns of `calls` for those rows of a prepared table."""
        calls, scores = {}, {}
        taken = _taken(views, rows)
        for run, vote in self.votes_.items():
            learners, cut_offs = self.learners_[run], self.cut_offs_[run]
            answers = {
                view.test: view.call(learners[view.test], rows, cut_offs[view.test])
                for view in views
            }
            total = vote.score(np.array([call for call, _ in answers.values()]).T, taken)
            answers[OVERALL] = np.where(np.isnan(total), np.nan, vote.margin(total) > 0), total
            for test, (call, score) in answers.items():
                calls[f"{run}:{test}"], scores[f"{run}:{test}:score"] = call, score
        return calls | scores

    def informed(self, X: Any) -> Mask:
        """Whether each patient took a test that votes in run2. If not, no result moved the call."""
        check_is_fitted(self, "votes_")
        voters = {test: self.columns_[test] for test in self.votes_["run2"].voters}
        return np.asarray(taken_tests(encode(self, X), voters).any(axis=1))

    def predict(self, X: Any) -> Indices:
        """Run2's overall call: 1, 0, or -1 for a patient who gets none."""
        calls = self.calls(X)[f"run2:{OVERALL}"]
        return np.asarray(calls.fillna(UNLABELLED), np.intp)

    def decision_function(self, X: Any) -> Floats:
        """Run2's overall score, shifted to be above zero for a positive call. NaN if no call."""
        scores = self.calls(X)[f"run2:{OVERALL}:score"].to_numpy()
        return self.votes_["run2"].margin(scores)

    def _views(self, matrix: Floats) -> list[View]:
        data = matrix.T
        return [View(test, data, own, self.encoding_) for test, own in self.columns_.items()]

    def _pseudo_labels(
        self, views: list[View], run: list[Fitted], vote: PointsVote | CountVote, rows: Indices
    ) -> tuple[Labels, Mask]:
        pairs = zip(views, run, strict=True)
        calls = np.array([view.call(own.learner, rows, own.cut_off)[0] for view, own in pairs]).T
        if self.pseudo_label == AUTO:
            return vote.pseudo_labels(calls, _taken(views, rows))
        constant = np.array([own.constant for own in run])
        return voting.pseudo_labels(calls, constant, self.pseudo_label)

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
        if self.min_votes != AUTO and not _is_count(self.min_votes, len(tests)):
            raise InputError(f"min_votes is {self.min_votes!r}. Use {AUTO!r} or {votes}.")
        if self.pseudo_label not in voting.RULES and not _is_count(self.pseudo_label, len(tests)):
            raise InputError(
                f"pseudo_label is {self.pseudo_label!r}. Use one of {voting.RULES} or {votes}."
            )
        if self.resampling not in resampling.METHODS:
            raise InputError(f"resampling is {self.resampling!r}. Use one of {resampling.METHODS}.")


def _taken(views: list[View], rows: Indices) -> Mask:
    return np.array([view.taken[rows] for view in views]).T


def _is_count(value: Any, most: int) -> bool:
    return isinstance(value, Integral) and 1 <= int(value) <= most
