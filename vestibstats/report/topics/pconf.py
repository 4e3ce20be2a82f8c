"""What is particular to a PConf study: its models, what they chose, and what was published."""

from vestibstats.report.brief import Brief
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topic import Topic, section
from vestibstats.results import quantities
from vestibstats.results.calls import ALL_POSITIVE, EXTENDED, LOGISTIC, PCONF, tuned_name
from vestibstats.results.exhibits import PConfChoices
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, F2, RATES, SLOPE

MOST_DRIVERS = 4


def topic(brief: Brief) -> Topic:
    if PCONF not in brief.models:
        return Topic()
    say = prose(brief, "pconf")
    other = PCONF if brief.primary == EXTENDED else EXTENDED
    rows = {own.name: brief.row(other, own) for own in (*RATES, F2)}
    comparators = [brief.phrase(tuned_name(own)) for own in brief.untuned]
    blocks = _against_logistic(brief, say), _choices(brief, say), _optimism(brief, say)
    return Topic(
        finding=say("finding", other=brief.phrase(other), **rows),
        models=[say("methods"), say("comparators", comparators=comparators)],
        sections=[section("pconf", "The two PConf models", *blocks)],
    )


def prose(brief: Brief, file: str) -> Prose:
    pconf, extended = brief.phrase(PCONF), brief.phrase(EXTENDED)
    return brief.prose(file, pconf=pconf, extended=extended, options=brief.study.pconf)


def _against_logistic(brief: Brief, say: Prose) -> str:
    estimates, logistic = brief.estimates, tuned_name(LOGISTIC)
    return joined(
        *(
            say(
                "against-logistic",
                name=brief.phrase(model),
                f2=brief.difference(model, logistic, F2),
                auc=brief.row(model, AUC),
                auc_gap=brief.difference(model, logistic, AUC),
            )
            for model in (EXTENDED, PCONF)
        ),
        say("everyone", f2=brief.row(ALL_POSITIVE, F2)),
        say("calibration", slope=estimates.one(Family.CALIBRATION, PCONF, SLOPE))
        if brief.primary != PCONF
        else "",
    )


def _choices(brief: Brief, say: Prose) -> str:
    (choices,), estimates = brief.analysis.every(PConfChoices), brief.estimates
    same = estimates.one(Family.SELECTION, PCONF, quantities.SAME_AS_FINAL)
    drivers = estimates.select(Family.DRIVERS)[:MOST_DRIVERS]
    return say(
        "choices",
        features=list(map(brief.cohort.label, choices.features)),
        same=int(same.k),
        fits=int(same.n),
        subsets=int(estimates.one(Family.SELECTION, PCONF, quantities.SUBSETS).estimate),
        drivers=[brief.cohort.label(row.key.test) for row in drivers if row.estimate > 0],
    )


def _optimism(brief: Brief, say: Prose) -> str:
    apparent = brief.estimates.one(Family.APPARENT, PCONF, F2)
    return say(
        "optimism", apparent=apparent, honest=brief.row(PCONF, F2), claims=brief.study.pconf.claims
    )
