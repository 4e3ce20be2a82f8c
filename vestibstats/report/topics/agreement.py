"""The kappa matrix: whether tests make the same mistakes."""

from collections.abc import Iterable, Mapping
from functools import partial

from vestibstats.render.document import Figure, Section
from vestibstats.report.brief import CLASSES, Brief
from vestibstats.report.figures.heat_map import heat_map
from vestibstats.report.prose import Prose, capital, joined
from vestibstats.report.topic import section
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import KAPPA
from vestibstats.results.quantities import FEWEST_PATIENTS

MOST_TESTS_DRAWN = 10


def kappas(brief: Brief, model: str) -> dict[Patients, list[Row]]:
    """In each class that has any, a row for each pair of tests."""
    find = partial(brief.estimates.select, Family.AGREEMENT, model=model, measure=KAPPA)
    return {own: rows for own in CLASSES if (rows := find(patients=own))}


def sound(rows: Iterable[Row]) -> list[Row]:
    """The kappas that may be singled out."""
    return [row for row in rows if row.estimable and row.n >= FEWEST_PATIENTS]


def kappa_map(brief: Brief, caption: str, panels: Mapping[str, list[Row]]) -> Figure:
    values = {
        title: {brief.pair(row): row.estimate for row in rows} for title, rows in panels.items()
    }
    tests, alt = list(map(brief.test, brief.cohort.tests)), brief.prose("agreement")("alt")
    return heat_map("kappa", caption, alt, tests, values, columns=len(panels))


def agreement_section(brief: Brief, model: str) -> Section | None:
    if not (by_class := kappas(brief, model)):
        return None
    say, drawn = brief.prose("agreement"), len(brief.cohort.tests) <= MOST_TESTS_DRAWN
    highest = [_highest(brief, say, own, by_class[own]) for own in CLASSES[:2] if own in by_class]
    words = joined(say("opening", drawn=drawn), *highest, say("closing"))
    caption = say("figure", unlabelled=Patients.UNLABELLED in by_class)
    panels = {capital(str(say(str(patients)))): rows for patients, rows in by_class.items()}
    figure = kappa_map(brief, caption, panels) if drawn else None
    return section("redundancy", "Agreement between tests", words, figure)


def _highest(brief: Brief, say: Prose, patients: Patients, rows: list[Row]) -> str:
    among = say(str(patients))
    if not sound(rows):
        return say("none", among=among, fewest=FEWEST_PATIENTS)
    top = max(sound(rows), key=lambda row: row.estimate)
    pair = brief.pair(top)
    return say("highest", among=among, kappa=top, pair=pair, size=int(top.n), several=len(rows) > 1)
