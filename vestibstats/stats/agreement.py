"""Raw and specific agreement between two raters, and PABAK.

A `table` is square, with the first rater in its rows and the positive class first. The four
counts of `pair_counts` will do for a 2x2 table, a pandas crosstab is read by its labels, and
`cross_table` counts rows that may share patients.
"""

import numpy as np

from vestibstats.errors import InputError
from vestibstats.stats.clusters import table_effect
from vestibstats.stats.cross_table import Table, square_table
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.limits import rescale
from vestibstats.stats.proportion import share

NO_PAIRS = "no complete pairs"


def agreement(table: Table, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The share of patients on whom two raters agree. Methods are those of `proportion`.

    >>> agreement([[0, 0], [0, 50]]).estimate
    1.0

    Two tests that never say "positive" agree perfectly, so read this beside `kappa`.
    """
    counts, rows = square_table(table, "any")
    effect = table_effect(rows, np.eye(len(counts)))
    return share(int(counts.trace()), int(counts.sum()), method, level, NO_PAIRS, effect)


def pabak(table: Table, method: str = "wilson", level: float = 0.95) -> Estimate:
    """Prevalence- and bias-adjusted kappa: the raw agreement, rescaled so that guessing scores 0.

    It scores two constant raters as perfect. Methods are those of `proportion`.

    Reference: Byrt, Bishop and Carlin 1993, J Clin Epidemiol 46:423.

    >>> round(pabak([[40, 9], [6, 45]]).estimate, 2)
    0.7
    """
    classes = len(square_table(table, "any")[0])
    return rescale(agreement(table, method, level), lambda p: (classes * p - 1) / (classes - 1))


def positive_agreement(table: Table, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The chance that one rater says positive given that the other, picked at random, does.

    It is 2a / (2a + b + c), an increasing function of the proportion a / (a + b + c), whose
    interval it takes. `n` counts the patients whom either rater calls positive.

    Reference: Cicchetti and Feinstein 1990, J Clin Epidemiol 43:551.

    >>> table = [[2, 4], [4, 90]]
    >>> round(positive_agreement(table).estimate, 2), agreement(table).estimate
    (0.33, 0.92)

    These raters agree on 92% of patients, but seldom on who is positive.
    """
    return _specific(table, 0, method, level, "neither gives a positive result")


def negative_agreement(table: Table, method: str = "wilson", level: float = 0.95) -> Estimate:
    """As `positive_agreement`, for negative calls: 2d / (2d + b + c).

    >>> round(negative_agreement([[2, 4], [4, 90]]).estimate, 2)
    0.96
    """
    return _specific(table, 1, method, level, "neither gives a negative result")


def _specific(table: Table, index: int, method: str, level: float, no_calls: str) -> Estimate:
    counts, rows = square_table(table, "positive first")
    if len(counts) != 2:
        raise InputError("Positive and negative agreement need a 2x2 table.")
    both, discordant = int(counts[index, index]), int(counts[0, 1] + counts[1, 0])
    effect = table_effect(rows, (np.nan, 0, 0, 1) if index else (1, 0, 0, np.nan))
    if_empty = no_calls if counts.any() else NO_PAIRS
    overlap = share(both, both + discordant, method, level, if_empty, effect)
    return rescale(overlap, lambda p: 2 * p / (1 + p))
