"""Tables, with their captions and notes taken from the templates."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from vestibstats.render.cells import Cell, Group, Number, cells_of
from vestibstats.render.document import Table, text
from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose
from vestibstats.results.measures import RATES, Measure
from vestibstats.study.options import OVERALL

Item = TypeVar("Item")
Line = list[Cell]
Body = Sequence[Sequence[Cell] | Group]
# Each is a column's heading, or a spanner with the headings of the columns under it.
Header = Sequence[str | tuple[str, Sequence[str]]]


def table(
    say: Prose,
    name: str,
    header: Header,
    body: Body,
    /,
    *,
    passage: str = "",
    notes: Sequence[str] = (),
    explain: bool = False,
    text_columns: int = 1,
    **values: Any,
) -> Table | None:
    """None if there are no lines.

    The caption is the passage of the table's name, unless `passage` names another. The notes are
    that name's `-note` passage if there is one, then `notes`, and then, if `explain`, why some
    cells are not estimable. `values` go into both passages.
    """
    if not body:
        return None
    caption = passage or name
    first = [say(f"{caption}-note", **values)] if f"{caption}-note" in say else []
    every = [*first, *notes, *(reasons(cells_of(body)) if explain else ())]
    made = spanned_table(name, say(caption, **values), header, body, every)
    return replace(made, text_columns=text_columns)


def spanned_table(
    name: str, caption: str, header: Header, body: Body, notes: Sequence[str] = ()
) -> Table:
    """Neighbouring columns that have no spanner share a blank one."""
    spans = [("", [own]) if isinstance(own, str) else own for own in header]
    columns = [column for _, below in spans for column in below]
    spanners: list[tuple[str, int]] = []
    for spanned, run in groupby(spans, lambda span: bool(span[0])):
        widths = [(words, len(below)) for words, below in run]
        spanners += widths if spanned else [("", len(widths))]
    shown = spanners if any(words for words, _ in spanners) else []
    return Table(name, caption, columns, body, shown, notes)


def groups(headed: Mapping[str, Body]) -> list[Group]:
    """Those that have lines."""
    return [Group(heading, lines) for heading, lines in headed.items() if lines]


def grouped(headed: Mapping[str, Body]) -> Body:
    """As `groups`, but a lone group needs no heading."""
    kept = groups(headed)
    return kept[0].rows if len(kept) == 1 else kept


def by_rate(line: Callable[[Measure, Item], Line], items: Collection[Item]) -> list[Group]:
    """A line for each item under sensitivity, and again under specificity."""
    return groups({rate.label: [line(rate, item) for item in items] for rate in RATES})


def rates_header(stub: str, level: str) -> Header:
    """Over a label, and then the `rate_cells` of sensitivity and specificity."""
    return [stub, *((rate.label, ["n/N", f"% ({level} CI)"]) for rate in RATES)]


def reasons(cells: Iterable[Cell]) -> list[str]:
    """A table's note on why some of its cells are not estimable."""
    causes = dict.fromkeys(own.reason for own in cells if isinstance(own, Number) and own.reason)
    return [f"Not estimable: {text(', or '.join(causes))}."] if causes else []


def run_once(brief: Brief, models: Iterable[str]) -> list[str]:
    """A table's note on those of its models that were too slow to be fitted in every repeat."""
    if (rounds := brief.analysis.resamples) is None or brief.repeats == 1:
        return []
    fitted = rounds[rounds["repeat"] == brief.repeats].notna().any()
    once = [brief.phrase(own) for own in models if not fitted.get(f"{own}:{OVERALL}", False)]
    return [brief.prose("shared")("once", models=once)] if once else []
