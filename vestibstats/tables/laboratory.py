"""Results that laboratories write in place of a plain number: limits, words, titres and so on."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vestibstats.tables.column import Column, Floats, Mask, matches

INFINITE = r"inf|infinity|∞"
_AT_MOST, _AT_LEAST = "<=|=<|≤|≦|</=|< ?or ?=", ">=|=>|≥|≧|>/=|> ?or ?="
_LESS, _MORE = "<|＜|less than|below|under", ">|＞|greater than|more than|above|over"
_SIGN = rf"(?:{_AT_MOST}|{_AT_LEAST}|{_LESS}|{_MORE}) *"
_TITRE = "1 *[:/] *"
_DIGITS = r"[+−-]?[0-9.,][0-9.,'’ \xa0]*(?:e[+-]?[0-9]+)?"
WITH_SIGNS = rf"(?:{_SIGN})?(?:{_TITRE})?{_DIGITS} *%?"

_RANGE = r"(?:the )?(?:\w+ )?(?:range|limit(?: of \w+)?|[lu]?lo[dq])"
BELOW_RANGE = rf"(?:<|below|under) ?{_RANGE}|bdl|blq|blod|bl?loq|oor ?<|[−-](?:{INFINITE})"
ABOVE_RANGE = (
    rf"(?:>|above|over) ?{_RANGE}|alq|au?loq|oor ?>|tntc|too numerous to count"
    rf"|no (?:c[tqp]|amp|amplification)|not amplified|\+?(?:{INFINITE})"
)
# Nothing was found. That is the lowest concentration, but the highest cycle threshold.
NOTHING_FOUND = (
    r"(?:target )?not[ _-]detected|none detected|un-?detect(?:ed|able)|non-?detect(?:ed|able)?|tnd"
    r"|neg\.?|negative|non-? ?reactive|no growth"
)
UNDETERMINED = (
    r"undet\.?|undetermined"  # what PCR machines write, and what people write for unknown
)
RESULT_IN_WORDS = "|".join((WITH_SIGNS, BELOW_RANGE, ABOVE_RANGE, NOTHING_FOUND, UNDETERMINED))
CYCLE_THRESHOLD = r"(.*[^a-z])?(c[tqp]|cycles?|q?pcr)([^a-z].*|values?)?"
MARGIN = 0.1  # of an upper limit, or of a column's range: how far beyond it a stand-in lies


@dataclass(frozen=True, eq=False)
class Signs:
    """What stands around the digits of each distinct value."""

    digits: pa.Array
    side: Floats  # -1 below a limit, 1 above it, 0 for no limit
    inclusive: Mask
    titre: Mask
    percent: Mask

    @classmethod
    def of(cls, column: Column) -> "Signs":
        text = pc.utf8_lower(column.text)
        signed = matches(text, WITH_SIGNS)
        at_most, at_least, less, more = (
            signed & matches(text, f"(?:{sign}).*") for sign in (_AT_MOST, _AT_LEAST, _LESS, _MORE)
        )
        titre = signed & matches(text, f"(?:{_SIGN})?{_TITRE}.*")
        plain = ~np.isnan(column.numbers)
        # Among decimals, 1/4 could be a quarter, and 1:30 a time.
        if column.counts[titre].sum() <= column.counts[plain & (column.numbers != 0)].sum():
            signed, titre = signed & ~titre, np.zeros_like(titre)
        bare = pc.replace_substring_regex(text, f"^(?:{_SIGN})?(?:{_TITRE})?| *%$", "")
        side = ((at_least | more).astype(float) - (at_most | less)) * signed
        percent = signed & matches(text, ".*%")
        return cls(pc.if_else(signed, bare, text), side, at_most | at_least, titre, percent)


def beyond(limits: Floats, side: Floats) -> Floats:
    """Stand-ins for results past these limits: half a lower one, or a tenth above an upper one."""
    step = MARGIN * np.where(limits == 0, 1, np.abs(limits))
    return np.where((side < 0) & (limits > 0), limits / 2, limits + side * step)


def outer_values(lowest: float, highest: float) -> tuple[float, float]:
    """The stand-ins for results that lie beyond every number, at no stated limit."""
    step = MARGIN * (highest - lowest or abs(highest) or 1)
    return lowest / 2 if lowest > 0 else lowest - step, highest + step


def are_cycle_thresholds(numbers: Floats) -> bool:
    """Whether a PCR machine could have given these numbers."""
    return bool(len(numbers) and numbers.max() <= 55 and np.median(numbers) >= 12)


def named_like_a_cycle_threshold(name: str) -> bool:
    return bool(re.fullmatch(CYCLE_THRESHOLD, name, re.IGNORECASE))
