"""Estimates as the cells of a table. The unit is always the estimate's own."""

from collections.abc import Iterable
from math import isnan

from vestibstats import units
from vestibstats.render.cells import Cell, Fraction, Number
from vestibstats.render.document import text
from vestibstats.report.brief import Brief
from vestibstats.results.estimates import Row
from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL


def cell(row: Row | None) -> Cell:
    """The estimate with its interval."""
    return Number(row.estimate, row.unit, row.conf_low, row.conf_high) if row else None


def bare(row: Row | None) -> Cell:
    return Number(row.estimate, row.unit) if row else None


def fraction(row: Row) -> Cell:
    return Fraction(int(row.k), int(row.n))


def size(row: Row) -> Cell:
    """The number of patients behind the estimate."""
    return Number(row.n)


def p_cell(p: float) -> Cell:
    return None if isnan(p) else Number(p, units.P_VALUE)


def heading(measure: Measure, difference: bool = False) -> str:
    """`Sensitivity, %`, or for a difference `Sensitivity, points`."""
    unit = measure.unit.difference if difference else measure.unit
    return ", ".join(filter(None, [measure.label, unit.heading]))


def reasons(rows: Iterable[Row | None]) -> list[str]:
    """A table's note on why some of its cells are not estimable."""
    notes = (row.note for row in rows if row and not row.estimable and row.note)
    causes = dict.fromkeys(note.removeprefix(f"{units.NOT_ESTIMABLE}: ") for note in notes)
    return [f"Not estimable: {text(', or '.join(causes))}."] if causes else []


def run_once(brief: Brief, models: Iterable[str]) -> list[str]:
    """A table's note on those of its models that were too slow to be fitted in every repeat."""
    if (rounds := brief.analysis.resamples) is None or brief.analysis.repeats == 1:
        return []
    fitted = rounds[rounds["repeat"] == brief.analysis.repeats].notna().any()
    once = [brief.phrase(own) for own in models if not fitted.get(f"{own}:{OVERALL}", False)]
    return [brief.prose("supplement/shared")("once", models=once)] if once else []
