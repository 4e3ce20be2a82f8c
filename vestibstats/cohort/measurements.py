"""A numeric column's values, with stand-ins that keep the rank of results beyond the range."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from vestibstats.cohort.schema import ColumnRules, CutOff
from vestibstats.tables import laboratory
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.laboratory import Signs
from vestibstats.tables.numbers import Notation, rounded
from vestibstats.tables.spelling import natural_order
from vestibstats.tables.table import Table

# The entry of `X.attrs` that has each marker's `Measurements.reach`, by column.
REACH = "reach"
APART = 1e-9  # of a stand-in: how far it moves so as not to equal a measured value


@dataclass(frozen=True)
class BeyondRange:
    """A column's results that were given as a limit, a word or an infinity."""

    below: int
    above: int
    limits: list[str]  # as the file writes them
    straddling: int = 0  # of those, the limits on both sides of a cut-off. They are indeterminate.


@dataclass(frozen=True, eq=False)
class Measurements:
    """Every array has one entry for each distinct value of the column."""

    numbers: Floats
    side: Floats  # -1 below the range, 1 above it, 0 for a measured value
    straddling: Mask
    extent: tuple[float, float] | None  # of the numbers, without the stand-ins for words
    counts_cycles: bool
    # By stand-in of a limit, the value nearest the measured ones that the result could have had.
    # A cut-off that is chosen later needs it, to tell whether the limit settles a call.
    reach: dict[float, float] = field(default_factory=dict)

    @classmethod
    def read(
        cls, table: Table, column: Column, missing: Mask, rules: ColumnRules, notation: Notation
    ) -> Self:
        present = column.present(missing)
        side, straddling = np.zeros(len(missing)), np.zeros(len(missing), dtype=bool)
        stated = rules.below_range or rules.above_range
        if np.isfinite(column.numbers[present]).all() and not stated:
            numbers = rounded(notation.read(table, column, missing, None))
            cycles = _counts_cycles(column, numbers[present], rules)
            return cls(numbers, side, straddling, _extent(numbers[present], rules), cycles)

        low, high, nothing, undetermined = _words(column, present, rules)
        worded = low | high | nothing | undetermined
        signs = Signs.of(column)
        limits = notation.read(table, column, missing | worded, signs.digits)
        _refuse_shares_among_percentages(table, column, limits, signs.percent & present)
        side = np.where(present & ~worded, signs.side, 0)
        numbers = np.where(side == 0, limits, laboratory.beyond(limits, side))
        known = numbers[present & ~worded]
        cycles = _counts_cycles(column, limits[present & ~worded], rules)
        plausible = laboratory.are_cycle_thresholds(known) and not rules.settled
        if cycles or (plausible and rules.lower and not nothing.any()):
            high, cycles = high | nothing | undetermined, True
        elif undetermined.any() or (plausible and rules.lower):
            raise table.fault(
                column,
                undetermined if undetermined.any() else nothing,
                "could rank above or below the numbers. List it under `above_range` if it means "
                "no amplification, under `below_range` if it is too little to measure, or under "
                "`missing` if the test gave no result.",
            )
        else:
            low = low | nothing
        for cut_off in rules.cut_offs:
            straddling |= _straddles(limits, side, signs.inclusive, cut_off)
        extent = _extent(known, rules)
        # A word must settle a call too, so its stand-in lies beyond the cut-offs as well.
        span = [*(extent or ()), *(cut_off.value for cut_off in rules.cut_offs)] or [0.0]
        floor, ceiling = laboratory.outer_values(min(span), max(span))
        numbers = np.select([low, high, straddling], [floor, ceiling, np.nan], numbers)
        numbers, limited = rounded(numbers), (side != 0) & ~straddling
        if rules.marker:
            alike = limited & np.isin(numbers, numbers[present & (side == 0)])
            numbers = np.where(alike, numbers + side * APART * (np.abs(numbers) + APART), numbers)
        limits = rounded(limits)
        ends = np.where(signs.inclusive, limits, np.nextafter(limits, np.copysign(np.inf, side)))
        reach = dict(zip(numbers[limited].tolist(), ends[limited].tolist(), strict=True))
        side = np.select([low, high], [-1, 1], side)
        return cls(numbers, side, straddling, extent, cycles, reach)

    def beyond_range(self, column: Column, kept: Mask) -> BeyondRange | None:
        """Among the `kept` rows."""
        counts = np.bincount(column.codes[kept], minlength=len(self.side))
        limits = {column.written(value) for value in np.flatnonzero(self.side * counts)}
        if not limits:
            return None
        below, above, straddling = (
            int(counts[values].sum()) for values in (self.side < 0, self.side > 0, self.straddling)
        )
        return BeyondRange(below, above, sorted(limits, key=natural_order), straddling)


def _words(column: Column, present: Mask, rules: ColumnRules) -> tuple[Mask, Mask, Mask, Mask]:
    """The values below the range, those above it, and two kinds of word that could be either."""
    low, high = column.among(rules.below_range), column.among(rules.above_range)
    unnamed = present & ~low & ~high
    return (
        present & low
        | unnamed & (column.matches(laboratory.BELOW_RANGE) | (column.numbers == -np.inf)),
        present & high
        | unnamed & (column.matches(laboratory.ABOVE_RANGE) | (column.numbers == np.inf)),
        unnamed & column.matches(laboratory.NOTHING_FOUND),
        unnamed & column.matches(laboratory.UNDETERMINED),
    )


def _counts_cycles(column: Column, numbers: Floats, rules: ColumnRules) -> bool:
    if rules.settled:
        return rules.counts_cycles
    named = laboratory.named_like_a_cycle_threshold(column.name)
    return named and laboratory.are_cycle_thresholds(numbers)


def _extent(numbers: Floats, rules: ColumnRules) -> tuple[float, float] | None:
    """A further table's words rank as the study's did, unless its own numbers go further."""
    ends = [*(rules.extent or ()), *((numbers.min(), numbers.max()) if len(numbers) else ())]
    return (float(min(ends)), float(max(ends))) if ends else None


def _straddles(limits: Floats, side: Floats, inclusive: Mask, cut_off: CutOff) -> Mask:
    """Whether the true value could lie on either side of the cut-off."""
    passes = side * (cut_off.value - limits) > 0
    equal_goes_with = 1 if cut_off.equal_goes_up else -1
    touches = inclusive & (limits == cut_off.value) & (side == -equal_goes_with)
    return np.asarray(passes | touches)


def _refuse_shares_among_percentages(
    table: Table, column: Column, numbers: Floats, percent: Mask
) -> None:
    """A spreadsheet stores a typed 21% as 0.21, but leaves it alone in a cell of text."""
    bare = ~percent & (column.counts > 0) & (numbers > 0)
    if percent.any() and bare.any() and (numbers[bare] <= 1).all() and (numbers[bare] < 1).any():
        raise table.fault(
            column,
            bare,
            "could be a share or a percentage, since other cells have a % sign. Write them alike.",
        )
