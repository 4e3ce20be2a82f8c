"""The calls of a smaller battery, from the per-test scores that the folds already hold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Mask
from vestibstats.models.stacking.classifier import StackedClassifier
from vestibstats.models.stacking.combiner import Evidence

NEGLIGIBLE_LOG_ODDS = 0.2

Battery = tuple[int, ...]  # the positions of its tests, in order


@dataclass(frozen=True, eq=False)
class Fold:
    """A model fitted without some patients, and its tests' scores for them."""

    model: StackedClassifier
    rows: Indices
    evidence: Evidence

    def calls(self, battery: Battery) -> tuple[Floats, Floats]:
        """The battery's calls for the training patients (inner out-of-fold) and the held-out."""
        kept = np.isin(np.arange(len(self.model.columns_)), battery)
        training, held_out = self._full
        if kept.all():
            return training.calls, held_out.calls
        reduced = self.model.refit(kept)
        return (
            training.settle(reduced.training_calls, kept),
            held_out.settle(reduced.calls(self.evidence), kept),
        )

    @cached_property
    def _full(self) -> list["_FullBattery"]:
        full, stack = self.model.model_, self.model.stack_
        return [
            _FullBattery(
                full.calls(own), full.combiner.contributions(own), own.taken & stack.informative
            )
            for own in (stack.evidence, self.evidence)
        ]


@dataclass(frozen=True, eq=False)
class _FullBattery:
    """What the full battery made of some patients."""

    calls: Floats
    contributions: Floats
    informative_taken: Mask

    def settle(self, smaller_calls: Floats, kept: Mask) -> Floats:
        """A patient left with no informative test gets NaN, which is scored as an error.

        The exception never had one, and owed next to nothing to the dropped tests: that call
        stands. Were any test enough for a call, a worthless one would be kept for that alone.
        """
        nothing_lost = ~self.informative_taken.any(axis=1)
        nothing_lost &= np.abs(self.contributions @ ~kept) < NEGLIGIBLE_LOG_ODDS
        covered = self.informative_taken[:, kept].any(axis=1)
        return np.where(covered, smaller_calls, np.where(nothing_lost, self.calls, np.nan))
