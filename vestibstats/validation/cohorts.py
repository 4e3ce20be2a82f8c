"""Run the real co-training analysis on many simulated cohorts, and keep its fold-level counts."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from vestibstats.analysis.design import Design
from vestibstats.analysis.method_level import Outcomes, count_outcomes, resample
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.simulator import LABELS, TESTS, simulate
from vestibstats.models.folds import cross_predict
from vestibstats.parallel import parallel_map
from vestibstats.study.options import OVERALL, Outcome, Study

# The other four tests' trees are constant or nearly so.
SCORED_TESTS = (OVERALL, "SVAR", "VVI", "CALORIC")
KEY = ["seed", "test", "measure", "round", "part"]
CELLS = [f"{one}_{two}" for one, two in product(("wrong", "right", "none"), repeat=2)]
FRESH_PATIENTS = 10_000
FRESH_SEEDS = 1_000_000  # added to a cohort's seed, to draw the patients that give its truth


class Counts(NamedTuple):
    """Patients by `KEY` and `CELLS`, which name run1's outcome and then run2's."""

    folds: pd.DataFrame
    halves: pd.DataFrame
    fresh: pd.DataFrame  # new patients, called by the model of the cohort's first fold


@dataclass(frozen=True)
class Experiment:
    """Cohorts of one size, analysed under a study's defaults."""

    stage: str
    patients: int
    seeds: range

    def run(self, n_jobs: int) -> Counts:
        task = partial(_one_cohort, self.patients)
        cohorts = parallel_map(task, self.seeds, n_jobs, "Cohorts", "processes")
        return Counts(*(pd.concat(part, ignore_index=True) for part in zip(*cohorts, strict=True)))

    def save(self, counts: Counts, folder: Path) -> None:
        for part, frame in zip(Counts._fields, counts, strict=True):
            path = self._path(folder, part)
            path.parent.mkdir(parents=True, exist_ok=True)
            undated = {"method": "gzip", "mtime": 0}
            frame.to_csv(path, index=False, lineterminator="\n", compression=undated)

    def load(self, folder: Path) -> Counts:
        return Counts(*(pd.read_csv(self._path(folder, part)) for part in Counts._fields))

    def _path(self, folder: Path, part: str) -> Path:
        return folder / "counts" / f"{self.stage}-{self.patients}-{part}.csv.gz"


# The interval was chosen on the pilot, and then judged on the final cohorts.
EXPERIMENTS = (
    Experiment("pilot", 600, range(10_001, 10_201)),
    Experiment("pilot", 9102, range(10_001, 10_081)),
    Experiment("final", 600, range(1, 401)),
    Experiment("final", 9102, range(1, 401)),
)


def simulated_design(patients: int, seed: int) -> Design:
    table = simulate(patients, seed)
    outcome = Outcome(column="diagnosis", positive=["abnormal"], negative=["normal"])
    study = Study(title="Coverage", outcome=outcome, model="cotraining", tests=TESTS, seed=seed)
    y = table["diagnosis"].cat.codes.to_numpy()
    rows = np.arange(patients) + 2
    return Design(Cohort(study, table[list(LABELS)], y, TESTS, "abnormal", "normal", rows), 1)


def _one_cohort(patients: int, seed: int) -> Counts:
    design = simulated_design(patients, seed)
    model = design.cotraining_model()
    first, fitted = cross_predict(
        model, design.cohort.X, design.training_labels, design.splits(), 1, return_models=True
    )
    fresh = simulated_design(FRESH_PATIENTS, FRESH_SEEDS + seed).cohort
    fresh_calls = fitted[0].calls(fresh.X).assign(fold=0)
    resampled = resample(design, model, first, SCORED_TESTS)
    return Counts(
        _frame(seed, {key: outcomes.folds for key, outcomes in resampled.items()}),
        _frame(seed, {key: outcomes.halves for key, outcomes in resampled.items()}),
        _frame(seed, {key: count_outcomes(fresh_calls, fresh.y, *key)[None] for key in resampled}),
    )


def _frame(seed: int, outcomes: dict[tuple[str, str], Outcomes]) -> pd.DataFrame:
    rows = [
        (seed, *key, *place, *counts[place].flat)
        for key, counts in outcomes.items()
        for place in np.ndindex(counts.shape[:2])
    ]
    return pd.DataFrame(rows, columns=KEY + CELLS)
