"""How a study's columns were read. It holds no patient's row, so a saved model can carry it."""

from collections.abc import Collection
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from vestibstats.study.options import LISTS_OF_VALUES, Study, Visit
from vestibstats.tables.spelling import value_key

Kind = Literal["numeric", "ordered", "nominal", "call", "empty"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class CallWords(Record):
    """The values that mean a positive and a negative call."""

    positive: list[str]
    negative: list[str]
    stated: bool = True  # else they are borrowed from the outcome


class CutOff(Record):
    value: float
    equal_goes_up: bool  # a result equal to it is called as the higher ones are

    @classmethod
    def of(cls, compare: object, value: float) -> Self:
        """From the comparison of a column, on the left, with the value."""
        return cls(value=value, equal_goes_up=compare in (np.less, np.greater_equal))


class ColumnRules(Record):
    """What the study says of a column and, once it is `settled`, what its cells showed."""

    kind: Kind | None = None
    declared: bool = False  # the study gave the kind
    settled: bool = False
    derived: bool = False
    label: str = ""
    value_labels: dict[str, str] = {}  # the study's, by code
    file_labels: dict[str, str] = {}  # all that its table had, the study's included
    missing: list[str] = []
    real: list[str] = []

    levels: list[str] = []
    codes: list[float] = []  # of ordered levels: the numbers that cut-offs refer to
    exact: bool = False  # letter case and zeros tell the levels apart

    extent: tuple[float, float] | None = None  # the lowest and the highest number
    below_range: list[str] = []
    above_range: list[str] = []
    counts_cycles: bool = False  # a PCR cycle threshold, for which nothing found ranks highest

    # The rest are for the tests of `model: given`.
    marker: bool = False  # the study treats the column as scores
    calls: CallWords | None = None  # unless it does
    indeterminate: list[str] = []
    lower: bool = False
    cut_offs: list[CutOff] = []

    @property
    def real_zero(self) -> bool:
        return "0" in map(value_key, self.real)

    @classmethod
    def stated(cls, study: Study, name: str) -> Self:
        """The study's names must be spelt as the table's are."""
        kinds: dict[Kind, Collection[str]] = {
            "nominal": study.nominal,
            "numeric": study.numeric,
            "ordered": study.ordered,
        }
        kind = next((kind for kind, names in kinds.items() if name in names), None)
        listed = {option: getattr(study, option) for option in LISTS_OF_VALUES}
        rules: dict[str, Any] = {
            **{k: v if isinstance(v, list) else v.get(name, []) for k, v in listed.items()},
            "kind": kind,
            "declared": kind is not None,
            "derived": name in study.derive,
            "label": study.labels.get(name, ""),
            "value_labels": _by_code(study.value_labels.get(name, {})),
            "levels": study.ordered.get(name) or [],
            "exact": kind == "nominal",
        }
        test = next((test for test, names in study.tests.items() if name in names), None)
        if test and not study.kind.learns:
            rules |= _given_rules(study, test, kind)
        return cls(**rules)


def _by_code(labels: dict[str, str]) -> dict[str, str]:
    """Codes such as AA and Aa keep their spelling, which alone tells them apart."""
    by_key = {value_key(code): words for code, words in labels.items()}
    return by_key if len(by_key) == len(labels) else labels


def _given_rules(study: Study, test: str, kind: Kind | None) -> dict[str, Any]:
    given, outcome = study.given, study.outcome
    rules: dict[str, Any] = {"indeterminate": given.indeterminate_of(test)}
    if test not in given.scored and kind not in ("numeric", "ordered"):
        calls = CallWords(
            positive=given.positive or outcome.positive,
            negative=given.negative or outcome.negative,
            stated=bool(given.positive),
        )
        return rules | {"kind": kind and "call", "calls": calls}
    inclusive, sides = test not in given.strict, given.outside.get(test, ())
    above = (*given.above.get(test, ()), *sides[1:])
    below = (*given.below.get(test, ()), *sides[:1])
    cut_offs = [CutOff(value=value, equal_goes_up=inclusive) for value in above]
    cut_offs += [CutOff(value=value, equal_goes_up=not inclusive) for value in below]
    kind = None if kind == "nominal" else kind
    return rules | {
        "kind": kind,
        "marker": True,
        "lower": test in given.lower,
        "cut_offs": cut_offs,
    }


class Schema(Record):
    """All that is needed to read new patients as the study's own were read."""

    tests: dict[str, list[str]] = {}
    columns: dict[str, ColumnRules] = {}  # the tests' columns, and those they are derived from
    positive: str = "positive"  # the classes' names in print
    negative: str = "negative"
    derive: dict[str, str] = {}
    id: str | None = None
    outcome: str | None = None
    visit: Visit | None = None  # these two decide how a REDCap export's rows are joined
    clustered: bool = False
    row_name: str = "row"
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    header: list[str] = []  # the names of the columns of a file that has none
    sheets: dict[str, str] = {}  # the sheet that the study named, by its workbook's name

    @property
    def predictors(self) -> list[str]:
        return [name for names in self.tests.values() for name in names]

    def scores(self, cells: pd.Series) -> NDArray[np.float64]:
        """A column of X as numbers. Ordered levels give the numbers that cut-offs refer to."""
        if not isinstance(cells.dtype, pd.CategoricalDtype):
            return np.asarray(cells, dtype=float)
        return np.asarray(np.append(self.columns[cells.name].codes, np.nan)[cells.cat.codes])
