"""The options of a study file. docs/study-file.md describes each."""

import codecs
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from vestibstats.errors import did_you_mean
from vestibstats.study.base import (
    CutPoints,
    NotPercent,
    Options,
    Share,
    SomeTexts,
    Text,
    Texts,
    as_list,
    as_text,
    refuse_shared_values,
)
from vestibstats.study.given import Given
from vestibstats.study.kinds import KINDS, Kind
from vestibstats.study.models import Battery, CoTraining, OperatingPoint, PConf, Stacked
from vestibstats.study.presentation import Presentation
from vestibstats.tables.spelling import name_key

OVERALL = "Overall"
MOST_DERIVED = 200
# The options that list values, for every column or by column.
LISTS_OF_VALUES = ("missing", "real", "below_range", "above_range")


def is_reserved(test: str) -> bool:
    """Whether the results need this name for something other than a test."""
    return not test or name_key(test) == name_key(OVERALL) or test.endswith(":score")


class Outcome(Options):
    column: Text
    positive: SomeTexts
    negative: Texts = []  # the column's one other value unless given
    unlabelled: Texts = []
    positive_name: Text | None = None
    negative_name: Text | None = None
    # None means that the study does not say; an empty list, that no predictor was used.
    defined_by: Texts | None = None

    @model_validator(mode="after")
    def _classes_differ(self) -> Self:
        refuse_shared_values(self.positive, self.negative, self.unlabelled)
        return self


class Visit(Options):
    column: Text
    keep: Text  # "first", "last", or the value of the visit to keep


class External(Options):
    data: Path
    sheet: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"data": given} if isinstance(given, str | Path) else given


class Statistics(Options):
    level: Annotated[float, Field(ge=0.5, lt=1), NotPercent] = 0.95
    proportion: Literal["wilson", "clopper-pearson", "jeffreys", "mid-p"] = "wilson"
    mcnemar: Literal["mid-p", "exact", "asymptotic"] = "mid-p"
    difference: Literal["tango", "newcombe"] = "tango"
    likelihood_ratio: Literal["koopman", "log"] = "koopman"
    prevalence: Share | None = None
    margin: Share | None = None
    smallest_group: Annotated[int, Field(ge=1)] = 5  # fewer patients are never described


class Study(Options):
    title: Text = "Diagnostic accuracy of a battery of tests"
    data: Path | None = None  # absent when Python supplies the table
    sheet: Text | None = None
    encoding: Text | None = None
    header: Texts = []
    decimal: Literal["point", "comma"] | None = None
    id: Text | None = None
    visit: Visit | None = None
    cluster: Text | None = None
    row_name: Text = "row"
    repeated_rows: Literal["auto", "keep", "drop"] = "auto"
    exclude: dict[Text, SomeTexts] = {}
    derive: Annotated[dict[Text, Text], Field(max_length=MOST_DERIVED)] = {}
    simulated: bool = False
    simulator_seed: Annotated[int, Field(ge=0)] | None = None
    outcome: Outcome
    model: Text
    primary: Text | None = None
    tests: Annotated[dict[Text, SomeTexts], Field(min_length=1)]
    missing: Texts | dict[Text, Texts] = []
    real: Texts | dict[Text, Texts] = []
    below_range: Texts | dict[Text, Texts] = []
    above_range: Texts | dict[Text, Texts] = []
    ordered: dict[Text, SomeTexts | None] = {}
    nominal: Texts = []
    numeric: Texts = []
    labels: dict[Text, Text] = {}
    value_labels: dict[Text, dict[Text, Text]] = {}
    describe: Texts = []
    subgroups: dict[Text, CutPoints | None] = {}
    site: Text | None = None
    external: dict[Text, External] = {}
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    folds: Annotated[int, Field(ge=2, le=100)] = 10
    repeats: Annotated[int, Field(ge=1, le=100)] | None = None
    n_jobs: int = -1
    statistics: Statistics = Statistics()
    cotraining: CoTraining = CoTraining()
    stacked: Stacked = Stacked()
    logistic: OperatingPoint = OperatingPoint()
    battery: Battery = Battery()
    pconf: PConf = PConf()
    given: Given = Given()
    report: Presentation = Presentation()

    @property
    def kind(self) -> Kind:
        return KINDS[self.model]

    @property
    def primary_model(self) -> str:
        """The model that page one is about. It is declared, never picked by its results."""
        return (self.kind.learns and self.primary) or self.kind.primaries[0]

    @property
    def primary_test(self) -> str:
        """Which of that model's calls: in a `given` study, a test's or a combination's."""
        return OVERALL if self.kind.learns else self.primary or self.reference_test

    @property
    def reference_test(self) -> str:
        """The one that a `given` study's other tests are compared with."""
        return self.given.reference or next(iter(self.tests))

    @property
    def uses_folds(self) -> bool:
        return self.kind.learns or bool(self.given.cut_off)

    @property
    def operating_point(self) -> OperatingPoint:
        """The threshold rule that the primary model and its comparators share."""
        return self.logistic if "logistic" in self.kind.options else self.stacked

    @field_validator("model")
    @classmethod
    def _known_model(cls, name: str) -> str:
        if name not in KINDS:
            raise ValueError(
                f"must be one of {', '.join(KINDS)}, not {name!r}.{did_you_mean(name, KINDS)}"
            )
        return name

    @property
    def columns(self) -> list[str]:
        """The tests' columns, in order."""
        return [column for columns in self.tests.values() for column in columns]

    @property
    def input_files(self) -> list[Path]:
        """Every table that the study reads."""
        return [*filter(None, [self.data]), *(table.data for table in self.external.values())]

    @field_validator("subgroups", "ordered", mode="before")
    @classmethod
    def _bare_columns(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return given
        names = [as_text(name) for name in as_list(given)]
        return dict.fromkeys(names) if all(isinstance(name, str) for name in names) else given

    @field_validator("tests", mode="before")
    @classmethod
    def _plain_list(cls, given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, Mapping):
            return given
        names = [as_text(name) for name in as_list(given)]
        kind = KINDS.get(info.data.get("model", ""))
        if (kind and not kind.plain_list) or not all(isinstance(name, str) for name in names):
            raise ValueError(
                'needs a line for each test, without a dash, as in `CALORIC: ["caloric_*"]`. '
                "Co-training does not take a plain list of columns."
            )
        return {name: [name] for name in names}

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            codecs.lookup(name)
        except LookupError:
            raise ValueError(f"{name!r} is unknown. Examples: cp1250, cp1251, cp932.") from None
        return name

    @field_validator("n_jobs")
    @classmethod
    def _some_jobs(cls, jobs: int) -> int:
        if jobs == 0:
            raise ValueError("cannot be 0. Give a number of cores, or -1 for all of them.")
        return jobs

    @model_validator(mode="after")
    def _options_apply(self) -> Self:
        for option in sorted({own for kind in KINDS.values() for own in kind.options}):
            changed = getattr(self, option) != Study.model_fields[option].default
            if changed and option not in self.kind.options:
                raise ValueError(f"`{option}` does not apply to `model: {self.model}`. Remove it.")
        for option in ("folds", "repeats"):
            if not self.uses_folds and getattr(self, option) != Study.model_fields[option].default:
                raise ValueError(f"`{option}` does not apply without given.cut_off. Remove it.")
        if self.primary_model not in self.kind.primaries:
            raise ValueError(
                f"`primary` is {self.primary!r}, which `model: {self.model}` does not fit. "
                f"Use one of {', '.join(self.kind.primaries)}."
            )
        if self.visit and not self.id:
            raise ValueError("`visit` needs `id`, the column that tells the patients apart.")
        return self
