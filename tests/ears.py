"""Small simulated studies with two ears, sites, subgroups and an external cohort."""

import numpy as np
import pandas as pd

from tests.cohorts import OUTCOME
from vestibstats import analyze

COLUMNS = ["a", "b", "c"]
ALL = {"site": "hospital", "subgroups": {"sex": None, "age": [50]}, "describe": ["age", "sex"]}
MARKERS = {"cut_off": {"A": "youden"}, "above": {"B": 0.6}, "combine": {"Both": "A and B"}}
KINDS = {
    "logistic": {},
    "cotraining": {"model": "cotraining"},
    "pconf": {"model": "pconf"},
    "given": {"model": "given", "given": MARKERS, "repeats": None, "folds": 3},
}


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


def run(tmp_path, table=None, other=None, **options):
    if other is not None:
        other.to_csv(tmp_path / "other.csv", index=False)
        options["external"] = {"Leeds": str(tmp_path / "other.csv")}
    study = {key: value for key, value in study_of(**options).items() if value is not None}
    return analyze(study, ears() if table is None else table, n_jobs=1)


def awkward():
    """H1 has no case, H2 never ran test C, H6 has three patients, and two have a rare sex."""
    table = ears(110, sites=5)
    table = table[(table.hospital != "H1") | (table.diagnosis == "well")].copy()
    table.loc[table.hospital == "H2", "c"] = np.nan
    first = table.patient.unique()
    table.loc[table.patient.isin(first[:3]), "hospital"] = "H6"
    table.loc[table.patient.isin(first[5:7]), "sex"] = "intersex"
    table.loc[table.patient.isin(first[8:12]), "age"] = np.nan
    return table
