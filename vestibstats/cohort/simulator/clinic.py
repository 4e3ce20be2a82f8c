"""Send simulated patients through the battery, and write down what the clinic would."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from vestibstats.cohort.simulator import canal_tests, other_tests
from vestibstats.cohort.simulator.ears import examine_ears
from vestibstats.cohort.simulator.measure import Measure, direction
from vestibstats.cohort.simulator.physiology import (
    Patients,
    Values,
    diagnose,
    draw_ages,
    draw_patients,
)
from vestibstats.cohort.simulator.sites import draw_sites
from vestibstats.errors import InputError

NO_TEST_SHARE = 0.004
FEMALE_SHARE = 0.6


@dataclass(frozen=True)
class ClinicalTest:
    name: str
    perform: Callable[[Patients, np.random.Generator], Iterator[Measure]]
    skipped: float  # the share of patients with no lesion who do not finish it
    nausea: float = 0.0  # how much a total loss adds to the log odds of that


BATTERY = (
    ClinicalTest("GAZE", other_tests.gaze, 0.03),
    ClinicalTest("EQUI", other_tests.posturography, 0.15, nausea=0.5),
    ClinicalTest("SACC", other_tests.saccades, 0.04),
    ClinicalTest("SVAR", canal_tests.svar, 0.07, nausea=0.5),
    ClinicalTest("VVI", canal_tests.vvi, 0.12, nausea=0.5),
    ClinicalTest("CALORIC", canal_tests.caloric, 0.06, nausea=0.8),
    ClinicalTest("POSIT", other_tests.positional, 0.05),
)


def _streams(n_patients: int, seed: int) -> tuple[np.random.Generator, np.random.Generator]:
    """The second serves the optional columns, so that asking for them changes no others."""
    if n_patients < 1:
        raise InputError(f"The number of patients must be at least 1, not {n_patients}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    return np.random.default_rng(seed), np.random.default_rng([seed, 1])


def simulate(
    n_patients: int = 9102,
    seed: int = 0,
    *,
    sites: int = 1,
    ears: bool = False,
    demographics: bool = False,
) -> pd.DataFrame:
    """A table of independent simulated patients: patient, simulated, diagnosis and 97 measures.

    `diagnosis` is "abnormal", "normal", or missing for a non-definite patient. A test that
    was not taken is missing in all its columns.

    Several `sites` add the column `site`. With `ears`, each ear has a row, with its own
    diagnosis and the measures of `EAR_TESTS`. Either, or `demographics`, adds `age` and `sex`.
    """
    rng, extra = _streams(n_patients, seed)
    hospitals = draw_sites(n_patients, sites, extra)
    if ears:
        age = draw_ages(n_patients, rng)
        patient, results = examine_ears(age, hospitals, rng)
    else:
        patients = draw_patients(n_patients, rng, hospitals.referral)
        age, patient = patients.age, np.arange(n_patients)
        results = _examine(patients, hospitals.calibration, rng)
    columns = {
        "patient": patient + 1,
        "simulated": pd.Categorical.from_codes(np.zeros(len(patient), np.int8), ["yes"]),
    }
    if sites > 1:
        columns["site"] = hospitals.name[patient]
    if sites > 1 or ears or demographics:
        male = (extra.random(n_patients) >= FEMALE_SHARE).astype(np.int8)
        columns["age"] = age.astype(int)[patient]
        columns["sex"] = pd.Categorical.from_codes(male[patient], ["female", "male"])
    return pd.DataFrame(columns | results, copy=False)


def _examine(
    patients: Patients, calibration: Values, rng: np.random.Generator
) -> dict[str, Values | pd.Categorical]:
    n_patients = len(patients)
    columns = {"diagnosis": diagnose(patients, rng)}
    read_by_equipment = ("right_ear", "left_ear", "time_constant", "gain")
    patients = replace(
        patients, **{name: getattr(patients, name) * calibration for name in read_by_equipment}
    )
    attended = rng.random(n_patients) >= NO_TEST_SHARE
    reluctance = rng.normal(0, 0.6, n_patients)  # who skips one test tends to skip another
    for test in BATTERY:
        skips = expit(logit(test.skipped) + reluctance + test.nausea * patients.severity)
        taken = attended & (rng.random(n_patients) >= skips)
        for measure in test.perform(patients, rng):
            columns[measure.column] = measure.recorded(taken)
    return columns


def true_state(n_patients: int = 9102, seed: int = 0, *, sites: int = 1) -> pd.DataFrame:
    """What lies behind each row of `simulate` with the same arguments."""
    rng, extra = _streams(n_patients, seed)
    patients = draw_patients(n_patients, rng, draw_sites(n_patients, sites, extra).referral)
    side = direction("side", "Side of the lesion", patients.side, least=1)
    return pd.DataFrame(
        {
            "patient": np.arange(1, n_patients + 1),
            "side": side.recorded(np.ones(n_patients, bool)),
            "severity": patients.severity,
            "compensation": np.where(patients.side == 0, np.nan, patients.compensation),
            "age": patients.age,
            "time_constant": patients.time_constant,
            "gain": patients.gain,
        }
    )


# Each measure is declared once, where it is drawn, so the names are read off one patient.
_RNG = np.random.default_rng(0)
_MEASURES = {test.name: list(test.perform(draw_patients(1, _RNG), _RNG)) for test in BATTERY}
TESTS = {name: [measure.column for measure in found] for name, found in _MEASURES.items()}
LABELS = {measure.column: measure.label for found in _MEASURES.values() for measure in found}
