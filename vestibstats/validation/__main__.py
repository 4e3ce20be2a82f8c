"""Make the files in data/validation/ that the validation report is written from."""

import argparse
from pathlib import Path

import pandas as pd

from vestibstats.validation.method_coverage import coverage, simulate_intervals
from vestibstats.validation.procedures import measure_procedures
from vestibstats.validation.settings import settings

STEPS = {
    "method": "simulate the method-level intervals, and rewrite their sample",
    "sample": "rewrite only the sample: the first cohort of each setting, which a test reruns",
    "procedures": "score every other procedure",
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m vestibstats.validation", description=__doc__)
    steps = "; ".join(f"{name}: {purpose}" for name, purpose in STEPS.items())
    parser.add_argument("steps", nargs="+", choices=STEPS, help=steps)
    parser.add_argument("--folder", type=Path, default=Path("data/validation"))
    parser.add_argument("--data", type=Path, default=Path("data"), help="holds hypothyroid.csv")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; results do not change")
    options = parser.parse_args(arguments)
    folder, data, jobs = options.folder, options.data, options.jobs
    if "method" in options.steps:
        scored = [
            coverage(own, simulate_intervals(data, name, own.seeds, jobs))
            for name, own in settings(data).items()
        ]
        write(pd.concat(scored), folder / "method.csv")
    if {"method", "sample"} & set(options.steps):
        first = [simulate_intervals(data, name, [1], 1) for name in settings(data)]
        write(pd.concat(first), folder / "method_sample.csv")
    if "procedures" in options.steps:
        write(measure_procedures(jobs), folder / "procedures.csv")


def write(frame: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    frame.round(6).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
