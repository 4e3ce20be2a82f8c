"""One smaller battery against the full one. Accuracy and coverage are kept apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.paired import MCNEMAR, non_inferior
from vestibstats.evaluate.verdict import patients_needed
from vestibstats.fitting.batteries import Batteries
from vestibstats.fitting.battery_rule import Battery, BatteryRule, cells
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls, Mask
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryVerdict, Need
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import RATES, YOUDEN

# If hardly any of a test's takers had another test as well, nothing shows what would replace it.
LEAST_OVERLAP = 0.1


class Judged(NamedTuple):
    verdict: BatteryVerdict
    findings: Findings


@dataclass(frozen=True, eq=False)
class Trials:
    inference: Inference
    batteries: Batteries
    rule: BatteryRule
    full: Calls
    useful: bool  # whether the full battery does better than chance

    @cached_property
    def judged(self) -> Mask:
        """The labelled patients whom the full battery called."""
        return self.inference.population().members & self.full.made

    def places(self, battery: Battery) -> NDArray[np.int8]:
        """Where each judged patient falls in the battery's tally."""
        rows, truth = self.judged, self.inference.cohort.y
        return cells(
            truth[rows].astype(float), self.batteries.calls(battery)[rows], self.full.values[rows]
        )

    def compare(self, family: Family, calls: Calls) -> list[Row]:
        """The change among those whom the smaller battery can call, and how many it cannot."""
        rows = self.inference.compare(family, calls, self.full, [*MCNEMAR, YOUDEN])
        key = Key(family, calls.model, quantities.NO_RESULT, calls.test)
        uncovered = self.inference.share(key, ~calls.made, self.judged)
        uncovered = replace(
            uncovered, first=calls.column, second=self.full.column, among=rows[0].among
        )
        return [*rows, uncovered, smallest_margin(key, differences(rows))]

    def judge(self, family: Family, name: str, battery: Battery, variant: str) -> Judged:
        calls = Calls(self.full.model, name, self.batteries.calls(battery), variant=variant)
        rows = self.compare(family, calls)
        need = self._need(battery, calls, rows)
        margin = self.inference.options.margin
        size = self.inference.count_patients(self.inference.population().members)
        needed = (
            patients_needed(differences(rows), margin, size)
            if margin and need is Need.UNDECIDED
            else None
        )
        verdict = BatteryVerdict(family, calls.model, name, self.rule.names(battery), need, needed)
        return Judged(verdict, Findings(rows, [calls], [verdict]))

    def _need(self, battery: Battery, calls: Calls, rows: Sequence[Row]) -> Need:
        study, margin = self.rule.study, self.inference.options.margin
        dropped = self.rule.names(self.rule.without(*battery))
        if set(dropped) & set(study.battery.required):
            return Need.REQUIRED
        if not self.useful:
            return Need.NOT_JUDGED
        changes = differences(rows)
        if non_inferior(changes, margin):
            return Need.CAN_GO if self._overlaps(dropped, calls) else Need.NO_OVERLAP
        # A shifted threshold alone trades one rate for the other, and leaves their sum as it was.
        if any(row.conf_high < 0 for row in rows if row.key.measure == YOUDEN):
            return Need.NEEDED
        if margin is not None and any(row.conf_high < -margin for row in changes):
            return Need.NEEDED
        if not self._overlaps(dropped, calls):
            return Need.NO_OVERLAP
        return Need.NO_MARGIN if margin is None else Need.UNDECIDED

    def _overlaps(self, dropped: Sequence[str], calls: Calls) -> bool:
        takers = self.judged & self.inference.cohort.taken[list(dropped)].any(axis=1).to_numpy()
        return not dropped or bool((takers & calls.made).sum() > LEAST_OVERLAP * takers.sum())


def differences(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.key.measure in RATES]


def smallest_margin(key: Key, changes: Sequence[Row]) -> Row:
    """Any margin above this would show non-inferiority in sensitivity and specificity."""
    loss = float(np.max([0.0, *(-row.conf_low for row in changes)]))
    key = replace(key, measure=quantities.SMALLEST_MARGIN)
    return Row(key, loss, method="larger of the two lower limits' losses")
