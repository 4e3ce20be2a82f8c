"""What a document of a Quarto project is about, and the files that its results depend on."""

import hashlib
import re
from dataclasses import dataclass
from importlib.metadata import distribution, version
from pathlib import Path

import yaml

from vestibstats.errors import InputError, did_you_mean
from vestibstats.publish.outputs import digest
from vestibstats.study.file import read_study

KINDS = ("study", "published", "validation")
PACKAGE = Path(__file__).parents[1]

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SHORTCODE = re.compile(r"(?<!\{)\{\{<\s*vestibstats\s+(\w+)")


@dataclass(frozen=True)
class Source:
    kind: str
    path: Path


def source_of(project: Path, document: Path) -> Source | None:
    """From the document's `vestibstats` key, or else from the project's."""
    path = project / document
    front_matter = _FRONT_MATTER.match(_text(path))
    if front_matter and (source := _declared(front_matter[1], path)):
        return source
    settings = next(project.glob("_quarto.y*ml"), None)
    return _declared(_text(settings), settings) if settings else None


def shortcodes_in(document: Path) -> set[str]:
    """The kinds that it uses, such as `report` and `table`."""
    return set(_SHORTCODE.findall(_text(document)))


def fingerprint(source: Source) -> str:
    """Of the contents, never the dates, of everything that the results depend on."""
    inputs = sorted(source.path.rglob("*")) if source.path.is_dir() else [source.path]
    if source.kind == "study":
        study = read_study(source.path)
        inputs += filter(None, [study.data, study.report.citation_style])
    code = sorted(path for path in PACKAGE.rglob("*") if "__pycache__" not in path.parts)
    parts = [f"{path.name} {digest(path)}" for path in [*inputs, *code] if path.is_file()]
    required = distribution("vestibstats").requires or []
    parts += [version(re.split(r"[^\w.-]", line)[0]) for line in required if ";" not in line]
    return hashlib.sha256(repr([source.kind, *parts]).encode()).hexdigest()


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def _declared(settings: str, file: Path) -> Source | None:
    # Composed and not loaded, since Quarto allows tags, such as !expr, that PyYAML refuses.
    try:
        top = yaml.compose(settings, yaml.SafeLoader)
    except yaml.YAMLError as fault:
        raise InputError(f"The settings in {file} are not valid YAML: {fault}") from None
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    entry = next((value for key, value in pairs if key.value == "vestibstats"), None)
    if entry is None:
        return None
    usage = f"{file}: write `vestibstats: {{study: FILE}}`."
    if not isinstance(entry, yaml.MappingNode) or len(entry.value) != 1:
        raise InputError(usage)
    kind, name = (str(node.value) for node in entry.value[0])
    if kind not in KINDS:
        raise InputError(f"{usage} `{kind}` is not known.{did_you_mean(kind, KINDS)}")
    path = file.parent / name
    if not path.exists():
        near = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"{file} names {name}, which does not exist.{near}")
    return Source(kind, path.resolve())
