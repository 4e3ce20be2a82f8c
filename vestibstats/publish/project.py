"""A Quarto project that uses vestibstats: its first files, and its extension."""

import json
import re
import shutil
import sysconfig
from importlib.resources import files
from pathlib import Path

from vestibstats.errors import InputError
from vestibstats.publish.outputs import PATIENT_FILES
from vestibstats.publish.workspace import RESULTS_FOLDER, SUPERSEDED_FOLDER, bundle_name, git_ignore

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

IGNORED = (
    f"/{RESULTS_FOLDER}/",
    f"/{SUPERSEDED_FOLDER}/",
    "/_output/",
    "/_extensions/vestibstats/",
    "/.quarto/",
    "**/*.quarto_ipynb",
    *PATIENT_FILES,
)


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
    return [*(folder / name for name in contents), git_ignore(folder, IGNORED)]


def keep_out_of_git(project: Path, data: Path) -> Path | None:
    """Have git ignore the data file, if it is in the project or in the repository around it."""
    project, data = project.resolve(), data.parent.resolve() / data.name
    repositories = [folder for folder in project.parents if (folder / ".git").exists()]
    for folder in [project, *repositories[:1]]:
        if data.is_relative_to(folder):
            pattern = re.sub(r"[][*?\\ ]", r"\\\g<0>", data.relative_to(folder).as_posix())
            return git_ignore(folder, [f"/{pattern}"])
    return None


def install_extension(project: Path) -> None:
    """Bring the project's copy up to date. By content, as ours may be read-only."""
    target = project / "_extensions" / "vestibstats"
    target.mkdir(parents=True, exist_ok=True)
    for path in EXTENSION.iterdir():
        copy, content = target / path.name, path.read_bytes()
        if not copy.exists() or copy.read_bytes() != content:
            copy.write_bytes(content)


def _quoted(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def _command() -> str:
    """By name if Quarto will find it; by path if this environment is not on the PATH."""
    ours = shutil.which("vestibstats", path=sysconfig.get_path("scripts"))
    found = shutil.which("vestibstats")
    if not ours or (found and Path(found).samefile(ours)):
        return "vestibstats"
    return f'"{Path(ours).as_posix()}"'
