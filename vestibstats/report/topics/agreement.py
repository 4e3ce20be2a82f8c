"""The kappa matrix: whether tests make the same mistakes."""

from vestibstats.render.document import Block, Figure, Section
from vestibstats.report.brief import Brief
from vestibstats.report.figures.heat_map import heat_map
from vestibstats.report.prose import Prose, capital, joined
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import KAPPA
from vestibstats.results.quantities import FEWEST_PATIENTS

MOST_TESTS_DRAWN = 10
PANELS = (Patients.POSITIVE, Patients.NEGATIVE, Patients.UNLABELLED)


def statistics(brief: Brief) -> str:
    return (
        brief.prose("agreement")("statistics") if brief.estimates.select(Family.AGREEMENT) else ""
    )


def kappas(brief: Brief, model: str, patients: Patients) -> list[Row]:
    return brief.estimates.select(Family.AGREEMENT, model=model, patients=patients, measure=KAPPA)


def sections(brief: Brief, model: str) -> list[Section]:
    by_class = {own: rows for own in PANELS if (rows := kappas(brief, model, own))}
    if not by_class:
        return []
    say = brief.prose("agreement", fitted=brief.study.kind.learns)
    highest = [_highest(brief, say, own, by_class[own]) for own in PANELS[:2] if own in by_class]
    drawn = len(brief.cohort.tests) <= MOST_TESTS_DRAWN
    blocks: list[Block] = [joined(say("opening", drawn=drawn), *highest, say("closing"))]
    return [
        Section(
            "redundancy",
            "Agreement between tests",
            blocks + ([_figure(brief, say, by_class)] if drawn else []),
        )
    ]


def _highest(brief: Brief, say: Prose, patients: Patients, rows: list[Row]) -> str:
    among = say(str(patients))
    if not (sound := [row for row in rows if row.estimable and row.n >= FEWEST_PATIENTS]):
        return say("none", among=among, fewest=FEWEST_PATIENTS)
    top = max(sound, key=lambda row: row.estimate)
    pair = [brief.test(top.key.test), brief.test(top.key.other_test)]
    return say("highest", among=among, kappa=top, pair=pair, size=int(top.n), several=len(rows) > 1)


def _figure(brief: Brief, say: Prose, by_class: dict[Patients, list[Row]]) -> Figure:
    panels = {
        capital(str(say(str(patients)))): {
            (brief.test(row.key.test), brief.test(row.key.other_test)): row.estimate for row in rows
        }
        for patients, rows in by_class.items()
    }
    caption = say(
        "figure", unlabelled=Patients.UNLABELLED in by_class, hidden=brief.count(quantities.HIDDEN)
    )
    tests = list(map(brief.test, brief.cohort.tests))
    return heat_map("kappa", caption, say("alt"), tests, panels, columns=len(panels))
