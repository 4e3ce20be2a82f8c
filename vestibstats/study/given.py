"""The options of `model: given`, whose columns already hold each test's result."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from vestibstats.study.base import Options, Text, Texts, refuse_shared_values


class Given(Options):
    """Each test is one column of calls, or of scores if the test has a threshold."""

    positive: Texts = []  # the outcome's own values unless given
    negative: Texts = []
    above: dict[Text, float] = {}  # positive when the score is at least this
    below: dict[Text, float] = {}  # positive when the score is at most this
    min_votes: Annotated[int, Field(ge=1)] = 1
    reference: Text | None = None  # the test that the others are compared with; else the first

    @model_validator(mode="after")
    def _classes_differ(self) -> Self:
        refuse_shared_values(self.positive, self.negative)
        return self
