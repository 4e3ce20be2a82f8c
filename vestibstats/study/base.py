"""What every group of options shares: one value may stand for a list, and a blank is a default."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from vestibstats.tables.spelling import value_key


def as_text(value: Any) -> Any:
    """From Python, or from another YAML reader, a value may arrive as a number or a boolean."""
    value = value.item() if hasattr(value, "item") else value
    return str(value).lower() if isinstance(value, bool | int | float) else value


def as_list(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _not_a_percentage(value: Any) -> Any:
    text = str(value).removesuffix("%").strip()
    if text.replace(".", "", 1).isdecimal() and (1 < float(text) < 100 or "%" in str(value)):
        raise ValueError(f"is a share between 0 and 1. For {text}%, write {float(text) / 100:g}.")
    return value


def _in_order(numbers: list[float]) -> list[float]:
    return sorted(set(numbers))


OneOrMore = BeforeValidator(as_list)
Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[list[Text], OneOrMore]
SomeTexts = Annotated[list[Text], Field(min_length=1), OneOrMore]
NotPercent = BeforeValidator(_not_a_percentage)
Share = Annotated[float, Field(gt=0, lt=1), NotPercent]
CutPoints = Annotated[
    list[float], Field(min_length=1, max_length=20), OneOrMore, AfterValidator(_in_order)
]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


def refuse_shared_values(*classes: list[str]) -> None:
    seen: set[str] = set()
    for values in classes:
        if shared := [value for value in values if value_key(value) in seen]:
            raise ValueError(f"lists {shared[0]!r} under two classes. Keep it under one.")
        seen.update(map(value_key, values))
