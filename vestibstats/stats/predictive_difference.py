"""The difference between the predictive values of two tests on the same patients."""

import math
from collections.abc import Iterable, Sequence

from vestibstats.stats.checks import check_pairs
from vestibstats.stats.confusion import NO_NEGATIVE_CALLS, NO_POSITIVE_CALLS
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import normal_p, note_disagreement
from vestibstats.stats.mcnemar import NO_DISCORDANT
from vestibstats.stats.paired_difference import overlapping_limits
from vestibstats.stats.proportion import share


def ppv_difference(
    positives_abcd: Iterable[int], negatives_abcd: Iterable[int], level: float = 0.95
) -> Estimate:
    """The first test's positive predictive value minus the second's.

    Each argument is `pair_counts` within one class: called positive by both, the first only, the
    second only, neither. The P value is from Kosinski's weighted generalised score test. The
    interval squares and adds the two Wilson intervals, allowing for the patients they share, so
    it keeps its width at empty cells.

    References: Kosinski 2013, Stat Med 32:964; Newcombe 1998, Stat Med 17:2635.

    >>> found = ppv_difference((319, 78, 22, 32), (31, 53, 22, 155))
    >>> round(found.estimate, 3), round(found.p_value, 3)
    (-0.04, 0.019)

    A positive call of the second test is the more trustworthy.
    """
    right = check_pairs(positives_abcd, "positives_abcd")
    wrong = check_pairs(negatives_abcd, "negatives_abcd")
    return difference_of_calls(right, wrong, level, NO_POSITIVE_CALLS)


def npv_difference(
    positives_abcd: Iterable[int], negatives_abcd: Iterable[int], level: float = 0.95
) -> Estimate:
    """The first test's negative predictive value minus the second's; see `ppv_difference`.

    >>> round(npv_difference((319, 78, 22, 32), (31, 53, 22, 155)).estimate, 3)
    0.112
    """
    wrong = check_pairs(positives_abcd, "positives_abcd")
    right = check_pairs(negatives_abcd, "negatives_abcd")
    return difference_of_calls(right[::-1], wrong[::-1], level, NO_NEGATIVE_CALLS)


def difference_of_calls(
    right: Sequence[int], wrong: Sequence[int], level: float, no_calls: str, effect: float = 1.0
) -> Estimate:
    """`right` and `wrong` count one kind of call: made by both, first, second and neither."""
    n = sum(right) + sum(wrong)
    first, second = (
        share(hits, hits + misses, "wilson", level, no_calls, effect)
        for hits, misses in ((right[0] + right[i], wrong[0] + wrong[i]) for i in (1, 2))
    )
    if not (first.n and second.n):
        return Estimate.not_estimable(f"one of the two makes {no_calls}", n, "kosinski")
    p1, p2, calls = first.estimate, second.estimate, first.n + second.n
    pooled = (2 * right[0] + right[1] + right[2]) / calls
    right_alone, wrong_alone = right[1] + right[2], wrong[1] + wrong[2]
    # Kosinski's variance, rearranged so that no term is subtracted.
    variance = (right_alone * (1 - pooled) ** 2 + wrong_alone * pooled**2) / (first.n * second.n)
    p_value = normal_p((p1 - p2) / math.sqrt(variance * effect)) if variance else 1.0
    shared = right[0] * (1 - p1) * (1 - p2) + wrong[0] * p1 * p2
    low, high = overlapping_limits(first, second, shared, effect)
    note = "" if right_alone + wrong_alone else NO_DISCORDANT
    return note_disagreement(Estimate(p1 - p2, low, high, p_value, n, "kosinski", note), level)
