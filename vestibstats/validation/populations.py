"""The populations from which cohorts are drawn, to see how often an interval covers the truth."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.simulator import simulate

POOL = 40_000  # simulated patients in a population
ALIKE = ["a", "b", "c", "d"]
OUTCOME = {"column": "diagnosis", "positive": "abnormal", "negative": "normal"}


@dataclass(frozen=True, eq=False)
class Population:
    """A table that stands for everyone. Cohorts are drawn from it with replacement.

    A cohort's patients and the fresh ones that give its truth are then independent draws from
    one distribution, however small the table.
    """

    table: Callable[[], pd.DataFrame]
    tests: Mapping[str, list[str]]
    options: Mapping[str, Any] = field(default_factory=dict)  # further keys of the study

    def draw(self, patients: int, seed: Any) -> Cohort:
        whole = _loaded(self)
        owner = np.arange(len(whole.y)) if whole.clusters is None else whole.clusters
        drawn = np.random.default_rng(seed).integers(owner.max() + 1, size=patients)
        joined = pd.DataFrame({"owner": drawn}).reset_index(names="patient")
        joined = joined.merge(pd.DataFrame({"owner": owner}).reset_index(names="row"))
        rows = joined["row"].to_numpy()
        return replace(
            whole,
            X=whole.X.iloc[rows].reset_index(drop=True),
            y=whole.y[rows],
            rows=np.arange(len(rows)),
            clusters=None if whole.clusters is None else joined["patient"].to_numpy(),
        )


@cache
def _loaded(population: Population) -> Cohort:
    study = {"outcome": OUTCOME, "model": "cotraining", "tests": population.tests}
    return load_cohort({**study, **population.options}, population.table())


@cache
def vestibular(ears: bool = False) -> pd.DataFrame:
    return simulate(POOL, seed=1, ears=ears)


def breast_cancer() -> pd.DataFrame:
    """The Wisconsin diagnostic data, as scikit-learn ships them."""
    table = load_breast_cancer(as_frame=True).frame
    return table.assign(diagnosis=table["target"].map({0: "abnormal", 1: "normal"}))


def alike_tests(shift: float, unlabelled: float = 0.3) -> pd.DataFrame:
    """A quarter are ill, and each test is normal noise plus `shift` in the ill.

    Every patient appears again with the tests swapped in pairs, so the first and third tests
    together are exactly as good as the second and fourth.
    """
    generator, n = np.random.default_rng(1), POOL // 2
    ill = generator.random(n) < 0.25
    table = pd.DataFrame(generator.normal(shift * ill, size=(len(ALIKE), n)).T, columns=ALIKE)
    diagnosis = pd.Series(np.where(ill, "abnormal", "normal"))
    table["diagnosis"] = diagnosis.mask(generator.random(n) < unlabelled)
    swapped = table.rename(columns={name: ALIKE[at ^ 1] for at, name in enumerate(ALIKE)})
    return pd.concat([table, swapped], ignore_index=True)
