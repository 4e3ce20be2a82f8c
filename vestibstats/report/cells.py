"""Estimates as the cells of a table. The unit is always the estimate's own."""

from collections.abc import Iterable
from math import isnan

from vestibstats import units
from vestibstats.render.cells import Cell, Fraction, Number, Tally
from vestibstats.report.brief import Brief
from vestibstats.results.estimates import Row
from vestibstats.results.measures import DISCORDANT, Measure


def cell(row: Row | None) -> Cell:
    """The estimate with its interval."""
    if not row:
        return None
    reason = "" if row.estimable else row.note.removeprefix(f"{units.NOT_ESTIMABLE}: ")
    return Number(row.estimate, row.unit, row.conf_low, row.conf_high, reason)


def bare(row: Row | None) -> Cell:
    return Number(row.estimate, row.unit) if row else None


def fraction(row: Row) -> Cell:
    return Fraction(int(row.k), int(row.n))


def rate_cells(rows: Iterable[Row]) -> list[Cell]:
    """Each share as a fraction, and then with its interval."""
    return [own for row in rows for own in (fraction(row), cell(row))]


def tally(row: Row | None) -> Cell:
    return Tally(int(row.k), int(row.n)) if row and not isnan(row.k) else None


def quartiles(median: Row | None, lower: Row | None, upper: Row | None) -> Cell:
    if not (median and lower and upper and median.estimable):
        return None
    return Number(median.estimate, median.unit, lower.estimate, upper.estimate)


def discordant(brief: Brief, change: Row) -> list[Cell]:
    """Behind a paired difference in a rate: the patients whom each side alone got right."""
    return [bare(brief.beside(change, own)) for own in DISCORDANT[change.key.measure]]


def size(row: Row) -> Cell:
    """The number of patients behind the estimate."""
    return Number(row.n)


def p_cell(p: float) -> Cell:
    return None if isnan(p) else Number(p, units.P_VALUE)


def p_cells(row: Row) -> list[Cell]:
    """As it is, and with Holm's adjustment."""
    return [p_cell(row.p_value), p_cell(row.p_adjusted)]


def heading(measure: Measure, difference: bool = False) -> str:
    """`Sensitivity, %`, or for a difference `Sensitivity, points`."""
    unit = measure.unit.difference if difference else measure.unit
    return ", ".join(filter(None, [measure.label, unit.heading]))
