"""The difference between two proportions measured on the same patients."""

import math

from numpy.typing import ArrayLike

from vestibstats.stats.checks import check_level, check_method, check_pairs
from vestibstats.stats.clusters import table_effect
from vestibstats.stats.cross_table import cross_table
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import (
    Limits,
    critical_z,
    note_disagreement,
    score_limits,
    square_and_add,
    trinomial_score,
)
from vestibstats.stats.mcnemar import NO_DISCORDANT, mcnemar_p
from vestibstats.stats.proportion import share

METHODS = ("tango", "newcombe")


def paired_difference(
    both: int,
    first_only: int,
    second_only: int,
    neither: int,
    method: str = "tango",
    level: float = 0.95,
    test: str = "mid-p",
) -> Estimate:
    """The first proportion minus the second, with a "tango" (score) or "newcombe" interval.

    The P value is McNemar's, by the method named in `test`. A note says when the interval and
    the test disagree.

    References: Tango 1998, Stat Med 17:891; Newcombe 1998, Stat Med 17:2635 (method 10).

    >>> found = paired_difference(1, 1, 7, 12)
    >>> round(found.estimate, 3), round(found.conf_low, 3), round(found.conf_high, 3)
    (-0.286, -0.517, -0.026)

    The first proportion is lower, by 2.6 to 51.7 percentage points.
    """
    cells = check_pairs((both, first_only, second_only, neither), "the paired table")
    return difference_of_counts(cells, method, level, test)


def rate_difference(
    first: ArrayLike,
    second: ArrayLike,
    method: str = "tango",
    level: float = 0.95,
    test: str = "mid-p",
    clusters: ArrayLike | None = None,
) -> Estimate:
    """`paired_difference` from rows of 1, 0 and NaN (left out), which may share patients.

    McNemar's test then takes the discordant counts over the design effect, which in large
    samples is Obuchowski's test.

    Reference: Obuchowski 1998, Stat Med 17:1495.

    >>> first, second = [1] * 8 + [0] * 4, [0] * 12
    >>> patients = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
    >>> [round(rate_difference(first, second, clusters=c).p_value, 4) for c in (None, patients)]
    [0.0039, 0.0625]
    """
    table = cross_table(first, second, clusters)
    cells = check_pairs(table.counts, "the paired table")
    return difference_of_counts(cells, method, level, test, table_effect(table.rows, (0, 1, -1, 0)))


def difference_of_counts(
    cells: tuple[int, int, int, int], method: str, level: float, test: str, effect: float = 1.0
) -> Estimate:
    """`paired_difference` of checked counts and a design effect."""
    check_method(method, METHODS)
    check_level(level)
    a, b, c, d = cells
    p_value, n = mcnemar_p(b / effect, c / effect, test), a + b + c + d
    if n == 0:
        return Estimate.not_estimable("no complete pairs", 0, method)
    if method == "tango":
        low, high = tango_limits(b, c, n, critical_z(level) * math.sqrt(effect))
    else:
        first, second = (share(k, n, "wilson", level, "", effect) for k in (a + b, a + c))
        low, high = overlapping_limits(first, second, (a * d - b * c) / n, effect)
    note = "" if b + c else NO_DISCORDANT
    return note_disagreement(Estimate((b - c) / n, low, high, p_value, n, method, note), level)


def overlapping_limits(first: Estimate, second: Estimate, shared: float, effect: float) -> Limits:
    """Square-and-add limits for two proportions whose patients overlap.

    `shared` sums, over the patients in both, the product of their two residuals. When positive
    it is reduced by half an independent row: Newcombe's continuity correction to the correlation.
    """
    if shared > 0:
        shared = max(shared - effect / 2, 0.0)
    spread = math.prod(rate.n * rate.estimate * (1 - rate.estimate) for rate in (first, second))
    return square_and_add(first, second, shared / math.sqrt(spread) if spread else 0.0)


def tango_limits(first_only: float, second_only: float, n: float, z: float) -> Limits:
    """Unchecked, so the counts may be fractional."""
    counts = (first_only, second_only, n - first_only - second_only)

    def score(delta: float) -> tuple[float, float]:
        return trinomial_score(counts, (1 - delta, -1 - delta, -delta))

    return score_limits(score, (first_only - second_only) / n, (-1.0, 1.0), z)
