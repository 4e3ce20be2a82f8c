"""Parallel work with a progress bar, through joblib so that any of its backends can run it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from math import inf
from time import monotonic
from types import SimpleNamespace
from typing import TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

SECONDS_BETWEEN_LINES = 4
# Short steps can add up to a long wait, so they share one clock unless a pause parts them.
PAUSE_SECONDS = 1
_CLOCK = SimpleNamespace(last_line=-inf, last_item=-inf)


def parallel_map(
    function: Callable[[Item], Outcome],
    items: Iterable[Item],
    n_jobs: int | None,
    description: str | None = None,
    prefer: str = "threads",
) -> list[Outcome]:
    """Apply `function` to each item, keeping their order.

    Threads are the default because the compiled models release the interpreter's lock.
    With a `description`, work that takes a while shows its progress.
    """
    tasks = [delayed(function)(item) for item in items]
    # The matrices are small, and BLAS threads on top of ours would only fight for the cores.
    with threadpool_limits(1, "blas"):
        outcomes = Parallel(n_jobs=n_jobs, prefer=prefer, return_as="generator")(tasks)
        return list(progress(outcomes, description, len(tasks)) if description else outcomes)


def progress(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    """A bar in a terminal. In a log, or under `quarto render`, a line every few seconds."""
    if sys.stderr.isatty():
        yield from tqdm(items, description, total, leave=False, delay=1)
        return
    if monotonic() - _CLOCK.last_item > PAUSE_SECONDS:
        _CLOCK.last_line = monotonic()
    for done, item in enumerate(items, 1):
        _CLOCK.last_item = monotonic()
        if _CLOCK.last_item - _CLOCK.last_line >= SECONDS_BETWEEN_LINES:
            print(f"{description}: {done} of {total}", file=sys.stderr, flush=True)
            _CLOCK.last_line = _CLOCK.last_item
        yield item
