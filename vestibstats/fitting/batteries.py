"""Smaller batteries, refitted in each fold of the first repeat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from vestibstats.fitting.battery_rule import Battery, BatteryRule, Tally, cells, tally
from vestibstats.models.encoding import Floats, Indices
from vestibstats.parallel import parallel_map

Trial = tuple[Tally, Floats]  # one battery's tally on a fold's training rows, and held-out calls


@dataclass(eq=False)
class Fold:
    reductions: Any  # from the fold's model: `truth`, and `calls(battery)`
    held_out: Indices
    n_tests: int
    trials: dict[Battery, Trial] = field(default_factory=dict)

    def trial(self, battery: Battery) -> Trial:
        if battery not in self.trials:
            kept = np.isin(np.arange(self.n_tests), battery)
            training, held_out = self.reductions.calls(kept)
            counts = tally(cells(self.reductions.truth, training, self._full_calls))
            # Half precision holds 0, 1 and NaN exactly, and there may be thousands of batteries.
            self.trials[battery] = counts, held_out.astype(np.float16)
        return self.trials[battery]

    @cached_property
    def _full_calls(self) -> Floats:
        return np.asarray(self.reductions.calls(np.ones(self.n_tests, bool))[0])


@dataclass(frozen=True, eq=False)
class Batteries:
    """One model's out-of-fold calls from some of the tests. Each battery is refitted once."""

    model: str
    folds: Sequence[Fold]
    n_rows: int
    n_jobs: int

    def refit(self, batteries: Iterable[Battery]) -> None:
        """Fit these in all folds at once, which is quicker than one by one in `calls`."""
        work = partial(_trials, list(batteries))
        by_fold = parallel_map(work, self.folds, self.n_jobs, "Batteries")
        for fold, trials in zip(self.folds, by_fold, strict=True):
            fold.trials.update(trials)

    def calls(self, battery: Battery) -> Floats:
        return self.calls_by_fold([battery] * len(self.folds))

    def calls_by_fold(self, batteries: Sequence[Battery]) -> Floats:
        values = np.full(self.n_rows, np.nan)
        for fold, battery in zip(self.folds, batteries, strict=True):
            values[fold.held_out] = fold.trial(battery)[1]
        return values

    def nested_choices(self, rule: BatteryRule) -> list[Battery]:
        """What the rule chooses in each fold, from the training patients alone."""
        return parallel_map(partial(_choose, rule), self.folds, self.n_jobs)


def _trials(batteries: list[Battery], fold: Fold) -> dict[Battery, Trial]:
    return {battery: fold.trial(battery) for battery in batteries}


def _choose(rule: BatteryRule, fold: Fold) -> Battery:
    return rule.choose(lambda battery: fold.trial(battery)[0])
