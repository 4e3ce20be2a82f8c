"""The paper's vote, a count of positive tests. Calls are rows by tests: 1, 0, or NaN (no call)."""

from dataclasses import dataclass

import numpy as np

from vestibstats.models.encoding import UNLABELLED, Floats, Labels, Mask

AUTO = "auto"
RULES = (AUTO, "informative-majority", "majority", "none")


@dataclass(frozen=True)
class CountVote:
    """A patient is positive if at least `needed` of the `voters` say so."""

    voters: tuple[str, ...]
    needed: int

    def score(self, calls: Floats, taken: Mask) -> Floats:
        return positive_votes(calls)

    def margin(self, scores: Floats) -> Floats:
        """Above zero for a positive call, and below for a negative one."""
        return scores - self.needed + 0.5

    def pseudo_labels(self, calls: Floats, taken: Mask) -> tuple[Labels, Mask]:
        """The call, or -1 for a patient with too few tests to be positive. There are no ties."""
        enough = (~np.isnan(calls)).sum(axis=1) >= self.needed
        labels = np.where(enough, positive_votes(calls) >= self.needed, UNLABELLED)
        return labels.astype(np.int8), np.zeros(len(calls), bool)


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
