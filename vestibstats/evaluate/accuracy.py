"""How accurate was each model, and each test?"""

from dataclasses import replace

import numpy as np

from vestibstats.evaluate.inference import Inference, Population
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients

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
            rows += inference.measure(Family.ACCURACY, calls, OF_CALLS)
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
