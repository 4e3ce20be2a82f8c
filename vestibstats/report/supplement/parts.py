"""The tables that fitted models and given tests both have, and who gets a line in them."""

from collections.abc import Mapping, Sequence

from vestibstats.render.cells import Tally
from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, heading
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Header, Line, grouped, table
from vestibstats.report.topics.subjects import Subject
from vestibstats.results import calls, measures, quantities
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import RATES, SENSITIVITY, Measure
from vestibstats.study.options import OVERALL

COUNTS = (measures.TP, measures.FN, measures.FP, measures.TN)
TWO_BY_TWO = (*COUNTS, measures.LR_POSITIVE, measures.LR_NEGATIVE)
BOUNDS = {Family.WORST_CASE: "Worst case", Family.BEST_CASE: "Best case"}
SHARES = (quantities.DETECTED, quantities.CLEARED, quantities.FALSE_ALARMS)


def models_by_test(brief: Brief) -> list[str]:
    """Those in which each test has a result of its own. Without pseudo-labels, run2 is run1."""
    rows = brief.estimates.select(Family.ACCURACY, measure=SENSITIVITY)
    models = dict.fromkeys(row.key.model for row in rows if row.key.test != OVERALL)
    return [model for model in models if model != calls.RUN2 or brief.co_trained]


def run_name(brief: Brief, model: str) -> str:
    """Where a model's single tests are meant, and not its vote."""
    return brief.study.report.names.get(model, model)


def measures_table(
    say: Prose,
    name: str,
    stub: str,
    subjects: Sequence[Subject],
    columns: Sequence[Measure],
    family: Family | None = None,
    notes: Sequence[str] = (),
) -> Table | None:
    """From one family of estimates, or else from those that the report quotes."""
    lines: list[Line] = []
    for subject in subjects:
        rows = [subject.row(family, own) if family else subject.quoted(own) for own in columns]
        if any(rows):
            fixed = subject.model == calls.ALL_POSITIVE  # its figures follow from its definition
            cells = (bare(row) if fixed and row and row.estimable else cell(row) for row in rows)
            lines.append([subject.name, *cells])
    return table(say, name, [stub, *map(heading, columns)], lines, notes=notes, explain=True)


def bounds(say: Prose, stub: str, subjects: Sequence[Subject]) -> Table | None:
    """Accuracy had every unlabelled patient's result been wrong, and had every one been right."""
    lines: list[Line] = [
        [subject.name, *(cell(subject.row(case, own)) for own in RATES for case in BOUNDS)]
        for subject in subjects
        if subject.row(Family.WORST_CASE, SENSITIVITY)
    ]
    header: Header = [stub, *((heading(own), list(BOUNDS.values())) for own in RATES)]
    return table(say, "bounds", header, lines)


def whole_cohort(
    say: Prose, stub: str, headed: Mapping[str, Sequence[Subject]], everyone: bool
) -> Table | None:
    """Unless `everyone`, only the models and tests that left somebody unclassified."""
    body: dict[str, list[Line]] = {title: [] for title in headed}
    for title, subjects in headed.items():
        for subject in subjects:
            labelled, judged = subject.brief.count(Patients.LABELLED), subject.classified
            shares = [cell(subject.row(Family.WHOLE_COHORT, own)) for own in SHARES]
            if judged < labelled or everyone:
                body[title].append([subject.name, Tally(labelled - judged, labelled), *shares])
    of_cases, *of_others = map(heading, SHARES)
    spanned = ("Of all cases", [of_cases]), ("Of all non-cases", of_others)
    return table(say, "whole-cohort", [stub, "Not classified", *spanned], grouped(body))
