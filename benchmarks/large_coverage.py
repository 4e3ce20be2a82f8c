"""Coverage of the method-level intervals where a cohort is divided and its training sets sampled.

./run python -m benchmarks.large_coverage [PATIENTS [FIRST_SEED]]

A hundred cohorts of a million would take hours. So each limit on size is made a hundredth of its
own, and 10,000 simulated patients stand for a million.
"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from vestibstats.fitting import plan
from vestibstats.models import training
from vestibstats.parallel import progress
from vestibstats.results.calls import PAPER_MAJORITY, PAPER_RUN1, RUN1, RUN2, STACKED
from vestibstats.study.models import LARGE_COHORT
from vestibstats.validation.method_coverage import coverage, intervals_of
from vestibstats.validation.settings import settings
from vestibstats.validation.trials import run_trial

SHRUNK = 100
LIMITS = {
    (owner, name): getattr(owner, name) // SHRUNK
    for owner, names in {
        plan: ("LARGEST_FULLY_REPEATED_COHORT", "LARGE_COHORT", "SMALLEST_CLASS"),
        training: ("MOST_OF_A_CLASS",),
    }.items()
    for name in names
}


def main(patients: int = 10_000, first_seed: int = 301) -> None:
    for (owner, name), limit in LIMITS.items():
        setattr(owner, name, limit)
    models, contrasts = [RUN1, RUN2, STACKED], [(RUN2, RUN1), (STACKED, RUN2)]
    if patients * SHRUNK <= LARGE_COHORT:
        models += [PAPER_RUN1, PAPER_MAJORITY]
        contrasts += [(PAPER_MAJORITY, PAPER_RUN1)]
    own = replace(
        settings(Path("data"))["strong"], patients=patients, models=models, contrasts=contrasts
    )
    seeds = progress(range(first_seed, first_seed + own.cohorts), "Cohorts", own.cohorts)
    found = [intervals_of(own, seed, run_trial(own, seed)) for seed in seeds]
    table = coverage(own, pd.concat(found))
    table = table[(table["versus"] != PAPER_RUN1) | (table["measure"] != "auc")]  # no study has it
    table["width"] = table["median_width"] / table["ideal_width"]
    print(table[["model", "versus", "measure", "truth", "coverage", "width"]].to_string())
    print(table[["coverage", "width"]].describe())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
