"""Quarto's settings files, read in the order in which Quarto lets them override each other."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from vestibstats.errors import InputError

DEFAULT_OUTPUT_FOLDERS = {"website": "_site", "book": "_book", "manuscript": "_manuscript"}

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SHORTCODE = re.compile(r"(?<!\{)\{\{<\s*vestibstats\s+(\w+)")


@dataclass(frozen=True)
class Layer:
    """The settings of one file. Every value is text, a list or a mapping."""

    file: Path
    folder: Path  # where its paths start from
    values: Any

    def get(self, *keys: str) -> Any:
        found = self.values
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found


def project_layers(project: Path) -> list[Layer]:
    """The first layer that has a setting decides it."""
    profiles = re.findall(r"[^,\s]+", os.environ.get("QUARTO_PROFILE", ""))
    names = ["_quarto.y*ml.local", *(f"_quarto-{name}.y*ml" for name in profiles), "_quarto.y*ml"]
    files = [file for name in names for file in project.glob(name)]
    return [layer for file in files for layer in _layers(file, _text(file))]


def document_layers(project: Path, document: Path) -> list[Layer]:
    """Its front matter, the _metadata.yml of each folder above it, and then the project's."""
    front_matter = _FRONT_MATTER.match(_text(project / document))
    layers = list(_layers(project / document, front_matter[1])) if front_matter else []
    for folder in document.parents:
        for file in (project / folder).glob("_metadata.y*ml"):
            layers += _layers(file, _text(file))
    return layers + project_layers(project)


def setting(layers: list[Layer], *keys: str) -> Any:
    return next((found for layer in layers if (found := layer.get(*keys)) is not None), None)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def output_folders(project: Path) -> set[Path]:
    """The folders that the project publishes, under any profile. Its own folder is not one."""
    layers = [
        layer for file in project.glob("_quarto*.y*ml") for layer in _layers(file, _text(file))
    ]
    names = [layer.get("project", "output-dir") for layer in layers]
    names += [DEFAULT_OUTPUT_FOLDERS.get(str(layer.get("project", "type"))) for layer in layers]
    folders = {(project / str(name)).resolve() for name in names if name}
    return {folder for folder in folders if stands_apart(project, folder)}


def stands_apart(project: Path, output_folder: Path) -> bool:
    """Whether it holds only what is published, and not the project's sources too."""
    return not project.resolve().is_relative_to(output_folder)


def shortcodes_in(document: Path) -> set[str]:
    """The kinds that it uses, such as `report` and `table`."""
    return set(_SHORTCODE.findall(_text(document))) if document.is_file() else set()


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def _layers(file: Path, source: str) -> Iterator[Layer]:
    """The files that it includes, last first, and then itself."""
    own = Layer(file, file.parent, _parsed(file, source))
    names = [*as_list(own.get("metadata-file")), *as_list(own.get("metadata-files"))]
    for included in (file.parent / str(name) for name in reversed(names)):
        if included.is_file():
            yield Layer(included, file.parent, _parsed(included, _text(included)))
    yield own


def _parsed(file: Path, source: str) -> Any:
    # This loader builds only text, lists and mappings, and ignores Quarto's tags, such as !expr.
    try:
        return yaml.load(source, yaml.BaseLoader)
    except yaml.YAMLError as fault:
        raise InputError(f"The settings in {file} are not valid YAML: {fault}") from None
