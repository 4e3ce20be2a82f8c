"""What a document of a Quarto project is about, and the files that its results depend on."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import distribution, version
from pathlib import Path

from vestibstats.errors import InputError, did_you_mean
from vestibstats.publish.outputs import digest
from vestibstats.publish.settings import Layer, document_layers
from vestibstats.study.file import read_study

KINDS = ("study", "published", "validation")
PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Source:
    kind: str
    path: Path
    named: str = field(compare=False)  # as the settings spell it, from the project's folder

    @property
    def patient_tables(self) -> list[Path]:
        return read_study(self.path).input_files if self.kind == "study" else []


def source_of(project: Path, document: Path) -> Source | None:
    """From the `vestibstats` key that applies to the document."""
    for layer in document_layers(project, document):
        if layer.get("vestibstats") is not None:
            return _declared(layer, project)
    return None


def fingerprint(source: Source) -> str:
    """Of everything that the results and their wording depend on."""
    files = sorted(source.path.rglob("*")) if source.path.is_dir() else [source.path]
    if source.kind == "study":
        study = read_study(source.path)
        files += filter(None, [*study.input_files, study.report.citation_style])
    return fingerprint_of(source.kind, files)


def fingerprint_of(settings: object, files: Iterable[Path]) -> str:
    """Of these, our code and our libraries' versions. A file counts by content, never by date."""
    code = sorted(path for path in PACKAGE.rglob("*") if "__pycache__" not in path.parts)
    parts = [f"{path.name} {digest(path)}" for path in [*files, *code] if path.is_file()]
    required = distribution("vestibstats").requires or []
    parts += [version(re.split(r"[^\w.-]", line)[0]) for line in required if ";" not in line]
    return hashlib.sha256(repr([settings, *parts]).encode()).hexdigest()


def _declared(layer: Layer, project: Path) -> Source:
    entry = layer.get("vestibstats")
    usage = f"{layer.file}: write `vestibstats: {{study: FILE}}`."
    if not isinstance(entry, dict) or len(entry) != 1:
        raise InputError(usage)
    ((kind, name),) = entry.items()
    if kind not in KINDS:
        raise InputError(f"{usage} `{kind}` is not known.{did_you_mean(kind, KINDS)}")
    if not isinstance(name, str) or not name:
        raise InputError(usage)
    path = layer.folder / name
    if not path.exists():
        near = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"{layer.file} names {name}, which does not exist.{near}")
    named = name if Path(name).is_absolute() else os.path.relpath(path, project)
    return Source(kind, path.resolve(), Path(named).as_posix())
