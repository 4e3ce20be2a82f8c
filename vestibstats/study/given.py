"""The options of `model: given`, whose columns already hold each test's call or score."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    field_validator,
    model_validator,
)

from vestibstats.study.base import (
    CutPoints,
    NotPercent,
    OneOrMore,
    Options,
    Share,
    Text,
    Texts,
    as_list,
    refuse_shared_values,
)
from vestibstats.tables.spelling import NUMBER

MOST_CUT_OFFS = 10
MOST_COMBINATIONS = 20


class CutOffRule(Options):
    """How to choose a cut-off from the patients. With no field set, it is by Youden's J."""

    sensitivity: Share | None = None
    specificity: Share | None = None
    cost_ratio: Annotated[float, Field(gt=0)] | None = None  # a missed case to a false alarm

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if len(self.model_dump(exclude_none=True)) > 1:
            raise ValueError(
                "has several aims in one rule. Give each its own, as in "
                "[{sensitivity: 0.99}, {specificity: 0.95}]."
            )
        return self


def _rules(given: Any) -> Any:
    rules = given if isinstance(given, list | tuple) else [given]
    for rule in rules:
        if isinstance(rule, str | int | float) and str(rule).lower() != "youden":
            raise ValueError(
                "must be youden, {sensitivity: x}, {specificity: x} or {cost_ratio: x}, not "
                f"{rule!r}. A fixed cut-off goes under given.above or given.below."
            )
    return [{} if isinstance(rule, str) else rule for rule in rules]


def _without_signs(cuts: Any) -> Any:
    """A cut-off may be written as its column's cells are: 25%, or the titre 1:80."""
    if isinstance(cuts, list):
        return [_without_signs(cut) for cut in cuts]
    signed = isinstance(cuts, str) and re.fullmatch(rf"1 *[:/] *([0-9]+)|({NUMBER}) *%", cuts)
    return signed[1] or signed[2] if signed else cuts


def _has_words(cuts: Any) -> bool:
    return any(isinstance(cut, str) and not re.fullmatch(NUMBER, cut) for cut in as_list(cuts))


def _both_sides(given: Any) -> Any:
    sides = as_list(given)
    if len(sides) != 1 or not isinstance(sides, list):
        return given
    size = str(sides[0]).lstrip("±+")
    return [f"-{size}", size]


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] >= pair[1]:
        raise ValueError("needs the smaller number first, and two numbers that differ.")
    return pair


Rules = Annotated[
    list[CutOffRule], Field(min_length=1, max_length=MOST_CUT_OFFS), BeforeValidator(_rules)
]
Rising = AfterValidator(_rising)
Sides = Annotated[tuple[float, float], BeforeValidator(_both_sides), Rising]
Specificity = Annotated[float, Field(ge=0, le=1), NotPercent]


class Given(Options):
    """Each test is one column: of calls, or of scores, which makes it a marker."""

    positive: Texts = []  # the outcome's own values unless given
    negative: Texts = []
    indeterminate: Texts | dict[Text, Texts] = []  # for every test, or by test
    above: dict[Text, CutPoints] = {}  # positive when the score is at least this
    below: dict[Text, CutPoints] = {}  # positive when the score is at most this
    above_level: dict[Text, Texts] = {}  # the same for ordered markers, by a level's name
    below_level: dict[Text, Texts] = {}
    outside: dict[Text, Sides] = {}  # positive at or beyond either side
    strict: Texts = []  # a score equal to a cut-off of these tests is negative
    lower: Texts = []  # lower means disease. Resolving the study adds the tests under `below`.
    cut_off: dict[Text, Rules] = {}
    intervals: dict[Text, CutPoints] = {}
    partial_auc: Annotated[tuple[Specificity, Specificity], OneOrMore, Rising] | None = None
    probability: Texts = []
    combine: Annotated[dict[Text, Text], Field(max_length=MOST_COMBINATIONS)] = {}
    min_votes: Annotated[int, Field(ge=1)] | None = None  # None: no overall vote was asked for
    reference: Text | None = None  # the test that the others are compared with; else the first
    _markers: dict[str, list[float]] | None = PrivateAttr(None)

    @property
    def markers(self) -> dict[str, list[float]]:
        """The tests that are scores, each with the numbers of its grades if it has any.

        A column of numbers is a marker without any option, which only reading the table shows.
        """
        return self._markers or {test: [] for test in sorted(self.scored)}

    def with_markers(self, markers: dict[str, list[float]]) -> Self:
        given = self.model_copy()
        given._markers = markers
        return given

    @property
    def scored(self) -> set[str]:
        """The tests that these options treat as markers."""
        by_test = (self.above, self.below, self.outside, self.cut_off, self.intervals)
        return {*self.lower, *self.probability}.union(*by_test, self.above_level, self.below_level)

    def indeterminate_of(self, test: str) -> list[str]:
        values = self.indeterminate
        return values if isinstance(values, list) else values.get(test, [])

    @model_validator(mode="before")
    @classmethod
    def _words_name_levels(cls, given: Any) -> Any:
        """So that `above: {grade: suspicious}` may stand for `above_level`."""
        if not isinstance(given, Mapping):
            return given
        given = dict(given)
        for side in ("above", "below"):
            if isinstance(cuts := given.get(side), Mapping):
                cuts = {test: _without_signs(cut) for test, cut in cuts.items()}
                worded = {test: cut for test, cut in cuts.items() if _has_words(cut)}
                given[side] = {test: cut for test, cut in cuts.items() if test not in worded}
                if worded:
                    given.setdefault(f"{side}_level", {})
                    given[f"{side}_level"] = worded | dict(given[f"{side}_level"] or {})
        return given

    @field_validator("cut_off", mode="before")
    @classmethod
    def _by_test(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError("needs each test's name, as in {troponin: youden}.")
        return given

    @model_validator(mode="after")
    def _classes_differ(self) -> Self:
        values = self.indeterminate
        for indeterminate in [values] if isinstance(values, list) else values.values():
            refuse_shared_values(self.positive, self.negative, indeterminate)
        return self
