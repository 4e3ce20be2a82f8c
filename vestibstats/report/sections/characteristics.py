"""The table of patient characteristics by class."""

from math import floor, isnan, log10
from statistics import fmean

from vestibstats.analysis.characteristics import (
    ANALYSIS,
    FEWEST_SUMMARISED,
    LEVEL,
    OTHER_LEVELS,
    QUARTILES,
)
from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Table
from vestibstats.report import numbers
from vestibstats.report.sections.groups import Group, patient_groups

INDENT = "  "
WITHHELD = "–"
CALL_NAMES = {"0": "negative call", "1": "positive call"}


def table(analysis: Analysis) -> Table | None:
    cohort, everyone = analysis.cohort, patient_groups(analysis)
    groups = [group for group in everyone if group.size >= FEWEST_SUMMARISED]
    if not groups:
        return None
    measures: dict[str, list[str]] = {column: [] for column in cohort.X}
    for row in analysis.estimates.select(ANALYSIS, model="all"):
        measures[row.test] += [row.measure] * (row.measure != "missing")

    by_test = len(cohort.tests) > 1 and any(len(of) > 1 for of in cohort.tests.values())
    body: list[list[str]] = []
    for test, columns in cohort.tests.items():
        absent = [0.0] * len(groups)
        if by_test:
            body.append([test])
            absent = [analysis.estimates["missing", g.key, test, "not_taken"].k for g in groups]
            body += _count_line("Test not taken", absent)
        for column in columns:
            rows = {
                measure: [analysis.estimates[ANALYSIS, g.key, column, measure] for g in groups]
                for measure in (*measures[column], "missing")
            }
            missing = [row.estimate - n for row, n in zip(rows.pop("missing"), absent, strict=True)]
            if "median" in rows:
                body.append([cohort.label(column), *_quartile_cells(rows)])
            else:
                body += _level_lines(cohort.label(column), rows, _holds_calls(analysis, test))
            body += _count_line(f"{INDENT}Missing", missing)
    return Table(
        "characteristics",
        "Characteristics of the patients, by reference standard.",
        ["Characteristic", *(group.heading for group in groups)],
        body,
        notes=_notes(body, by_test, [group for group in everyone if group not in groups]),
    )


def _holds_calls(analysis: Analysis, test: str) -> bool:
    study = analysis.cohort.study
    return study.model == "given" and test not in study.given.above | study.given.below


def _count_line(label: str, counts: list[float]) -> list[list[str]]:
    return [[label, *map(numbers.count, counts)]] if any(counts) else []


def _level_lines(label: str, rows: dict[str, list[Row]], calls: bool) -> list[list[str]]:
    lines = []
    for measure, by_group in rows.items():
        name = "other values" if measure == OTHER_LEVELS else measure.removeprefix(LEVEL)
        cells = [
            f"{numbers.count(row.k)} ({numbers.percent(row.estimate)}%)" if row.n else WITHHELD
            for row in by_group
        ]
        lines.append([CALL_NAMES.get(name, name) if calls else name, *cells])
    if len(lines) in (1, 2) and OTHER_LEVELS not in rows:  # the other level is the remainder
        return [[f"{label}{':' if calls else ' ='} {lines[-1][0]}", *lines[-1][1:]]]
    blank = [""] * (len(lines[0]) - 1)
    return [[label, *blank], *([INDENT + name, *cells] for name, *cells in lines)]


def _quartile_cells(rows: dict[str, list[Row]]) -> list[str]:
    by_group = list(zip(*([row.estimate for row in rows[q]] for q in QUARTILES), strict=True))
    style = _style([quartiles for quartiles in by_group if not isnan(quartiles[0])])
    return [
        WITHHELD if isnan(median) else f"{style(median)} ({style(low)} to {style(high)})"
        for median, low, high in by_group
    ]


def _style(by_group: list[tuple[float, ...]]) -> numbers.Format:
    """One format for a line: two digits of the narrowest spread, but no needless zeros."""
    values = [value for quartiles in by_group for value in quartiles]
    largest = max(map(abs, values), default=0)
    spread = min((high - low for _, low, high in by_group if high > low), default=largest or 1)
    if largest >= 1e9 or spread < 1e-6:
        return lambda value: f"{value:.4g}".replace("-", numbers.MINUS)
    most = max(0, 1 - floor(log10(spread)))
    exact = [fmean(abs(round(v, d) - v) < 1e-12 for v in values or [0]) for d in range(most)]
    # A few interpolated quartiles do not earn the whole line its last digit.
    enough = (d for d, share in enumerate(exact) if share >= (0.75 if d == most - 1 else 1))
    digits = next(enough, most)
    return lambda value: numbers.fixed(value, digits)


def _notes(body: list[list[str]], by_test: bool, too_small: list[Group]) -> list[str]:
    notes = [
        "Values are the median (lower to upper quartile) or n (%), among patients with a recorded "
        "value. A characteristic with two levels shows one."
    ]
    if by_test and any(line[0] == f"{INDENT}Missing" for line in body):
        notes.append("“Missing” counts patients who took the test but lack that value.")
    if any(WITHHELD in line[1:] for line in body):
        notes.append(f"A dash marks fewer than {FEWEST_SUMMARISED} recorded values.")
    if too_small:
        notes.append(
            f"A group of fewer than {FEWEST_SUMMARISED} patients has no column of its own."
        )
    return notes
