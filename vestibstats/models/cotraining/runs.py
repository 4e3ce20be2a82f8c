"""Fitting every test's learner on one training set, whole or in inner folds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vestibstats.models.cotraining.points import InnerCalls
from vestibstats.models.cotraining.resampling import resample
from vestibstats.models.cotraining.skill import skill_of
from vestibstats.models.cotraining.uptake import Strata, telling
from vestibstats.models.cotraining.views import View
from vestibstats.models.encoding import UNLABELLED, Indices, Labels
from vestibstats.models.splits import deal
from vestibstats.models.training import sample_classes

INNER_FOLDS = 3


class Fitted(NamedTuple):
    """One test in one run."""

    learner: Any
    cut_off: float | None
    constant: bool


@dataclass(frozen=True, eq=False)
class Fitter:
    """`owner` is the estimator. If `balanced`, each learner is judged against its prevalence."""

    owner: Any
    balanced: bool

    def fit(self, view: View, rows: Indices, labels: Labels) -> Fitted:
        """On those of `rows` who have a label and took the test."""
        usable = view.taken[rows] & (labels != UNLABELLED)
        takers, labels = rows[usable], labels[usable]
        if not len(takers):
            return Fitted(None, None, True)
        strata = view.strata(takers, labels) if self.balanced else None
        learner, cut_off = self._fit_takers(view, takers, labels, strata)
        if self.balanced:
            view.count_patients(learner, takers, labels)
        return Fitted(learner, cut_off, view.is_constant(learner, rows, cut_off))

    def inner_calls(
        self, views: list[View], rows: Indices, labels: Labels, groups: Indices | None
    ) -> InnerCalls:
        """Call each labelled, tested patient of `rows` with learners fitted on other patients."""
        taken = np.array([view.taken[rows] for view in views]).T
        used = taken.any(axis=1) & (labels != UNLABELLED)
        rows, labels, taken = rows[used], labels[used], taken[used]
        patients = np.arange(len(rows)) if groups is None else pd.factorize(groups[rows])[0]
        folds = deal(labels, INNER_FOLDS, self.owner.random_state, patients)
        calls, skill = np.full(taken.shape, np.nan), {}
        leaning = telling(~taken.T, labels) != 0
        for position, view in enumerate(views):
            took = np.flatnonzero(taken[:, position])
            takers, truth, own = rows[took], labels[took], np.full(len(took), np.nan)
            strata = view.strata(takers, truth)
            for fold in range(INNER_FOLDS):
                held_out = folds[took] == fold
                if held_out.any() and len(train := np.flatnonzero(~held_out)):
                    learner, cut_off = self._fit_takers(
                        view, takers[train], truth[train], strata.select(train)
                    )
                    own[held_out] = view.call(learner, takers[held_out], cut_off)[0]
            calls[took, position] = own
            skill[view.test] = skill_of(own, truth, strata.weights(truth), patients[took])
            leaning[position] |= strata.codes.any()
        return InnerCalls(calls, taken, labels, skill, leaning)

    def _fit_takers(
        self, view: View, takers: Indices, labels: Labels, strata: Strata | None
    ) -> tuple[Any, float | None]:
        method, seed = self.owner.resampling, self.owner.random_state
        if strata is None:
            drawn = resample(labels, method, seed)
            return view.fit(self.owner, takers[drawn], labels[drawn]), None
        # The classes are balanced anyway, so sampling the larger one needs no correction.
        kept = sample_classes(labels, seed)
        drawn = kept[resample(labels[kept], method, seed)]
        learner = view.fit(self.owner, takers[drawn], labels[drawn], strata.select(drawn))
        return learner, view.cut_off(learner, takers[drawn])


class FirstRun(NamedTuple):
    """All that run2 starts from, whatever its rule for pseudo-labels."""

    fitter: Fitter
    views: list[View]
    rows: Indices
    labels: Labels  # of `rows`
    inner: InnerCalls | None
    fitted: list[Fitted]
