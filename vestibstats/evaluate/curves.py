"""Discrimination, calibration and net benefit of out-of-fold probabilities."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from vestibstats import stats
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.models.encoding import Floats, Labels
from vestibstats.stats.calibration import net_benefit

EVERYONE = "everyone"
ROC_RESOLUTION = 0.002
# Fixed bands: with a rare disease, tenths of the patients would nearly all sit at zero.
RISK_BANDS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95)
PATIENTS_A_BAND = 20
MEASURES = {
    "slope": stats.calibration_slope,
    "intercept": stats.calibration_intercept,
    "brier": stats.brier_score,
}


def curve_findings(design: Design, models: Sequence[Calls], votes: Sequence[Calls]) -> Findings:
    """Every curve is drawn from the same patients: the labelled ones whom all have called."""
    rows = [row for calls in models for row in _calibration_rows(design, calls)]
    shared = np.logical_and.reduce([design.cohort.y >= 0, *(c.made for c in (*models, *votes))])
    truth = design.cohort.y[shared]
    risks = {calls.model: np.asarray(calls.scores)[shared] for calls in models}
    if not 0 < truth.sum() < len(truth):
        return Findings(rows)
    scores = risks | {vote.model: np.asarray(vote.scores)[shared] for vote in votes}
    policies = risks | {vote.model: vote.values[shared] for vote in votes}
    policies[EVERYONE] = np.ones(len(truth))
    curves = {
        "roc": {model: _roc(truth, own) for model, own in scores.items()},
        "calibration": {model: _bands(design, truth, own) for model, own in risks.items()},
        "decision": {model: _decision_curve(truth, own) for model, own in policies.items()},
    }
    details = {
        f"stacked-{name}": pd.concat(frames, names=["model", None]).reset_index("model")
        for name, frames in curves.items()
    }
    return Findings(rows, details={k: v.reset_index(drop=True) for k, v in details.items()})


def _calibration_rows(design: Design, calls: Calls) -> list[Row]:
    truth, risks, level = design.cohort.y, np.asarray(calls.scores), design.study.statistics.level
    key = ("calibration", calls.model, calls.test)
    return [
        Row.of(
            *key,
            name,
            measure(truth, risks, level),
            level=level,
            first=calls.column,
            among="labelled",
        )
        for name, measure in MEASURES.items()
    ]


def _roc(truth: Labels, scores: Floats) -> pd.DataFrame:
    """Thinned to what a page can show, however many patients there are."""
    false, true, _ = roc_curve(truth, scores)
    _, kept = np.unique(np.floor((false + true) / ROC_RESOLUTION), return_index=True)
    kept = np.union1d(kept, len(true) - 1)
    return pd.DataFrame({"false_positive_rate": false[kept], "sensitivity": true[kept]})


def _bands(design: Design, truth: Labels, risks: Floats) -> pd.DataFrame:
    """The observed share in bands of predicted risk. A thin band joins the next."""
    edges, below = [], 0
    for edge in RISK_BANDS:
        count = int((risks < edge).sum())
        if min(count - below, len(risks) - count) >= PATIENTS_A_BAND:
            edges.append(edge)
            below = count
    band = np.searchsorted(edges, risks, side="right")
    options, points = design.study.statistics, []
    for inside in (band == number for number in range(len(edges) + 1)):
        counts = int(truth[inside].sum()), int(inside.sum())
        share = stats.proportion(*counts, method=options.proportion, level=options.level)
        points.append((risks[inside].mean(), share.estimate, share.conf_low, share.conf_high))
    return pd.DataFrame(points, columns=["predicted", "observed", "conf_low", "conf_high"])


def _decision_curve(truth: Labels, risks: Floats) -> pd.DataFrame:
    highest = min(max(0.5, 2 * float(truth.mean())), 0.95)
    thresholds = np.arange(1, round(100 * highest) + 1) / 100
    benefit = net_benefit(truth, risks, thresholds)
    return pd.DataFrame({"threshold": thresholds, "net_benefit": benefit})
