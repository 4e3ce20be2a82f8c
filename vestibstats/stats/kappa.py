"""Chance-corrected agreement: kappa, weighted kappa and AC1. Tables are as in `agreement`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from vestibstats.errors import InputError
from vestibstats.stats import dirichlet
from vestibstats.stats.agreement import NO_PAIRS
from vestibstats.stats.checks import check_level, check_method
from vestibstats.stats.clusters import Floats, Rows, table_effect
from vestibstats.stats.cross_table import Table, square_table
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import critical_z, normal_p, within_one

SMALL_CELL = 5
POWERS = {"linear": 1, "quadratic": 2}
LARGE_SAMPLE = "fleiss-cohen-everitt"
ROUNDING = 0.015  # what three rates printed as whole percentages can be out by


def kappa(table: Table, method: str = "auto", level: float = 0.95) -> Estimate:
    """Cohen's kappa, with a "fleiss-cohen-everitt" or a "jeffreys-dirichlet" interval.

    The first uses the large-sample variance at the estimate, not the one under kappa = 0, which
    serves only the P value. "auto" takes the second when any cell is under 5, where the first
    covers too seldom or has no width; there is no P value then. If either rater is constant,
    kappa is 0 or 0/0 whatever the other does, so it is not estimable.

    References: Cohen 1960, Educ Psychol Meas 20:37; Fleiss, Cohen and Everitt 1969, Psychol Bull
    72:323.

    >>> found = kappa([[40, 9], [6, 45]])
    >>> round(found.estimate, 2), round(found.conf_low, 2), round(found.conf_high, 2)
    (0.7, 0.56, 0.84)

    The raters achieve 70% of the agreement that is possible beyond chance.
    """
    counts, rows = square_table(table, "any")
    return _cohen(counts, rows, 1 - np.eye(len(counts)), method, level)


def weighted_kappa(
    table: Table, weights: str = "linear", method: str = "auto", level: float = 0.95
) -> Estimate:
    """Kappa for ordered grades, where a disagreement costs its distance or the square of it.

    `weights` is "linear" or "quadratic". The intervals are those of `kappa`, except that the
    Jeffreys-Dirichlet prior is thinner in cells far from the diagonal, which are usually empty.

    Reference: Cohen 1968, Psychol Bull 70:213.

    >>> grades = [[20, 5, 0], [4, 15, 6], [1, 5, 24]]
    >>> [round(weighted_kappa(grades, weights).estimate, 2) for weights in POWERS]
    [0.69, 0.78]
    """
    check_method(weights, POWERS)
    counts, rows = square_table(table, "graded")
    steps = np.arange(len(counts), dtype=np.float64)
    return _cohen(counts, rows, np.abs(steps[:, None] - steps) ** POWERS[weights], method, level)


def ac1(table: Table, method: str = "auto", level: float = 0.95) -> Estimate:
    """Gwet's AC1, with a "gwet" (large-sample) or "jeffreys-dirichlet" interval, chosen as kappa's.

    Reference: Gwet 2008, Br J Math Stat Psychol 61:29.

    >>> round(ac1([[2, 4], [4, 90]]).estimate, 2), ac1([[0, 0], [0, 50]]).estimate
    (0.91, 1.0)

    A rare class does not lower AC1 as it does kappa, but two constant raters score as perfect.
    """
    counts, rows = square_table(table, "any")
    if not counts.any():
        return Estimate.not_estimable(NO_PAIRS, 0, _choose(method, "gwet", counts, level))
    influence = dirichlet.influence(_ac1, counts)
    effect = table_effect(rows, influence)
    method = _choose(method, "gwet", counts / effect, level)
    if method == dirichlet.METHOD:
        return _simulated(_ac1, counts, effect, level)
    variance = effect * float(counts.ravel() @ influence**2) / counts.sum() ** 2
    return _wald(dirichlet.observed(_ac1, counts), variance, int(counts.sum()), method, level)


def kappa_from_rates(agreement: float, first_rate: float, second_rate: float) -> Estimate:
    """Kappa from a published raw agreement and the two raters' positive rates. It has no interval.

    >>> round(kappa_from_rates(0.85, 0.49, 0.46).estimate, 2)
    0.7
    """
    rates = (first_rate, second_rate)
    if not all(0 <= rate <= 1 for rate in (agreement, *rates)):
        raise InputError("The agreement and the two positive rates must lie between 0 and 1.")
    least, most = abs(1 - first_rate - second_rate), 1 - abs(first_rate - second_rate)
    if not least - ROUNDING <= agreement <= most + ROUNDING:
        raise InputError(f"Raters with these rates cannot agree on {agreement:.1%} of patients.")
    if constants := sum(rate in (0, 1) for rate in rates):
        return Estimate.not_estimable(_constant(constants), method="from-rates")
    chance = first_rate * second_rate + (1 - first_rate) * (1 - second_rate)
    value = (min(max(agreement, least), most) - chance) / (1 - chance)
    return Estimate(value, method="from-rates", note="approximate: from rates, not counts")


def _constant(raters: int) -> str:
    return f"{'both give' if raters == 2 else 'one of the two gives'} everyone the same result"


def _cohen(counts: Floats, rows: Rows | None, costs: Floats, method: str, level: float) -> Estimate:
    """Kappa, where `costs` weighs each cell's disagreement."""
    n, first, second = int(counts.sum()), counts.sum(axis=1), counts.sum(axis=0)
    if obstacle := _obstacle(first, second, costs):
        return Estimate.not_estimable(obstacle, n, _choose(method, LARGE_SAMPLE, counts, level))

    def statistic(cells: Floats) -> Floats:
        by_chance = (cells.sum(axis=1) * (costs @ cells.sum(axis=0))).sum(axis=0)
        return np.asarray(1 - costs.ravel() @ cells.reshape(costs.size, -1) / by_chance)

    effect = table_effect(rows, dirichlet.influence(statistic, counts)) if rows else 1.0
    method = _choose(method, LARGE_SAMPLE, counts / effect, level)
    if method == dirichlet.METHOD:
        return _simulated(statistic, counts, effect, level, _prior(costs))

    fit = _cohens_kappa()(counts / effect, weights=costs / costs.max())
    result = _wald(dirichlet.observed(statistic, counts), fit.var_kappa, n, method, level)
    return replace(result, p_value=normal_p(result.estimate / np.sqrt(fit.var_kappa0)))


