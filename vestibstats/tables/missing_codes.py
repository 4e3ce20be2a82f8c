"""Numbers and labels that probably stand for no result, though nobody has said so."""

import re

import numpy as np
from numpy.typing import NDArray

from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.spelling import NO_ANSWER, NO_RESULT, value_key, words_of

_NINES = [10**digits - 1 for digits in range(2, 10)]
# The usual codes, and those that are used beside them, such as 998 with 999.
USUAL = np.array([*(n * digit // 9 for n in _NINES for digit in (7, 8, 9)), 99.9, 999.9, 99.99])
BESIDE = np.array([*(n - step for n in _NINES for step in (1, 2, 3, 4)), 66, 666, 6666, 999.99])
HIGH = np.concatenate([USUAL, BESIDE, [7, 8, 9]])
LOW = -np.concatenate([USUAL, BESIDE, np.arange(1, 10)])
LONGEST_SHORT_SCALE = 6
NEAREST = 6  # values, which show how closely a column's numbers follow each other
TAIL = 8  # patients
SPIKE = 3  # times as common as those values
SIGNED_MEASURE = r"phase|asymm|prepond|change|delta|diff|slope|excess|(^|_)[tz]_?score"
_NO_RESULT = "|".join(sorted(phrase for phrase in NO_RESULT if len(phrase) > 3))


def suspect_codes(numbers: Floats, counts: NDArray[np.intp]) -> list[float]:
    """Values that look like codes and stand apart from the rest. Each number has its count."""
    present = ~np.isnan(numbers) & (counts > 0)
    numbers, counts = numbers[present], counts[present]
    if len(numbers) < 2:
        return []
    inside = (np.abs(numbers) == 999) | (np.abs(numbers) == 9999)
    if not (numbers.max() in HIGH or numbers.min() in LOW or inside.any()):
        return []
    values, places = np.unique(numbers, return_inverse=True)
    counts = np.bincount(places, counts).astype(np.intp)
    high, low = (
        _run_length(np.isin(ordered, codes))
        for ordered, codes in ((values[::-1], HIGH), (values, LOW))
    )
    found: list[float] = []
    # The codes at one end must not hide those at the other.
    for size in range(1, high + 1):
        if _apart(values[low:][::-1], counts[low:][::-1], size):
            found += list(values[-size:])
    end = len(values) - len(set(found))
    for size in range(1, low + 1):
        if _apart(values[:end], counts[:end], size):
            found += list(values[:size])
    for at in np.flatnonzero(np.isin(np.abs(values), (999, 9999))):
        around = np.delete(counts, at)[max(at - NEAREST, 0) : at + NEAREST]
        if len(values) > 4 * NEAREST and counts[at] > max(4, SPIKE * around.max()):
            found.append(values[at])
    return sorted(set(map(float, found)))


def codes_outside(
    numbers: Floats, counts: NDArray[np.intp], low: float, high: float
) -> list[float]:
    """The same for further patients, who may be too few to show the range that the study had."""
    spread = high - low
    far = (numbers > high + spread) | (numbers < low - spread)
    coded = np.isin(np.abs(numbers), [*USUAL, *BESIDE]) & far
    coded |= np.isin(numbers, (-1, -7, -8, -9)) & (low >= 0) & (low - numbers > spread / 4)
    apart = [code for code in suspect_codes(numbers, counts) if not low <= code <= high]
    return sorted({*numbers[coded & (counts > 0)].tolist(), *apart})


def could_be_real(name: str, code: float) -> bool:
    """A small negative number is no surprise in a change, an asymmetry or a phase."""
    return -10 < code < 0 and bool(re.search(SIGNED_MEASURE, words_of(name)))


def _run_length(marked: Mask) -> int:
    return int(np.argmin(np.append(marked, False)))


def _apart(values: Floats, counts: NDArray[np.intp], size: int) -> bool:
    """Whether the first `size` values, at one end of a column, are unlike the others."""
    codes, rest = values[:size], values[size:]
    if len(rest) < 2:
        return len(rest) == 1 and rest[0] in (0, 1) and abs(codes[-1]) in USUAL
    times, gap, spread = counts[:size].sum(), abs(codes[-1] - rest[0]), np.ptp(rest)
    if codes[0] == -1 and rest[0] == 1 and times > 1 and not (rest % 1).any():
        return True  # a scale from 1, with nobody at 0
    if gap <= SPIKE * np.median(np.abs(np.diff(rest[:NEAREST]))) - 1e-9:
        return False
    if -10 < codes[0] < 0 <= rest.min():
        # A measure that can be negative thins out towards such a value, and does not stop short.
        reach = int(np.searchsorted(counts[size:].cumsum(), TAIL))
        tail = abs(rest[min(reach, len(rest) - 1)] - rest[0])
        usual = codes[-1] <= -7 or (codes[-1] == -1 and (times > size or gap > spread / 4))
        return bool(usual and (gap > spread / 2 or gap * min(times, 6) > SPIKE * tail))
    if abs(codes[-1]) < 10:
        # A scale ends abruptly, whereas a count thins out.
        short = not (rest % 1).any() and 0 <= rest.min() < rest[0] <= LONGEST_SHORT_SCALE
        abrupt = counts[size] >= max(SPIKE, counts[size:].mean() / (2 if times == 1 else 3))
        return bool(short and abrupt and codes[-1] > 0 and (codes[0] == 9 or times > 1))
    if codes[-1] < 0 <= rest.min():
        return True
    if times == 1 and abs(codes[0]) not in USUAL and abs(codes[0]) < 100:
        return False
    spike = times >= SPIKE * counts[size:][:NEAREST].mean() and gap > spread / 10
    return bool(gap > spread or spike or (abs(codes[-1]) >= 999 and gap > spread / 2))


def suspect_words(column: Column, missing: Mask) -> Mask:
    """Labels such as "Don't know". In plain text, "unknown" may be a finding, so it is left."""
    suspect = np.zeros(len(missing), dtype=bool)
    coded = column.value_labels or column.scale == "ordinal"
    phrases = _NO_RESULT if coded else "|".join(NO_ANSWER)
    worded = np.isnan(column.numbers) | column.among(list(column.value_labels))
    for value in np.flatnonzero(worded & column.present(missing)):
        # A label may join several phrases: "Don't know / Refused".
        parts = re.split(r" *(?:[/,;]| or ) *", value_key(column.shown(value)))
        suspect[value] = any(re.fullmatch(phrases, part) for part in parts)
    return suspect


def impossible_zeros(numbers: Floats, counts: NDArray[np.intp]) -> int:
    """How many zeros a column has, if its other values never come near zero."""
    zeros = int(counts[numbers == 0].sum())
    if zeros < 2:
        return 0
    present = ~np.isnan(numbers) & (numbers != 0) & (counts > 0)
    if present.sum() <= 2 * NEAREST:
        return 0
    low, middle = np.quantile(
        numbers[present], [0.02, 0.5], weights=counts[present], method="inverted_cdf"
    )
    step = np.median(np.diff(np.unique(numbers[present])[:NEAREST]))
    clear = numbers[present].min() > max(SPIKE * step, middle / 5)
    return zeros if low > middle / 4 and clear else 0
