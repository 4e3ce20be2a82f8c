"""Try batteries in every fold, and let each fold choose one without its held-out patients."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from vestibstats.fitting.battery_choice import Chooser, Tally, tally
from vestibstats.fitting.battery_folds import Battery, Fold
from vestibstats.fitting.fits import Fits
from vestibstats.models.encoding import Floats, Mask
from vestibstats.parallel import parallel_map
from vestibstats.results.calls import Calls

# Of one battery in one fold: its tally on the training patients, and its held-out calls.
Trial = tuple[Tally, Floats]


class Trials:
    """The patients are the labelled ones whom the full battery called, whatever the battery."""

    def __init__(self, design: Fits, folds: Sequence[Fold], full: Calls) -> None:
        self.design, self.folds, self.full = design, folds, full
        self.scored = (design.cohort.y >= 0) & full.made
        self.positive = design.cohort.y[self.scored] == 1
        self._full_right = self.right(full.values)
        self._trials: dict[Battery, list[Trial]] = {}

    def run(self, batteries: list[Battery]) -> None:
        new = [battery for battery in batteries if battery not in self._trials]
        by_fold = parallel_map(partial(_try, new), self.folds, self.design.n_jobs, "Batteries")
        self._trials.update(zip(new, map(list, zip(*by_fold, strict=True)), strict=True))

    def tallies(self, batteries: list[Battery]) -> list[Tally]:
        self.run(batteries)
        return [self.tally(self.calls(battery)) for battery in batteries]

    def tally(self, calls: Floats) -> Tally:
        return tally(self.positive, self.right(calls), self._full_right)

    def calls(self, battery: Battery) -> Floats:
        """Out of fold, for a battery that has been run."""
        return self._pooled([calls for _, calls in self._trials[battery]])

    def right(self, calls: Floats) -> Mask:
        """No call is not a right call."""
        return np.asarray(calls[self.scored] == self.positive)

    def nested_choices(self, chooser: Chooser, all_subsets: bool) -> tuple[list[Battery], Floats]:
        """Each fold's choice, and the calls that it makes on that fold's held-out patients."""
        jobs = [
            (fold, {battery: trials[number] for battery, trials in self._trials.items()})
            for number, fold in enumerate(self.folds)
        ]
        chosen = parallel_map(partial(_choose, chooser, all_subsets), jobs, self.design.n_jobs)
        return [battery for battery, _ in chosen], self._pooled([calls for _, calls in chosen])

    def _pooled(self, by_fold: list[Floats]) -> Floats:
        values = np.full(len(self.scored), np.nan)
        for fold, calls in zip(self.folds, by_fold, strict=True):
            values[fold.rows] = calls
        return values


def _try(batteries: list[Battery], fold: Fold) -> list[Trial]:
    truth = fold.model.stack_.y
    full_right = fold.model.model_.training_calls == truth
    return [
        # Half precision holds 0, 1 and NaN exactly, and there may be thousands of batteries.
        (tally(truth == 1, training == truth, full_right), held_out.astype(np.float16))
        for training, held_out in map(fold.calls, batteries)
    ]


def _choose(
    chooser: Chooser, all_subsets: bool, job: tuple[Fold, dict[Battery, Trial]]
) -> tuple[Battery, Floats]:
    fold, known = job

    def training_tallies(batteries: list[Battery]) -> list[Tally]:
        new = [battery for battery in batteries if battery not in known]
        known.update(zip(new, _try(new, fold), strict=True))
        return [known[battery][0] for battery in batteries]

    choice = chooser.choose(chooser.explore(training_tallies, all_subsets))
    return choice, known[choice][1]
