"""The one way in which a procedure is fitted on some rows and calls the others."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vestibstats.errors import InputError
from vestibstats.fitting.plan import Plan, Round
from vestibstats.fitting.procedure import Fitted, Procedure
from vestibstats.models.encoding import UNLABELLED
from vestibstats.models.folds import Outcome, Trainer, map_fits
from vestibstats.models.splits import Split
from vestibstats.results.calls import Floats, Predictions

Keep = Callable[[Any], Any] | None


class Job(NamedTuple):
    round: Round
    keep: Keep = None  # what to take from each split's estimator
    optional: bool = False  # if so, a training set too small to fit calls nobody, and is no error


class Done(NamedTuple):
    calls: Predictions  # of the held-out rows
    kept: list[Any]


class Runner:
    """Encodes the cohort once, for any number of rounds."""

    def __init__(self, procedure: Procedure, plan: Plan, n_jobs: int = 1) -> None:
        self.procedure, self.n_jobs = procedure, n_jobs
        self.tested = plan.cohort.tests_taken > 0
        # A patient with no value at all has nothing to teach.
        labels = np.where(self.tested, plan.labels, UNLABELLED)
        trainer = Trainer.of(
            procedure.estimator, plan.cohort.X, labels.astype(np.int8), plan.cohort.clusters
        )
        wanted = {name for own in procedure.outputs for name in (own.call, own.score)}
        self.trainer = replace(trainer, wanted=wanted)

    def fit_on_everyone(self) -> Fitted:
        rows = np.arange(len(self.tested))
        return Fitted(self.procedure, self.trainer((rows, rows[:0]))[0])

    def run(self, *jobs: Job) -> list[Done]:
        """All the splits share one queue, so that no core waits for a round to end."""
        tasks = [(job.keep, job.optional, split) for job in jobs for split in job.round.splits]
        work, description = partial(_fit, self.trainer), f"Fitting {self.procedure.models[0]}"
        outcomes, done = map_fits(self.trainer.model, work, tasks, self.n_jobs, description), []
        for job in jobs:
            kept, called = zip(*(outcomes.pop(0) for _ in job.round.splits), strict=True)
            done.append(Done(self._pooled(job.round, called), list(kept) if job.keep else []))
        return done

    def _pooled(self, own: Round, called: Sequence[dict[str, Floats]]) -> Predictions:
        n_rows = len(self.tested)
        columns = {name: np.full(n_rows, np.nan) for name in max(called, key=len)}
        for (_, held_out), by_name in zip(own.splits, called, strict=True):
            for name, values in by_name.items():
                columns[name][held_out] = values
        parts = own.parts(n_rows) if len(own.splits) > 1 else None
        return self.procedure.read(columns, self.tested, parts)


def _fit(trainer: Trainer, task: tuple[Keep, bool, Split]) -> Outcome:
    keep, optional, split = task
    try:
        estimator, called = trainer(split)
    except InputError:
        if not optional:
            raise
        return None, {}
    return keep and keep(estimator), called
