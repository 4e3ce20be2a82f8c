"""A Quarto project that uses vestibstats: its first files, its extension and its results."""

import json
import shutil
import sysconfig
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

from vestibstats.errors import InputError

EXTENSION = Path(str(files("vestibstats")), "render", "extension")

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

IGNORED = """\
# _results/ and _output/ hold predictions.csv, which has a row for each patient.
/_results/
/_output/
/_extensions/vestibstats/
/.quarto/
**/*.quarto_ipynb
"""


@dataclass(frozen=True)
class Link:
    """What extension/bundle.lua reads to find a document's results."""

    bundle: str
    source: str = ""  # the study file, from the project's folder
    supplement_apart: bool = False  # another document holds the supplement
    conflict: str | None = None  # why the chapters of a book cannot be made into one file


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
    if not (folder / ".gitignore").exists():
        contents[".gitignore"] = IGNORED
    install_extension(folder)
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    return [folder / name for name in contents]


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
    return project / "_results" / name


def link_file(project: Path, document: Path) -> Path:
    return project / "_results" / "_documents" / f"{document}.json"


def write_link(project: Path, document: Path, link: Link) -> None:
    path = link_file(project, document)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({k: v for k, v in asdict(link).items() if v is not None}), "utf-8")


def read_link(project: Path, document: Path) -> Link | None:
    path = link_file(project, document)
    return Link(**json.loads(path.read_text("utf-8"))) if path.exists() else None


def _quoted(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def _command() -> str:
    """By name if Quarto will find it; by path if this environment is not on the PATH."""
    ours = shutil.which("vestibstats", path=sysconfig.get_path("scripts"))
    found = shutil.which("vestibstats")
    if not ours or (found and Path(found).samefile(ours)):
        return "vestibstats"
    return f'"{Path(ours).as_posix()}"'
