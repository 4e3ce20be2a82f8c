"""A Quarto project that uses vestibstats: its first files, its extension and its results."""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

from vestibstats.errors import InputError
from vestibstats.publish.outputs import PATIENT_FILES, next_numbered
from vestibstats.render.drafts import replacing

EXTENSION = Path(str(files("vestibstats")), "render", "extension")
# Quarto publishes no folder whose name starts with an underscore.
RESULTS_FOLDER = "_results"
SUPERSEDED_FOLDER = "_superseded"
STAMP = "fingerprint.txt"  # in a bundle: what it was computed from

CONFIGURATION = """\
# `quarto render` here analyses the study, if it or its data changed, and writes _output/.
project:
  render: {render}
  output-dir: _output
  pre-render: {prepare}
  post-render: {deliver}

# Every .qmd file in or below this folder can place the results of this study.
vestibstats:
  study: {study}

filters: [vestibstats]
citeproc: true
"""

PARTS = ("report", "supplement")
DOCUMENT = """\
---
metadata-files: [_extensions/vestibstats/report.yml]
format:
  html:
    template: _extensions/vestibstats/report.html
    toc: true
  typst:
    template: _extensions/vestibstats/report.typ
  docx:
    reference-doc: {reference}
---

{{{{< vestibstats {part} >}}}}
"""

IGNORED = (
    f"/{RESULTS_FOLDER}/",
    f"/{SUPERSEDED_FOLDER}/",
    "/_output/",
    "/_extensions/vestibstats/",
    "/.quarto/",
    "**/*.quarto_ipynb",
    *PATIENT_FILES,
)


@dataclass(frozen=True)
class Link:
    """What extension/bundle.lua reads to find a document's results."""

    bundle: str
    source: str = ""  # the study file, from the project's folder
    supplement_apart: bool = False  # another document holds the supplement
    conflict: str | None = None  # why the chapters of a book cannot be made into one file
    tables: Sequence[str] = ()  # the study's data files


def write_project(folder: Path, study_file_name: str) -> list[Path]:
    """Write a project in which `quarto render` gives the study's report. It never overwrites."""
    command = _command()
    environments = sorted(f"!{path.parent.name}/" for path in folder.glob("[!.]*/pyvenv.cfg"))
    contents = {
        "_quarto.yml": CONFIGURATION.format(
            render=json.dumps(["*.qmd", *environments], ensure_ascii=False),
            prepare=_quoted(f"{command} prepare"),
            deliver=_quoted(f"{command} deliver"),
            study=_quoted(study_file_name),
        ),
    }
    reference = _quoted(f"_results/{bundle_name(Path(study_file_name))}/reference.docx")
    contents |= {f"{part}.qmd": DOCUMENT.format(part=part, reference=reference) for part in PARTS}
    for name in [*contents, "_quarto.yaml"]:
        if (folder / name).exists():
            raise InputError(
                f"{folder / name} exists, and init never overwrites. Choose another --out folder."
            )
    install_extension(folder)
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    return [*(folder / name for name in contents), _ignore(folder, IGNORED)]


def keep_out_of_git(project: Path, data: Path) -> Path | None:
    """Have git ignore the data file, if it is in the project or in the repository around it."""
    project, data = project.resolve(), data.parent.resolve() / data.name
    repositories = [folder for folder in project.parents if (folder / ".git").exists()]
    for folder in [project, *repositories[:1]]:
        if data.is_relative_to(folder):
            pattern = re.sub(r"[][*?\\ ]", r"\\\g<0>", data.relative_to(folder).as_posix())
            return _ignore(folder, [f"/{pattern}"])
    return None


def _ignore(folder: Path, patterns: Sequence[str]) -> Path:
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
    _ignore(folder, ["*"])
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


def install_extension(project: Path) -> None:
    """Bring the project's copy up to date. By content, as ours may be read-only."""
    target = project / "_extensions" / "vestibstats"
    target.mkdir(parents=True, exist_ok=True)
    for path in EXTENSION.iterdir():
        copy, content = target / path.name, path.read_bytes()
        if not copy.exists() or copy.read_bytes() != content:
            copy.write_bytes(content)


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


def _quoted(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def _command() -> str:
    """By name if Quarto will find it; by path if this environment is not on the PATH."""
    ours = shutil.which("vestibstats", path=sysconfig.get_path("scripts"))
    found = shutil.which("vestibstats")
    if not ours or (found and Path(found).samefile(ours)):
        return "vestibstats"
    return f'"{Path(ours).as_posix()}"'
