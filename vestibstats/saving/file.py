"""The JSON file itself: its layout, version and checksum."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from vestibstats.errors import InputError
from vestibstats.render.drafts import replacing

FORMAT, VERSION = "vestibstats model", 1
_OPENING = re.compile(rf'\s*\{{\s*"format"\s*:\s*"{FORMAT}"')
_OPENING_BYTES = 200
CHECKSUM = "sha256"

Document = dict[str, Any]


def is_saved_model(path: Path) -> bool:
    """By its first line, so that a damaged or newer file is recognised too."""
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(_OPENING_BYTES).decode("utf-8-sig", "replace")))


def check_target(out: Path) -> None:
    if out.is_dir() or out.suffix.lower() != ".json":
        raise InputError(f"A model is saved as a JSON file, such as model.json, not as {out}.")
    if out.exists() and not is_saved_model(out):
        raise InputError(f"Saving would overwrite {out}, which is not a saved model. Name another.")


def sealed(content: Document) -> Document:
    document = {"format": FORMAT, "version": VERSION, **content}
    return document | {CHECKSUM: _checksum(document)}


def write(document: Document, out: Path) -> None:
    check_target(out)
    with replacing(out) as draft:
        draft.write_text(_laid_out(document) + "\n", encoding="utf-8", newline="\n")


def read(path: Path) -> Document:
    if not path.is_file():
        raise InputError(f"There is no file {path}. `vestibstats fit` writes a saved model.")
    if not is_saved_model(path):
        raise InputError(
            f"{path} is not a saved model, or its start is damaged. Get a fresh copy, or write "
            "one with `vestibstats fit STUDY --out model.json`."
        )
    try:
        document: Document = json.loads(path.read_text(encoding="utf-8-sig"))
        version, intact = document["version"], document.get(CHECKSUM) == _checksum(document)
        newer = version > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path, "it is cut short or malformed") from None
    if newer:
        raise InputError(
            f"{path} has format version {version}, and this vestibstats reads up to {VERSION}. "
            "Upgrade vestibstats."
        )
    if not intact:
        raise damaged(path, "it was changed after it was saved")
    return document


def damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged: {cause}. Get a fresh copy, or run `vestibstats fit` again."
    )


def _checksum(document: Document) -> str:
    """Of the values, so that a change of line ends or indents does no harm."""
    content = {key: value for key, value in document.items() if key != CHECKSUM}
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _laid_out(value: Any, depth: int = 0) -> str:
    """A line for each key, and for each entry under it."""
    if depth == 2 or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    indent = "  " * depth
    if isinstance(value, list):
        opening, lines, closing = "[", [_laid_out(own, depth + 1) for own in value], "]"
    else:
        lines = [f"{_laid_out(key)}: {_laid_out(own, depth + 1)}" for key, own in value.items()]
        opening, closing = "{", "}"
    body = ",\n".join(f"{indent}  {line}" for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"
