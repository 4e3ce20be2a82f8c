"""The true state of each simulated patient, and the diagnosis that a clinic gives it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

Values = NDArray[np.float64]

LESION_SHARE = 0.16
SPARED_ROTATION_SHARE = 0.475  # of lesions: weak to heat alone, as in Ménière's disease
POOR_STORAGE_SHARE = 0.155  # of patients: velocity storage is short for some other reason
PARESIS_CUT_OFF = 25.0  # per cent; abnormal above
TIME_CONSTANT_CUT_OFF = 12.0  # seconds; abnormal below
CUPULA_TIME_CONSTANT = 4.5  # seconds; what remains without central velocity storage
IRRIGATION_RESPONSE = 20.0  # degrees a second, from a healthy ear


@dataclass(frozen=True)
class Patients:
    """What no test sees directly, one element a patient."""

    age: Values
    side: Values  # of the lesion: -1 left, 1 right, 0 none
    severity: Values  # the share of that ear's function which is lost
    compensation: Values  # how far the brain has rebalanced the two sides, 0 to 1
    right_ear: Values  # expected response to an irrigation, degrees a second
    left_ear: Values
    time_constant: Values  # of the vestibulo-ocular reflex, seconds
    gain: Values  # of that reflex at high frequency

    def __len__(self) -> int:
        return len(self.age)

    @property
    def imbalance(self) -> Values:
        """The uncompensated difference in resting tone; positive drives the eyes rightwards."""
        return self.side * self.severity * (1 - self.compensation)


def draw_ages(n: int, rng: np.random.Generator) -> Values:
    return 18 + 72 * rng.beta(3, 3, n)


def draw_patients(n: int, rng: np.random.Generator, referral: Values | float = 0.0) -> Patients:
    """`referral` is added to each patient's log odds of a lesion."""
    has_lesion = rng.random(n) < expit(logit(LESION_SHARE) + referral)
    side = np.where(rng.random(n) < 0.5, -1.0, 1.0) * has_lesion
    spared = rng.random(n) < SPARED_ROTATION_SHARE
    severity = rng.beta(4.0, 2.6, n) * has_lesion * np.where(spared, 0.8, 1.0)
    rotation_loss = severity * ~spared
    # Heat reaches two healthy ears unequally, which alone can pass the caloric cut-off.
    heat_transfer = rng.lognormal(0, 0.10, n)
    response = IRRIGATION_RESPONSE * rng.lognormal(0, 0.3, n)
    storage = 15.0 * rng.weibull(4.0, n) * (1 - 0.9 * rotation_loss) ** 1.5
    storage *= np.where(rng.random(n) < POOR_STORAGE_SHARE, 0.33, 1.0)
    compensation = rng.beta(9, 1.5, n)
    return Patients(
        age=draw_ages(n, rng),
        side=side,
        severity=severity,
        compensation=compensation,
        right_ear=response * heat_transfer * (1 - severity * (side > 0)),
        left_ear=response / heat_transfer * (1 - severity * (side < 0)),
        time_constant=CUPULA_TIME_CONSTANT + storage,
        gain=0.64 * rng.lognormal(0, 0.17, n) * (1 - rotation_loss * (0.5 - 0.35 * compensation)),
    )


def irrigate(patients: Patients, rng: np.random.Generator) -> Values:
    """One caloric session: peak slow-phase velocity, right warm and cool, left warm and cool."""
    ears = np.repeat([patients.right_ear, patients.left_ear], 2, axis=0)
    return ears * rng.lognormal(0, 0.16, ears.shape)


def jongkees(first: Values, second: Values) -> Values:
    """The difference between two summed responses, in per cent of their total."""
    return 100 * (first - second) / (first + second)


def caloric_paresis(irrigations: Values) -> Values:
    return np.abs(jongkees(irrigations[:2].sum(axis=0), irrigations[2:].sum(axis=0)))


def session_time_constant(patients: Patients, rng: np.random.Generator) -> Values:
    """The time constant on one occasion: it moves with alertness."""
    return patients.time_constant * rng.lognormal(0, 0.17, len(patients))


def diagnose(patients: Patients, rng: np.random.Generator) -> pd.Categorical:
    """Abnormal if both cut-offs are passed, normal if neither is, and blank if they conflict.

    The reading is a separate one: cutting the recorded columns would let a tree separate the
    classes perfectly.
    """
    weak = caloric_paresis(irrigate(patients, rng)) > PARESIS_CUT_OFF
    short = session_time_constant(patients, rng) < TIME_CONSTANT_CUT_OFF
    return pd.Categorical.from_codes(np.where(weak == short, weak, -1), ["normal", "abnormal"])
