"""Whether co-training helped, and how far the tests agree."""

from vestibstats.render.document import Section, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, discordant, p_cell
from vestibstats.report.prose import Prose, joined
from vestibstats.report.tables import Header, Line, by_rate, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.agreement import agreement_section
from vestibstats.results import calls, quantities
from vestibstats.results.calls import RUN1, RUN2
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Comparison, Verdict, Voters
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, Measure
from vestibstats.study.models import LARGE_COHORT, LEAST_LEAF_SHARE

# Each run2, with the run1 that it is compared with.
PAIRS = {RUN2: RUN1, **dict.fromkeys(calls.PAPER_READINGS, calls.PAPER_RUN1)}


def _published(brief: Brief) -> list[str]:
    """The readings of the published run2, which a very large cohort goes without."""
    return [own for own in calls.PAPER_READINGS if own in brief.models]


def _verdict(brief: Brief, run2: str) -> Verdict:
    return next(
        own
        for own in brief.analysis.every(Verdict)
        if (own.model, own.versus) == (run2, PAIRS[run2])
    )


def _changes(brief: Brief, run2: str) -> dict[str, Row]:
    rows = brief.rates(Family.METHOD, run2, versus=PAIRS[run2])
    return {row.key.measure.name: row for row in rows}


def _judged(brief: Brief, say: Prose, run2: str) -> str:
    """The verdict in words, to follow "Co-training"."""
    changes = _changes(brief, run2)
    gained, lost = sorted(changes, key=lambda name: -changes[name].estimate)
    return say(str(_verdict(brief, run2).outcome), gained=gained, lost=lost)


def _conclusion(brief: Brief, say: Prose) -> str:
    lost = [
        tuple(name for name, row in _changes(brief, own).items() if row.conf_high < 0)
        for own in _published(brief)
    ]
    harmful = list(dict.fromkeys(name for names in lost for name in names))
    verdict = _judged(brief, say, RUN2)
    return say("conclusion", verdict=verdict, harmful=harmful, depends=len(set(lost)) > 1)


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
    if not _published(brief):
        return say("not-published", most=LARGE_COHORT)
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


def _table(brief: Brief, say: Prose) -> Table | None:
    def line(rate: Measure, run2: str) -> Line:
        mcnemar = brief.estimates.one(Family.PAIRED, run2, rate, versus=PAIRS[run2])
        rates = (bare(brief.row(run, rate)) for run in (PAIRS[run2], run2))
        label, change = str(say(f"line-{run2}")), cell(_changes(brief, run2)[rate.name])
        return [label, *rates, change, *discordant(brief, mcnemar), p_cell(mcnemar.p_value)]

    difference = f"Difference, points ({brief.level} CI)"
    header: Header = [
        "Vote",
        ("The method, over all repeats", ["run1, %", "run2, %", difference]),
        ("McNemar, first repeat", ["Gained", "Lost", "p"]),
    ]
    return table(say, "cotraining", header, by_rate(line, [RUN2, *_published(brief)]), explain=True)


def _section(brief: Brief, say: Prose) -> Section | None:
    voters = brief.analysis.exhibit(Voters)
    tests = [brief.test(own) for own in voters.tests] if voters else []
    voted = say("voters", tests=tests, every=len(tests) == len(brief.cohort.tests))
    if not brief.co_trained:
        return section("comparison", say("title"), joined(voted, say("nobody-unlabelled")))
    words = joined(voted, _labels(brief, say), _result(brief, say))
    return section("comparison", say("title"), words, _readings(brief, say), _table(brief, say))


def topic(brief: Brief) -> Topic:
    if RUN2 not in brief.models:
        return Topic()
    options, trained = brief.study.cotraining, brief.co_trained
    say, kappas = brief.prose("cotraining", options=options), agreement_section(brief, RUN2)
    differs = trained and _verdict(brief, RUN2).outcome is not Comparison.IDENTICAL
    used = dict.fromkeys(map(options.learner_of, brief.cohort.tests))
    methods = say(
        "methods",
        learners=[say(own, least_leaf=LEAST_LEAF_SHARE) for own in used],
        trees="c45" in used,
        unlabelled=trained,
        published=_published(brief),
    )
    paired = say("statistics", test=say(f"mcnemar-{brief.study.statistics.mcnemar}"))
    agreement = brief.prose("agreement")("statistics")
    return Topic(
        finding=say("finding", **_changes(brief, RUN2)) if differs else "",
        conclusion=_conclusion(brief, say) if trained else "",
        models=[methods],
        statistics=[joined(paired if trained else "", agreement if kappas else "")],
        sections=[_section(brief, say), kappas],
    )
