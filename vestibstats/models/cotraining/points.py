"""The default vote: tests that showed skill give points, and the points are added up.

Calls are patients by tests: 1, 0, or NaN for no call.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vestibstats.models.cotraining.skill import Skill
from vestibstats.models.cotraining.uptake import Strata
from vestibstats.models.encoding import UNLABELLED, Floats, Labels, Mask

LEAST_YOUDEN = 0.1
LEAST_Z = 1.645  # one-sided 5%
LEAST_Z_IF_TELLING = 2.054  # one-sided 2%: a lucky test would turn its uptake into accuracy
LEAST_Z_IF_NONE_VOTES = 1.0
LEAST_Z_TO_MOVE = 1.5  # the gain in J, in standard errors, for which `needed` leaves zero
STEP = 0.01  # points are whole multiples of this


@dataclass(frozen=True)
class PointsVote:
    """A patient is positive if the points of the `voters` that they took exceed `needed`.

    `skill` has every test in order, with None for one that could not be judged. A voter gives
    its skill's `if_positive` or `if_negative` points, and any other test gives none.
    """

    voters: tuple[str, ...]
    skill: Mapping[str, Skill | None]
    needed: float

    def score(self, calls: Floats, taken: Mask) -> Floats:
        """Each patient's points; NaN for one who took no test."""
        total = np.zeros(len(calls))
        for own, (test, skill) in zip(calls.T, self.skill.items(), strict=True):
            if skill and test in self.voters:
                total += (own == 1) * skill.if_positive + (own == 0) * skill.if_negative
        return np.where(taken.any(axis=1), total.round(2), np.nan)

    def margin(self, scores: Floats) -> Floats:
        """Above zero for a positive call, and below for a negative one."""
        return scores - self.needed - STEP / 2

    def pseudo_labels(self, calls: Floats, taken: Mask) -> tuple[Labels, Mask]:
        """The call where every voter taken agrees with it, else -1; and who had a split vote."""
        call = self.margin(self.score(calls, taken)) > 0
        votes = calls[:, [test in self.voters for test in self.skill]]
        voted, against = ~np.isnan(votes).all(axis=1), (votes == ~call[:, None]).any(axis=1)
        return np.where(voted & ~against, call, UNLABELLED).astype(np.int8), against


@dataclass(frozen=True, eq=False)
class InnerCalls:
    """What the inner folds found on the labelled training patients."""

    calls: Floats
    taken: Mask
    labels: Labels
    skill: Mapping[str, Skill | None]
    telling: Mask  # for each test, whether taking it, or a gap in it, goes with the label

    def vote(self, constant: Mask) -> PointsVote:
        """The vote among these tests. One whose learner is `constant` has nothing to say."""
        z = np.array(
            [own.z if own and own.youden >= LEAST_YOUDEN else 0.0 for own in self.skill.values()]
        )
        z[constant] = 0.0
        votes = z >= np.where(self.telling, LEAST_Z_IF_TELLING, LEAST_Z)
        if not votes.any():
            votes = (z >= LEAST_Z_IF_NONE_VOTES) & ~self.telling
        voters = tuple(test for test, own in zip(self.skill, votes, strict=True) if own)
        totals = PointsVote(voters, self.skill, 0.0).score(self.calls, self.taken)
        weights = Strata.of(~self.taken.T[votes], self.labels).weights(self.labels)
        return PointsVote(voters, self.skill, _needed(totals, self.labels, weights))


def _needed(totals: Floats, labels: Labels, weights: Floats) -> float:
    """Zero, which is best for independent tests, unless another total has a clearly better J."""
    values, codes = np.unique(totals, return_inverse=True)
    if len(values) < 2:
        return 0.0
    gains = np.where(labels == 1, -weights, weights)  # in J, up to a factor, if called negative
    best = int(np.cumsum(np.bincount(codes, gains))[:-1].argmax())
    changes = gains * ((codes <= best).astype(int) - (totals <= 0))
    if changes.sum() <= LEAST_Z_TO_MOVE * np.sqrt((changes**2).sum()):
        return 0.0
    low, high = np.rint(values[best : best + 2] / STEP)
    return round(float((low + high) // 2 * STEP), 2)
