"""Change a folder of outputs from one run's files to the next run's: all of them, or none."""

import hashlib
import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from vestibstats.errors import InputError

RESULTS = ("estimates.csv", "predictions.csv", "resamples.csv", "verify.R")
ATTACHMENTS = ("contents.csv", "figures", "tables")
# The files that the last run wrote, with their hashes. No other file is ever removed.
RECORD = ".vestibstats.json"
SUPERSEDED = "superseded"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def replace_outputs(
    source: Path, names: Sequence[str], out: Path, keep_outdated: bool = False
) -> list[Path]:
    """Copy to `out` those of the named files and folders that `source` has, and list them.

    A file in the way that we did not write, or that was edited since, moves to superseded/.
    With `keep_outdated`, so do the last run's files that this run has no successor for.
    """
    names = [name for name in names if (source / name).exists()]
    paths = [path for name in names for path in (source / name, *(source / name).glob("*"))]
    new = {path.relative_to(source).as_posix(): digest(path) for path in paths if path.is_file()}
    if folders := [out / name for name in new if (out / name).is_dir()]:
        raise InputError(f"{folders[0]} is a folder, where a file must go. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    old = _recorded(out)
    present = [name for name in {**old, **new} if (out / name).is_file()]
    hashes = {name: digest(out / name) for name in present}
    kept = [
        name
        for name in present
        if hashes[name] not in (old.get(name), new.get(name)) or (keep_outdated and name not in new)
    ]
    aside = next(path for n in count(1) if not (path := out / SUPERSEDED / str(n)).exists())

    with TemporaryDirectory(dir=out, prefix=".draft-") as folder:
        draft, discarded = Path(folder, "new"), Path(folder, "old")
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
    return [out / name for name in names]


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
