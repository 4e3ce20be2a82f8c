"""The numbers that authors can place in their own manuscript, by name."""

from math import isnan

from vestibstats import units
from vestibstats.report.prose import in_prose
from vestibstats.results.estimates import Estimates


def live_values(estimates: Estimates) -> dict[str, str]:
    """`ANALYSIS/MODEL/TEST/MEASURE`, then `/GROUP` if it has one, is an estimate with its interval.

    `/estimate`, `/interval`, `/p` or `/n` after that gives the one part.
    """
    values = {}
    for row in estimates:
        name = "/".join(row.key.public).removesuffix("/")
        values[name] = in_prose(row)
        if not isnan(row.conf_low):
            values[f"{name}/estimate"] = row.unit.in_words(row.estimate)
            values[f"{name}/interval"] = row.unit.limits(row.conf_low, row.conf_high)
        if not isnan(row.p_value):
            values[f"{name}/p"] = units.P_VALUE.in_words(row.p_value)
        if not isnan(row.n):
            values[f"{name}/n"] = units.COUNT(row.n)
    return values
