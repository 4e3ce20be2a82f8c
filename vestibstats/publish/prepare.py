"""The steps that Quarto runs before and after it renders a project, in the project's folder.

Authors render all day, so nothing slow is imported unless there is something to compute.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from vestibstats import r
from vestibstats.errors import InputError
from vestibstats.publish.outputs import ATTACHMENTS, RESULTS, replace_outputs
from vestibstats.publish.project import (
    Link,
    bundle_folder,
    bundle_name,
    install_extension,
    link_file,
    read_link,
    write_link,
)
from vestibstats.publish.sources import Source, fingerprint, shortcodes_in, source_of

STAMP = "fingerprint.txt"
WITHOUT_R = " without R"


def prepare() -> None:
    """Bring the results of the documents being rendered up to date; by hand, of all of them."""
    project = Path.cwd()
    if not any(project.glob("_quarto.y*ml")):
        raise InputError(f"{project} has no _quarto.yml. `vestibstats init DATA` drafts one.")
    install_extension(project)
    everything = [
        path
        for path in sorted(Path().rglob("*.qmd"))
        if not any(part.startswith((".", "_")) for part in path.parts)
    ]
    documents = _listed("INPUT") or everything
    supplements = [path for path in everything if "supplement" in shortcodes_in(path)]
    sources: dict[str, Source] = {}
    for document in documents:
        link_file(project, document).unlink(missing_ok=True)
        if not (source := source_of(project, document)):
            continue
        name = bundle_name(source.path)
        if name not in sources:
            sources[name] = source
            _refresh(source, bundle_folder(project, name))
        elif sources[name] != source:
            raise InputError(f"{sources[name].path} and {source.path} need different file names.")
        apart = any(source_of(project, path) == source for path in supplements)
        place = Path(os.path.relpath(source.path, project)).as_posix()
        write_link(project, document, Link(name, place, apart))


def deliver() -> None:
    """Put the results, figures and tables of each full report in a folder beside it.

    This waits for the render, so that a failed one leaves no new results beside an old report.
    """
    project = Path.cwd()
    output_folder = project / os.environ.get("QUARTO_PROJECT_OUTPUT_DIR", "")
    for out in {(project / path).with_suffix("") for path in _listed("OUTPUT")}:
        document = Path(f"{os.path.relpath(out.resolve(), output_folder.resolve())}.qmd")
        link = read_link(project, document)
        if link and "report" in shortcodes_in(project / document):
            bundle = bundle_folder(project, link.bundle)
            replace_outputs(bundle, [*RESULTS, *ATTACHMENTS], out)


def _listed(side: str) -> list[Path]:
    if file := os.environ.get(f"QUARTO_USE_FILE_FOR_PROJECT_{side}_FILES"):
        lines = Path(file).read_text("utf-8")
    else:
        lines = os.environ.get(f"QUARTO_PROJECT_{side}_FILES", "")
    return [Path(line) for line in lines.splitlines()]


def _refresh(source: Source, bundle: Path) -> None:
    # Taken before the work, so that data which change meanwhile are analysed again.
    current = fingerprint(source)
    stamp = (bundle / STAMP).read_text() if (bundle / STAMP).exists() else ""
    # R is slow to start, so it is looked for only if these results went without its check.
    if stamp == current or (stamp == current + WITHOUT_R and not r.available()):
        return
    print(f"Computing the results of {source.path.name}", file=sys.stderr, flush=True)
    bundle.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=bundle.parent, prefix=".draft-") as folder:
        draft = Path(folder, "new")
        draft.mkdir()
        lacks_r = _build(source, draft)
        (draft / STAMP).write_text(current + WITHOUT_R * lacks_r)
        if bundle.exists():
            bundle.replace(Path(folder, "old"))
        draft.replace(bundle)


def _build(source: Source, folder: Path) -> bool:
    """Write the bundle, and say whether it lacks a check that R would have made."""
    from vestibstats.render.bundle import write_bundle

    if source.kind == "published":
        from vestibstats.published import report as published
        from vestibstats.published.estimates import published_estimates, read_figures
        from vestibstats.render.csv_files import write_csv

        write_csv(published_estimates(read_figures(source.path)).frame, folder / "estimates.csv")
        write_bundle(published.build(source.path), folder)
        return False
    if source.kind == "validation":
        from vestibstats.validation.report import outline as validation

        write_bundle(validation.build(source.path), folder)
        return False

    from vestibstats.publish.study_bundle import write_study_bundle
    from vestibstats.result import analyze

    result = analyze(source.path)
    for warning in result.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    return not write_study_bundle(result, folder)
