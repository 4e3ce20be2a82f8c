"""The pieces that several sections of the supplement are made from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Figure, Section, Table, identifier, walk
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, fraction
from vestibstats.report.prose import Prose, capital
from vestibstats.results import calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import RATES, SENSITIVITY, Measure
from vestibstats.study.options import OVERALL

Part = TypeVar("Part")
Lines = Sequence[Sequence[Cell] | Group]


def prose(brief: Brief, file: str, **shared: Any) -> Prose:
    say = brief.prose("supplement/shared", repeats=brief.analysis.repeats)
    return brief.prose(f"supplement/{file}", first=say("first"), averaged=say("averaged"), **shared)


def present(*parts: Part | None) -> list[Part]:
    return [part for part in parts if part]


def section(name: str, title: str, *blocks: Block | None) -> list[Section]:
    """No section if none of its blocks arises."""
    return [Section(name, title, kept)] if (kept := present(*blocks)) else []


def identifiers(blocks: Sequence[Block]) -> set[str]:
    return {identifier(own) for own in walk(blocks) if isinstance(own, Table | Figure | Section)}


def grouped(groups: Mapping[str, Lines]) -> Lines:
    """A lone group needs no heading."""
    kept = [Group(name, lines) for name, lines in groups.items() if lines]
    return kept[0].rows if len(kept) == 1 else kept


def class_names(brief: Brief) -> dict[Patients, str]:
    """Of the classes that have patients, in plain text."""
    names = {
        Patients.POSITIVE: brief.cohort.positive,
        Patients.NEGATIVE: brief.cohort.negative,
        Patients.UNLABELLED: "unlabelled",
    }
    return {own: capital(name) for own, name in names.items() if brief.count(own)}


def quoted(brief: Brief, model: str, measure: Measure, test: str = OVERALL) -> Row | None:
    """As `brief.row`, for a measure that the model may lack."""
    measured = brief.estimates.get(Family.ACCURACY, model, measure, test)
    return measured and brief.row(model, measure, test)


def co_trained(brief: Brief) -> bool:
    return bool(brief.estimates.select(Family.PSEUDO_LABELS))


def models_by_test(brief: Brief) -> list[str]:
    """Those in which each test has a result of its own. Without pseudo-labels, run2 is run1."""
    rows = brief.estimates.select(Family.ACCURACY, measure=SENSITIVITY)
    models = dict.fromkeys(row.key.model for row in rows if row.key.test != OVERALL)
    return [model for model in models if model != calls.RUN2 or co_trained(brief)]


def run_name(brief: Brief, model: str) -> str:
    """Where a model's single tests are meant, and not its vote."""
    return brief.study.report.names.get(model, model)


def rates(brief: Brief, family: Family, model: str, **key: Any) -> list[Row]:
    return [brief.estimates.one(family, model, measure, **key) for measure in RATES]


def rate_cells(rows: Iterable[Row]) -> list[Cell]:
    return [own for row in rows for own in (fraction(row), cell(row))]


def rates_table(
    name: str, caption: str, stub: str, lines: Lines, level: str, notes: Sequence[str] = ()
) -> Table:
    """Each line is a label, then the `rate_cells` of sensitivity and specificity."""
    header = [stub, *["n/N", f"% ({level} CI)"] * len(RATES)]
    spanners = [("", 1), *((measure.label, 2) for measure in RATES)]
    return Table(name, caption, header, lines, spanners, notes)
