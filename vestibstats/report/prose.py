"""Fixed prose, kept in Markdown files as Jinja templates.

A line `## name` starts each passage, and a blank line starts a new paragraph. Whatever is put
into a passage is printed safely: a `Row` as an estimate with its interval, a whole number with
its commas, a list as "a, b and c", and any other text as plain words, unless it is `Worded`.
"""

import re
from collections.abc import Sequence
from functools import cache
from math import isnan
from numbers import Integral
from pathlib import Path
from typing import Any

import jinja2

from vestibstats import units
from vestibstats.render.document import listed, sentence, text
from vestibstats.results.estimates import Row

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_LIST = 200  # letters


class Worded(str):
    """Markdown that is ready to print."""


def in_prose(row: Row, with_p: bool = False) -> str:
    """`95.6% (717/750; 95% CI 93.9 to 96.9)`, `+1.2 percentage points (95% CI −0.3 to +2.7)`."""
    if not row.estimable:
        return units.NOT_ESTIMABLE
    inside = [] if isnan(row.k) else [f"{units.COUNT(row.k)}/{units.COUNT(row.n)}"]
    if not isnan(row.conf_low):
        level = units.STATED_PERCENT.in_words(row.level)
        inside.append(f"{level} CI {row.unit.limits(row.conf_low, row.conf_high)}")
    if with_p and not isnan(row.p_value):
        inside.append(units.P_VALUE.in_words(row.p_value))
    return row.unit.in_words(row.estimate) + (f" ({'; '.join(inside)})" if inside else "")


def briefly(row: Row) -> str:
    """`95.6% (93.9 to 96.9)`, for where an earlier interval has named the level."""
    limits = "" if isnan(row.conf_low) else f" ({row.unit.limits(row.conf_low, row.conf_high)})"
    return row.unit.in_words(row.estimate) + limits


def counted(number: float, noun: str, plural: str = "") -> str:
    """`1 patient`, `2,439 patients`."""
    return f"{units.COUNT(number)} {noun if number == 1 else plural or noun + 's'}"


def _of_hundred(shares: Sequence[float], noun: str) -> str:
    """`about 96 of every 100 cases`, or a range. Only a range may round to 0 or 100."""
    low, high = (round(100 * share) for share in (min(shares), max(shares)))
    if min(shares) == 1 or max(shares) == 0:
        return f"every {noun}" if low else f"no {noun}"
    count = f"about {low}" if low == high else f"about {low} to {high}"
    count = "more than 99" if low == 100 else "fewer than 1" if high == 0 else count
    return f"{count} of every 100 {noun}s"


def plain_rates(sensitivities: Sequence[Row], specificities: Sequence[Row]) -> Worded:
    """What a test found and how often it was wrong, for a conclusion."""
    found = _of_hundred([row.estimate for row in sensitivities], "case")
    alarms = _of_hundred([1 - row.estimate for row in specificities], "non-case")
    return Prose("shared")("rates", found=Worded(found), alarms=Worded(alarms))


def names(items: Sequence[str], noun: str = "tests") -> str:
    """The names as a list, or their number where a list would swamp the sentence."""
    if len(items) > 1 and sum(map(len, items)) > LONGEST_LIST:
        return f"{len(items)} {noun}"
    unclear = [own for own in items if (" and " in own or "," in own) and not own.startswith("“")]
    return listed([f"“{name}”" if name in unclear else name for name in items])


def capital(words: str) -> str:
    """For the start of a sentence. The other letters stay as they are."""
    return type(words)(words[:1].upper() + words[1:])


def _printed(value: Any) -> str:
    match value:
        case Worded():
            return value
        case Row():
            return in_prose(value)
        case Integral():
            return units.COUNT(int(value))
        case str():
            return text(value)
        case list() | tuple():
            return listed([_printed(item) for item in value])
    raise TypeError(f"A passage cannot print {value!r} without a unit.")


_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, finalize=_printed)
_JINJA.globals["units"] = units
_JINJA.filters.update(
    bare=lambda row: row.unit.in_words(row.estimate),
    briefly=briefly,
    with_p=lambda row: in_prose(row, with_p=True),
    percent=units.PERCENT.in_words,
    stated=units.STATED_PERCENT.in_words,
    points=lambda share: (
        f"{units.STATED_PERCENT(share)} percentage point{'' if share == 0.01 else 's'}"
    ),
    counted=counted,
    names=names,
    capital=capital,
    sentence=sentence,
)


@cache
def _passages(path: Path) -> dict[str, str]:
    _, *parts = re.split(r"^## (\S+)\n", path.read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@cache
def _template(path: Path, name: str) -> jinja2.Template:
    # Paragraphs are marked first, since a condition that prints nothing leaves a blank line too.
    return _JINJA.from_string(_passages(path)[name].strip().replace("\n\n", "\0"))


class Prose:
    """The passages of one file: `Prose("battery")("opening", tests=3)`."""

    def __init__(self, name: str, folder: Path = TEMPLATES, **shared: Any) -> None:
        self.path, self.shared = folder / f"{name}.md", shared

    def __contains__(self, passage: str) -> bool:
        return passage in _passages(self.path)

    def __call__(self, passage: str, /, **values: Any) -> Worded:
        written = _template(self.path, passage).render(self.shared | values)
        paragraphs = (re.sub(r"[ \n]+", " ", own).strip() for own in written.split("\0"))
        # A line break before a condition must not leave a space before the punctuation after it.
        return Worded(re.sub(r" ([,.;:)])", r"\1", "\n\n".join(filter(None, paragraphs))))


def joined(*passages: str) -> Worded:
    """Passages as one paragraph. Blank ones are passed over."""
    return Worded(" ".join(filter(None, passages)))
