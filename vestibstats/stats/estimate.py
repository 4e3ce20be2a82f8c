"""The one result type that every statistic returns."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Estimate:
    """A statistic with its confidence limits and, where it has a test, its two-sided P value.

    What does not apply, or cannot be estimated, is NaN. In the second case `note` says why.
    `n` counts the patients behind the figure, and `method` is a short, stable name.
    Where patients have several rows, `n` counts the rows.
    """

    estimate: float
    conf_low: float = math.nan
    conf_high: float = math.nan
    p_value: float = math.nan
    n: int = 0
    method: str = ""
    note: str = ""

    @classmethod
    def not_estimable(cls, reason: str, n: int = 0, method: str = "") -> "Estimate":
        """All NaN, with the note "not estimable: REASON"."""
        return cls(math.nan, n=n, method=method, note=f"not estimable: {reason}")
