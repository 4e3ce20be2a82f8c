"""Change a folder of outputs from one run's files to the next run's: all of them, or none."""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from vestibstats.errors import InputError

# These have a row for each patient.
PATIENT_FILES = ("predictions.csv", "resamples.csv", "external-predictions.csv")
SHARED_RESULTS = ("estimates.csv", "verify.R")
RESULTS = (*SHARED_RESULTS, *PATIENT_FILES)
ATTACHMENTS = ("contents.csv", "figures", "tables")
# The files that the last run wrote, with their hashes. No other file is ever removed.
RECORD = ".vestibstats.json"
LOCK = ".vestibstats.lock"
SUPERSEDED = "superseded"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def turn(folder: Path) -> Iterator[None]:
    """Wait until no other run is changing `folder`, and keep the others out meanwhile."""
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        print(f"Waiting for another run in {folder}", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        # A run that was killed outright may have left a draft, with patients' rows in it.
        for draft in list(folder.glob(".draft-*/new")):
            shutil.rmtree(draft.parent)
        yield
    finally:
        lock.release()


@contextmanager
def drafting(folder: Path) -> Iterator[tuple[Path, Path]]:
    """During a `turn`: a folder for new files, and a path for old ones. Both go at the end."""
    with TemporaryDirectory(dir=folder, prefix=".draft-") as name:
        Path(name, "new").mkdir()
        yield Path(name, "new"), Path(name, "old")


def next_numbered(folder: Path) -> Path:
    return next(path for n in count(1) if not (path := folder / str(n)).exists())


def refuse_inputs(out: Path, names: Iterable[str], inputs: Sequence[Path]) -> None:
    """A run must never replace, or move, a table that it reads."""
    for path in (out / name for name in names):
        if path.exists() and any(table.exists() and path.samefile(table) for table in inputs):
            raise InputError(
                f"The study reads {path}, which the results would replace. Choose another --out "
                "folder, or rename that file."
            )


def replace_outputs(
    source: Path,
    names: Sequence[str],
    out: Path,
    inputs: Sequence[Path] = (),
    keep_outdated: bool = False,
    superseded: Path | None = None,
) -> list[Path]:
    """Copy to `out` those of the named files and folders that `source` has, and list them.

    A file in the way that we did not write, or that was edited since, moves to `superseded`.
    With `keep_outdated`, so do the last run's files that this run has no successor for.
    """
    names = [name for name in names if (source / name).exists()]
    paths = [path for name in names for path in (source / name, *(source / name).glob("*"))]
    new = {path.relative_to(source).as_posix(): digest(path) for path in paths if path.is_file()}
    if folders := [out / name for name in new if (out / name).is_dir()]:
        raise InputError(f"{folders[0]} is a folder, where a file must go. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    with turn(out):
        _replace(source, new, out, inputs, keep_outdated, superseded or out / SUPERSEDED)
    return [out / name for name in names]


def _replace(
    source: Path,
    new: dict[str, str],
    out: Path,
    inputs: Sequence[Path],
    keep_outdated: bool,
    superseded: Path,
) -> None:
    old = _recorded(out)
    present = [name for name in {**old, **new} if (out / name).is_file()]
    refuse_inputs(out, present, inputs)
    hashes = {name: digest(out / name) for name in present}
    kept = [
        name
        for name in present
        if hashes[name] not in (old.get(name), new.get(name)) or (keep_outdated and name not in new)
    ]
    aside = next_numbered(superseded)

    with drafting(out) as (draft, discarded):
        for name in new:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, draft / name)
        (draft / RECORD).write_text(json.dumps(new, indent=1), "utf-8")
        leaving = [*present, RECORD] if (out / RECORD).exists() else present
        _move_all(
            [(out / name, (aside if name in kept else discarded) / name) for name in leaving]
            + [(draft / name, out / name) for name in [*new, RECORD]]
        )
    for parent in {(out / name).parent for name in old} - {out}:
        with suppress(OSError):  # it still holds something
            parent.rmdir()
    if kept:
        print(f"Moved {len(kept)} earlier file(s) to {aside}", file=sys.stderr)


def _recorded(out: Path) -> dict[str, str]:
    try:
        record = dict(json.loads((out / RECORD).read_text("utf-8")))
    except (FileNotFoundError, TypeError, ValueError):
        return {}
    inside = out.resolve()
    return {n: h for n, h in record.items() if (out / n).resolve().is_relative_to(inside)}


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """If one move fails, as when Word holds a file open, those before it are undone."""
    begun = []
    try:
        for origin, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((origin, target))
            origin.replace(target)
    except BaseException:
        for origin, target in reversed(begun):
            if not origin.exists():
                target.replace(origin)
        raise
