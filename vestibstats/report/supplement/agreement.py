"""Agreement between the tests, pair by pair."""

from dataclasses import replace

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, heading, reasons, size
from vestibstats.report.figures.heat_map import heat_map
from vestibstats.report.prose import Prose
from vestibstats.report.supplement.parts import class_names, models_by_test, prose, section
from vestibstats.report.topics.agreement import MOST_TESTS_DRAWN, PANELS, kappas
from vestibstats.results import measures, quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.quantities import FEWEST_PATIENTS, MOST_PAIRS

FURTHER = (
    measures.AGREEMENT,
    measures.POSITIVE_AGREEMENT,
    measures.NEGATIVE_AGREEMENT,
    measures.PABAK,
    measures.AC1,
)


def _prose(brief: Brief) -> Prose:
    model, hidden = models_by_test(brief)[-1], brief.count(quantities.HIDDEN)
    return prose(brief, "agreement", run=model if brief.study.kind.learns else "", hidden=hidden)


def _kappas(brief: Brief) -> dict[str, list[Row]]:
    """By the name of the class, a row for each pair."""
    names, model = (
        {Patients.UNLABELLED: "Unlabelled"} | class_names(brief),
        models_by_test(brief)[-1],
    )
    return {names[own]: rows for own in PANELS if (rows := kappas(brief, model, own))}


def _pairs(brief: Brief) -> list[tuple[Row, ...]]:
    """Each pair's kappa in each class. Of too many pairs, those that agree most within a class."""

    def highest(rows: tuple[Row, ...]) -> float:
        sound = (row for row in rows[:2] if row.estimable and row.n >= FEWEST_PATIENTS)
        return max((row.estimate for row in sound), default=-1)

    pairs = list(zip(*_kappas(brief).values(), strict=True))
    return pairs if len(pairs) <= MOST_PAIRS else sorted(pairs, key=highest)[::-1][:MOST_PAIRS]


def _label(brief: Brief, row: Row) -> str:
    return f"{brief.test(row.key.test)} with {brief.test(row.key.other_test)}"


def _other(brief: Brief, kappa: Row, measure: measures.Measure) -> Row:
    return brief.estimates[replace(kappa.key, measure=measure)]


def _sections(brief: Brief) -> list[Section]:
    say, by_class, pairs = _prose(brief), _kappas(brief), _pairs(brief)
    total = len(next(iter(by_class.values())))
    shown = [rows for rows in pairs if any(row.estimable for row in rows)] or pairs
    lines: list[list[Cell]] = [
        [_label(brief, rows[0]), *(own for row in rows for own in (size(row), cell(row)))]
        for rows in shown
    ]
    note = say(
        "kappa-note",
        cut=len(pairs) if len(pairs) < total else 0,
        total=total,
        blank=len(pairs) - len(shown),
        unlabelled=len(by_class) == len(PANELS),
    )
    table = Table(
        "kappa",
        say("kappa"),
        ["Pair", *["n", f"Kappa ({brief.level} CI)"] * len(by_class)],
        lines,
        [("", 1), *((name, 2) for name in by_class)],
        [note, *reasons(row for rows in shown for row in rows)],
    )
    return section("agreement", "Agreement in detail", table, _redundancy(brief, say))


def _redundancy(brief: Brief, say: Prose) -> Table | None:
    tests, rows = list(brief.cohort.tests), kappas(brief, models_by_test(brief)[-1], PANELS[-1])
    if not rows or len(tests) > MOST_TESTS_DRAWN:
        return None
    shares = {(r.key.test, r.key.other_test): _other(brief, r, measures.AGREEMENT) for r in rows}
    shares = {pair: row for pair, row in shares.items() if row.n >= FEWEST_PATIENTS}
    lines: list[list[Cell]] = [
        [brief.test(second), *(bare(shares.get((first, second))) for first in tests[:at])]
        for at, second in enumerate(tests[1:], start=1)
    ]
    header = ["Test", *map(brief.test, tests[:-1])]
    notes = [say("redundancy-note", fewest=FEWEST_PATIENTS if len(shares) < len(rows) else 0)]
    return Table("redundancy", say("redundancy"), header, lines, notes=notes)


def _extras(brief: Brief) -> list[Block]:
    say, by_class, body = _prose(brief), _kappas(brief), []
    for name, rows in zip(by_class, zip(*_pairs(brief), strict=True), strict=True):
        lines: list[list[Cell]] = [
            [_label(brief, row), size(row), *(cell(_other(brief, row, own)) for own in FURTHER)]
            for row in rows
        ]
        body.append(Group(name, lines))
    header = ["Pair", "n", *map(heading, FURTHER)]
    table = Table("agreement", say("further"), header, body, notes=[say("further-note")])
    tests = list(map(brief.test, brief.cohort.tests))
    panels = {
        name: {(brief.test(r.key.test), brief.test(r.key.other_test)): r.estimate for r in rows}
        for name, rows in by_class.items()
    }
    alt = brief.prose("agreement")("alt")
    return [table, heat_map("kappa", say("figure"), alt, tests, panels, len(panels))]


TOPIC = Topic(sections=_sections, extras=_extras).only_if(
    lambda brief: bool(brief.estimates.select(Family.AGREEMENT))
)
