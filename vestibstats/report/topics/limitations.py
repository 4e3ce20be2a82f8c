"""What could make the accuracy look better than it is: briefly for page one, then in full."""

from vestibstats.render.document import text
from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import performance
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import AUC, RATES

FEW_PATIENTS = 30
FEW_EVENTS_A_PREDICTOR = 10
MANY_UNLABELLED = 0.1  # of all patients
MOST_WARNINGS_ON_PAGE_ONE = 3
LONGEST_LIMITATION_ON_PAGE_ONE = 300  # letters
POOR_SLOPE = (0.7, 1.4)  # beyond these, the risks should not be taken at face value


def _prose(brief: Brief) -> Prose:
    cohort = brief.cohort
    defining = cohort.defined_by
    tests = [test for test, own in cohort.tests.items() if set(own) & set(defining or [])]
    return brief.prose(
        "limitations",
        defining=None if defining is None else list(map(cohort.label, defining)),
        defining_tests=list(map(brief.test, tests)),
        without=_rates(brief, Family.WITHOUT_DEFINING),
        share=brief.count(Patients.UNLABELLED) / brief.count(quantities.PATIENTS),
        worst=_rates(brief, Family.WORST_CASE),
        best=_rates(brief, Family.BEST_CASE),
        true_state=[
            row
            for own in (Patients.LABELLED, Patients.UNLABELLED)
            for row in brief.estimates.select(Family.TRUE_STATE, measure=AUC, patients=own)
        ],
        events=brief.flow(quantities.EVENTS_PER_CANDIDATE),
        size=brief.estimates.get(Family.FLOW, "", quantities.MODEL_SIZE),
        too_small=_too_small(brief),
        candidates=brief.count(quantities.CANDIDATES),
        rarer="case"
        if brief.count(Patients.POSITIVE) <= brief.count(Patients.NEGATIVE)
        else "non-case",
        columns=cohort.X.shape[1],
        fewest=FEW_EVENTS_A_PREDICTOR,
    )


def _too_small(brief: Brief) -> bool:
    """By Riley's criteria; or, for a model no better than chance, by its events."""
    needed = brief.estimates.get(Family.FLOW, "", quantities.MODEL_SIZE)
    if needed and needed.estimable:
        return needed.n < needed.estimate
    events = brief.flow(quantities.EVENTS_PER_CANDIDATE)
    return events.estimate < FEW_EVENTS_A_PREDICTOR


def _rates(brief: Brief, family: Family) -> list[Row]:
    test = brief.study.primary_test
    return [row for own in RATES if (row := brief.estimates.get(family, brief.primary, own, test))]


def _stated_is_short(brief: Brief) -> bool:
    stated = brief.study.report.about.get("limitations", "")
    return 0 < len(stated) <= LONGEST_LIMITATION_ON_PAGE_ONE


def _cautions(brief: Brief, say: Prose) -> list[str]:
    learns, warnings = brief.learns, brief.analysis.warnings
    events = brief.flow(quantities.EVENTS_PER_CANDIDATE)
    small = learns and _too_small(brief)
    few_events = small and events.estimate < FEW_EVENTS_A_PREDICTOR
    applies = {
        "simulated": brief.cohort.simulated,
        "incorporation-short": brief.cohort.defined_by != [],
        "spectrum-short": brief.count(Patients.UNLABELLED)
        >= MANY_UNLABELLED * brief.count(quantities.PATIENTS),
        "events-short": few_events,
        "size-short": small and not few_events,
    }
    found: list[str] = [say(passage) for passage, shown in applies.items() if shown]
    for patients, rate in zip((Patients.POSITIVE, Patients.NEGATIVE), RATES, strict=True):
        # A marker without a cut-off has an AUC alone.
        row = brief.estimates.get(Family.ACCURACY, brief.primary, rate, brief.study.primary_test)
        size = int(row.n) if row and not learns else brief.count(patients)
        if size < FEW_PATIENTS:
            words = rate.label.lower() if row else AUC.label
            found.append(say("few", rate=words, size=size, cases=patients is Patients.POSITIVE))
    if performance.gives_risks(brief):
        slope, _ = performance.calibration_line(brief)
        clear = slope.conf_high < 1 or slope.conf_low > 1
        if clear and not POOR_SLOPE[0] < slope.estimate < POOR_SLOPE[1]:
            found.append(say("calibration", slope=slope))
    if _stated_is_short(brief):
        found.append(say("stated-short"))
    found += map(text, warnings[:MOST_WARNINGS_ON_PAGE_ONE])
    return [*found, say("more-warnings")] if len(warnings) > MOST_WARNINGS_ON_PAGE_ONE else found


def topic(brief: Brief) -> Topic:
    say = _prose(brief)
    applies = {
        "incorporation": brief.cohort.defined_by != [],
        "spectrum": brief.count(Patients.UNLABELLED) > 0,
        "events": brief.learns,
        "generalisation": True,
        "stated": "limitations" in brief.study.report.about and not _stated_is_short(brief),
    }
    blocks: list[str] = [say(passage) for passage, shown in applies.items() if shown]
    if further := brief.analysis.warnings[MOST_WARNINGS_ON_PAGE_ONE:]:
        blocks.append(joined(say("warnings"), *map(text, further)))
    return Topic(
        cautions=_cautions(brief, say),
        statistics=[say("statistics")],
        sections=[section("bias", "Limitations", *blocks)],
    )
