"""The plain models that any study can set beside its own. All share one threshold rule."""

from typing import Any

import pandas as pd

from vestibstats.fitting.procedure import Output, Procedure, Wording
from vestibstats.models.logistic.classifier import LogisticClassifier
from vestibstats.models.stacking.classifier import StackedClassifier
from vestibstats.models.uptake import UptakeClassifier
from vestibstats.results.calls import BEST_TEST, LOGISTIC, UPTAKE
from vestibstats.study.options import Study


def threshold_rule(study: Study) -> dict[str, Any]:
    point = study.operating_point
    return {"target_sensitivity": point.target_sensitivity, "cost_ratio": point.cost_ratio}


def stacked(study: Study) -> StackedClassifier:
    return StackedClassifier(
        study.tests,
        use_missingness=study.stacked.use_missingness,
        random_state=study.seed,
        best_test=True,
        **threshold_rule(study),
    )


def best_test(study: Study) -> list[Output]:
    """The stacked model scores every test anyway, so it also says which is best."""
    output = Output(BEST_TEST, call="best-test:call", score="best-test:score", risks=True)
    return [output] if len(study.tests) > 1 else []


def logistic(study: Study) -> Procedure:
    model = LogisticClassifier(study.tests, random_state=study.seed, **threshold_rule(study))
    leads = study.primary_model == LOGISTIC
    explain = log_odds if leads else None
    return Procedure(model, [Output(LOGISTIC, risks=True)], reducible=leads, explain=explain)


def uptake(study: Study) -> Procedure:
    """What could be predicted from who was measured, without a look at any result."""
    return Procedure(UptakeClassifier(study.tests, **threshold_rule(study)), [Output(UPTAKE)])


def log_odds(model: Any, new: pd.DataFrame, _: Wording) -> pd.DataFrame:
    """The baseline and each test's contribution, which sum to the patient's log odds."""
    parts = model.contributions(new).add_prefix("contribution:")
    parts.insert(0, "baseline_log_odds", model.intercept_)
    return parts.where(new.notna().any(axis=1), axis=0)
