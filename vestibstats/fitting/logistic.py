"""A study of penalised logistic regression, beside its baselines."""

from vestibstats.fitting import baselines
from vestibstats.fitting.procedure import Lineup, Procedure
from vestibstats.study.options import Study


def lineup(study: Study) -> Lineup:
    procedures = [baselines.logistic(study)]
    if outputs := baselines.best_test(study):
        procedures.append(Procedure(baselines.stacked(study), outputs))
    return Lineup([*procedures, baselines.uptake(study)]).comparing(study.primary_model)
