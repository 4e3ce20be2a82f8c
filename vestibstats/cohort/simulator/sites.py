"""Simulated hospitals that differ in whom they see and in how their equipment reads."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pandas as pd

from vestibstats.cohort.simulator.physiology import Values
from vestibstats.errors import InputError

REFERRAL_SD = 0.45  # of a site's log odds of a lesion
CALIBRATION_SD = 0.1  # of the logarithm of what its equipment multiplies a reading by


@dataclass(frozen=True)
class Sites:
    """One element a patient."""

    name: pd.Categorical
    referral: Values
    calibration: Values


def draw_sites(n_patients: int, n_sites: int, rng: np.random.Generator) -> Sites:
    """With one site, nothing differs."""
    if not 1 <= n_sites <= len(ascii_uppercase):
        raise InputError(f"The number of sites must be 1 to {len(ascii_uppercase)}, not {n_sites}.")
    # Evenly spaced effects, so that the sites differ whatever the seed.
    steps = np.arange(n_sites) - (n_sites - 1) / 2
    steps /= steps.std() or 1
    referral, calibration = (rng.permutation(steps) * sd for sd in (REFERRAL_SD, CALIBRATION_SD))
    sizes = np.linspace(2, 1, n_sites)
    at = rng.choice(n_sites, n_patients, p=sizes / sizes.sum())
    names = [f"Site {letter}" for letter in ascii_uppercase[:n_sites]]
    return Sites(pd.Categorical.from_codes(at, names), referral[at], np.exp(calibration)[at])
