"""The options under `report`. None of them changes an estimate."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from vestibstats.errors import did_you_mean
from vestibstats.study.about import TOPICS
from vestibstats.study.base import Options, Text, Texts, as_list


class Author(Options):
    name: Text
    affiliations: Texts = []


class Presentation(Options):
    authors: list[Author] = []
    citation_style: Path | None = None
    font: Text | None = None
    paper: Literal["a4", "us-letter"] = "a4"
    purpose: Literal["diagnosis", "prognosis"] = "diagnosis"
    names: dict[Text, Text] = {}  # of models in print
    test_names: dict[Text, Text] = {}  # each test's full name
    figures: dict[Literal["roc", "decision"], Texts] = {}  # the models to draw
    table1: Texts = []  # the columns of Table 1
    about: dict[Text, Text] = {}  # what only the authors know, by checklist topic

    @field_validator("authors", mode="before")
    @classmethod
    def _bare_names(cls, given: Any) -> Any:
        authors = [given] if isinstance(given, Mapping) else as_list(given)
        return [{"name": author} if isinstance(author, str) else author for author in authors]

    @field_validator("about", mode="before")
    @classmethod
    def _known_topics(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for topic in given:
            if topic not in TOPICS:
                hint = did_you_mean(str(topic), TOPICS) or f" The topics are {', '.join(TOPICS)}."
                raise ValueError(f"has no topic {topic!r}.{hint}")
        return {topic: text for topic, text in given.items() if text is not None}
