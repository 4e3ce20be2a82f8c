"""Keep the data, and the result files with a row for each patient, out of what Quarto publishes."""

import filecmp
import re
import sys
from collections.abc import Callable, Sequence
from html import unescape
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from vestibstats.errors import InputError
from vestibstats.publish.outputs import PATIENT_FILES, RESULTS, SHARED_RESULTS, replace_outputs
from vestibstats.publish.settings import Layer, as_list, output_folders, setting, stands_apart
from vestibstats.publish.workspace import (
    RESULTS_FOLDER,
    SUPERSEDED_FOLDER,
    private_folder,
    set_aside,
)
from vestibstats.render.drafts import replacing

MECA_MANIFEST = "manifest.xml"
MECA_SOURCES = "source"
_MANIFEST_ITEM = re.compile(
    r'\s*<item\b[^>]*>\s*<instance\b[^>]*href="([^"]*)".*?</item>', re.DOTALL
)


def place_outputs(
    source: Path,
    names: Sequence[str],
    out: Path,
    inputs: Sequence[Path],
    keep_outdated: bool = False,
) -> list[Path]:
    """Copy the named files and the results to `out`, but no patients' rows if it is published."""
    if not (found := publisher(out)):
        return replace_outputs(source, [*names, *RESULTS], out, inputs, keep_outdated)
    project, published = found
    twin = private_folder(project / RESULTS_FOLDER) / "_unpublished"
    twin /= out.resolve().relative_to(published.parent)
    withdraw(project, out, inputs)
    aside = project / SUPERSEDED_FOLDER
    shared = replace_outputs(source, [*names, *SHARED_RESULTS], out, inputs, keep_outdated, aside)
    print(f"Quarto publishes {out}, so the patient-level files go to {twin}", file=sys.stderr)
    return shared + replace_outputs(source, RESULTS, twin, inputs)


def publisher(out: Path) -> tuple[Path, Path] | None:
    """The Quarto project that publishes `out`, and its output folder."""
    out = out.resolve()
    for project in [*out.parents, Path.cwd(), *Path.cwd().parents]:
        for folder in output_folders(project):
            if out.is_relative_to(folder):
                return project, folder
    return None


def require_safe_project(
    project: Path, published: Path, layers: list[Layer], tables: Sequence[Path]
) -> None:
    """Refuse a render that would publish patients' rows, where we could not take them out."""
    if stands_apart(project, published):
        for table in tables:
            if table.resolve().is_relative_to(published):
                raise InputError(
                    f"{table.name} lies in {published.name}/, which Quarto publishes. Move it out "
                    "of there, and give its new place in the study file."
                )
    steps = [step for layer in layers for step in as_list(layer.get("project", "post-render"))]
    if tables and _makes_meca(layers) and not any(str(s).endswith(" deliver") for s in steps):
        raise InputError(
            "Quarto would zip the patients' data into this manuscript's web page. In _quarto.yml, "
            "add `post-render: vestibstats deliver` under `project:`, which takes them out."
        )


def withdraw(project: Path, folder: Path, tables: Sequence[Path]) -> None:
    """Take out of a published folder the patient-level files, and any copy of the `tables`."""
    tables = [table for table in tables if table.is_file()]
    files = [path for path in folder.rglob("*") if path.is_file()]
    copies = [
        path
        for path in files
        if not any(map(path.samefile, tables))
        and (path.name in PATIENT_FILES or any(filecmp.cmp(path, t, shallow=False) for t in tables))
    ]
    set_aside(project, copies, "with patients' rows out of the published folder")
    for archive in files:
        if archive.suffix == ".zip" and archive not in copies:
            _clear_meca(archive, {table.name for table in tables})


def _makes_meca(layers: list[Layer]) -> bool:
    """A manuscript project archives its whole folder if it has a JATS format, or is asked to."""
    if setting(layers, "project", "type") != "manuscript":
        return False
    asked = setting(layers, "manuscript", "meca-bundle")
    if asked is not None:
        return str(asked).lower() != "false"
    return any("jats" in name for layer in layers for name in _format_names(layer))


def _format_names(layer: Layer) -> list[str]:
    formats = layer.get("format")
    return list(formats) if isinstance(formats, dict) else as_list(formats)


def _clear_meca(archive: Path, table_names: set[str]) -> None:
    """Drop every data file among a MECA archive's sources, since any may hold patients."""
    if not is_zipfile(archive):
        return
    with ZipFile(archive) as old:
        names = old.namelist()
    if MECA_MANIFEST not in names:
        return

    from vestibstats.tables.readers import FORMATS  # slow to import

    suffixes = set(FORMATS) - {".txt"}  # requirements.txt belongs there

    def is_private(name: str) -> bool:
        path = PurePosixPath(name.replace("\\", "/"))
        return path.parts[:1] == (MECA_SOURCES,) and (
            path.suffix.lower() in suffixes
            or path.name in table_names
            or not {RESULTS_FOLDER, SUPERSEDED_FOLDER}.isdisjoint(path.parts)
        )

    if any(map(is_private, names)):
        _rewrite(archive, is_private)
        print(f"Took the data files out of {archive.name}", file=sys.stderr)


def _rewrite(archive: Path, is_private: Callable[[str], bool]) -> None:
    with (
        replacing(archive) as draft,
        ZipFile(archive) as old,
        ZipFile(draft, "w", ZIP_DEFLATED) as new,
    ):
        for member in old.infolist():
            if member.filename == MECA_MANIFEST:
                manifest = _MANIFEST_ITEM.sub(
                    lambda item: "" if is_private(unescape(item[1])) else item[0],
                    old.read(member).decode(),
                )
                new.writestr(member, manifest)
            elif not is_private(member.filename):
                new.writestr(member, old.read(member))
