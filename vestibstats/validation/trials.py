"""One simulated study: its models' held-out calls, and their calls on fresh patients."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from vestibstats.cohort.cohort import Cohort
from vestibstats.evaluate.resamples import resampled
from vestibstats.fitting.fits import Fits, Trained, train
from vestibstats.fitting.plan import Plan
from vestibstats.fitting.procedure import Fitted, Lineup
from vestibstats.results.calls import Predictions
from vestibstats.stats.resampled import Resampled, Rounds
from vestibstats.validation.settings import Setting

FRESH_PATIENTS = 3_000
FRESH_MODELS = 3  # of a cohort's fold models, which differ little from each other


@dataclass(frozen=True, eq=False)
class Trial:
    held_out: dict[str, Resampled]  # by model
    fresh: dict[str, Resampled]  # a round for each fold model that called the fresh patients


def run_trial(setting: Setting, seed: int) -> Trial:
    """The cohort is fitted by the code that fits a user's."""
    cohort = setting.population.draw(setting.patients, [seed, 0])
    plan = Plan(replace(cohort, study=cohort.study.model_copy(update={"seed": seed})))
    procedures = setting.procedures(plan.cohort)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        trained = [train(procedure, plan, n_jobs=1) for procedure in procedures]
    fits = Fits(plan, Lineup(procedures), trained, Predictions())
    fresh, called = setting.population.draw(FRESH_PATIENTS, [seed, 1]), dict[str, Resampled]()
    for own in trained:
        called |= _called(own, fresh)
    return Trial({model: resampled(fits, model) for model in setting.models}, called)


def _called(trained: Trained, fresh: Cohort) -> dict[str, Resampled]:
    labelled, procedure, found = fresh.y >= 0, trained.procedure, {}
    models = [Fitted(procedure, own) for own in trained.fold_models[:FRESH_MODELS]]
    predictions = [model.predict(fresh.X[labelled]) for model in models]
    for name in procedure.models:
        calls = np.array([own.overall(name).values for own in predictions])
        scores = np.array([own.overall(name).scores for own in predictions])
        scores[np.isnan(calls)] = np.nan
        rounds = Rounds(calls, scores, np.ones(calls.shape, np.intp))
        # Only the estimates are used, so the same rounds stand in for the halvings.
        found[name] = Resampled(fresh.y[labelled] == 1, rounds, rounds)
    return found
