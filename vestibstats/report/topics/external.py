"""External validation: it leads the first page, and sets the cohorts side by side."""

from vestibstats.render.document import Block, identifier
from vestibstats.report import side_by_side
from vestibstats.report.brief import Brief
from vestibstats.report.figures import external_panel
from vestibstats.report.prose import Prose, Worded, joined, plain_rates
from vestibstats.report.side_by_side import OF_RISKS
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import performance
from vestibstats.report.topics.subjects import Subject, figures, leading
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, MEAN_RISK, SENSITIVITY, SPECIFICITY, YOUDEN, Measure

EXTERNAL = Family.EXTERNAL
MOST_ON_PAGE_ONE = 3  # cohorts; and as many stand side by side in one table
MOST_DRAWN = 2  # cohorts whose curves are in the report, and not in the supplement
FEW_OF_A_CLASS = 100  # the usual minimum for judging calibration


def _risks(subject: Subject, name: str) -> dict[str, Row] | None:
    found = {own.name: row for own in OF_RISKS if (row := subject.row(EXTERNAL, own, name))}
    return found if MEAN_RISK.name in found and found[MEAN_RISK.name].estimable else None


def _faults(subject: Subject, name: str) -> list[str]:
    risks = _risks(subject, name)
    if not risks:
        return []
    return performance.calibration_faults(subject.brief, risks["slope"], risks["intercept"])


def _finding(say: Prose, subject: Subject, names: list[str]) -> str:
    words: list[str] = []
    for name in names[:MOST_ON_PAGE_ONE]:
        found = figures(subject.brief, subject.rows(EXTERNAL, name), in_full=not words)
        words.append(
            say("accuracy", name=name, subject=subject.phrase, figures=found, opens=not words)
        )
        if risks := _risks(subject, name):
            words.append(say("predicted", **risks))
    more = len(names) - MOST_ON_PAGE_ONE
    return joined(*words, say("more", more=more) if more > 0 else "")


def _conclusion(say: Prose, subject: Subject, names: list[str]) -> str:
    """Of every cohort at once, by the range of their results."""

    def rows(measure: Measure) -> list[Row]:
        found = (row for name in names for row in subject.rows(EXTERNAL, name))
        return [row for row in found if row.key.measure == measure]

    def no_better_than_chance(name: str) -> bool:
        auc, youden = (subject.row(EXTERNAL, own, name) for own in (AUC, YOUDEN))
        return auc.conf_low <= 0.5 if auc else bool(youden and youden.conf_low <= 0)

    rates = rows(SENSITIVITY), rows(SPECIFICITY)
    faults = {name: own for name in names if (own := _faults(subject, name))}
    return say(
        "conclusion",
        subject=subject.phrase,
        rates=plain_rates(*rates) if all(rates) else "",
        areas=sorted(rows(AUC), key=lambda row: row.estimate),
        chance=list(filter(no_better_than_chance, names)),
        faulty=list(faults),
        faults=next(iter(faults.values()), []),
    )


def _few(say: Prose, subject: Subject, names: list[str]) -> str:
    """On the cohorts with few of a class."""
    sizes = {name: subject.class_sizes(EXTERNAL, name) for name in names}
    few = [name for name, own in sizes.items() if own and min(own) < FEW_OF_A_CLASS]
    return say("few", few=few, fewest=FEW_OF_A_CLASS) if few else ""


def _cohort(brief: Brief, say: Prose, name: str) -> str:
    words = [say("cohort", name=name, **side_by_side.head_counts(brief, name))]
    for subject in leading(brief, EXTERNAL):
        found = figures(brief, subject.rows(EXTERNAL, name))
        words.append(say("there", subject=subject.phrase, figures=found))
        if risks := _risks(subject, name):
            words.append(say("calibration", **risks, faults=_faults(subject, name)))
        curves = external_panel.curves_of(subject, name)
        if curves and curves.decision["net_benefit"].notna().all():
            words.append(say("benefit", useful=performance.useful_thresholds(curves.decision)))
    return joined(*words)


def topic(brief: Brief) -> Topic:
    if not (names := list(brief.cohort.external)):
        return Topic()
    say, first = brief.prose("external", names=names), names[:MOST_ON_PAGE_ONE]
    drawn = external_panel.figures(brief, names[:MOST_DRAWN])
    references = [Worded(f"@{identifier(own)}") for own in drawn]
    few = _few(say, leading(brief, EXTERNAL)[0], names)
    blocks = (
        joined(say("opening", more=len(names) > len(first), drawn=references), few),
        *(_cohort(brief, say, name) for name in first),
        side_by_side.cohorts_table(brief, "external", first),
        *drawn,
    )
    results = section("external", "External validation", *blocks)
    return Topic(statistics=[say("methods")], sections=[results])


def further(brief: Brief) -> list[Block | None]:
    """For the supplement: the tables and figures of the cohorts that the report has no room for."""
    names = list(brief.cohort.external)
    starts = range(MOST_ON_PAGE_ONE, len(names), MOST_ON_PAGE_ONE)
    tables = [
        side_by_side.cohorts_table(brief, f"external-{number}", names[at : at + MOST_ON_PAGE_ONE])
        for number, at in enumerate(starts, start=2)
    ]
    return [*tables, *external_panel.figures(brief, names[MOST_DRAWN:])]


def page_one(brief: Brief) -> Topic:
    if not (names := list(brief.cohort.external)):
        return Topic()
    say, subject = brief.prose("external", names=names), leading(brief, EXTERNAL)[0]
    return Topic(finding=_finding(say, subject, names), conclusion=_conclusion(say, subject, names))
