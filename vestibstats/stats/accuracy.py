"""Sensitivity, specificity and accuracy: three proportions of the 2x2 table."""

from math import nan

from vestibstats.stats.clusters import table_effect
from vestibstats.stats.confusion import NO_NEGATIVES, NO_POSITIVES, Confusion
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.proportion import share


def sensitivity(table: Confusion, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The share of positive patients who are called positive. Methods are those of `proportion`.

    >>> round(sensitivity(Confusion(tp=717, fp=284, fn=33, tn=5616)).conf_low, 3)
    0.939
    """
    effect = table_effect(table.rows, (1, nan, 0, nan))
    return share(table.tp, table.positives, method, level, NO_POSITIVES, effect)


def specificity(table: Confusion, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The share of negative patients who are called negative. Methods are those of `proportion`.

    >>> specificity(Confusion(tp=5, fp=0, fn=1, tn=0)).note
    'not estimable: no negative patients'
    """
    effect = table_effect(table.rows, (nan, 0, nan, 1))
    return share(table.tn, table.negatives, method, level, NO_NEGATIVES, effect)


def accuracy(table: Confusion, method: str = "wilson", level: float = 0.95) -> Estimate:
    """The share of all patients who are called rightly. Methods are those of `proportion`.

    >>> accuracy(Confusion(tp=0, fp=0, fn=10, tn=90)).estimate
    0.9

    A test that finds nobody still scores 90% here, so read it beside the sensitivity.
    """
    effect = table_effect(table.rows, (1, 0, 0, 1))
    return share(table.tp + table.tn, table.n, method, level, "no patients", effect)
