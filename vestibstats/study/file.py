"""Reading a study file, and saying in the user's terms what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from vestibstats.errors import InputError, did_you_mean
from vestibstats.study.base import Options
from vestibstats.study.kinds import KINDS
from vestibstats.study.options import Study
from vestibstats.tables.decoding import decode

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000  # aliases can make a short file stand for any number
MAX_DEPTH = 10
MOST_PROBLEMS = 5
NULLS = ("", "~", "null", "Null", "NULL")
REQUIRED = {
    "outcome": "Add, for example, `outcome: {column: diagnosis, positive: abnormal}`.",
    "outcome.column": "Name the column that holds the diagnosis.",
    "outcome.positive": "After `positive:`, write the outcome's value that means disease.",
    "model": f"After `model:`, write one of {', '.join(KINDS)}.",
    "tests": 'List each test with its columns, as in `tests: {CALORIC: ["caloric_*"]}`.',
}
SHAPES = {
    "string_type": "must be a single value. Put text with brackets or a colon in quotes",
    "list_type": "must be a list, as in [a, b]",
    "tuple_type": "must be a pair, as in [a, b]",
    "dict_type": "must be a set of `name: value` lines",
    "model_type": "must be a set of `key: value` lines",
    "too_long": "has too many entries",
    "too_short": "is empty or incomplete",
}

Place = tuple[str, ...]


def read_study(path: Path) -> Study:
    """The study, with its paths taken from the file's folder."""
    document = _Document(path.name)
    study = validate_study(document.parse(study_text(path)), path.name, document.lines)
    folder = path.absolute().parent
    style = study.report.citation_style and folder / study.report.citation_style
    if style and not style.is_file():
        raise InputError(f"report.citation_style: there is no file {style}.")
    report = study.report.model_copy(update={"citation_style": style})
    external = {
        name: table.model_copy(update={"data": folder / table.data})
        for name, table in study.external.items()
    }
    data = study.data and folder / study.data
    return study.model_copy(update={"data": data, "external": external, "report": report})


def study_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES or path.suffix.lower() in (".csv", ".xlsx"):
            raise InputError(
                f"{path.name} is not a study file. `vestibstats init` drafts one from a table."
            )
        return "\n".join(decode(path).replace("\u00a0", " ").splitlines()) + "\n"
    except OSError as error:
        near = did_you_mean(path.name, [other.name for other in path.parent.glob("*.y*ml")])
        raise InputError(f"Cannot open the study file {path}: {error.strerror}.{near}") from None


def validate_study(
    options: object, source: str = "The study", lines: Mapping[Place, int] | None = None
) -> Study:
    if not isinstance(options, Mapping):
        raise InputError(
            f"{source} is empty, or is not made of `key: value` lines. "
            "`vestibstats init` drafts a study from a table."
        )
    try:
        return Study.model_validate(options)
    except ValidationError as error:
        problems: dict[Place, str] = {}
        # A misspelt key also leaves a required one missing, so it is reported first.
        for detail in sorted(error.errors(), key=lambda d: d["type"] != "extra_forbidden"):
            place = _place(detail, options)
            line = (lines or {}).get(place)
            where = f"{source}, line {line}" if line else source
            problems.setdefault(place, f"{where}: {_problem(detail, place)}")
        # Where a key may take two forms, the complaint about the form that it has goes deeper.
        deepest = [
            problem
            for place, problem in problems.items()
            if not any(place != other and place == other[: len(place)] for other in problems)
        ]
        raise InputError("\n".join(deepest[:MOST_PROBLEMS])) from None


@dataclass
class _Document:
    """YAML with every value kept as typed, so that `no` and `01` stay what the user wrote."""

    name: str
    lines: dict[Place, int] = field(default_factory=dict)
    values: int = 0

    def parse(self, text: str) -> object:
        try:
            root = yaml.compose(text, Loader=yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
            where = " to ".join(dict.fromkeys(str(mark.line + 1) for mark in marks))
            raise InputError(
                f"{self.name}, line {where}: this is not valid YAML ({error.problem}). Indent "
                'with spaces, close each bracket, and put "quotes" around text that has a colon '
                "or starts with a sign such as *."
            ) from None
        except (yaml.YAMLError, RecursionError):
            raise InputError(f"{self.name} is not a YAML file. Save it as plain text.") from None
        return root and self._value(root, ())

    def _value(self, node: yaml.Node, place: Place) -> object:
        self.values += 1
        if self.values > MAX_VALUES or len(place) > MAX_DEPTH:
            raise InputError(f"{self.name} is too large or too deeply nested to be a study.")
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, str(at))) for at, item in enumerate(node.value)]
        mapping: dict[str, object] = {}
        for key, value in node.value:
            name, line = str(self._value(key, place)), key.start_mark.line + 1
            inner = (*place, name)
            if name in mapping:
                raise InputError(
                    f"{self.name}, line {line}: {'.'.join(inner)} is already set on line "
                    f"{self.lines[inner]}. Keep one of the two."
                )
            self.lines[inner] = line
            empty = isinstance(value, yaml.ScalarNode) and not value.style and value.value in NULLS
            mapping[name] = None if empty else self._value(value, inner)
        return mapping


def _place(detail: ErrorDetails, options: Any) -> Place:
    """The keys that lead to a problem, without the type names that pydantic adds for unions."""
    place = []
    for step in detail["loc"]:
        inner = dict(enumerate(options)) if isinstance(options, list) else options
        if isinstance(inner, Mapping) and step in inner:
            options = inner[step]
        elif detail["type"] != "missing":
            continue
        place.append(str(step))
    return tuple(place)


def _problem(detail: ErrorDetails, place: Place) -> str:
    key, kind, given = ".".join(place), detail["type"], detail["input"]
    context = detail.get("ctx", {})
    if kind == "extra_forbidden":
        return f"{key} is not an option.{_suggestion(place)}"
    if kind == "missing":
        return f"{key} is not filled in. {REQUIRED.get(key, 'It has no default.')}"
    if kind == "value_error":
        return f"{key} {context['error']}".strip()
    if kind == "literal_error":
        choices = context["expected"].split("'")[1::2]
        near = did_you_mean(str(given), choices)
        return f"{key} must be {context['expected']}, not {given!r}.{near}"
    if kind in SHAPES:
        return f"{key} {SHAPES[kind]}."
    return f"{key} {detail['msg'].removeprefix('Input ').split(', unable')[0]}, not {given!r}."


def option_places(section: type[Options] = Study, place: Place = ()) -> list[Place]:
    """Every key of a study file."""
    places = []
    for name, option in section.model_fields.items():
        places.append((*place, name))
        for kind in (option.annotation, *get_args(option.annotation)):
            if isinstance(kind, type) and issubclass(kind, Options):
                places += option_places(kind, (*place, name))
    return places


def _suggestion(place: Sequence[str]) -> str:
    section, name = [step for step in place[:-1] if not step.isdigit()], place[-1]
    known = option_places()
    siblings = [other[-1] for other in known if list(other[:-1]) == section]
    if homes := [".".join(other[:-1]) or "the top level" for other in known if other[-1] == name]:
        return f" It belongs under {' or '.join(homes)}; check the indentation."
    return did_you_mean(name, siblings) or f" The options here are {', '.join(siblings)}."
