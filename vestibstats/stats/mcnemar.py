"""McNemar's test of two paired proportions."""

import math
from dataclasses import replace

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_count, check_method
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import normal_p
from vestibstats.stats.proportion import proportion, upper_tail

NO_DISCORDANT = "no discordant pairs"

# Each test, and the interval for the discordant share that always agrees with it.
METHODS = {"mid-p": "mid-p", "exact": "clopper-pearson", "asymptotic": "wilson"}


def mcnemar(
    first_only: int, second_only: int | None = None, method: str = "mid-p", level: float = 0.95
) -> Estimate:
    """Test whether two tests succeed equally often: "mid-p", "exact" or "asymptotic".

    Give the two discordant counts, not the table, and test each class of patients separately.
    The estimate is the share of the `n` discordant pairs that fall to the first test; its interval
    excludes one half exactly when the test rejects. `paired_difference` gives the size of the
    difference. P is twice the smaller tail, so equal counts give 1, as do none, with a note.

    References: McNemar 1947, Psychometrika 12:153; Fagerland, Lydersen and Laake 2013, BMC Med
    Res Methodol 13:91.

    >>> round(mcnemar(1, 7).p_value, 3), round(mcnemar(1, 7, method="exact").p_value, 3)
    (0.039, 0.07)

    The exact test is conservative, which is why mid-p is the default.
    """
    if second_only is None:
        raise InputError("Give McNemar's test the two discordant counts of a 2x2 table.")
    b, c = check_count(first_only, "first_only"), check_count(second_only, "second_only")
    p_value = mcnemar_p(b, c, method)
    split = proportion(b, b + c, METHODS[method], level)
    return replace(split, p_value=p_value, method=method, note="" if b + c else NO_DISCORDANT)


def mcnemar_p(b: float, c: float, method: str) -> float:
    """The P value alone, of unchecked counts, which may be fractional."""
    check_method(method, METHODS)
    if b == c:
        return 1.0
    if method == "asymptotic":
        return normal_p((b - c) / math.sqrt(b + c))
    return min(1.0, 2 * upper_tail(max(b, c), b + c, 0.5, mid=method == "mid-p"))
