"""Results beyond the measuring range, and derived values that are undefined, for every model."""

from vestibstats.report.brief import Brief
from vestibstats.report.prose import joined
from vestibstats.report.topic import Topic

MOST_COLUMNS_NAMED = 8
MOST_LIMITS_NAMED = 3


def topic(brief: Brief) -> Topic:
    cohort, say = brief.cohort, brief.prose("unmeasured")
    beyond = cohort.beyond_range
    ranges = [
        say(
            "column",
            name=cohort.label(column),
            own=own,
            limits=own.limits if len(own.limits) <= MOST_LIMITS_NAMED else [],
        )
        for column, own in beyond.items()
    ]
    formulas = [
        say("formula", name=cohort.label(column), count=count)
        for column, count in cohort.undefined.items()
    ]
    words = joined(
        say(
            "beyond",
            total=sum(own.below + own.above for own in beyond.values()),
            columns=len(beyond),
            each=ranges if len(ranges) <= MOST_COLUMNS_NAMED else [],
            straddling=sum(own.straddling for own in beyond.values()),
        ),
        say(
            "undefined",
            total=sum(cohort.undefined.values()),
            columns=len(formulas),
            each=formulas if len(formulas) <= MOST_COLUMNS_NAMED else [],
        ),
    )
    return Topic(data=[words])
