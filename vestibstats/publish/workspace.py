"""What a Quarto project keeps out of sight: its results, and the files that were set aside."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from vestibstats.publish.outputs import next_numbered
from vestibstats.render.drafts import replacing

# Quarto publishes no folder whose name starts with an underscore.
RESULTS_FOLDER = "_results"
SUPERSEDED_FOLDER = "_superseded"
STAMP = "fingerprint.txt"  # in a bundle: what it was computed from


@dataclass(frozen=True)
class Link:
    """What extension/bundle.lua reads to find a document's results."""

    bundle: str
    source: str = ""  # the study file, from the project's folder
    supplement_apart: bool = False  # another document holds the supplement
    conflict: str | None = None  # why the chapters of a book cannot be made into one file
    tables: Sequence[str] = ()  # the study's data files


def bundle_name(source: Path) -> str:
    """`thyroid` for thyroid.study.yml."""
    return source.stem.removesuffix(".study")


def bundle_folder(project: Path, name: str) -> Path:
    return project / RESULTS_FOLDER / name


def read_stamp(project: Path, name: str) -> str:
    path = bundle_folder(project, name) / STAMP
    return path.read_text() if path.exists() else ""


def stamps(project: Path) -> dict[str, str]:
    """Of every bundle, by its name."""
    return {p.parent.name: p.read_text() for p in (project / RESULTS_FOLDER).glob(f"*/{STAMP}")}


def link_file(project: Path, document: Path) -> Path:
    return project / RESULTS_FOLDER / "_documents" / f"{document}.json"


def write_link(project: Path, document: Path, link: Link) -> None:
    known = {key: value for key, value in asdict(link).items() if value is not None}
    with replacing(link_file(project, document)) as draft:
        draft.write_text(json.dumps(known, ensure_ascii=False), "utf-8")


def read_link(project: Path, document: Path) -> Link | None:
    path = link_file(project, document)
    return _read_link(path) if path.exists() else None


def links(project: Path) -> list[Link]:
    return [_read_link(path) for path in (project / RESULTS_FOLDER / "_documents").rglob("*.json")]


def _read_link(path: Path) -> Link:
    return Link(**json.loads(path.read_text("utf-8")))


def git_ignore(folder: Path, patterns: Sequence[str]) -> Path:
    """Add to the folder's .gitignore the patterns that it lacks."""
    path = folder / ".gitignore"
    present = path.read_bytes() if path.exists() else b""
    lines = [line for line in map(os.fsencode, patterns) if line not in present.splitlines()]
    with path.open("ab") as file:
        if present and not present.endswith(b"\n"):
            file.write(b"\n")
        file.writelines(line + b"\n" for line in lines)
    return path


def private_folder(folder: Path) -> Path:
    """Make a folder that git ignores, whatever the project's own .gitignore says."""
    folder.mkdir(parents=True, exist_ok=True)
    git_ignore(folder, ["*"])
    return folder


def set_aside(project: Path, paths: Sequence[Path], why: str, copy: bool = False) -> None:
    """Move or copy files to a new folder under _superseded/, and say so."""
    if not paths:
        return
    aside = next_numbered(private_folder(project / SUPERSEDED_FOLDER))
    for path in paths:
        steps = [step for step in Path(os.path.relpath(path, project)).parts if step != ".."]
        target = aside.joinpath(*steps)
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copy2 if copy else shutil.move)(path, target)
    names = ", ".join(dict.fromkeys(path.name for path in paths))
    done = "Copied" if copy else "Moved"
    print(f"{done} files {why} to {aside.relative_to(project)}: {names}", file=sys.stderr)
