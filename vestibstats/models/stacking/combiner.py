"""From the tests' scores to one probability: a weighted sum of log likelihood ratios.

Who takes a test often gives the diagnosis away. A score is therefore relative to the odds among
the test's takers, and the weights are fitted beside an indicator for each test, which absorbs
that information and is then thrown away.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Mask, distinct_rows
from vestibstats.models.gaps import design_effect, telling
from vestibstats.models.jit import compiled, read_only
from vestibstats.models.newton import (
    FLAT_PENALTY,
    fit_intercept,
    fit_logistic,
    prior_log_odds,
    total_loss,
)
from vestibstats.models.training import Training

WEIGHT_PENALTY = 5.0
CONVINCING_Z = 3.0
SKILLED_Z = 1.645
HAND_OVER_SWEEPS = 8


@dataclass(frozen=True, eq=False)
class Evidence:
    """Patients by tests. A score is 0 unless the test was scored."""

    scores: Floats
    taken: Mask  # any of the test's columns is filled
    scored: Mask  # one that its learner uses is filled

    @cached_property
    def patterns(self) -> tuple[Mask, Indices]:
        return distinct_rows(self.scored)


@dataclass(frozen=True, eq=False)
class Weights:
    """Each test's weight, which rises when a test that overlaps with it is skipped.

    Two tests that say the same share one weight between them. Without a hand-over, a patient
    who took only one of them would be credited with half the evidence, or none.
    """

    joint: Floats  # when every test is taken
    ceiling: Floats  # no test counts for more than it would alone
    moments: Floats  # the scores' mean products

    def apply(self, evidence: Evidence) -> Floats:
        """Weight the scores, so that their sum comes closest to that of a complete battery."""
        patterns, own = evidence.patterns
        given = map(read_only, (patterns, self.joint, self.ceiling, self.moments))
        weights = _handed_over(*given)
        weighted: Floats = evidence.scores * weights[own]
        return weighted


@compiled
def _handed_over(patterns: Mask, joint: Floats, ceiling: Floats, moments: Floats) -> Floats:
    """The weights for each pattern of scored tests, by coordinate descent within their bounds."""
    weights, owed = np.zeros(patterns.shape), np.zeros(len(joint))
    for pattern in range(len(patterns)):
        # What the weights still lack of the joint ones, as seen through each test's score.
        owed[:] = 0.0
        for test in range(len(joint)):
            if patterns[pattern, test]:
                weights[pattern, test] = joint[test]
            elif joint[test]:
                for other in range(len(joint)):
                    owed[other] += joint[test] * moments[test, other]
        for _ in range(HAND_OVER_SWEEPS):
            for test in range(len(joint)):
                if not (patterns[pattern, test] and ceiling[test]):
                    continue
                old = weights[pattern, test]
                new = min(max(old + owed[test] / moments[test, test], 0.0), ceiling[test])
                weights[pattern, test] = new
                for other in range(len(joint) if new != old else 0):
                    owed[other] -= (new - old) * moments[test, other]
    return weights


@dataclass(frozen=True, eq=False)
class Combiner:
    """The log odds are `intercept` plus the tests' contributions."""

    weights: Weights
    scale: float
    uptake_effects: Floats  # all zero unless missingness is used
    uptake_rates: Floats
    intercept: float

    def contributions(self, evidence: Evidence) -> Floats:
        uptake = (evidence.scored - self.uptake_rates) * self.uptake_effects
        return self.scale * self.weights.apply(evidence) + uptake + 0.0  # never -0.0

    def log_odds(self, evidence: Evidence) -> tuple[Floats, Mask]:
        """Each patient's log odds, and whether any test contributed to them."""
        added = self.contributions(evidence)
        return added @ np.ones(added.shape[1]) + self.intercept, np.asarray(added.any(axis=1))


