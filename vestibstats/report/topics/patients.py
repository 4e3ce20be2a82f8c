"""Who the patients were: the flow diagram and Table 1."""

from vestibstats.report import side_by_side, table1
from vestibstats.report.brief import CLASSES, Brief
from vestibstats.report.figures import flow
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topic import Topic, section
from vestibstats.results import quantities
from vestibstats.results.keys import Family, Patients


def _prose(brief: Brief) -> Prose:
    return brief.prose(
        "patients",
        grouped=brief.cohort.X.shape[1] > len(brief.cohort.tests),
        total=brief.count(quantities.PATIENTS),
        people=brief.people(),
        cases=brief.count(Patients.POSITIVE),
        others=brief.count(Patients.NEGATIVE),
        prevalence=brief.flow(quantities.PREVALENCE),
    )


def summary(brief: Brief) -> str:
    """For the abstract."""
    say = _prose(brief)
    counts = [side_by_side.head_counts(brief, name) for name in brief.cohort.external]
    totals = {key: sum(own[key] for own in counts) for key in ("rows", "patients", "positive")}
    external = say("external", cohorts=len(counts), **totals) if counts else ""
    return joined(say("summary"), external)


def topic(brief: Brief) -> Topic:
    say = _prose(brief)
    opening = say(
        "opening",
        read=brief.count(quantities.ROWS_READ),
        excluded=brief.count(quantities.EXCLUDED),
        untested=sum(brief.count(quantities.NO_TEST_AMONG[own]) for own in CLASSES[:2]),
    )
    blocks = joined(opening, _uptake(brief, say)), flow.figure(brief), table1.short_table(brief)
    return Topic(sections=[section("patients", "Patients", *blocks)])


def _uptake(brief: Brief, say: Prose) -> str:
    complete = brief.flow(quantities.COMPLETE)
    if len(brief.cohort.tests) == 1 or complete.estimate == 1:
        return say("all-taken") if len(brief.cohort.tests) > 1 else ""
    absent = brief.estimates.select(Family.MISSING, patients=Patients.ALL)
    rarest = max(absent, key=lambda row: row.estimate)
    return say("uptake", complete=complete, rarest=rarest, test=brief.test(rarest.key.test))


def clusters(brief: Brief) -> Topic:
    """How a patient's several rows were allowed for."""
    return Topic(statistics=[_prose(brief)("clusters")] if brief.study.cluster else [])
