"""How does the model do where a label is lacking? Only a simulation knows who is ill there."""

from dataclasses import replace

import numpy as np

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.evaluate.groups import compared
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.models.encoding import Labels
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import TRUE_STATE, Calls
from vestibstats.results.keys import Family, Patients
from vestibstats.study.options import OVERALL

FIRST_ROW = 2  # of a file, below its header


def findings(fits: Fits, inference: Inference) -> Findings:
    cohort = fits.cohort
    if (seed := cohort.study.simulator_seed) is None:
        return Findings()
    lesion, rows = _lesions(cohort, seed), []
    known = Inference(replace(cohort, y=lesion))
    calls = fits.calls[cohort.study.primary_model, cohort.study.primary_test]
    # The unlabelled patients are in no fold: one model, fitted on everyone else, called them all.
    for patients, own in {
        Patients.LABELLED: calls,
        Patients.UNLABELLED: replace(calls, folds=None),
    }.items():
        among = replace(inference.population(patients), name=f"{Family.TRUE_STATE}={patients}")
        rows += known.measure(Family.TRUE_STATE, own, compared(own), among, patients=patients)
    return Findings(rows, [Calls(TRUE_STATE, OVERALL, lesion.astype(float))])


def _lesions(cohort: Cohort, seed: int) -> Labels:
    from vestibstats.cohort.simulator import simulate, true_state

    size, rows = len(cohort.y) + sum(cohort.excluded.values()), cohort.rows - FIRST_ROW
    diagnosis = simulate(size, seed)["diagnosis"].cat.codes.to_numpy()
    if rows.max() >= size or not np.array_equal(diagnosis[rows], cohort.y):
        raise InputError(
            f"simulator_seed: the data are not those of `vestibstats simulate --seed {seed}`. "
            "Give the seed that made them, or remove this option."
        )
    return np.asarray(true_state(size, seed)["severity"].to_numpy()[rows] > 0, np.int8)
