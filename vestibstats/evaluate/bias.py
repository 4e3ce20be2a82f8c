"""How much could the accuracy owe to who was labelled, and to how?"""

from dataclasses import replace

from vestibstats import stats
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key


def findings(fits: Fits, inference: Inference) -> Findings:
    bounded = dict.fromkeys([*fits.calls.overall_calls, *fits.judged])
    rows = [row for calls in bounded if not calls.scores_only for row in _bounds(inference, calls)]
    for calls in fits.without_defining.values():
        rows += inference.measure(Family.WITHOUT_DEFINING, calls, (*measures.BASIC, measures.AUC))
    return Findings(rows, list(fits.without_defining.values()))


def _bounds(inference: Inference, calls: Calls) -> list[Row]:
    """Accuracy had every call on an unlabelled patient proved right, or every one wrong."""
    truth = inference.cohort.y
    unverified = calls.values[(truth < 0) & calls.made]
    if not len(unverified):
        return []
    seen = stats.Confusion.from_calls(truth, calls.values)
    positive = int(unverified.sum())
    negative = len(unverified) - positive
    cases = {
        Family.BEST_CASE: replace(seen, tp=seen.tp + positive, tn=seen.tn + negative),
        Family.WORST_CASE: replace(seen, fp=seen.fp + positive, fn=seen.fn + negative),
    }
    rows = []
    for case, table in cases.items():
        for measure in (*measures.RATES, measures.ACCURACY):
            share = getattr(stats, measure.name)(table)
            key = Key(case, calls.model, measure, calls.test)
            rows.append(Row(key, share.estimate, n=share.n, method="bound", note=share.note))
    return rows
