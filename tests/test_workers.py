import os
import subprocess
import sys
import time
from functools import partial

import pytest

from vestibstats.workers import Workers


def sign(path):
    with path.open("a") as file:
        print(os.getpid(), file=file)


def signers(folder):
    return [path.read_text().split() for path in folder.iterdir()]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_every_task_is_done_once(n_jobs, tmp_path):
    with Workers(n_jobs) as workers:
        workers.share([partial(sign, tmp_path / str(number)) for number in range(30)], "Tasks")
    assert [len(own) for own in signers(tmp_path)] == [1] * 30


def test_one_job_keeps_the_tasks_in_this_process(tmp_path):
    with Workers(1) as workers:
        workers.submit(int).result()
        workers.share([partial(sign, tmp_path / name) for name in "abc"], "Tasks")
    assert signers(tmp_path) == [[str(os.getpid())]] * 3


def test_a_workers_failure_is_raised_here(tmp_path):
    path, here = tmp_path / "tried", os.getpid()

    def task():
        if os.getpid() != here:
            path.touch()
            raise ValueError("no such scale")
        while not path.exists():
            time.sleep(0.01)

    with pytest.raises(ValueError, match="no such scale"), Workers(2) as workers:
        workers.share([task, task], "Tasks")


def test_a_failure_here_does_not_wait_for_a_busy_worker():
    with pytest.raises(KeyError), Workers() as workers:
        workers.submit(int).result()
        workers.submit(time.sleep, 10_000)
        raise KeyError


def test_a_worker_ends_with_a_parent_that_is_killed():
    code = (
        "import os, time; from vestibstats.workers import Workers; workers = Workers(); "
        "workers.submit(int).result(); workers.submit(time.sleep, 10_000); os._exit(3)"
    )
    # The worker shares the pipes, so this returns only when it has ended too.
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 3
