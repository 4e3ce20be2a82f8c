"""A co-training study: the two runs of the vote, the stacked model and the paper's experiments."""

from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from vestibstats.fitting import stacked
from vestibstats.fitting.procedure import Contrast, Lineup, Output, Procedure, Wording
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.cotraining import resampling
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.cotraining.readings import ANY_ONE, TwoReadingsClassifier
from vestibstats.models.learners import imputer, make_learner
from vestibstats.results.calls import (
    PAPER_ANY,
    PAPER_MAJORITY,
    PAPER_READINGS,
    PAPER_RUN1,
    REPLACE,
    RUN1,
    RUN2,
    RUNS,
    SPREAD,
    STACKED,
)
from vestibstats.results.keys import Family
from vestibstats.study.models import LARGE_COHORT
from vestibstats.study.options import OVERALL, Study


def lineup(study: Study) -> Lineup:
    options = study.cotraining
    model = CoTrainingClassifier(
        tests=study.tests,
        learner={test: make_learner(options.learner_of(test), study.seed) for test in study.tests},
        min_votes=options.min_votes,
        pseudo_label=options.pseudo_label,
        resampling=options.resampling,
        random_state=study.seed,
    )
    outputs = [_output(run, run, test) for run in RUNS for test in (*study.tests, OVERALL)]
    reported = [Procedure(model, outputs, explain=_votes), *stacked.procedures(study)]
    contrasts = [Contrast(RUN2, RUN1, Family.PAIRED, counts_votes=options.min_votes != "auto")]
    contrasts += [
        Contrast(reading, PAPER_RUN1, Family.PAIRED, counts_votes=True)
        for reading in PAPER_READINGS
    ]
    found = Lineup([*reported, _paper(model), *_experiments(study, model)], contrasts)
    apart = (PAPER_RUN1, *PAPER_READINGS)
    return found.comparing(STACKED, apart).comparing(study.primary_model, apart)


def _paper(model: CoTrainingClassifier) -> Procedure:
    """Any one vote is positive. The paper says "majority" of its labels, but acts as if any one."""
    options = model.get_params(deep=False) | {
        "min_votes": 1,
        "pseudo_label": "informative-majority",
    }
    outputs = [
        _output(PAPER_RUN1, RUN1),
        _output(PAPER_MAJORITY, RUN2),
        _output(PAPER_ANY, ANY_ONE + RUN2),
    ]
    return Procedure(TwoReadingsClassifier(**options), outputs, most_rows=LARGE_COHORT)


def _output(name: str, run: str, test: str = OVERALL) -> Output:
    return Output(name, test, f"{run}:{test}", f"{run}:{test}:score")


def _experiments(study: Study, model: CoTrainingClassifier) -> list[Procedure]:
    def experiment(estimator: Any, output: Output, family: Family) -> Procedure:
        return Procedure(estimator, [output], family)

    options, found = study.cotraining, []
    if options.missing_strategies or options.resampling_sweep:
        found.append(experiment(C45Classifier(), Output(SPREAD), Family.MISSING_STRATEGIES))
    if options.missing_strategies:
        filled = make_pipeline(imputer(), C45Classifier())
        found.append(experiment(filled, Output(REPLACE), Family.MISSING_STRATEGIES))
    for method in resampling.METHODS if options.resampling_sweep else ():
        run1_only = clone(model).set_params(pseudo_label="none", min_votes=1, resampling=method)
        found.append(experiment(run1_only, _output(method, RUN1), Family.RESAMPLING))
    return found


def _votes(model: CoTrainingClassifier, new: pd.DataFrame, words: Wording) -> pd.DataFrame:
    """Run2's vote, each test's part in it, and the tree's rule behind that."""
    calls = model.calls(new)
    by_test = calls[[f"{RUN2}:{test}" for test in model.columns_]]
    columns = {
        "run2_vote": words.classes(calls[f"{RUN2}:{OVERALL}"].where(model.informed(new))),
        "run2_positive_tests": by_test.sum(axis=1, min_count=1).astype("Int64"),
    }
    for test, learner in model.learners_[RUN2].items():
        own = calls[f"{RUN2}:{test}"]
        columns[f"run2_call:{test}"] = words.classes(own)
        if isinstance(learner, C45Classifier):
            measures = new[list(learner.encoding_.names)]
            rules = learner.explain(measures, words.labels, (words.negative, words.positive))
            columns[f"run2_rule:{test}"] = rules.where(own.notna())
    return pd.DataFrame(columns)
