"""How do the models, fitted on the study's data and left untouched, do in another cohort?"""

from dataclasses import replace

import numpy as np

from vestibstats.evaluate.characteristics import characteristic_rows
from vestibstats.evaluate.curves import curves
from vestibstats.evaluate.groups import compared, group_rows
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.patients import head_counts
from vestibstats.evaluate.predictions import predictions_table
from vestibstats.fitting.elsewhere import external_calls
from vestibstats.fitting.fits import Fits
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.measures import MEAN_RISK, OBSERVED


def findings(fits: Fits, inference: Inference) -> Findings:
    found = Findings.joined(_validation(fits, inference, name) for name in fits.cohort.external)
    for calls in fits.judged if fits.cohort.external else []:
        if calls.risks:  # to stand beside the external cohorts' own
            found.rows += inference.measure(Family.CALIBRATION, calls, (OBSERVED, MEAN_RISK))
    return found


def _validation(fits: Fits, study: Inference, name: str) -> Findings:
    cohort = fits.cohort.external[name]
    inference, judged = Inference(cohort, study.prevalence), external_calls(fits, cohort)
    among, found = replace(inference.population(), group=name), Findings()
    # At the cohort's own prevalence, a decision curve takes the risks exactly as they are.
    as_found = Inference(cohort, inference.labelled_prevalence)
    for calls in judged:
        found.rows += group_rows(inference, Family.EXTERNAL, calls, among)
        if calls.scores is not None and (own := curves(as_found, calls, name)):
            found.exhibits.append(own)
    for first, second in _contrasts(fits, judged):
        wanted = compared(first)
        found.rows += inference.compare(Family.EXTERNAL_PAIRED, first, second, wanted, among)
    found.rows += [
        replace(row, key=replace(row.key, family=Family.EXTERNAL_PATIENTS, group=name))
        for row in _patients(inference)
    ]
    table = predictions_table(cohort, judged, np.zeros(len(cohort.y), bool))
    table.insert(0, "cohort", name)
    found.external.append(table.drop(columns="fold"))
    return found


def _contrasts(fits: Fits, judged: list[Calls]) -> list[tuple[Calls, Calls]]:
    """The primary model against each other model."""
    primary = fits.cohort.study.primary_model
    first = next(own for own in judged if own.model == primary)
    return [(first, own) for own in judged if own.model != primary]


def _patients(inference: Inference) -> list[Row]:
    cohort, everyone = inference.cohort, inference.population(Patients.ALL).members
    key = Key(Family.MISSING, "", quantities.NOT_TAKEN, patients=Patients.ALL)
    absent = [
        inference.share(replace(key, test=test), ~taken.to_numpy(), everyone)
        for test, taken in cohort.taken.items()
    ]
    described = characteristic_rows(cohort, {Patients.ALL: everyone})
    return [*head_counts(inference), *absent, *described]
