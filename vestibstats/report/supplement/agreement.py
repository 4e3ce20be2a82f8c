"""Agreement between the tests, pair by pair."""

from vestibstats.render.cells import Group
from vestibstats.render.document import Table
from vestibstats.report.brief import CLASSES, Brief
from vestibstats.report.cells import bare, cell, heading, size
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose
from vestibstats.report.supplement.parts import models_by_test
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.agreement import MOST_TESTS_DRAWN, kappa_map, kappas, sound
from vestibstats.results import measures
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


def _pairs(brief: Brief) -> list[tuple[Row, ...]]:
    """Each pair's kappa in each class. Of too many pairs, those that agree most within a class."""

    def highest(rows: tuple[Row, ...]) -> float:
        return max((row.estimate for row in sound(rows[:2])), default=-1)

    pairs = list(zip(*kappas(brief, models_by_test(brief)[-1]).values(), strict=True))
    return pairs if len(pairs) <= MOST_PAIRS else sorted(pairs, key=highest)[::-1][:MOST_PAIRS]


def _label(brief: Brief, row: Row) -> str:
    name = brief.test if brief.learns else Lines(brief).label
    return " with ".join(map(name, (row.key.test, row.key.other_test)))


def _kappa(brief: Brief, say: Prose, by_class: dict[str, list[Row]]) -> Table | None:
    pairs, total = _pairs(brief), len(next(iter(by_class.values())))
    shown = [rows for rows in pairs if any(row.estimable for row in rows)] or pairs
    lines: list[Line] = [
        [_label(brief, rows[0]), *(own for row in rows for own in (size(row), cell(row)))]
        for rows in shown
    ]
    return table(
        say,
        "kappa",
        ["Pair", *((name, ["n", f"Kappa ({brief.level} CI)"]) for name in by_class)],
        lines,
        explain=True,
        cut=len(pairs) if len(pairs) < total else 0,
        total=total,
        blank=len(pairs) - len(shown),
        unlabelled=len(by_class) == len(CLASSES),
    )


def _redundancy(brief: Brief, say: Prose, unlabelled: list[Row]) -> Table | None:
    tests = list(brief.cohort.tests)
    if not unlabelled or len(tests) > MOST_TESTS_DRAWN:
        return None
    rows = [brief.beside(row, measures.AGREEMENT) for row in unlabelled]
    shares = {(row.key.test, row.key.other_test): row for row in rows if row.n >= FEWEST_PATIENTS}
    lines: list[Line] = [
        [brief.test(second), *(bare(shares.get((first, second))) for first in tests[:at])]
        for at, second in enumerate(tests[1:], start=1)
    ]
    fewest = FEWEST_PATIENTS if len(shares) < len(rows) else 0
    return table(say, "redundancy", ["Test", *map(brief.test, tests[:-1])], lines, fewest=fewest)


def _further(brief: Brief, say: Prose, classes: list[str]) -> Table | None:
    def line(row: Row) -> Line:
        return [_label(brief, row), size(row), *(cell(brief.beside(row, own)) for own in FURTHER)]

    by_class = zip(classes, zip(*_pairs(brief), strict=True), strict=True)
    body = [Group(name, list(map(line, rows))) for name, rows in by_class]
    return table(say, "agreement", ["Pair", "n", *map(heading, FURTHER)], body)


def topic(brief: Brief) -> Topic:
    if not brief.estimates.select(Family.AGREEMENT):
        return Topic()
    model = models_by_test(brief)[-1]
    say = brief.prose("supplement/agreement", run=model if brief.learns else "")
    found, names = kappas(brief, model), {Patients.UNLABELLED: "Unlabelled"} | brief.class_names
    by_class = {names[own]: rows for own, rows in found.items()}
    kappa = _kappa(brief, say, by_class)
    redundancy = _redundancy(brief, say, found.get(Patients.UNLABELLED, []))
    return Topic(
        sections=[section("agreement", "Agreement in detail", kappa, redundancy)],
        extras=[_further(brief, say, list(by_class)), kappa_map(brief, say("figure"), by_class)],
    )
