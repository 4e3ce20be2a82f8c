"""Estimates under their keys, and the table that estimates.csv is written from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from math import isnan, nan
from typing import Any

import pandas as pd

from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import Measure
from vestibstats.stats import Estimate
from vestibstats.study.options import OVERALL
from vestibstats.units import Unit

# The `method` of a description that is left out: it is of too few patients, or would reveal one.
TOO_FEW, WITHHELD = "too few", "withheld"


@dataclass(frozen=True)
class Row:
    """One statistic."""

    key: Key
    estimate: float
    conf_low: float = nan
    conf_high: float = nan
    p_value: float = nan
    n: float = nan
    method: str = ""
    note: str = ""
    k: float = nan  # a share's numerator
    p_adjusted: float = nan
    level: float = nan
    prevalence: float = nan  # at which a predictive value or a number in 1,000 holds
    # The recipe from which R recomputes the row: the columns of predictions.csv that hold the
    # calls (their scores are in "COLUMN:score"), and the name of the population.
    first: str = ""
    second: str = ""
    among: str = ""

    @classmethod
    def of(cls, key: Key, found: Estimate, **extra: Any) -> "Row":
        values = {part.name: getattr(found, part.name) for part in fields(found)}
        return cls(key, **{**values, **extra})

    @classmethod
    def counted(cls, key: Key, count: float, n: float = nan) -> "Row":
        return cls(key, count, n=n, method="count")

    @classmethod
    def fraction(cls, key: Key, k: int, n: int, method: str = "share") -> "Row":
        """A share that has no interval."""
        note = "" if n else "not estimable: no recorded value"
        return cls(key, k / n if n else nan, n=n, k=k, method=method, note=note)

    @classmethod
    def withheld(cls, key: Key, method: str, n: float = nan) -> "Row":
        note = "withheld: it would describe too few patients"
        return cls(key, nan, n=n, method=method, note=note)

    @property
    def unit(self) -> Unit:
        return self.key.unit

    @property
    def estimable(self) -> bool:
        return not isnan(self.estimate)

    @property
    def result(self) -> Estimate:
        return Estimate(**{part.name: getattr(self, part.name) for part in fields(Estimate)})


class Estimates:
    """Rows, to look up by key or to take as a tidy frame."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows: dict[Key, Row] = {}
        for row in rows:
            if self._rows.setdefault(row.key, row) is not row:
                raise ValueError(f"Two estimates share the key {row.key.public}.")

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    def __getitem__(self, key: Key) -> Row:
        return self._rows[key]

    def one(
        self, family: Family, model: str, measure: Measure, test: str = OVERALL, **rest: Any
    ) -> Row:
        """The row whose `Key` has these fields."""
        return self._rows[Key(family, model, measure, test, **rest)]

    def get(
        self, family: Family, model: str, measure: Measure, test: str = OVERALL, **rest: Any
    ) -> Row | None:
        return self._rows.get(Key(family, model, measure, test, **rest))

    def select(self, family: Family, **wanted: Any) -> list[Row]:
        """The rows of one family, in order, narrowed by any fields of their keys."""
        return [
            row
            for row in self._families.get(family, [])
            if all(getattr(row.key, name) == value for name, value in wanted.items())
        ]

    @cached_property
    def _families(self) -> dict[Family, list[Row]]:
        families: dict[Family, list[Row]] = {}
        for row in self:
            families.setdefault(row.key.family, []).append(row)
        return families

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame([row.key.public._asdict() | vars(row) for row in self])
        # `group` comes last, so that the other columns keep their places for older scripts.
        columns = [*frame.columns.drop(["key", "group"]), "group"]
        return frame[columns].astype({"n": "Int64", "k": "Int64"})
