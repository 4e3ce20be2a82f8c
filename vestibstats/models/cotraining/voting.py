"""From the calls of several tests to one. Calls are rows by tests: 1, 0, or NaN for no call."""

import numpy as np

from vestibstats.models.encoding import UNLABELLED, Floats, Labels, Mask

RULES = ("informative-majority", "majority", "none")


def positive_votes(calls: Floats) -> Floats:
    """The number of tests that call each patient positive; NaN if none gave a call."""
    return np.where(np.isnan(calls).all(axis=1), np.nan, (calls == 1).sum(axis=1))


def overall_call(votes: Floats, min_votes: int) -> Floats:
    return np.where(np.isnan(votes), np.nan, votes >= min_votes)


def pseudo_labels(calls: Floats, constant: Mask, rule: str | int) -> tuple[Labels, Mask]:
    """Each patient's pseudo-label (-1 if none), and whether a tied vote is why there is none."""
    if rule == "informative-majority":
        calls = calls[:, ~constant]
    positive, negative = (calls == 1).sum(axis=1), (calls == 0).sum(axis=1)
    voted = positive + negative > 0
    lead = positive - negative if isinstance(rule, str) else positive - rule + 0.5
    ties = voted & (lead == 0)
    return np.where(voted & ~ties, lead > 0, UNLABELLED).astype(np.int8), ties
