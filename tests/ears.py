"""Small simulated studies with two ears, sites, subgroups and an external cohort."""

import numpy as np
import pandas as pd

from tests.cohorts import OUTCOME

COLUMNS = ["a", "b", "c"]


def ears(patients=90, seed=0, strength=1.3, sites=3, rows=(1, 2, 2, 3), shared=0.8):
    """A patient's rows tend to share their diagnosis, and each test's error."""
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(patients), rng.choice(rows, patients))

    def noise():
        own = rng.normal(size=len(who))
        return shared**0.5 * rng.normal(size=patients)[who] + (1 - shared) ** 0.5 * own

    ill = noise() > 0.3
    table = pd.DataFrame(
        {
            "patient": [f"P{seed}-{number:04}" for number in who],
            "diagnosis": np.where(ill, "ill", "well"),
            "hospital": [f"H{number % sites + 1}" for number in who],
            "sex": rng.choice(["female", "male"], patients)[who],
            "age": rng.integers(20, 85, patients)[who],
        }
    )
    for column in COLUMNS:
        table[column] = (strength * ill + noise()).round(3)
    return table


def study_of(**options):
    return {
        "simulated": True,
        "outcome": OUTCOME,
        "model": "logistic",
        "tests": {column.upper(): [column] for column in COLUMNS},
        "cluster": "patient",
        "row_name": "ear",
        "folds": 3,
        "repeats": 1,
        **options,
    }
