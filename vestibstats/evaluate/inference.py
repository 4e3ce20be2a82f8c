"""Who is judged, and how the intervals are made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from vestibstats import stats
from vestibstats.cohort.cohort import Cohort
from vestibstats.results import measures
from vestibstats.results.calls import Calls, Mask
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.measures import Measure
from vestibstats.results.samples import Pair, Sample
from vestibstats.stats import clusters
from vestibstats.study.options import Statistics


@dataclass(frozen=True, eq=False)
class Population:
    """Some rows of a cohort. verify.R finds the same rows from `name` and `group`."""

    name: str
    members: Mask
    group: str = ""


@dataclass(frozen=True, eq=False)
class Inference:
    """Turns calls on a cohort into rows of estimates. Each allows for a patient's several rows."""

    cohort: Cohort
    at_prevalence: float | None = None  # in place of the study's, for an external cohort

    @property
    def options(self) -> Statistics:
        return self.cohort.study.statistics

    @property
    def prevalence(self) -> float:
        """The one prevalence of a report: the study's, or else that of the labelled patients."""
        return self.at_prevalence or self.options.prevalence or self.labelled_prevalence

    @cached_property
    def labelled_prevalence(self) -> float:
        return float(self.cohort.y[self.cohort.y >= 0].mean())

    def population(self, patients: Patients = Patients.LABELLED) -> Population:
        truth = self.cohort.y
        lowest, highest = {
            Patients.ALL: (-1, 1),
            Patients.LABELLED: (0, 1),
            Patients.POSITIVE: (1, 1),
            Patients.NEGATIVE: (0, 0),
            Patients.UNLABELLED: (-1, -1),
        }[patients]
        return Population(patients, (truth >= lowest) & (truth <= highest))

    def sample(self, calls: Calls, rows: Mask) -> Sample:
        at = np.flatnonzero(rows)  # positions select several times faster than a mask
        values = calls.values[at]
        scores = values if calls.scores is None else calls.scores[at]
        folds = None if calls.folds is None else calls.folds[at]
        columns = self.cohort.y[at], values, scores, folds
        return Sample(self.options, self.prevalence, *columns, self.patients_of(rows))

    def patients_of(self, rows: Mask) -> clusters.Patients:
        return clusters.among(self.cohort.clusters, rows)

    def count_patients(self, rows: Mask) -> int:
        """How many patients have one of these rows."""
        patients = self.patients_of(rows)
        return int(np.count_nonzero(rows if patients is None else np.bincount(patients)))

    def measure(
        self,
        family: Family,
        calls: Calls,
        wanted: Iterable[Measure],
        among: Population | None = None,
        **key: Any,
    ) -> list[Row]:
        """Among those who got a call; by default, the labelled patients."""
        among = among or self.population()
        sample, rows = self.sample(calls, among.members & calls.made), []
        for measure in wanted:
            if measure.of and (calls.scores is not None or not measure.needs_scores):
                own = Key(family, calls.model, measure, calls.test, group=among.group, **key)
                rows.append(self._row(own, measure.of(sample), among, calls))
        return rows

    def compare(
        self,
        family: Family,
        first: Calls,
        second: Calls,
        wanted: Iterable[Measure],
        among: Population | None = None,
        **key: Any,
    ) -> list[Row]:
        """Among those whom both called. The rows stand under the first's model and test."""
        among = among or self.population()
        both = among.members & first.made & second.made
        pair, rows = Pair(self.sample(first, both), self.sample(second, both)), []
        key = {"versus": second.model, "group": among.group, **key}
        for measure in measures.possible(wanted, first, second):
            if measure.of_pair:
                own = Key(family, first.model, measure, first.test, **key)
                rows.append(self._row(own, measure.of_pair(pair), among, first, second))
        return rows

    def share(self, key: Key, flags: Mask, among: Mask) -> Row:
        """The share of the rows in `among` that are flagged, with the study's interval."""
        hits, options = flags[among], self.options
        found = stats.rate(hits, options.proportion, options.level, self.patients_of(among))
        return Row.of(key, found, k=int(np.count_nonzero(hits)), level=options.level)

    def _row(self, key: Key, found: stats.Estimate, among: Population, *calls: Calls) -> Row:
        row = Row.of(key, found, among=among.name, first=calls[0].column)
        if key.measure.unit.decimals:  # a count has no interval
            row = replace(row, level=self.options.level)
        if len(calls) > 1:
            return replace(row, second=calls[1].column)
        if key.measure.share:
            return replace(row, k=round(found.estimate * found.n) if found.n else 0)
        stated = key.measure in measures.AT_PREVALENCE
        return replace(row, prevalence=self.prevalence if stated else nan)


def with_holm(rows: Sequence[Row], tested: Iterable[Measure] = measures.RATES) -> list[Row]:
    """The rows, with the p-values of the `tested` measures adjusted as one family.

    verify.R takes the adjusted rows of one analysis as a family, so give each its own analysis.
    """
    tested = set(tested)
    adjusted = iter(stats.holm([row.p_value for row in rows if row.key.measure in tested]))
    return [
        replace(row, p_adjusted=float(next(adjusted))) if row.key.measure in tested else row
        for row in rows
    ]
