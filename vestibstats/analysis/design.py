"""The folds and the visible labels, which every model of a study shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.models.cotraining.classifier import RUNS as RUNS
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.folds import cross_predict
from vestibstats.models.learners import make_learner
from vestibstats.models.splits import LabelledKFold, Split
from vestibstats.study.options import Study

DIFFERENCE = "run2 - run1"
DEFAULT_REPEATS = 5
LARGEST_FULLY_REPEATED_COHORT = 20_000


@dataclass(frozen=True, eq=False)
class Design:
    """Fit on `cohort.X` and `training_labels` over `splits()`; score against `cohort.y`."""

    cohort: Cohort
    n_jobs: int = -1

    @property
    def study(self) -> Study:
        return self.cohort.study

    @property
    def repeats(self) -> int:
        """Large cohorts need fewer: their result hardly depends on where the folds fall."""
        if self.study.model != "cotraining":
            return self.study.repeats or 1
        affordable = DEFAULT_REPEATS * LARGEST_FULLY_REPEATED_COHORT // len(self.cohort.y)
        return self.study.repeats or max(1, min(DEFAULT_REPEATS, affordable))

    @cached_property
    def hidden(self) -> NDArray[np.bool_]:
        """Whose label training never sees. The draw does not look at the classes."""
        labelled = np.flatnonzero(self.cohort.y >= 0)
        count = round(self.study.cotraining.hide_labels * len(labelled))
        hidden = np.zeros(len(self.cohort.y), dtype=bool)
        hidden[np.random.default_rng(self.study.seed).permutation(labelled)[:count]] = True
        return hidden

    @cached_property
    def training_labels(self) -> NDArray[np.int8]:
        labels = np.where(self.hidden, -1, self.cohort.y).astype(np.int8)
        if self.hidden.any() and np.bincount(labels[labels >= 0], minlength=2).min() < 2:
            raise InputError(
                "cotraining.hide_labels leaves fewer than two labelled patients in a class. "
                "Hide a smaller share."
            )
        return labels

    def splits(self, repeat: int = 0) -> list[Split]:
        """Every patient with a true label is held out once, hidden or not."""
        seed = int(np.random.SeedSequence([self.study.seed, repeat]).generate_state(1)[0])
        splitter = LabelledKFold(self.study.folds, random_state=seed)
        return list(splitter.split(self.cohort.X, self.cohort.y))

    def cross_predict(self, model: Any, repeat: int = 0) -> pd.DataFrame:
        labels, splits = self.training_labels, self.splits(repeat)
        return cross_predict(model, self.cohort.X, labels, cv=splits, n_jobs=self.n_jobs)

    def cotraining_model(self) -> CoTrainingClassifier:
        options, seed = self.study.cotraining, self.study.seed
        return CoTrainingClassifier(
            tests=self.cohort.tests,
            learner={t: make_learner(options.learner_of(t), seed) for t in self.cohort.tests},
            min_votes=options.min_votes,
            pseudo_label=options.pseudo_label,
            resampling=options.resampling,
            random_state=seed,
        )
