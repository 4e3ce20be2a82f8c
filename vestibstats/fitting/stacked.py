"""A study of the stacked model, beside its baselines."""

from vestibstats.fitting import baselines
from vestibstats.fitting.procedure import Lineup, Output, Procedure
from vestibstats.models.comparator import AtOperatingPoint
from vestibstats.models.learners import make_learner
from vestibstats.results.calls import BOOSTING, STACKED
from vestibstats.study.options import Study


def lineup(study: Study) -> Lineup:
    return Lineup(procedures(study)).comparing(study.primary_model)


def procedures(study: Study) -> list[Procedure]:
    outputs = [Output(STACKED, risks=True), *baselines.best_test(study)]
    found = [
        Procedure(baselines.stacked(study), outputs, reducible=True, explain=baselines.log_odds),
        baselines.logistic(study),
        baselines.uptake(study),
    ]
    if study.stacked.boosting:
        boosting = AtOperatingPoint(
            make_learner(BOOSTING, study.seed), **baselines.threshold_rule(study)
        )
        found.insert(1, Procedure(boosting, [Output(BOOSTING, risks=True)], slow=True))
    return found