class Stack:
    """The training patients' out-of-fold scores, from which any battery's combiner is fitted."""

    def __init__(self, evidence: Evidence, training: Training, use_missingness: bool) -> None:
        self.evidence, self.training, self.y = evidence, training, training.y
        self.use_missingness = use_missingness
        alone = [self._alone(test) for test in range(evidence.taken.shape[1])]
        self.weights_alone, score_z, self.gains = np.array(alone).T
        # Were its takers mostly of one class, even a faint, noisy score would single them out.
        self.leaks = telling(evidence.scored, self.y) & (score_z < CONVINCING_Z)
        self.weights_alone[self.leaks] = self.gains[self.leaks] = 0.0
        # A test of noise can get a small weight by chance. Alone, it is no ground for a call.
        self.skilled: Mask = (score_z >= SKILLED_Z) | use_missingness
        self._moments = evidence.scores.T @ evidence.scores / len(self.y)

    def best_test(self) -> int:
        """The test that gains the most deviance in all; of equals, the most often taken."""
        return int(np.lexsort((-self.evidence.taken.sum(axis=0), -self.gains))[0])

    def fit(self, battery: Mask) -> Combiner:
        rows = self.evidence.taken[:, battery].any(axis=1)
        y, scored = self.y[rows], self.evidence.scored[rows]
        rates = scored.sum(axis=0) / max(len(y), 1)
        optional = battery & (rates > 0) & (rates < 1)
        nuisance = np.vstack([np.ones(len(y)), (scored - rates).T[optional]])

        usable = battery & (self.weights_alone > 0)
        joint, effects = self._joint_weights(rows, usable, nuisance)
        weights = Weights(joint, np.maximum(joint, self.weights_alone * usable), self._moments)
        total = weights.apply(self.evidence) @ np.ones(len(battery))

        # The hand-over changes the spread of the sum, so calibrate it, with a prior scale of 1.
        design = np.vstack([total[rows], nuisance]).T
        penalty = np.r_[WEIGHT_PENALTY, self._nuisance_penalty(nuisance)]
        fitted = fit_logistic(design, y, penalty, np.r_[0.0, effects], offset=total[rows])
        scale = max(1 + fitted[0], 0.0)
        uptake_effects = np.zeros(len(battery))
        uptake_effects[optional] = fitted[2:] * self.use_missingness

        total = scale * total + (self.evidence.scored - rates) @ uptake_effects
        intercept = fit_intercept(y, total[rows], fitted[1]) + self.training.shift
        return Combiner(weights, scale, uptake_effects, rates, intercept)

    def _nuisance_penalty(self, nuisance: Floats) -> Floats:
        uptake = WEIGHT_PENALTY if self.use_missingness else FLAT_PENALTY
        return np.array([FLAT_PENALTY] + [uptake] * (len(nuisance) - 1))

    def _joint_weights(self, rows: Mask, usable: Mask, nuisance: Floats) -> tuple[Floats, Floats]:
        """A test never counts against its own score: one with a negative weight is left out."""
        y, active = self.y[rows], usable.copy()
        weights = self.weights_alone * usable / 2
        effects = np.r_[prior_log_odds(y), np.zeros(len(nuisance) - 1)]
        while size := int(active.sum()):
            design = np.vstack([self.evidence.scores.T[active][:, rows], nuisance]).T
            penalty = np.r_[np.full(size, WEIGHT_PENALTY), self._nuisance_penalty(nuisance)]
            fitted = fit_logistic(design, y, penalty, np.r_[weights[active], effects])
            weights[active], effects = fitted[:size], fitted[size:]
            if weights.min() >= 0:
                break
            active &= weights >= 0
            weights[~active] = 0.0
        return weights, effects

    def _alone(self, test: int) -> tuple[float, float, float]:
        """Among its takers: the test's slope, its z, and the deviance that it gains."""
        takers = self.evidence.scored[:, test]
        y, scores = self.y[takers], self.evidence.scores[takers, test]
        if not scores.any():
            return 0.0, 0.0, 0.0
        prior = prior_log_odds(y)
        design = np.vstack([scores, np.ones(len(y))]).T
        penalty = np.array([WEIGHT_PENALTY, FLAT_PENALTY])
        fitted = fit_logistic(design, y, penalty, np.array([1.0, prior]))
        null_loss = total_loss(y, np.full(len(y), prior))
        gain = max(null_loss - total_loss(y, design @ fitted), 0.0) * (fitted[0] > 0)
        terms = (y - y.mean()) * (scores - scores.mean())
        inflation = design_effect(terms, self.training.among(takers).groups)
        return max(fitted[0], 0.0), np.sqrt(2 * gain / inflation), 2 * gain
