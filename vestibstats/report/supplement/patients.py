"""More about the patients: their other characteristics, and which tests they lacked."""

from functools import partial

from vestibstats import units
from vestibstats.render.document import Figure, Table
from vestibstats.report import table1
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, tally
from vestibstats.report.figures.patterns import pattern_grid
from vestibstats.report.figures.scatter import Axis, scatter_plot
from vestibstats.report.prose import Prose, capital, joined
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Pattern, Scatter
from vestibstats.results.keys import Family, Patients

MOST_TESTS_DRAWN = 20


def topic(brief: Brief) -> Topic:
    say = brief.prose("supplement/patients")
    lacking = [
        row for row in brief.estimates.select(Family.MISSING, patients=Patients.ALL) if row.k
    ]
    missing = [*_missing(brief, say, lacking), _patterns(brief, say, lacking)] if lacking else []
    blocks = [*missing, table1.full_table(brief), _scatter(brief, say)]
    return Topic(sections=[section("more-patients", say("title"), *blocks)])


def _missing(brief: Brief, say: Prose, lacking: list[Row]) -> tuple[str, Table | None]:
    classes, lines, gaps = brief.class_names, list[Line](), {}
    for test in (row.key.test for row in lacking):
        find = partial(brief.estimates.one, Family.MISSING, "", quantities.NOT_TAKEN, test)
        gaps[test] = find(patients=Patients.POSITIVE, versus=Patients.NEGATIVE)
        tallies = [tally(find(patients=own)) for own in classes]
        lines.append([brief.test(test), *tallies, cell(gaps[test])])
    header = [
        f"{name} (n\xa0=\xa0{units.COUNT(brief.count(own))})" for own, name in classes.items()
    ]
    header = ["Test", *header, f"Difference, points ({brief.level} CI)"]
    words = say(
        "lacking",
        in_cases=[brief.test(test) for test, gap in gaps.items() if gap.conf_low > 0],
        in_others=[brief.test(test) for test, gap in gaps.items() if gap.conf_high < 0],
    )
    return words, table(say, "missing", header, lines, whole=len(brief.cohort.tests) - len(lacking))


def _patterns(brief: Brief, say: Prose, lacking: list[Row]) -> Figure | None:
    patterns = brief.analysis.every(Pattern)
    if len(lacking) < 2 or not patterns:
        return None
    tests = list(map(brief.test, brief.cohort.tests))
    marks = {test: [own.taken[at] for own in patterns] for at, test in enumerate(tests)}
    gaps = [test for test in tests if not all(marks[test])] or tests
    drawn = sorted(gaps, key=lambda test: sum(marks[test]))[:MOST_TESTS_DRAWN]
    taken = {test: marks[test] for test in tests if test in drawn}
    groups = {Patients.ALL: capital(f"{brief.noun}s"), **brief.class_names}
    fewest = brief.study.statistics.smallest_group

    def shown(pattern: Pattern, patients: Patients) -> str:
        """If one class is too small to count, the others would give it away."""
        small = [own for own, size in pattern.sizes.items() if 0 < size < fewest]
        if patients is Patients.ALL or not small:
            return units.COUNT(pattern.sizes[patients])
        return f"<{fewest}" if patients in small else "–"

    sizes = {f"{name}, n": [shown(own, of) for own in patterns] for of, name in groups.items()}
    caption = say(
        "patterns",
        rarer=brief.count(quantities.PATTERNS) - len(patterns),
        left=brief.count(quantities.PATIENTS) - sum(own.sizes[Patients.ALL] for own in patterns),
        cut=len(drawn) if len(drawn) < len(gaps) else 0,
        hides=any(f"<{fewest}" in own for own in sizes.values()),
        whole=len(gaps) < len(tests),
    )
    return pattern_grid(caption, say("patterns-alt"), taken, sizes)


def _scatter(brief: Brief, say: Prose) -> Figure | None:
    counts, found = brief.estimates.select(Family.SCATTER), brief.analysis.exhibit(Scatter)
    if not (counts and found and found.points.patients):
        return None
    points, cut_offs = found.points, brief.study.cotraining.scatter
    x, y = (
        Axis.fitting(brief.cohort.label(column), values, cut_offs[column])
        for column, values in ((found.x_column, points.x), (found.y_column, points.y))
    )
    values = {"x": x, "y": y, "drawn": len(points.patients), "of": int(sum(r.n for r in counts))}
    plot = partial(scatter_plot, points, x, y, brief.class_names)
    caption = joined(say("scatter", **values), say("pooled-ends"))
    return Figure("scatter", caption, say("scatter-alt"), plot, "double", 3.4)
