"""Run a study's procedures over its plan."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.fitting.batteries import Batteries, Fold
from vestibstats.fitting.plan import Plan
from vestibstats.fitting.procedure import Fitted, Lineup, Procedure
from vestibstats.fitting.runner import Job, Runner
from vestibstats.models.encoding import UNLABELLED
from vestibstats.results.calls import Calls, Floats, Predictions
from vestibstats.results.keys import Family
from vestibstats.study.options import OVERALL, Study

HALVINGS_IF_SLOW = 5  # with fewer, the intervals cover too seldom
MOST_TESTS = 100  # that are judged one by one; the work grows with their square


@dataclass(frozen=True, eq=False)
class Trained:
    """One procedure's fits."""

    final: Fitted  # on the whole cohort
    apparent: Predictions  # the final fit's calls on that same cohort
    fold_models: list[Any]  # the estimators of the first repeat
    summaries: list[Any]  # what the procedure keeps of each fold's estimator, in every repeat
    repeats: list[Predictions]
    halvings: list[Predictions]
    batteries: Batteries | None

    @property
    def procedure(self) -> Procedure:
        return self.final.procedure


@dataclass(frozen=True, eq=False)
class Fits:
    """Everything that was fitted for a study."""

    plan: Plan
    lineup: Lineup
    trained: list[Trained]
    without_defining: Predictions  # by models that lack whatever defined the outcome
    n_jobs: int = 1

    @property
    def batteries(self) -> Batteries | None:
        return next((own.batteries for own in self.trained if own.batteries), None)

    @property
    def cohort(self) -> Cohort:
        return self.plan.cohort

    @property
    def folds(self) -> Floats | None:
        """The fold that holds each row out in the first repeat, if anything was learnt."""
        learnt = any(own.repeats for own in self.trained)
        return self.plan.repeats[0].parts(len(self.cohort.y)) if learnt else None

    @cached_property
    def calls(self) -> Predictions:
        """Out of fold, in the first repeat. The final fit calls those who are never held out."""
        predictions, unlabelled = Predictions(), self.cohort.y == UNLABELLED
        for own in self.of_family(Family.ACCURACY):
            for key, apparent in own.apparent.items():
                held_out = own.repeats[0].get(key) if own.repeats else None
                predictions.add(held_out.filled(unlabelled, apparent) if held_out else apparent)
        return predictions

    @cached_property
    def judged(self) -> list[Calls]:
        """Those of `calls` to judge in full, and so also by site, subgroup or external cohort.

        They are each model's overall calls, or each test's and combination's in a `given` study,
        the primary one first.
        Some may be `scores_only`: `measures.possible` says what can be asked of them.
        """
        judged = [
            self.calls[model, test]
            for own in self.of_family(Family.ACCURACY)
            for model, test in own.apparent
            if test in own.procedure.judged
        ]
        return sorted(judged, key=lambda own: own.test != self.cohort.study.primary_test)

    def of_family(self, family: Family) -> list[Trained]:
        return [own for own in self.trained if own.procedure.family is family]

    def of(self, model: str) -> Trained | None:
        reported = self.of_family(Family.ACCURACY)
        return next((own for own in reported if model in own.procedure.models), None)


def lineup_of(study: Study) -> Lineup:
    lineup: Lineup = import_module(study.kind.home).lineup(study)
    return lineup


def fit_study(cohort: Cohort, n_jobs: int) -> Fits:
    plan, lineup = Plan(cohort), lineup_of(cohort.study).for_rows(len(cohort.y))
    _check_width(lineup, len(cohort.tests))
    trained = [train(procedure, plan, n_jobs) for procedure in lineup.procedures]
    return Fits(plan, lineup, trained, _without_defining(plan, n_jobs), n_jobs)


def _check_width(lineup: Lineup, n_tests: int) -> None:
    by_test = (own.reducible or len(own.outputs) >= n_tests for own in lineup.procedures)
    if n_tests > MOST_TESTS and any(by_test):
        raise InputError(
            f"The study has {n_tests} tests, and this model takes at most {MOST_TESTS}. Under "
            "`tests`, leave some out, or list the columns that are measured together as one test."
        )


def train(procedure: Procedure, plan: Plan, n_jobs: int) -> Trained:
    runner = Runner(procedure, plan, n_jobs)
    folds = [Job(plan.repeats[0], _whole)] if procedure.learns else []
    halves = []
    if procedure.learns and procedure.reported:
        later = [] if procedure.slow else plan.repeats[1:]
        folds += [Job(own, procedure.summary) for own in later]
        rounds = plan.halvings[: HALVINGS_IF_SLOW if procedure.slow else None]
        halves = [Job(own, optional=True) for own in rounds]
    everyone, *held_out = runner.run(Job(plan.everyone, _whole), *folds, *halves)
    repeats, halvings = held_out[: len(folds)], held_out[len(folds) :]
    fold_models = repeats[0].kept if repeats else []
    summaries = list(map(procedure.summary, fold_models)) if procedure.summary else []
    return Trained(
        Fitted(procedure, everyone.kept[0]),
        everyone.calls,
        fold_models,
        summaries + [kept for own in repeats[1:] for kept in own.kept],
        [procedure.learnt(own.calls) for own in repeats],
        [procedure.learnt(own.calls) for own in halvings],
        _batteries(runner, plan, fold_models) if procedure.reducible else None,
    )


def _batteries(runner: Runner, plan: Plan, fold_models: list[Any]) -> Batteries:
    folds = [
        Fold(model.reductions(runner.trainer.table, held_out), held_out, len(plan.cohort.tests))
        for model, (_, held_out) in zip(fold_models, plan.repeats[0].splits, strict=True)
    ]
    return Batteries(runner.procedure.models[0], folds, len(plan.cohort.y), runner.n_jobs)


def _whole(estimator: Any) -> Any:
    return estimator


def _without_defining(plan: Plan, n_jobs: int) -> Predictions:
    """Whole tests go, since a test's other columns can often rebuild the one that was used."""
    cohort, predictions = plan.cohort, Predictions()
    defining = set(cohort.defined_by or [])
    tests = {test: own for test, own in cohort.tests.items() if not defining & set(own)}
    if not defining or not tests:
        return predictions
    given = cohort.study.given.model_copy(update={"combine": {}})
    study = cohort.study.model_copy(update={"tests": tests, "given": given})
    reduced = Plan(replace(cohort, study=study, X=cohort.X[study.columns], tests=tests))
    for procedure in lineup_of(study).procedures:
        if not procedure.reported or not set(procedure.models) & set(study.kind.primaries):
            continue
        job = Job(reduced.repeats[0] if procedure.learns else reduced.everyone)
        try:
            found = Runner(procedure, reduced, n_jobs).run(job)[0].calls
        except InputError:  # too few tests remain for this model, or too few tested patients
            continue
        for (_, test), calls in found.items():
            if test == OVERALL and calls.model in study.kind.primaries:
                predictions.add(replace(calls, variant=Family.WITHOUT_DEFINING))
    return predictions
