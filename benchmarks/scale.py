"""`analyze` on ten times as many tests."""

from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Timing, best_of
from tests.cohorts import battery
from vestibstats import analyze

STRENGTHS = (1.5, 0.8, 0.0, 0.4, 1.0, 0.0)


def seconds(n_tests: int, repeats: int) -> float:
    study, table = battery({f"T{j}": STRENGTHS[j % len(STRENGTHS)] for j in range(n_tests)})
    del study["folds"], study["repeats"]  # to use the defaults
    return best_of(partial(analyze, study, table), repeats)


def measure() -> Iterator[Timing]:
    narrow = seconds(6, 2)
    yield Timing("`analyze`, 60 tests, 400 patients", seconds(60, 1), "6 tests", narrow, 1 / 12)
