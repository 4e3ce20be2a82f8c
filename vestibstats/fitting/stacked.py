"""The stacked model, with the comparators that are set beside it."""

import pandas as pd

from vestibstats.fitting.procedure import Output, Procedure, Wording
from vestibstats.models.learners import make_learner
from vestibstats.models.stacking.classifier import StackedClassifier
from vestibstats.results.calls import BOOSTING, STACKED
from vestibstats.study.options import Study


def procedures(study: Study) -> list[Procedure]:
    options = study.stacked
    stacked = StackedClassifier(
        study.tests,
        target_sensitivity=options.target_sensitivity,
        cost_ratio=options.cost_ratio,
        use_missingness=options.use_missingness,
        random_state=study.seed,
    )
    found = [Procedure(stacked, [Output(STACKED, risks=True)], repeated=False, explain=log_odds)]
    if options.boosting:
        boosting = make_learner(BOOSTING, study.seed)
        found.append(Procedure(boosting, [Output(BOOSTING, risks=True)], repeated=False))
    return found


def log_odds(model: StackedClassifier, new: pd.DataFrame, _: Wording) -> pd.DataFrame:
    """The baseline and each test's contribution, which sum to the patient's log odds."""
    parts = model.contributions(new).add_prefix("contribution:")
    parts.insert(0, "baseline_log_odds", model.intercept_)
    return parts.where(new.notna().any(axis=1), axis=0)
