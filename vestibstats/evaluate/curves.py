"""Each model's ROC, calibration and decision curves."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.metrics import roc_curve

from vestibstats import stats
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.models.encoding import Floats, Labels
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.exhibits import Curves

RESOLUTION = 0.002
RISK_BINS = 25


def findings(fits: Fits, inference: Inference) -> Findings:
    overall = [calls for calls in fits.calls.overall_calls if calls.scores is not None]
    return Findings(exhibits=[own for calls in overall if (own := curves(inference, calls))])


def curves(inference: Inference, calls: Calls, group: str = "") -> Curves | None:
    """Of the labelled patients who got a call; None unless both classes are among them."""
    sample = inference.sample(calls, inference.population().members & calls.made)
    truth, scores = sample.truth, sample.scores
    if not 0 < truth.sum() < len(truth):
        return None
    calibration = histogram = None
    if calls.risks:
        calibration = stats.calibration_curve(truth, scores, sample.level, sample.patients)
        histogram = _histogram(truth, scores)
    decision = _decision_curve(inference, truth, scores if calls.risks else sample.calls)
    roc = _roc(truth, scores)
    return Curves(calls.model, roc, decision, calibration, histogram, group, calls.test)


def _roc(truth: Labels, scores: Floats) -> pd.DataFrame:
    false, true, _ = roc_curve(truth, scores)
    return thinned(pd.DataFrame({"false_positive_rate": false, "sensitivity": true}), false + true)


def thinned(curve: pd.DataFrame, distance: Floats | pd.Series) -> pd.DataFrame:
    """To what a page can show, by each point's `distance` along the curve.

    Any thresholds go, since the outer ones are patients' own values.
    """
    _, kept = np.unique(np.floor(distance / RESOLUTION), return_index=True)
    curve = curve.iloc[np.union1d(kept, len(curve) - 1)].reset_index(drop=True)
    return curve.drop(columns="threshold", errors="ignore")


def _histogram(truth: Labels, risks: Floats) -> pd.DataFrame:
    """The share of each class in each band of risk."""
    edges = np.linspace(0, 1, RISK_BINS + 1)
    shares = {
        name: np.histogram(risks[truth == label], edges)[0] / (truth == label).sum()
        for name, label in (("positive", 1), ("negative", 0))
    }
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], **shares})


def _decision_curve(inference: Inference, truth: Labels, risks: Floats) -> pd.DataFrame:
    """At the report's prevalence. Calls of 0 and 1 stand for a model that gives no risks."""
    prevalence = inference.prevalence
    # The risks were learnt at the labelled patients' prevalence, and move with the prior odds.
    risks = expit(logit(risks) + logit(prevalence) - logit(inference.labelled_prevalence))
    highest = min(max(0.5, 2 * prevalence), 0.95)
    thresholds = np.arange(1, round(100 * highest) + 1) / 100
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "net_benefit": stats.net_benefit(truth, risks, thresholds, prevalence),
            "everyone": stats.net_benefit(truth, np.ones(len(truth)), thresholds, prevalence),
        }
    )
