"""A study's patients, read and checked."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.cohort.measurements import BeyondRange
from vestibstats.cohort.schema import Schema
from vestibstats.study.options import Study


@dataclass(frozen=True, eq=False)
class Cohort:
    """One row a patient, unless `clusters` is set.

    Every column name here, `study`'s included, is spelt as in `X`.
    """

    study: Study
    X: pd.DataFrame  # the tests' columns alone, float64 or categorical, on a RangeIndex
    y: NDArray[np.int8]  # 1 positive, 0 negative, -1 unlabelled
    tests: dict[str, list[str]]
    positive: str  # the classes' names in print
    negative: str
    rows: NDArray[np.int64]  # each patient's row in the file, as a spreadsheet numbers it
    ids: pd.Series | None = None
    labels: dict[str, str] = field(default_factory=dict)  # "Name (unit)", where one is known
    defined_by: list[str] | None = None  # the columns of X that defined the outcome
    simulated: bool = False
    excluded: dict[str, int] = field(default_factory=dict)  # rows left out, by reason in print
    unused_columns: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # plain text, free of patient data
    data_sha256: str = ""
    study_text: str = ""
    schema: Schema = field(default_factory=Schema)  # how to read further patients alike
    clusters: NDArray[np.intp] | None = None  # each row's patient, numbered from 0 without gaps
    described: pd.DataFrame = field(default_factory=pd.DataFrame)  # for Table 1; none is in X
    subgroups: dict[str, pd.Categorical] = field(default_factory=dict)  # by column
    sites: pd.Categorical | None = None
    external: dict[str, "Cohort"] = field(default_factory=dict)
    # By derived column: rows made missing by a division by zero, or by a logarithm of zero.
    undefined: dict[str, int] = field(default_factory=dict)
    # By column: results such as "<0.01" or "Undetermined". X has a stand-in that keeps their rank.
    beyond_range: dict[str, BeyondRange] = field(default_factory=dict)
    # With `model: given`: the tests whose column holds scores. The others hold calls, 1 or 0.
    markers: list[str] = field(default_factory=list)
    # With `model: given`, by test: results that were neither positive nor negative. X has NaN.
    indeterminate: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def taken(self) -> pd.DataFrame:
        """Whether each patient took each test: a column is filled, or it was indeterminate."""
        filled = self.X.notna()
        taken = pd.DataFrame({test: filled[of].any(axis=1) for test, of in self.tests.items()})
        return taken if self.indeterminate.empty else taken | self.indeterminate[list(self.tests)]

    @cached_property
    def tests_taken(self) -> NDArray[np.intp]:
        return np.asarray(self.taken.to_numpy().sum(axis=1))

    def label(self, column: str) -> str:
        return self.labels.get(column, column)
