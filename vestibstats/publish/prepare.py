"""The steps that Quarto runs before and after it renders a project, in the project's folder.

Authors render all day, so nothing slow is imported unless there is something to compute.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from vestibstats import r
from vestibstats.errors import InputError
from vestibstats.publish.outputs import ATTACHMENTS, SHARED_RESULTS, drafting, replace_outputs, turn
from vestibstats.publish.patient_rows import require_safe_project, withdraw
from vestibstats.publish.project import install_extension
from vestibstats.publish.rendered import Rendered
from vestibstats.publish.settings import (
    document_layers,
    project_layers,
    setting,
    shortcodes_in,
    stands_apart,
)
from vestibstats.publish.sources import Source, fingerprint, source_of
from vestibstats.publish.workspace import (
    RESULTS_FOLDER,
    STAMP,
    SUPERSEDED_FOLDER,
    Link,
    bundle_folder,
    bundle_name,
    link_file,
    links,
    private_folder,
    read_link,
    read_stamp,
    write_link,
)

WITHOUT_R = " without R"


def prepare() -> None:
    """Bring the results of the documents being rendered up to date; by hand, of all of them."""
    project, published = _folders()
    with turn(private_folder(project / RESULTS_FOLDER)):
        install_extension(project)
        documents = _listed("INPUT") or _all_documents()
        try:
            sources = {d: source for d in documents if (source := source_of(project, d))}
            tables = [table for source in set(sources.values()) for table in source.patient_tables]
            for document in sources:
                require_safe_project(project, published, document_layers(project, document), tables)
            if stands_apart(project, published):
                withdraw(project, published, tables)
            for name, source in _by_name(sources.values()).items():
                _refresh(source, project, name)
        except BaseException:
            sources = {}  # no document may go on to the earlier results
            raise
        finally:
            _link(project, documents, sources)
        Rendered(project, published).keep_edits(documents)


def deliver() -> None:
    """Put each report's results, figures and tables beside it, and clear what is out of date.

    This waits for the render, so that a failed one leaves no new results beside an old report.
    """
    project, published = _folders()
    with turn(private_folder(project / RESULTS_FOLDER)):
        tables = [project / table for link in links(project) for table in link.tables]
        if stands_apart(project, published):
            withdraw(project, published, tables)
        rendered = Rendered(project, published)
        outputs = [(project / path).resolve() for path in _listed("OUTPUT")]
        outdated = rendered.note(outputs)
        one_each = {path.with_suffix(""): path for path in [*outputs, *outdated]}
        for out, output in one_each.items():
            document = rendered.document_of(output)
            link = document and read_link(project, document)
            if document and link and "report" in shortcodes_in(project / document):
                bundle = bundle_folder(project, link.bundle)
                withdraw(project, out, tables)
                names = [*SHARED_RESULTS, *ATTACHMENTS]
                replace_outputs(bundle, names, out, tables, superseded=project / SUPERSEDED_FOLDER)


def _folders() -> tuple[Path, Path]:
    """The project's folder, and the one that Quarto renders into."""
    project = Path.cwd().resolve()
    if not any(project.glob("_quarto.y*ml")):
        raise InputError(f"{project} has no _quarto.yml. `vestibstats init DATA` drafts one.")
    named = os.environ.get("QUARTO_PROJECT_OUTPUT_DIR")
    named = named or setting(project_layers(project), "project", "output-dir") or ""
    return project, (project / named).resolve()


def _listed(side: str) -> list[Path]:
    if file := os.environ.get(f"QUARTO_USE_FILE_FOR_PROJECT_{side}_FILES"):
        lines = Path(file).read_text("utf-8")
    else:
        lines = os.environ.get(f"QUARTO_PROJECT_{side}_FILES", "")
    return [Path(line) for line in lines.splitlines()]


def _all_documents() -> list[Path]:
    """Quarto passes over names that start with a dot or an underscore."""
    found = []
    for folder, folders, files in os.walk("."):
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        if "pyvenv.cfg" in files:
            folders.clear()
        found += [Path(folder, name) for name in files if not name.startswith((".", "_"))]
    return sorted(path for path in found if path.suffix == ".qmd")


def _by_name(sources: Iterable[Source]) -> dict[str, Source]:
    named: dict[str, Source] = {}
    for source in sources:
        if (other := named.setdefault(bundle_name(source.path), source)) != source:
            raise InputError(f"{other.path} and {source.path} need different file names.")
    return named


def _link(project: Path, documents: list[Path], sources: Mapping[Path, Source]) -> None:
    """Tell the extension where each document's results are."""
    for document in documents:
        if document not in sources:
            link_file(project, document).unlink(missing_ok=True)
    if not sources:
        return
    supplements = [path for path in _all_documents() if "supplement" in shortcodes_in(path)]
    apart = {source_of(project, path) for path in supplements}
    conflict = None
    names = sorted({source.named for source in sources.values()})
    if len(names) > 1 and setting(project_layers(project), "project", "type") == "book":
        conflict = (
            f"this book's chapters name different studies ({', '.join(names)}), and Quarto joins "
            "them into one document for this format. Render it as HTML, or give each study a book."
        )
    for document, source in sources.items():
        name = bundle_name(source.path)
        tables = [str(table) for table in source.patient_tables]
        write_link(project, document, Link(name, source.named, source in apart, conflict, tables))
        _supply_word_styles(project, document, bundle_folder(project, name))


def _supply_word_styles(project: Path, document: Path, bundle: Path) -> None:
    """They go where the document looks for them, even if a profile has changed its study."""
    targets = [bundle / "reference.docx"]
    for layer in document_layers(project, document):
        if name := layer.get("format", "docx", "reference-doc"):
            targets.append((layer.folder / name).resolve())
    for target in targets:
        if (
            target.is_relative_to((project / RESULTS_FOLDER).resolve())
            and target.name == targets[0].name
        ):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle / "styles.docx", target)


def _refresh(source: Source, project: Path, name: str) -> None:
    # Taken before the work, so that data which change meanwhile are analysed again.
    current, stamp = fingerprint(source), read_stamp(project, name)
    # R is slow to start, so it is looked for only if these results went without its check.
    if stamp == current or (stamp == current + WITHOUT_R and not r.available()):
        return
    bundle = bundle_folder(project, name)
    with drafting(bundle.parent) as (draft, discarded):
        lacks_r = _build(source, draft, bundle)
        (draft / STAMP).write_text(current + WITHOUT_R if lacks_r else current)
        if bundle.exists():
            bundle.replace(discarded)
        draft.replace(bundle)


def _build(source: Source, folder: Path, earlier: Path) -> bool:
    """Write the bundle, and say whether it lacks a check that R would have made."""
    from vestibstats.render.bundle import write_bundle

    if source.kind == "study":
        from vestibstats.publish.reuse import write_reusing

        return not write_reusing(source.path, folder, earlier)
    print(f"Computing the results of {source.path.name}", file=sys.stderr, flush=True)
    if source.kind == "published":
        from vestibstats.published import report as published
        from vestibstats.published.estimates import published_estimates, read_figures
        from vestibstats.render.csv_files import write_csv

        write_csv(published_estimates(read_figures(source.path)).frame, folder / "estimates.csv")
        write_bundle(published.build(source.path), folder)
    else:
        from vestibstats.validation.report import outline as validation

        write_bundle(validation.build(source.path), folder)
    return False
