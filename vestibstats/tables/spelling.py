"""When two spellings of a name or of a value mean the same."""

import re
import unicodedata

import yaml

MISSING = ("", "na", "n/a", "nan", "#n/a", "null", "#null!", "?", ".")
YES = frozenset({"yes", "y", "true", "t", "1", "checked"})
NO = frozenset({"no", "n", "false", "f", "0", "unchecked"})
# These may mean missing, but are never assumed to: a dash can also be a negative result.
NO_ANSWER = frozenset(
    {"don't know", "don’t know", "dont know", "do not know", "no answer", "not answered", "refused"}
    | {"no response", "prefer not to say", "prefer not to answer", "declined", "not ascertained"}
)
NO_RESULT = NO_ANSWER | frozenset(
    {"not applicable", "not assessed", "not measured", "not recorded", "not performed", "not known"}
    | {"-", "--", "–", "nd", "n.d", "n/d", "not done", "not tested", "not available", "missing"}
    | {"unknown", "unsure", "uncertain", "unclear", "undetermined", "indeterminate", "pending"}
)
NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
INVISIBLE = "\0\u200b\u2060\ufeff\u00ad"

_WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE)


def tidy(text: str) -> str:
    """The text as a person sees it: composed accents, single spaces, nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_WITHOUT_INVISIBLE)).split())


def name_key(name: str) -> str:
    """Equal for names that differ in letter case, or in a space for an underscore."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace(" ", "_")


def words_of(name: str) -> str:
    """A name with an underscore between its words, however they were joined: pt.lastName."""
    return re.sub(r"[_.:/ -]+", "_", name_key(re.sub("(?<=[a-z])(?=[A-Z])", "_", name)))


def number_text(number: float) -> str:
    return f"{number + 0.0:.0f}" if number.is_integer() else f"{number:.12g}"


def value_text(text: str) -> str:
    """A value in print, with 1, 1.0, 1,0 and 01 all written as 1."""
    text = tidy(text)
    digits = re.sub(r",0{1,2}$", "", text.replace("−", "-"))
    # Codes longer than a float holds exactly are left as they are.
    exact = re.fullmatch(NUMBER, digits) and not re.fullmatch(r"[0-9]{16,}", digits)
    return number_text(float(digits)) if exact else text


def exact_text(text: str) -> str:
    """A value as written, but for the .0 that programs add to whole numbers."""
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", tidy(text))


def value_key(text: str) -> str:
    """Equal for values that differ in letter case, a final full stop or a number's form."""
    folded = unicodedata.normalize("NFKC", value_text(text)).casefold()
    return folded.removesuffix(".") or folded


def natural_order(text: str) -> tuple[list[tuple[str, float]], str]:
    """A sort key that puts trial_2 before trial_10, whatever the letter case."""
    parts = re.findall(r"([^0-9]*)([0-9]+(?:\.[0-9]+)?)?", name_key(text))
    return [(word, float(digits or -1)) for word, digits in parts], text


def quoted(values: list[str], most: int = 8) -> str:
    """A short list for a message."""
    shown = [repr(value if len(value) <= 60 else value[:57] + "...") for value in values[:most]]
    return ", ".join(shown) + (f" and {len(values) - most:,} more" if len(values) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def yaml_text(text: str) -> str:
    """Bare where every YAML reader would take it as this text or number, and quoted otherwise."""
    if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", text):
        return text
    if re.fullmatch(r"[^\W\d]([\w ./-]*\w)?", text) and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**6).strip()


def yaml_list(key: str, items: list[str]) -> str:
    return f"{yaml_text(key)}: [{', '.join(map(yaml_text, items))}]"
