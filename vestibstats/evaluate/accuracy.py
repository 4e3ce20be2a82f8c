"""How accurate was each model, and each test?"""

from dataclasses import astuple, replace
from math import isnan

import numpy as np

from vestibstats.evaluate.inference import Inference, Population
from vestibstats.evaluate.method_level import estimates
from vestibstats.evaluate.resamples import resampled, resampled_calls
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.stats import Estimate
from vestibstats.stats.resampled import Rounds

OF_CALLS = [own for own in measures.STANDARD if not own.needs_scores]
# Each share of a whole class: the class, and the call that counts.
WHOLE_COHORT = {
    quantities.DETECTED: (Patients.POSITIVE, 1),
    quantities.CLEARED: (Patients.NEGATIVE, 0),
    quantities.FALSE_ALARMS: (Patients.NEGATIVE, 1),
}


def findings(fits: Fits, inference: Inference) -> Findings:
    rows = []
    for calls in fits.calls.values():
        if not calls.scores_only:
            rows += of_calls(fits, inference, calls)
        # A limit that straddles a chosen cut-off has no call, but it still has its rank.
        scored = calls.ranking if calls.model == GIVEN and calls.scores is not None else calls
        rows += inference.measure(Family.ACCURACY, scored, [measures.AUC])
        if not calls.scores_only:
            rows += _whole_cohort(inference, calls)
        if calls.risks:
            rows += inference.measure(Family.CALIBRATION, scored, measures.CALIBRATION)
    for calls in fits.calls.overall_calls:
        if fits.calls.by_test(calls.model) or calls.model == fits.cohort.study.primary_model:
            rows += _by_tests_taken(inference, calls)
    return Findings(rows)


def of_calls(fits: Fits, inference: Inference, calls: Calls) -> list[Row]:
    """One cut-off calls nearly everyone, so its luck does not average out over the patients.

    Plain intervals would then cover far too seldom, and the halvings widen those that they can.
    """
    rows = inference.measure(Family.ACCURACY, calls, OF_CALLS)
    chosen = [own.test for own in resampled_calls(fits) if own.model == GIVEN]
    if calls.test not in chosen or calls not in fits.judged:
        return rows
    data, level = resampled(fits, GIVEN, calls.test), inference.options.level
    first = Rounds(*(own[:1] for own in astuple(data.repeats)))
    wanted = (*measures.RATES, measures.YOUDEN, *measures.AT_PREVALENCE)
    wider = estimates(replace(data, repeats=first), wanted, level, inference.prevalence)
    return [_widened(row, wider.get(row.key.measure)) for row in rows]


def _widened(row: Row, wider: Estimate | None) -> Row:
    if isnan(row.conf_low):
        return row
    if wider is None:
        return replace(row, note=row.note or "the interval does not allow for choosing the cut-off")
    return replace(row, conf_low=wider.conf_low, conf_high=wider.conf_high, method=wider.method)


def _whole_cohort(inference: Inference, calls: Calls) -> list[Row]:
    """A patient without a call is neither found nor reassured."""
    rows = []
    for measure, (patients, call) in WHOLE_COHORT.items():
        key = Key(Family.WHOLE_COHORT, calls.model, measure, calls.test)
        row = inference.share(key, calls.values == call, inference.population(patients).members)
        rows.append(replace(row, first=calls.column, among=patients))
    return rows


def _by_tests_taken(inference: Inference, calls: Calls) -> list[Row]:
    taken, labelled = inference.cohort.tests_taken, inference.population().members
    rows = []
    for count in np.unique(taken[labelled & calls.made]).tolist():
        among = Population(f"{Family.TESTS_TAKEN}={count}", labelled & (taken == count))
        rows += inference.measure(
            Family.TESTS_TAKEN, calls, measures.RATES, among, tests_taken=count
        )
    return rows
