"""The numbers that authors can place in their own manuscript, by name."""

from math import isnan

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.report import numbers
from vestibstats.report.measures import MEASURES


def live_values(analysis: Analysis) -> dict[str, str]:
    """`ANALYSIS/MODEL/TEST/MEASURE` is an estimate with its interval, as prose gives it.

    `/estimate`, `/interval`, `/p` or `/n` after that gives the one part.
    """
    values = {}
    for row in analysis.estimates:
        name, style = f"{row.analysis}/{row.model}/{row.test}/{row.measure}", _style(row)
        values[name] = numbers.in_prose(row, style)
        if not isnan(row.conf_low):
            values[f"{name}/estimate"] = style(row.estimate) + "%" * (style is numbers.percent)
            values[f"{name}/interval"] = numbers.limits(row, style)
        if not isnan(row.p_value):
            values[f"{name}/p"] = numbers.p_equals(row.p_value)
        if not isnan(row.n):
            values[f"{name}/n"] = numbers.count(row.n)
    return values


def _style(row: Row) -> numbers.Format:
    if row.method == "count":
        return numbers.count
    if not isnan(row.k) or row.measure.endswith("agreement"):
        return numbers.percent
    if row.measure not in MEASURES:
        return numbers.coefficient
    style = MEASURES[row.measure].style
    is_difference = " - " in row.model or bool(row.second)
    return numbers.points if is_difference and style is numbers.percent else style
