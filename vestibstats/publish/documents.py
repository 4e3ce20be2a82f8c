"""Write a report and its supplement as HTML, PDF and Word, with the Pandoc and Typst in Quarto.

The filters and templates are the extension's. Going without `quarto render` saves most of the time.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from vestibstats import r
from vestibstats.errors import InputError, RenderError
from vestibstats.publish.outputs import ATTACHMENTS
from vestibstats.publish.patient_rows import place_outputs
from vestibstats.publish.project import install_extension
from vestibstats.workers import Workers

if TYPE_CHECKING:
    from vestibstats.result import Result

OLDEST_QUARTO = (1, 9)
HOW_TO_INSTALL = (
    "Install it from https://quarto.org/docs/get-started/ or with "
    "`conda install -c conda-forge quarto`. `vestibstats analyze` works without it."
)
EXTENSION = "_extensions/vestibstats"
PANDOC_OPTIONS = {
    "html": [
        f"--template={EXTENSION}/report.html",
        f"--css={EXTENSION}/report.css",
        f"--css={EXTENSION}/blocks.css",
        "--embed-resources",
        "--mathml",
        "--section-divs",
        "--toc",
        "--toc-depth=2",
    ],
    "pdf": [
        "--to=typst-citations",
        f"--template={EXTENSION}/report.typ",
        f"--include-in-header={EXTENSION}/blocks.typ",
    ],
    "docx": ["--reference-doc=styles.docx"],
}
# report.typ includes these for an author's own callouts and the like. Quarto supplies them.
QUARTO_PARTIALS = ("numbering.typ", "definitions.typ")


def require_quarto() -> str:
    """The path of a Quarto that can render the report."""
    needed = f"The report needs Quarto {'.'.join(map(str, OLDEST_QUARTO))} or later"
    quarto = shutil.which("quarto")
    if not quarto:
        raise InputError(f"{needed}, and there is none on the PATH. {HOW_TO_INSTALL}")
    version = subprocess.run([quarto, "--version"], capture_output=True, text=True).stdout.strip()
    if tuple(int(part) for part in version.split(".") if part.isdecimal()) < OLDEST_QUARTO:
        found = f"is version {version}" if version else "does not start"
        raise InputError(f"{needed}, and {quarto} {found}. {HOW_TO_INSTALL}")
    return quarto


def write_report(result: "Result", out: str | PathLike[str]) -> list[Path]:
    """Write report.* and supplement.* in three formats, with the results, figures and tables."""
    return report_on(lambda: result, Path(out))


def report_on(analyse: Callable[[], "Result"], out: Path, n_jobs: int | None = None) -> list[Path]:
    """As `write_report`. R and the plotting library load in a worker while `analyse` runs."""
    with Workers() as workers:
        workers.submit(r.warm_up)
        workers.submit(_load_plotting)
        result = analyse()
        from vestibstats.publish.study_bundle import write_study_bundle  # slow to import

        study = result.analysis.cohort.study
        workers.n_jobs = n_jobs or study.n_jobs
        return render(partial(write_study_bundle, result, workers=workers), out, study.input_files)


def _load_plotting() -> None:
    import_module("vestibstats.render.figures")


def render(
    write_bundle: Callable[[Path], object], out: Path, inputs: Sequence[Path] = ()
) -> list[Path]:
    """Render the bundle that `write_bundle` puts in the folder given to it."""
    quarto = require_quarto()
    with TemporaryDirectory(prefix="vestibstats-", ignore_cleanup_errors=True) as folder:
        bundle = Path(folder)
        write_bundle(bundle)
        install_extension(bundle)
        for name in QUARTO_PARTIALS:
            (bundle / EXTENSION / name).touch()
        has_supplement = json.loads((bundle / "report.json").read_text("utf-8"))["supplement"]
        parts = ["report", "supplement"] if has_supplement else ["report"]
        documents = [f"{part}.{suffix}" for part in parts for suffix in PANDOC_OPTIONS]
        with ThreadPoolExecutor() as threads:
            list(threads.map(partial(_write_document, quarto, bundle), documents))
        return place_outputs(bundle, [*documents, *ATTACHMENTS], out, inputs)


def _write_document(quarto: str, bundle: Path, document: str) -> None:
    part, suffix = document.split(".")
    written = f"{part}.typ" if suffix == "pdf" else document
    options = [
        "--from=markdown",
        f"--lua-filter={EXTENSION}/standalone.lua",
        f"--metadata-file={EXTENSION}/report.yml",
        f"--metadata=vs-part:{part}",
        f"--output={written}",
    ]
    _run(quarto, "pandoc", [*options, *PANDOC_OPTIONS[suffix]], bundle)
    if suffix == "pdf":
        _run(quarto, "typst", ["compile", written], bundle)


def _run(quarto: str, tool: str, arguments: list[str], folder: Path) -> None:
    # Quarto takes as long to start as its tools take to run. conda tells it where they are.
    own = os.environ.get(f"QUARTO_{tool.upper()}")
    run = subprocess.run(
        [own, *arguments] if own else [quarto, tool, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        raise RenderError(f"`quarto {tool}` failed.\n{run.stdout.strip()}")
    print(run.stdout, end="", file=sys.stderr)
