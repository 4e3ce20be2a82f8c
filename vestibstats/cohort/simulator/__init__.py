"""A simulated vestibular cohort with the shape of Cao (2011), drawn from a latent lesion.

No real patient lies behind it, and its results replicate nothing. See docs/simulator.md.
"""

from vestibstats.cohort.simulator.clinic import LABELS, TESTS, simulate, true_state
from vestibstats.cohort.simulator.ears import EAR_LABELS, EAR_TESTS

ALL_LABELS = LABELS | EAR_LABELS | {"age": "Age (years)", "sex": "Sex", "site": "Site"}

__all__ = ["ALL_LABELS", "EAR_TESTS", "LABELS", "TESTS", "simulate", "true_state"]
