"""The options of the fitted models, and of the choice among a battery's tests."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from vestibstats.study.base import (
    NotPercent,
    OneOrMore,
    Options,
    Share,
    SomeTexts,
    Text,
    Texts,
    as_list,
)

LearnerName = Literal["c45", "logistic", "random-forest", "boosting", "svm", "naive-bayes", "knn"]
Votes = Annotated[int, Field(ge=1)]

# The report's Methods say when either limit applied.
MOST_OF_A_CLASS = 25_000  # in a training set; more are sampled
# Past this many rows, a cohort is divided before it is halved. The published vote does not steady
# as its training set grows, so it can be neither divided nor sampled, and is then not run unasked.
LARGE_COHORT = 100_000

LEAST_LEAF_SHARE = 0.02  # of a tree's weight, under `min_votes: auto`


class CoTraining(Options):
    learner: LearnerName | dict[Text, LearnerName] = "c45"
    min_votes: Literal["auto"] | Votes = "auto"
    pseudo_label: Literal["auto", "informative-majority", "majority"] | Votes = "auto"
    resampling: Literal["none", "over", "under"] = "none"
    hide_labels: Annotated[float, Field(ge=0, lt=1), NotPercent] = 0
    missing_strategies: bool = False
    resampling_sweep: bool = False
    scatter: dict[Text, float | None] = {}  # two columns, each with its cut-off

    def learner_of(self, test: str) -> LearnerName:
        return self.learner.get(test, "c45") if isinstance(self.learner, dict) else self.learner

    @field_validator("scatter", mode="before")
    @classmethod
    def _two_columns(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            given = dict.fromkeys(map(str, as_list(given)))
        if len(given) not in (0, 2):
            raise ValueError("needs exactly two numeric columns, as in {paresis: 25, gain: null}.")
        return given


class OperatingPoint(Options):
    """Youden's J sets the threshold unless one of these two is given."""

    target_sensitivity: Share | None = None
    cost_ratio: Annotated[float, Field(gt=0)] | None = None  # a missed case to a false alarm

    @model_validator(mode="after")
    def _one_operating_point(self) -> Self:
        if self.target_sensitivity and self.cost_ratio:
            raise ValueError("has both target_sensitivity and cost_ratio. Keep one of them.")
        return self


class Stacked(OperatingPoint):
    use_missingness: bool = False
    boosting: bool = False


class Battery(Options):
    required: Texts = []  # tests that are never dropped
    compare: dict[Text, SomeTexts] = {}  # batteries named in advance
    subsets: bool = False
    burden: dict[Text, Annotated[float, Field(ge=0)]] = {}
    unit: Text = "minutes"


class PublishedClaims(Options):
    source: Text
    features: Texts = []
    true_positives: dict[Text, int] = {}  # by model
    f2: float | None = None


class PConf(Options):
    missing: Literal["ignore", "median"] = "ignore"  # the paper filled gaps with the median
    comparators: Annotated[list[Literal["svm", "random-forest"]], OneOrMore] = []
    figure_pairs: list[tuple[Text, Text]] = []
    confidence_against: Texts = []
    claims: PublishedClaims | None = None

    @field_validator("figure_pairs", mode="before")
    @classmethod
    def _one_pair(cls, given: Any) -> Any:
        return [given] if any(isinstance(item, str) for item in as_list(given)) else given
