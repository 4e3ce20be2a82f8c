"""How a study's columns were read. It holds no patient's row, so a saved model can carry it."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from vestibstats.study.options import Study
from vestibstats.tables.spelling import value_key

Kind = Literal["numeric", "nominal", "call", "empty"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class CallWords(Record):
    """The values that mean a positive and a negative call."""

    positive: list[str]
    negative: list[str]
    stated: bool = True  # else they are borrowed from the outcome


class ColumnRules(Record):
    """What the study says of a column and, once it is `settled`, what its cells showed."""

    kind: Kind | None = None
    settled: bool = False
    label: str = ""
    levels: list[str] = []
    value_labels: dict[str, str] = {}  # by code
    missing: list[str] = []
    indeterminate: list[str] = []
    calls: CallWords | None = None  # with `model: given`, unless the column is known to hold scores

    @classmethod
    def stated(cls, study: Study, name: str) -> Self:
        missing = study.missing if isinstance(study.missing, list) else study.missing.get(name, [])
        kind: Kind | None = None
        if name in study.nominal:
            kind = "nominal"
        elif name in study.numeric:
            kind = "numeric"
        test = None if study.kind.learns else _test_of(study, name)
        labels = study.value_labels.get(name, {})
        rules = cls(
            kind=kind,
            label=study.labels.get(name, ""),
            value_labels={value_key(code): words for code, words in labels.items()},
            missing=missing,
        )
        if test is None:
            return rules
        given, outcome = study.given, study.outcome
        rules = rules.model_copy(update={"indeterminate": given.indeterminate_of(test)})
        if test in given.scored or kind == "numeric":
            return rules.model_copy(update={"kind": "numeric"})
        calls = CallWords(
            positive=given.positive or outcome.positive,
            negative=given.negative or outcome.negative,
            stated=bool(given.positive),
        )
        return rules.model_copy(update={"kind": kind and "call", "calls": calls})


class Schema(Record):
    """All that is needed to read new patients as the study's own were read."""

    tests: dict[str, list[str]] = {}
    columns: dict[str, ColumnRules] = {}  # the tests' columns, and those they are derived from
    positive: str = "positive"  # the classes' names in print
    negative: str = "negative"
    derive: dict[str, str] = {}
    id: str | None = None
    row_name: str = "row"
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    sheets: dict[str, str] = {}  # the sheet that the study named, by its workbook's name

    @property
    def predictors(self) -> list[str]:
        return [name for names in self.tests.values() for name in names]

    @property
    def labels(self) -> dict[str, str]:
        return {name: rules.label for name, rules in self.columns.items() if rules.label}


def _test_of(study: Study, name: str) -> str | None:
    return next((test for test, names in study.tests.items() if name in names), None)
