"""Processes beside this one, for work that holds the interpreter's lock: R and the figures."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, Self

from joblib import effective_n_jobs, wrap_non_picklable_objects
from joblib.externals.loky.backend import get_context

from vestibstats.parallel import progress
from vestibstats.tuning import tune_interpreter

MOST_WORKERS = 3  # a report has too few figures to pay for starting more

Task = Callable[[], object]


class Workers:
    """Each worker starts when it is first given something to do."""

    def __init__(self, n_jobs: int = 1) -> None:
        self.n_jobs = n_jobs  # the cores that `share` may use, with this process's own
        self._started: dict[int, ProcessPoolExecutor] = {}
        self._lifeline, self._held_end = Pipe(duplex=False)

    def __enter__(self) -> Self:
        return self

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        """For R's temporary folder, which a worker that is stopped would leave behind."""
        return TemporaryDirectory(prefix="vestibstats-", ignore_cleanup_errors=True)

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            self._held_end.close()
        for worker in self._started.values():
            worker.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
        """Always to the first worker, which keeps whatever its earlier tasks loaded."""
        return _give(self._worker(0), partial(function, *arguments))

    def share(self, tasks: Sequence[Task], description: str) -> None:
        """Do the tasks here, and in each worker as soon as it is free."""
        waiting, finished = SimpleQueue[Task](), SimpleQueue[Future[Any]]()
        for task in tasks:
            waiting.put(task)

        def give_next(worker: ProcessPoolExecutor, last: "Future[Any]") -> None:
            with suppress(Empty):
                if not last.exception():
                    future = _give(worker, waiting.get_nowait())
                    future.add_done_callback(finished.put)
                    future.add_done_callback(partial(give_next, worker))

        further = min(effective_n_jobs(self.n_jobs) - 1, len(tasks) - 1, MOST_WORKERS)
        for worker in map(self._worker, range(further)):
            worker.submit(os.getpid).add_done_callback(partial(give_next, worker))
        for _ in progress(tasks, description, len(tasks)):
            with suppress(Empty):
                if finished.empty():
                    waiting.get_nowait()()
                    continue
            finished.get().result()

    def _worker(self, number: int) -> ProcessPoolExecutor:
        if number not in self._started:
            # Unlike Python's own, loky's processes do not run the user's script again.
            start, given = get_context("loky"), (self._lifeline, self._scratch.name)
            self._started[number] = ProcessPoolExecutor(1, start, _follow, given)
        return self._started[number]


def _give(worker: ProcessPoolExecutor, task: Task) -> "Future[Any]":
    return worker.submit(wrap_non_picklable_objects(task, keep_wrapper=False))


def _follow(lifeline: Connection, scratch: str) -> None:
    """Leave Ctrl-C to the parent, as R would answer it with a traceback, and end when it ends."""

    def end_with_parent() -> None:
        wait([lifeline])
        os._exit(1)

    tune_interpreter()
    os.environ["TMPDIR"] = scratch
    if hasattr(os, "setpgrp"):  # Windows has none
        os.setpgrp()
    Thread(target=end_with_parent, daemon=True).start()
