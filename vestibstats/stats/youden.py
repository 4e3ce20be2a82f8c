"""Youden's J, and the difference in J between two tests on the same patients."""

import math
from collections.abc import Iterable, Sequence

from vestibstats.stats.checks import check_pairs
from vestibstats.stats.confusion import NO_NEGATIVES, NO_POSITIVES, Confusion
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import normal_p, note_disagreement, square_and_add
from vestibstats.stats.mcnemar import NO_DISCORDANT
from vestibstats.stats.paired_difference import difference_of_counts
from vestibstats.stats.proportion import share


def youden(table: Confusion, level: float = 0.95) -> Estimate:
    """Sensitivity plus specificity minus one, with Newcombe's hybrid score interval.

    J is the difference between the positive rates of two independent groups of patients.

    References: Youden 1950, Cancer 3:32; Newcombe 1998, Stat Med 17:873 (method 10).

    >>> found = youden(Confusion(tp=56, fp=48, fn=14, tn=32))
    >>> round(found.estimate, 4), round(found.conf_low, 4), round(found.conf_high, 4)
    (0.2, 0.0524, 0.3339)

    The interval excludes 0, so this test does better than guessing.
    """
    cases, controls = table.class_effects(1, 1)
    hits = share(table.tp, table.positives, "wilson", level, NO_POSITIVES, cases)
    alarms = share(table.fp, table.negatives, "wilson", level, NO_NEGATIVES, controls)
    if table.missing_class:
        return Estimate.not_estimable(table.missing_class, table.n, "newcombe")
    low, high = square_and_add(hits, alarms)
    return Estimate(hits.estimate - alarms.estimate, low, high, n=table.n, method="newcombe")


def youden_difference(
    positives_abcd: Iterable[int], negatives_abcd: Iterable[int], level: float = 0.95
) -> Estimate:
    """J of the first test minus J of the second.

    Each argument is `pair_counts` within one class: called positive by both, the first only, the
    second only, neither. The classes are independent, so their Tango intervals are squared and
    added. The P value is from a z test whose variance sums McNemar's in the two classes.

    References: Tango 1998, Stat Med 17:891; Newcombe 2001, Stat Med 20:907.

    >>> found = youden_difference((473, 29, 81, 25), (22, 46, 44, 151))
    >>> round(found.estimate, 3), round(found.conf_high, 3)
    (-0.093, -0.015)

    The second test has the higher J.
    """
    classes = (
        check_pairs(positives_abcd, "positives_abcd"),
        check_pairs(negatives_abcd, "negatives_abcd"),
    )
    return difference_of_classes(classes, level)


def difference_of_classes(
    classes: Sequence[tuple[int, int, int, int]], level: float, effects: Sequence[float] = (1, 1)
) -> Estimate:
    """`youden_difference` of each class's checked counts and design effect."""
    both = list(zip(classes, effects, strict=True))
    hits, alarms = (difference_of_counts(cells, "tango", level, "mid-p", e) for cells, e in both)
    n, method = hits.n + alarms.n, "tango-square-and-add"
    if not (hits.n and alarms.n):
        return Estimate.not_estimable(NO_NEGATIVES if hits.n else NO_POSITIVES, n, method)
    difference = hits.estimate - alarms.estimate
    variance = sum(effect * (b + c) / (a + b + c + d) ** 2 for (a, b, c, d), effect in both)
    p_value = normal_p(difference / math.sqrt(variance)) if variance else 1.0
    low, high = square_and_add(hits, alarms)
    note = "" if variance else NO_DISCORDANT
    return note_disagreement(Estimate(difference, low, high, p_value, n, method, note), level)
