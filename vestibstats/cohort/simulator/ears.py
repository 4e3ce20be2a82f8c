"""A simulated table with a row for each ear, and the tests that examine one ear at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtr

from vestibstats.cohort.simulator.measure import Measure
from vestibstats.cohort.simulator.physiology import IRRIGATION_RESPONSE, Values
from vestibstats.cohort.simulator.sites import Sites

LESION_SHARE = 0.3  # of ears
ONE_EAR_SHARE = 0.12  # of patients
SHARED = 0.85  # the correlation of a patient's two ears, in liability and in each test's error
SKIPPED = {"CALORIC": 0.1, "VHIT": 0.04, "VEMP": 0.2}  # of patients, for both ears


@dataclass(frozen=True)
class Ears:
    """One element an ear."""

    patient: NDArray[np.intp]
    rng: np.random.Generator

    def noise(self, sd: float = 1.0) -> Values:
        """Normal, and mostly the same in a patient's two ears."""
        shared = self.rng.normal(size=self.patient.max() + 1)[self.patient]
        own = self.rng.normal(size=len(self.patient))
        return np.asarray(sd * (np.sqrt(SHARED) * shared + np.sqrt(1 - SHARED) * own))


def examine_ears(
    age: Values, sites: Sites, rng: np.random.Generator
) -> tuple[NDArray[np.intp], dict[str, Values | pd.Categorical]]:
    """Each row's patient, and the columns from `ear` onwards."""
    n = len(age)
    absent = np.where(rng.random(n) < ONE_EAR_SHARE, rng.integers(2, size=n), -1)
    patient, side = np.nonzero(absent[:, None] != np.arange(2))
    ears = Ears(patient, rng)
    risk = expit(logit(LESION_SHARE) + sites.referral + 0.02 * (age - age.mean()))[patient]
    lesion = ndtr(ears.noise()) < risk
    loss = lesion * (0.15 + 0.7 * ndtr(ears.noise()))
    columns = {
        "ear": pd.Categorical.from_codes(side, ["left", "right"]),
        "diagnosis": pd.Categorical.from_codes(lesion.astype(np.int8), ["normal", "abnormal"]),
    }
    taken = {test: (rng.random(n) >= share)[patient] for test, share in SKIPPED.items()}
    for test, measure in measures(ears, loss, age[patient], sites.calibration[patient]):
        columns[measure.column] = measure.recorded(taken[test])
    return patient, columns


def measures(
    ears: Ears, loss: Values, age: Values, calibration: Values
) -> Iterator[tuple[str, Measure]]:
    response = IRRIGATION_RESPONSE * calibration * (1 - loss) * np.exp(ears.noise(0.4))
    for name in ("warm", "cool"):
        velocity = response * np.exp(ears.noise(0.2))
        yield "CALORIC", Measure(f"caloric_{name}", f"Caloric response, {name} (°/s)", velocity, 1)
    gain = 0.95 * np.sqrt(calibration) * (1 - 0.45 * loss) * np.exp(ears.noise(0.15))
    yield "VHIT", Measure("vhit_gain", "Head impulse gain (ratio)", gain, 2)
    saccades = 100 * expit(-2 + 2.5 * loss + 0.02 * (age - 50) + ears.noise())
    yield "VHIT", Measure("vhit_saccades", "Impulses with a catch-up saccade (%)", saccades)
    reflex = calibration * (1 - 0.6 * loss) * np.exp(-0.015 * (age - 50))
    for name, typical, decimals in (("cervical", 120, 0), ("ocular", 8, 1)):
        amplitude = typical * reflex * np.exp(ears.noise(0.5))
        label = f"{name.capitalize()} VEMP amplitude (µV)"
        yield "VEMP", Measure(f"vemp_{name}", label, amplitude, decimals)


_ONE_EAR = Ears(np.zeros(1, dtype=np.intp), np.random.default_rng(0))
_MEASURES = list(measures(_ONE_EAR, np.zeros(1), np.ones(1), np.ones(1)))
EAR_TESTS = {test: [m.column for of, m in _MEASURES if of == test] for test in SKIPPED}
EAR_LABELS = {measure.column: measure.label for _, measure in _MEASURES}
