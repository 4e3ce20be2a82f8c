"""Parallel work with a progress bar, through joblib so that any of its backends can run it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

SECONDS_BETWEEN_LINES = 4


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
    last_line = monotonic()
    for done, item in enumerate(items, 1):
        if monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            print(f"{description}: {done} of {total}", file=sys.stderr, flush=True)
            last_line = monotonic()
        yield item
