"""Whether co-training helped, and how far the tests agree."""

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, p_cell, reasons
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topics import agreement
from vestibstats.results import calls, quantities
from vestibstats.results.calls import RUN1, RUN2
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Comparison, Verdict, Voters
from vestibstats.results.keys import Family
from vestibstats.results.measures import DISCORDANT, RATES

# Each run2, with the run1 that it is compared with.
PAIRS = {RUN2: RUN1, **dict.fromkeys(calls.PAPER_READINGS, calls.PAPER_RUN1)}


def _prose(brief: Brief) -> Prose:
    return brief.prose(
        "cotraining", options=brief.study.cotraining, margin=brief.study.statistics.margin
    )


def _has_unlabelled(brief: Brief) -> bool:
    return bool(brief.estimates.select(Family.PSEUDO_LABELS))


def _verdict(brief: Brief, run2: str) -> Verdict:
    return next(
        own
        for own in brief.analysis.every(Verdict)
        if (own.model, own.versus) == (run2, PAIRS[run2])
    )


def _changes(brief: Brief, run2: str) -> dict[str, Row]:
    return {
        own.name: brief.estimates.one(Family.METHOD, run2, own, versus=PAIRS[run2]) for own in RATES
    }


def _judged(brief: Brief, say: Prose, run2: str) -> str:
    """The verdict in words, to follow "Co-training"."""
    changes = _changes(brief, run2)
    gained, lost = sorted(changes, key=lambda name: -changes[name].estimate)
    return say(str(_verdict(brief, run2).outcome), gained=gained, lost=lost)


def _finding(brief: Brief) -> str:
    if not _has_unlabelled(brief) or _verdict(brief, RUN2).outcome is Comparison.IDENTICAL:
        return ""
    return _prose(brief)("finding", **_changes(brief, RUN2))


def _conclusion(brief: Brief) -> str:
    if not _has_unlabelled(brief):
        return ""
    say = _prose(brief)
    lost = [
        tuple(name for name, row in _changes(brief, own).items() if row.conf_high < 0)
        for own in calls.PAPER_READINGS
    ]
    harmful = list(dict.fromkeys(name for names in lost for name in names))
    verdict = _judged(brief, say, RUN2)
    return say("conclusion", verdict=verdict, harmful=harmful, depends=len(set(lost)) > 1)


def _models(brief: Brief) -> list[str]:
    say, options = _prose(brief), brief.study.cotraining
    learners = [say(own) for own in dict.fromkeys(map(options.learner_of, brief.cohort.tests))]
    return [say("methods", learners=learners, unlabelled=_has_unlabelled(brief))]


def _statistics(brief: Brief) -> list[str]:
    say, options = _prose(brief), brief.study.statistics
    paired = (
        say("statistics", test=say(f"mcnemar-{options.mcnemar}")) if _has_unlabelled(brief) else ""
    )
    return list(filter(None, [joined(paired, agreement.statistics(brief))]))


def _sections(brief: Brief) -> list[Section]:
    say, voters = _prose(brief), brief.analysis.exhibit(Voters)
    tests = [brief.test(own) for own in voters.tests] if voters else []
    voted = say("voters", tests=tests, every=len(tests) == len(brief.cohort.tests))
    blocks: list[Block] = [joined(voted, say("nobody-unlabelled"))]
    if _has_unlabelled(brief):
        blocks = [
            joined(voted, _labels(brief, say), _result(brief, say)),
            _readings(brief, say),
            _table(brief, say),
        ]
    return [Section("comparison", say("title"), blocks), *agreement.sections(brief, RUN2)]


def _labels(brief: Brief, say: Prose) -> str:
    positive, negative = (
        brief.estimates.one(Family.PSEUDO_LABELS, calls.PSEUDO_LABEL, own)
        for own in (quantities.LABELLED_POSITIVE, quantities.LABELLED_NEGATIVE)
    )
    return say("labels", total=int(positive.n), cases=int(positive.k), others=int(negative.k))


def _result(brief: Brief, say: Prose) -> str:
    verdict = _verdict(brief, RUN2)
    missed, alarms = (
        brief.estimates.one(Family.VERDICT, RUN2, own, versus=RUN1)
        for own in (quantities.MISSED_PER_1000, quantities.FALSE_ALARMS_PER_1000)
    )
    return say(
        "result",
        **_changes(brief, RUN2),
        verdict=_judged(brief, say, RUN2),
        missed=missed,
        alarms=alarms,
        prevalence=missed.prevalence,
        inconclusive=verdict.outcome is Comparison.INCONCLUSIVE,
        needed=verdict.patients_needed,
    )


def _readings(brief: Brief, say: Prose) -> str:
    before = [brief.row(calls.PAPER_RUN1, rate) for rate in RATES]
    majority, any_one = (
        say(
            "reading",
            verdict=_judged(brief, say, own),
            before=before,
            after=[brief.row(own, rate) for rate in RATES],
        )
        for own in calls.PAPER_READINGS
    )
    return say("readings", majority=majority, any_one=any_one)


def _table(brief: Brief, say: Prose) -> Table:
    estimates, body, shown = brief.estimates, [], []
    for measure in RATES:
        lines: list[list[Cell]] = []
        for run2, run1 in PAIRS.items():
            change = _changes(brief, run2)[measure.name]
            mcnemar, *alone = (
                estimates.one(Family.PAIRED, run2, own, versus=run1)
                for own in (measure, *DISCORDANT[measure])
            )
            rates = (bare(brief.row(run, measure)) for run in (run1, run2))
            lines.append(
                [
                    str(say(f"line-{run2}")),
                    *rates,
                    cell(change),
                    *map(bare, alone),
                    p_cell(mcnemar.p_value),
                ]
            )
            shown.append(change)
        body.append(Group(measure.label, lines))
    header = [
        "Vote",
        "run1, %",
        "run2, %",
        f"Difference, points ({brief.level} CI)",
        "Gained",
        "Lost",
        "p",
    ]
    spanners = [("", 1), ("The method, over all repeats", 3), ("McNemar, first repeat", 3)]
    return Table(
        "cotraining", say("table"), header, body, spanners, [say("table-note"), *reasons(shown)]
    )


TOPIC = Topic(
    finding=_finding,
    conclusion=_conclusion,
    models=_models,
    statistics=_statistics,
    sections=_sections,
).only_if(lambda brief: RUN2 in brief.models)
