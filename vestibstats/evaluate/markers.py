"""How well does each marker tell the classes apart, whatever its cut-off?"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.curves import curves, thinned
from vestibstats.evaluate.given import given_model
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.marker import Marker
from vestibstats.results import markers
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls, Floats
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.markers import Histogram, MarkerView, Span
from vestibstats.results.measures import FP, LR_NEGATIVE, LR_POSITIVE, RATES, TP, Measure
from vestibstats.results.samples import Sample
from vestibstats.tables.spelling import number_text

FEW_VALUES = 12  # up to here, each value is a threshold and a bar of its own
BINS = 24
DECILES, QUARTILES = np.arange(1, 10) / 10, np.arange(1, 4) / 4


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (model := given_model(fits)):
        return Findings()
    return Findings.joined(
        _marker(inference, calls.ranking, model.marker(fits.cohort.X, calls.test))
        for calls in fits.calls.by_test(GIVEN)
        if calls.scores is not None
    )


def _marker(inference: Inference, calls: Calls, marker: Marker) -> Findings:
    options, test = inference.cohort.study.given, calls.test
    known = inference.population().members & calls.made
    sample = inference.sample(calls, known)
    found = Findings(_summaries(inference, calls, sample))
    if not 0 < sample.truth.sum() < len(sample.truth):
        found.warnings.append(f"{test!r} has no result in one of the classes, so no ROC curve.")
        return found
    lower, stated = marker.sign < 0, sorted(marker.sign * np.array(options.intervals.get(test, [])))
    thresholds = [Span(marker.sign * own, None, lower) for own in _round_scores(sample, DECILES)]
    edges = [marker.sign * own for own in stated or _round_scores(sample, QUARTILES)]
    intervals = [Span(*ends, lower) for ends in pairwise([None, *edges, None]) if edges]
    for family, spans, wanted in (
        (Family.THRESHOLDS, thresholds, (*RATES, LR_POSITIVE, LR_NEGATIVE)),
        (Family.INTERVALS, intervals, (TP, FP, LR_POSITIVE)),
    ):
        for span in spans:
            within = Calls(GIVEN, test, _within(marker, span))
            rows = inference.measure(family, within, wanted, level=span.level)
            found.rows += [replace(row, first=calls.column) for row in rows]
    if marker.has_limits:
        found.calls += [
            replace(calls, scores=marker.least, variant="least"),
            replace(calls, scores=marker.most, variant="most"),
        ]
    roc = stats.roc_curve(sample.truth, sample.scores, sample.level, sample.patients)
    precision = stats.precision_recall_curve(sample.truth, sample.scores)
    along = precision["recall"] + precision["precision"].diff().abs().cumsum().fillna(0)
    found.exhibits.append(
        MarkerView(
            test,
            thinned(roc, roc["sensitivity"] - roc["specificity"]),
            thinned(precision, along),
            _histogram(marker.values[known], sample.truth == 1),
            thresholds,
            intervals,
            curves(inference, calls) if calls.risks else None,
        )
    )
    return found


def _summaries(inference: Inference, calls: Calls, sample: Sample) -> list[Row]:
    def key(measure: Measure) -> Key:
        return Key(Family.MARKER, GIVEN, measure, calls.test)

    recipe: dict[str, Any] = {"first": calls.column, "among": inference.population().name}
    data, how = (sample.truth, sample.scores), (sample.level, sample.patients)
    found = {markers.AVERAGE_PRECISION: stats.average_precision(*data, *how)}
    if span := inference.cohort.study.given.partial_auc:
        part = stats.partial_auc(*data, span, *how)
        method = f"{part.method}; specificity {' to '.join(map(number_text, span))}"
        found[markers.PARTIAL_AUC] = replace(part, method=method)
    counts = {markers.CASES: sample.truth == 1, markers.NON_CASES: sample.truth == 0}
    return [
        *(replace(Row.counted(key(m), int(own.sum())), **recipe) for m, own in counts.items()),
        *(Row.of(key(m), own, level=sample.level, **recipe) for m, own in found.items()),
    ]


def _round_scores(sample: Sample, shares: Floats) -> list[float]:
    """Round numbers near these quantiles, with the two classes weighted equally.

    No accuracy is looked at, so the figures at these scores carry none of a chosen cut-off's luck.
    """
    distinct = np.unique(sample.scores)
    if len(distinct) <= FEW_VALUES and (distinct == distinct.round()).all():
        return list(distinct[1:].tolist())
    weights = 1 / np.bincount(sample.truth)[sample.truth]
    found = np.unique(np.quantile(sample.scores, shares, weights=weights, method="inverted_cdf"))
    gaps = np.abs(np.gradient(found) if len(found) > 1 else found) + np.finfo(float).eps
    places = -np.floor(np.log10(gaps / 2)).astype(int)
    rounded = {round(*own) + 0.0 for own in zip(found.tolist(), places.tolist(), strict=True)}
    return sorted(own for own in rounded if distinct[0] < own <= distinct[-1])


def _within(marker: Marker, span: Span) -> Floats:
    """1 inside, 0 outside, and NaN for no result or for a limit that could be either."""
    ends = [] if span.start is None else [marker.calls([span.start])]
    ends += [] if span.stop is None else [1 - marker.calls([span.stop])]
    return np.where((np.array(ends) == 0).any(axis=0), 0, np.prod(ends, axis=0))


def _histogram(values: Floats, case: np.ndarray) -> Histogram:
    distinct, logarithmic = np.unique(values), False
    if few := len(distinct) <= FEW_VALUES:
        edges = np.r_[distinct[0] - 1, (distinct[1:] + distinct[:-1]) / 2, distinct[-1] + 1]
    else:
        tails = np.array([np.quantile(values[own], [0.02, 0.98]) for own in (case, ~case)])
        low, high = tails.min(), tails.max()
        low, high = (low, high) if low < high else (distinct[0], distinct[-1])
        middle = np.median(values)
        logarithmic = bool(distinct[0] >= 0 and high - middle > 5 * (middle - low))
        if logarithmic:
            low = min(max(low, np.quantile(values[values > 0], 0.02)), high / 2)
            edges = np.geomspace(low, high, BINS + 1)
        else:
            # Bins that hold unequal numbers of the recorded steps would show false peaks.
            step = np.quantile(np.diff(distinct), 0.25, method="lower")
            width = step * np.ceil((high - low) / BINS / step)
            start = distinct[distinct >= low][0] - step / 2
            edges = start + width * np.arange(max(np.ceil((high - start) / width), 1) + 1)
    held = values.clip(edges[0], edges[-1])
    cases, others = (np.histogram(held[own], edges)[0] / own.sum() for own in (case, ~case))
    return Histogram(edges, cases, others, logarithmic, tuple(distinct.tolist()) if few else ())