@cache
def _cohens_kappa() -> Callable[..., Any]:
    """statsmodels' function, returning its numbers in a plain namespace.

    Its own results class builds two SciPy distributions, which takes ten times as long as the
    arithmetic. The copy leaves statsmodels unchanged for other callers.
    """
    from statsmodels.stats.inter_rater import cohens_kappa

    names = cohens_kappa.__globals__ | {"KappaResults": SimpleNamespace}
    return FunctionType(cohens_kappa.__code__, names, argdefs=cohens_kappa.__defaults__)


def _obstacle(first: Floats, second: Floats, costs: Floats) -> str:
    """Why kappa is 0 or 0/0 with these totals, whoever got which call."""
    if not first.any():
        return NO_PAIRS
    if constants := sum(np.count_nonzero(totals) == 1 for totals in (first, second)):
        return _constant(int(constants))
    used = costs[first > 0][:, second > 0]
    if (used - used[:1] - used[:, :1] + used[0, 0]).any():
        return ""
    return "the two use no class in common" if used.all() else "the two share only one grade"


def _prior(costs: Floats) -> Floats | float:
    """Half a patient a cell would swamp a graded table with disagreements that never happen."""
    if costs.max() == 1:
        return 0.5
    return np.asarray(1 / len(costs) / np.maximum(costs, 1) ** 2)


def _ac1(cells: Floats) -> Floats:
    use = (cells.sum(axis=0) + cells.sum(axis=1)) / 2
    disagreement = cells[~np.eye(len(cells), dtype=bool)].sum(axis=0)
    return np.asarray(1 - disagreement / (1 - (use * (1 - use)).sum(axis=0) / (len(cells) - 1)))


def _choose(method: str, large_sample: str, counts: Floats, level: float) -> str:
    check_method(method, ("auto", large_sample, dirichlet.METHOD))
    check_level(level)
    if method != "auto":
        return method
    return dirichlet.METHOD if counts.min() < SMALL_CELL else large_sample


def _simulated(
    statistic: dirichlet.TableStatistic,
    counts: Floats,
    effect: float,
    level: float,
    prior: Floats | float = 0.5,
) -> Estimate:
    # One arrangement stands for all four, so swapping raters or classes changes no draw.
    flipped = counts[::-1, ::-1]
    canonical = max(counts, counts.T, flipped, flipped.T, key=lambda t: t.tolist())
    low, high = dirichlet.dirichlet_limits(statistic, canonical / effect, level, prior)
    estimate = max(dirichlet.observed(statistic, counts), -1.0)
    low, high = max(min(low, estimate), -1.0), max(high, estimate)
    return Estimate(estimate, low, high, n=int(counts.sum()), method=dirichlet.METHOD)


def _wald(estimate: float, variance: float, n: int, method: str, level: float) -> Estimate:
    estimate = max(estimate, -1.0)
    if variance * n < 1e-12:
        note = f"no interval: the large-sample variance is zero; use {dirichlet.METHOD}"
        return Estimate(estimate, n=n, method=method, note=note)
    low, high = within_one(estimate, critical_z(level) * math.sqrt(variance))
    return Estimate(estimate, low, high, n=n, method=method)
