"""The text of `given.combine`, read by a small grammar of its own. None of it is ever run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.spelling import tidy

LONGEST_RULE, DEEPEST = 2000, 10
EXAMPLES = '"A and B", "A or B", "2 of (A, B, C)", "A then B" or "A then B if negative"'
_WORDS = r"and|or|then|if (?:positive|negative)|[0-9]{1,3} of"


@dataclass(frozen=True)
class AtLeast:
    """Positive if this many parts are. "And" needs them all, and "or" needs one."""

    needed: int
    parts: tuple["Rule", ...]


@dataclass(frozen=True)
class Then:
    """The second is done only after one result of the first, and then gives the call."""

    first: "Rule"
    second: "Rule"
    after_positive: bool


Rule = str | AtLeast | Then  # text is the name of a test's calls


def tests_in(rule: Rule) -> Iterator[str]:
    if isinstance(rule, str):
        yield rule
        return
    for part in rule.parts if isinstance(rule, AtLeast) else (rule.first, rule.second):
        yield from tests_in(part)


def read_rule(option: str, text: str, names: Mapping[str, str]) -> Rule:
    """`names` has each way to write a test, with the name that it stands for."""
    if len(text) > LONGEST_RULE:
        raise InputError(f"{option} is longer than {LONGEST_RULE:,} letters. Shorten it.")
    reader = _Reader(option, list(_tokens(option, tidy(text), names)))
    rule = reader.sequence(0)
    if reader.tokens:
        raise reader.fault()
    return rule


@dataclass(frozen=True)
class _Token:
    text: str
    is_test: bool = False


def _tokens(option: str, text: str, names: Mapping[str, str]) -> Iterator[_Token]:
    """The longest name wins, so a name may hold spaces, brackets or the word "and"."""
    while text := text.lstrip():
        spelt = [(m, own) for own in names if (m := re.match(_spelling(own), text, re.IGNORECASE))]
        word = re.match(rf"[(),]|(?:{_WORDS})(?![^ (),])", text, re.IGNORECASE)
        if spelt:
            found, name = max(spelt, key=lambda own: (own[0].end(), own[1] in own[0][0]))
        if spelt and found.end() >= (word.end() if word else 0):
            yield _Token(names[name], is_test=True)
            text = text[found.end() :]
        elif word:
            yield _Token(word[0].lower())
            text = text[word.end() :]
        else:
            unknown = re.split(rf"[(),]| (?:{_WORDS})\b", text, flags=re.IGNORECASE)[0].strip()
            hint = did_you_mean(unknown, names) or f" Write a rule such as {EXAMPLES}."
            raise InputError(f"{option}: {unknown!r} is not one of the study's tests.{hint}")


def _spelling(name: str) -> str:
    """A name, perhaps in quotes, with a space or an underscore between its words."""
    words = "[ _]".join(map(re.escape, re.split("[ _]", name)))
    return rf"""(["'`]?){words}\1(?![^ (),])"""


@dataclass
class _Reader:
    option: str
    tokens: list[_Token]

    def fault(self) -> InputError:
        place = f"at {self.tokens[0].text!r}" if self.tokens else "at its end"
        return InputError(f"{self.option} cannot be read {place}. Write it as in {EXAMPLES}.")

    def takes(self, word: str) -> bool:
        if found := self.tokens[:1] == [_Token(word)]:
            del self.tokens[0]
        return found

    def expects(self, word: str) -> None:
        if not self.takes(word):
            raise self.fault()

    def sequence(self, depth: int) -> Rule:
        rule = self.together(depth)
        while self.takes("then"):
            depth += 1
            second = self.together(depth)
            after_negative = not self.takes("if positive") and self.takes("if negative")
            rule = Then(rule, second, not after_negative)
        return rule

    def together(self, depth: int) -> Rule:
        parts = [self.single(depth)]
        for word, other in (("and", "or"), ("or", "and")):
            while self.takes(word):
                parts.append(self.single(depth))
            if len(parts) > 1:
                if self.takes(other):
                    raise InputError(
                        f'{self.option} mixes "and" with "or". Add brackets: "(A and B) or C".'
                    )
                return self.at_least(len(parts) if word == "and" else 1, parts)
        return parts[0]

    def single(self, depth: int) -> Rule:
        if depth > DEEPEST:
            raise InputError(f"{self.option} has more than {DEEPEST} levels. Simplify it.")
        if self.tokens and self.tokens[0].is_test:
            return self.tokens.pop(0).text
        needed = None
        if self.tokens and self.tokens[0].text[0].isdecimal():
            needed = int(self.tokens.pop(0).text.split()[0])
        self.expects("(")
        parts = [self.sequence(depth + 1)]
        while needed is not None and self.takes(","):
            parts.append(self.sequence(depth + 1))
        self.expects(")")
        return parts[0] if needed is None else self.at_least(needed, parts)

    def at_least(self, needed: int, parts: list[Rule]) -> AtLeast:
        if len(set(parts)) < len(parts):
            raise InputError(f"{self.option} counts one test twice. Name each once.")
        if not 1 <= needed <= len(parts):
            raise InputError(
                f"{self.option} asks for {needed} of {len(parts)}. Ask for 1 to {len(parts)}."
            )
        return AtLeast(needed, tuple(parts))
