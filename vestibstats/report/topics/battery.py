"""Which tests can be skipped. Each test's verdict is worded here alone."""

from vestibstats import units
from vestibstats.render.cells import Markdown, Number
from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading
from vestibstats.report.prose import Prose, joined
from vestibstats.report.tables import Line, groups, table
from vestibstats.report.topic import Topic, section
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine, BatteryVerdict, Need, Recommendation
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, YOUDEN

MOST_ROWS = 20


def verdicts(brief: Brief, family: Family = Family.DROP_ONE) -> list[BatteryVerdict]:
    return [own for own in brief.analysis.every(BatteryVerdict) if own.family is family]


def verdict_cell(brief: Brief, verdict: BatteryVerdict) -> Markdown:
    passage, whole = f"cell-{verdict.need.name.lower()}", verdict.family is not Family.DROP_ONE
    return Markdown(brief.prose("battery")(passage, needed=verdict.patients_needed, whole=whole))


def _tests_that(brief: Brief, need: Need) -> list[str]:
    return [brief.test(own.name) for own in verdicts(brief) if own.need is need]


def changes(brief: Brief, verdict: BatteryVerdict) -> list[Row]:
    """In sensitivity and specificity, from those of the full battery."""
    return brief.rates(verdict.family, verdict.model, verdict.name, versus=verdict.model)


def _uncovered(brief: Brief, verdict: BatteryVerdict) -> Row:
    return brief.estimates.one(verdict.family, verdict.model, quantities.NO_RESULT, verdict.name)


def _by_verdict(brief: Brief, say: Prose) -> str:
    if _tests_that(brief, Need.NOT_JUDGED):
        return say("not_judged")
    defining = set(brief.cohort.defined_by or [])
    circular = [
        brief.test(own.name)
        for own in verdicts(brief)
        if own.need is Need.NEEDED and defining & set(brief.cohort.tests[own.name])
    ]
    words = {
        need: say(need.name.lower(), tests=tests)
        for need in Need
        if (tests := _tests_that(brief, need))
    }
    if circular:
        words[Need.NEEDED] = joined(words[Need.NEEDED], say("circular", tests=circular))
    return joined(*words.values())


def _recommended(brief: Brief, say: Prose, passage: str) -> str:
    advice = brief.analysis.exhibit(Recommendation)
    judged = verdicts(brief, Family.BATTERY_RECOMMENDED)
    if not (advice and judged):
        return ""
    sensitivity, specificity = changes(brief, judged[0])
    tests = list(map(brief.test, advice.tests))
    return say(
        passage,
        tests=tests,
        dropped=[brief.test(own) for own in brief.cohort.tests if own not in advice.tests],
        spared=[own for own in _tests_that(brief, Need.CAN_GO) if own in tests],
        sensitivity=sensitivity,
        specificity=specificity,
        uncovered=int(_uncovered(brief, judged[0]).k),
        burden=units.MEASUREMENT(advice.burden),
        full_burden=units.MEASUREMENT(advice.full_burden),
        folds=advice.folds_chosen,
        kept_all=sum(
            own.folds_chosen for own in brief.analysis.every(BatteryLine) if all(own.kept)
        ),
    )


def _table(brief: Brief, say: Prose) -> Table | None:
    def line(label: str, verdict: BatteryVerdict) -> Line:
        rates = changes(brief, verdict)
        cells = map(cell, [*rates, brief.beside(rates[0], YOUDEN)])
        return [label, verdict_cell(brief, verdict), *cells, Number(_uncovered(brief, verdict).k)]

    single, named = verdicts(brief), verdicts(brief, Family.BATTERY_COMPARE)
    if cut := len(single) > MOST_ROWS:
        worst = sorted(single, key=lambda own: sum(row.estimate for row in changes(brief, own)))
        single = [own for own in single if own in worst[:MOST_ROWS]]
    body = {
        "Without one test": [line(brief.test(own.name), own) for own in single],
        "Named by the authors": [line(own.name, own) for own in named],
        "Recommended": [
            line(" + ".join(map(brief.test, own.tests)), own)
            for own in verdicts(brief, Family.BATTERY_RECOMMENDED)
            if all(own.tests != other.tests for other in [*single, *named])
        ],
    }
    changed = [heading(own, difference=True) for own in (*RATES, YOUDEN)]
    return table(
        say,
        "drop-one",
        ["Battery", "Verdict", (f"Change ({brief.level} CI)", changed), "No test left"],
        groups(body),
        explain=True,
        text_columns=2,
        undecided=any(own.patients_needed for own in brief.analysis.every(BatteryVerdict)),
        cut=MOST_ROWS if cut else 0,
    )


def topic(brief: Brief) -> Topic:
    if not verdicts(brief):
        return Topic()
    say = brief.prose("battery", model=brief.phrase(verdicts(brief)[0].model))
    finding, interval = (
        _by_verdict(brief, say),
        say(f"interval-{brief.study.statistics.difference}"),
    )
    conclusion = _recommended(brief, say, "conclusion") or say("none-can-go")
    words = joined(say("opening"), finding, _recommended(brief, say, "recommended"))
    return Topic(
        finding=finding,
        conclusion="" if _tests_that(brief, Need.NOT_JUDGED) else conclusion,
        statistics=[say("statistics", interval=interval, named=bool(brief.study.battery.compare))],
        sections=[section("battery", "Which tests can be skipped?", words, _table(brief, say))],
    )
