"""From a file's bytes to its text."""

import codecs
from pathlib import Path

from bs4.dammit import UnicodeDammit

from vestibstats.errors import InputError

WIDE = ("utf-16", "utf-32")


def decode(path: Path, encoding: str | None = None) -> str:
    """A file's text. Older encodings cannot be told apart, so only one of them is considered."""
    other = codecs.lookup(encoding or "cp1252").name
    tried = [other] if other.startswith(WIDE) else ["utf-8", other]
    if not (content := path.read_bytes()):
        return ""
    text = UnicodeDammit(content, user_encodings=tried)
    # Past the byte-order mark and the encodings that it was given, the library guesses.
    if text.unicode_markup is None or (
        text.original_encoding not in (*tried, text.detector.sniffed_encoding)
        and text.unicode_markup
    ):
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or {other}. Save it as UTF-8 "
            '(in Excel, "CSV UTF-8"), or name its `encoding` in the study or to `init`.'
        )
    return text.unicode_markup
