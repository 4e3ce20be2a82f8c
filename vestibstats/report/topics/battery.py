"""Which tests can be skipped. Each test's verdict is worded here alone."""

from vestibstats import units
from vestibstats.render.cells import Cell, Group, Markdown, Number
from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import cell, heading, reasons
from vestibstats.report.prose import Prose, joined
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine, BatteryVerdict, Need, Recommendation
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, YOUDEN

MOST_ROWS = 20


def verdicts(brief: Brief, family: Family = Family.DROP_ONE) -> list[BatteryVerdict]:
    return [own for own in brief.analysis.every(BatteryVerdict) if own.family is family]


def verdict_words(brief: Brief, verdict: BatteryVerdict) -> str:
    """For a table's cell, as Markdown."""
    whole = verdict.family is not Family.DROP_ONE
    return _prose(brief)(
        f"cell-{verdict.need.name.lower()}", needed=verdict.patients_needed, whole=whole
    )


def _prose(brief: Brief) -> Prose:
    return brief.prose(
        "battery",
        margin=brief.study.statistics.margin,
        model=brief.phrase(verdicts(brief)[0].model),
    )


def _tests_that(brief: Brief, need: Need) -> list[str]:
    return [brief.test(own.name) for own in verdicts(brief) if own.need is need]


def _changes(brief: Brief, verdict: BatteryVerdict) -> list[Row]:
    key = verdict.family, verdict.model
    return [brief.estimates.one(*key, own, verdict.name, versus=verdict.model) for own in RATES]


def _uncovered(brief: Brief, verdict: BatteryVerdict) -> Row:
    return brief.estimates.one(verdict.family, verdict.model, quantities.NO_RESULT, verdict.name)


def _by_verdict(brief: Brief) -> str:
    say = _prose(brief)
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


def _recommended(brief: Brief, passage: str) -> str:
    advice, judged = (
        brief.analysis.exhibit(Recommendation),
        verdicts(brief, Family.BATTERY_RECOMMENDED),
    )
    if not (advice and judged):
        return ""
    sensitivity, specificity = _changes(brief, judged[0])
    tests = list(map(brief.test, advice.tests))
    return _prose(brief)(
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


def _conclusion(brief: Brief) -> str:
    if _tests_that(brief, Need.NOT_JUDGED):
        return ""
    return _recommended(brief, "conclusion") or _prose(brief)("none-can-go")


def _statistics(brief: Brief) -> list[str]:
    say = _prose(brief)
    interval = say(f"interval-{brief.study.statistics.difference}")
    return [say("statistics", interval=interval, named=bool(brief.study.battery.compare))]


def _sections(brief: Brief) -> list[Section]:
    say = _prose(brief)
    words = joined(say("opening"), _by_verdict(brief), _recommended(brief, "recommended"))
    return [Section("battery", "Which tests can be skipped?", [words, _table(brief, say)])]


def _table(brief: Brief, say: Prose) -> Table:
    shown: list[Row] = []

    def line(label: str, verdict: BatteryVerdict) -> list[Cell]:
        changes, uncovered = _changes(brief, verdict), _uncovered(brief, verdict)
        shown.extend(changes)
        youden = brief.estimates.one(
            verdict.family, verdict.model, YOUDEN, verdict.name, versus=verdict.model
        )
        words = Markdown(verdict_words(brief, verdict))
        return [label, words, *map(cell, [*changes, youden]), Number(uncovered.k)]

    single, named = verdicts(brief), verdicts(brief, Family.BATTERY_COMPARE)
    if cut := len(single) > MOST_ROWS:
        worst = sorted(single, key=lambda own: sum(row.estimate for row in _changes(brief, own)))
        single = [own for own in single if own in worst[:MOST_ROWS]]
    groups = {
        "Without one test": [line(brief.test(own.name), own) for own in single],
        "Named by the authors": [line(own.name, own) for own in named],
        "Recommended": [
            line(" + ".join(map(brief.test, own.tests)), own)
            for own in verdicts(brief, Family.BATTERY_RECOMMENDED)
            if all(own.tests != other.tests for other in [*single, *named])
        ],
    }
    header = [
        "Battery",
        "Verdict",
        *(heading(own, difference=True) for own in RATES),
        YOUDEN.label,
        "No test left",
    ]
    undecided = any(own.patients_needed for own in brief.analysis.every(BatteryVerdict))
    return Table(
        "drop-one",
        say("table"),
        header,
        [Group(name, lines) for name, lines in groups.items() if lines],
        [("", 2), (f"Change ({brief.level} CI)", 3), ("", 1)],
        [say("table-note", undecided=undecided, cut=MOST_ROWS if cut else 0), *reasons(shown)],
        text_columns=2,
    )


TOPIC = Topic(
    finding=_by_verdict, conclusion=_conclusion, statistics=_statistics, sections=_sections
).only_if(lambda brief: bool(verdicts(brief)))
