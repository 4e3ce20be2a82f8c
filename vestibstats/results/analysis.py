"""The answer to one question, and the sum of all the answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Estimates, Row
from vestibstats.results.exhibits import Exhibit
from vestibstats.study.options import Study

Shown = TypeVar("Shown", bound=Exhibit)


@dataclass(eq=False)
class Findings:
    rows: list[Row] = field(default_factory=list)
    calls: list[Calls] = field(default_factory=list)  # further columns for predictions.csv
    exhibits: list[Exhibit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # plain text for the first page
    external: list[pd.DataFrame] = field(default_factory=list)  # each external cohort's calls

    @classmethod
    def joined(cls, parts: Iterable["Findings"]) -> "Findings":
        whole = cls()
        for part in parts:
            whole.rows += part.rows
            whole.calls += part.calls
            whole.exhibits += part.exhibits
            whole.warnings += part.warnings
            whole.external += part.external
        return whole


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything that a study's report is written from."""

    cohort: Cohort
    repeats: int
    estimates: Estimates
    predictions: pd.DataFrame
    exhibits: list[Exhibit]
    warnings: list[str]
    resamples: pd.DataFrame | None = None
    external_predictions: pd.DataFrame | None = None

    @property
    def study(self) -> Study:
        return self.cohort.study

    def every(self, kind: type[Shown]) -> list[Shown]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, kind)]

    def exhibit(self, kind: type[Shown]) -> Shown | None:
        return next(iter(self.every(kind)), None)
