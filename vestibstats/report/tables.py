"""The tables that several sections share."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan

from vestibstats.analysis.findings import Estimates, Row
from vestibstats.render.document import Table, text
from vestibstats.report import numbers
from vestibstats.report.measures import MEASURES

# An analysis, a model and a test: the start of a key, which a measure completes.
Source = tuple[str, str, str]
# The lines of a table: a label and its source, or a label and None for a heading.
Lines = Sequence[tuple[str, Source | None]]

PRIMARY = ("sensitivity", "specificity")


def interval_heading(row: Row, unit: str = "%") -> str:
    return f"{unit} ({numbers.stated(row.level)} CI)"


def reasons(rows: Iterable[Row]) -> list[str]:
    """A table's note on why some of its cells are not estimable."""
    causes = dict.fromkeys(row.note for row in rows if isnan(row.estimate) and row.note)
    causes = dict.fromkeys(cause.removeprefix("not estimable: ") for cause in causes)
    return [f"Not estimable: {text(', or '.join(causes))}."] if causes else []


def sensitivity_specificity_table(
    estimates: Estimates,
    name: str,
    caption: str,
    stub: str,
    lines: Lines,
    notes: Sequence[str] = (),
    measures: Sequence[str] = PRIMARY,
) -> Table:
    """A line for each source, with the counts and interval of each of `measures`."""
    body, shown = [], []
    for label, source in lines:
        rows = [estimates[(*source, measure)] for measure in measures] if source else []
        shown += rows
        body.append([label, *(c for r in rows for c in (numbers.fraction(r), numbers.cell(r)))])
    return Table(
        name,
        caption,
        [stub, *["n/N", interval_heading(shown[0])] * len(measures)],
        body,
        [("", 1), *((MEASURES[measure].name, 2) for measure in measures)],
        [*notes, *reasons(shown)],
    )


def measures_table(
    estimates: Estimates,
    name: str,
    caption: str,
    columns: Mapping[str, Source],
    notes: Sequence[str] = (),
) -> Table:
    """A line for each measure and a column for each source; four columns fit a page."""
    body, shown = [], []
    for key, measure in MEASURES.items():
        rows = [estimates.get((*source, key)) for source in columns.values()]
        if any(rows):
            shown += [row for row in rows if row]
            cells = [numbers.cell(row, measure.style) if row else "–" for row in rows]
            body.append([measure.heading, *cells])
    remarks = [f"Parentheses hold {numbers.stated(shown[0].level)} confidence intervals."]
    remarks += {
        f"The stated prevalence is {numbers.stated(row.prevalence)}."
        for row in shown
        if not isnan(row.prevalence)
    }
    note = " ".join([*remarks, *notes])
    return Table(name, caption, ["Measure", *columns], body, notes=[note, *reasons(shown)])


def paired_table(
    estimates: Estimates,
    name: str,
    caption: str,
    stub: str,
    lines: Sequence[tuple[str, Source]],
    sides: tuple[str, str],
    notes: Sequence[str] = (),
) -> Table:
    """Rows from `analysis.paired`; `sides` names the first and the second of each pair."""
    shown = [estimates[(*source, measure)] for _, source in lines for measure in PRIMARY]
    adjusted = any(not isnan(row.p_adjusted) for row in shown)
    body: list[list[str]] = []
    for measure in PRIMARY:
        body.append([MEASURES[measure].name])
        for label, source in lines:
            row = estimates[(*source, measure)]
            alone = [estimates[(*source, f"{measure}_{s}_only")] for s in ("first", "second")]
            body.append(
                [
                    label,
                    numbers.count(row.n),
                    *(numbers.count(side.estimate) for side in alone),
                    numbers.cell(row, numbers.points),
                    *p_cells(row, adjusted),
                ]
            )
    header = [stub, "N", *sides, interval_heading(shown[0], "Difference, points"), "p"]
    header += ["Holm p"] * adjusted
    spanners = [("", 2), ("Right only by", 2), ("", len(header) - 4)]
    remarks = [*notes, *reasons(shown)]
    if any("disagree" in row.note for row in shown):
        remarks.append("† The interval and the test disagree; read the result as borderline.")
    return Table(name, caption, header, body, spanners, remarks)


def further_comparisons_table(
    estimates: Estimates, name: str, caption: str, lines: Sequence[tuple[str, Source]]
) -> Table:
    """The rows that `paired_rows(full=True)` adds, under a heading for each labelled line."""
    body, shown = [], []
    for label, source in lines:
        body += [[label]] * bool(label)
        for key in ("ppv", "npv", "youden", "auc"):
            if (*source, key) in estimates:
                row, measure = estimates[(*source, key)], MEASURES[key]
                share = measure.style is numbers.percent
                change = numbers.cell(row, numbers.points if share else numbers.coefficient_change)
                body.append([measure.name + ", points" * share, change, *p_cells(row, False)])
                shown.append(row)
    header = ["Measure", interval_heading(shown[0], "Difference"), "p"]
    notes = ["These comparisons are secondary and are not adjusted.", *reasons(shown)]
    return Table(name, caption, header, body, notes=notes)


def p_cells(row: Row, adjusted: bool) -> list[str]:
    """The p-value and, in a table that has them, the adjusted one."""
    values = [row.p_value, row.p_adjusted][: 1 + adjusted]
    cells = ["–" if isnan(p) else numbers.p_value(p) for p in values]
    cells[0] += "†" * ("disagree" in row.note)
    return cells
