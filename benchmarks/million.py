"""`vestibstats analyze` on a million patients with 97 measures: its time and peak memory."""

from collections.abc import Iterator

from benchmarks.commands import project, run
from benchmarks.timing import Timing

MOST_SECONDS, MOST_GIGABYTES = 226, 5.1


def measure() -> Iterator[Timing]:
    with project(1_000_000) as folder:
        usage = run(folder, "vestibstats analyze study.yml")
    memory = f"{usage.peak_gigabytes:.2f} GB (target {MOST_GIGABYTES})"
    work = f"`vestibstats analyze`, 1,000,000 patients, {memory}"
    yield Timing(work, usage.seconds, "the time aimed at", MOST_SECONDS, 1)
