"""From a file's bytes to its text."""

from pathlib import Path

from charset_normalizer import from_bytes

from vestibstats.errors import InputError


def decode(path: Path, encoding: str | None = None) -> str:
    """A file's text. Older encodings cannot be told apart, so only one of them is considered."""
    candidates = ["utf_8", "utf_16", encoding or "cp1252"]
    match = from_bytes(path.read_bytes(), cp_isolation=candidates, threshold=1).best()
    if match is None:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or {candidates[-1]}. Save it as UTF-8 "
            '(in Excel, "CSV UTF-8"), or name its `encoding` in the study or to `init`.'
        )
    return str(match)
