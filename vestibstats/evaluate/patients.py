"""Who are the patients, and which tests did they take?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats.evaluate import points
from vestibstats.evaluate.characteristics import characteristic_rows
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.models.encoding import Mask, distinct_rows
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Pattern
from vestibstats.results.keys import Family, Key, Patients

MOST_PATTERNS = 10
CLASSES = (Patients.POSITIVE, Patients.NEGATIVE, Patients.UNLABELLED)

Groups = dict[Patients, Mask]


def findings(fits: Fits, inference: Inference) -> Findings:
    """A patient whose label is hidden from training counts in their true class throughout."""
    cohort = fits.cohort
    groups = {own: inference.population(own).members for own in (Patients.ALL, *CLASSES)}
    rows = _flow(fits, inference, groups) + _missing(inference, groups)
    parts = [Findings(rows + characteristic_rows(cohort, groups)), _patterns(inference, groups)]
    if plotted := list(cohort.study.cotraining.scatter):
        parts.append(points.scatter_by_class(cohort, plotted))
    return Findings.joined(parts)


def _flow(fits: Fits, inference: Inference, groups: Groups) -> list[Row]:
    cohort, candidates = fits.cohort, candidate_predictors(fits.cohort.X)
    counts = {quantities.HIDDEN: int(fits.plan.hidden.sum()), quantities.CANDIDATES: candidates}
    # Events count patients, since a second ear adds little to what a model can learn.
    trained = min(inference.count_patients(fits.plan.labels == label) for label in (0, 1))
    events = Key(Family.FLOW, "", quantities.EVENTS_PER_CANDIDATE)
    judged = fits.judged if cohort.study.cluster else []
    complete = cohort.tests_taken == len(cohort.tests)
    return [
        *head_counts(inference),
        *(Row.counted(Key(Family.FLOW, "", own), count) for own, count in counts.items()),
        *(_judged(inference, calls) for calls in judged),
        Row(events, trained / max(candidates, 1), n=trained, method="ratio"),
        inference.share(Key(Family.FLOW, "", quantities.COMPLETE), complete, groups[Patients.ALL]),
    ]


def _judged(inference: Inference, calls: Calls) -> Row:
    """The labelled patients who got a result."""
    among = inference.population()
    key = Key(Family.FLOW, calls.model, quantities.DISTINCT, calls.test)
    row = Row.counted(key, inference.count_patients(among.members & calls.made))
    return replace(row, first=calls.column, among=among.name)


def head_counts(inference: Inference) -> list[Row]:
    """Of rows; and of distinct patients too, if a patient may have several rows."""
    cohort, groups = inference.cohort, {own: inference.population(own).members for own in Patients}
    no_test, excluded = cohort.tests_taken == 0, sum(cohort.excluded.values())
    counts = {
        quantities.ROWS_READ: len(cohort.y) + excluded,
        quantities.EXCLUDED: excluded,
        quantities.PATIENTS: len(cohort.y),
        **{quantities.SIZE_OF[own]: groups[own].sum() for own in (Patients.LABELLED, *CLASSES)},
        quantities.NO_TEST: no_test.sum(),
        **{quantities.NO_TEST_AMONG[own]: no_test[groups[own]].sum() for own in CLASSES},
    }
    keyed = {Key(Family.FLOW, "", own): int(count) for own, count in counts.items()}
    for own, members in groups.items() if cohort.study.cluster else []:
        key = Key(Family.FLOW, "", quantities.DISTINCT, patients=own)
        keyed[key] = inference.count_patients(members)
    prevalence = Key(Family.FLOW, "", quantities.PREVALENCE)
    return [
        *(Row.counted(key, count) for key, count in keyed.items()),
        inference.share(prevalence, cohort.y == 1, groups[Patients.LABELLED]),
    ]


def candidate_predictors(X: pd.DataFrame) -> int:
    """The coefficients that a regression would need: one less than its levels for a category."""
    nominal = [own for _, own in X.select_dtypes("category").items() if not own.cat.ordered]
    return int(X.shape[1] + sum(max(own.nunique(), 1) - 2 for own in nominal))


def _missing(inference: Inference, groups: Groups) -> list[Row]:
    rows = []
    for test, taken in inference.cohort.taken.items():
        key, absent = Key(Family.MISSING, "", quantities.NOT_TAKEN, test), ~taken.to_numpy()
        for patients, members in groups.items():
            if members.any():
                rows.append(inference.share(replace(key, patients=patients), absent, members))
        # The difference between the classes is Youden's J of "not taken" as a call.
        (youden,) = inference.measure(key.family, Calls("", test, absent * 1.0), [measures.YOUDEN])
        key = replace(key, patients=Patients.POSITIVE, versus=Patients.NEGATIVE)
        rows.append(replace(youden, key=key, first="", among=""))
    return rows


def _patterns(inference: Inference, groups: Groups) -> Findings:
    patterns, pattern_of = distinct_rows(inference.cohort.taken.to_numpy())
    sizes = {
        patients: np.bincount(pattern_of[members], minlength=len(patterns))
        for patients, members in groups.items()
    }
    commonest = np.argsort(-sizes[Patients.ALL], kind="stable")[:MOST_PATTERNS]
    commonest = commonest[sizes[Patients.ALL][commonest] >= inference.options.smallest_group]
    return Findings(
        [Row.counted(Key(Family.FLOW, "", quantities.PATTERNS), len(patterns))],
        exhibits=[
            Pattern(tuple(patterns[at].tolist()), {own: int(of[at]) for own, of in sizes.items()})
            for at in commonest
        ],
    )
