"""Fitted estimators to plain JSON values and back, exactly.

A JSON object always has one key, which says what its value is: a tuple, a dict, an array, a
float that JSON lacks, or one of `PARTS`. Nothing else is ever built, imported or called.
"""

from collections.abc import Callable
from inspect import signature
from math import isfinite
from typing import Any

import numpy as np
from pydantic import BaseModel
from sklearn.base import BaseEstimator

from vestibstats.saving.bounds import check_bounds
from vestibstats.saving.parts import NAMES, PARTS, Part

DTYPES = {name: np.dtype(name) for name in ("float64", "int64", "int8", "bool", "object")}


def encode(value: Any, censor: Callable[[Any], Any]) -> Any:
    """`censor` gives what to write in place of each part."""

    def each(values: Any) -> list[Any]:
        return [encode(own, censor) for own in values]

    def by_name(values: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(values, each(values.values()), strict=True))

    if name := NAMES.get(type(value)):
        if isinstance(value, BaseModel):
            return {name: value.model_dump(mode="json", exclude_defaults=True)}
        return {name: by_name(PARTS[name].state(censor(value)))}
    match value:
        case np.generic():
            return encode(value.item(), censor)
        case float() if not isfinite(value):
            return {"float": str(value)}
        case None | str() | int() | float():
            return value
        case list():
            return each(value)
        case tuple() if type(value) is tuple:
            return {"tuple": each(value)}
        case dict() if all(isinstance(key, str) for key in value):
            return {"dict": by_name(value)}
        case np.ndarray() if value.dtype.name in DTYPES:
            return {"array": [value.dtype.name, list(value.shape), each(value.ravel().tolist())]}
    raise TypeError(f"{type(value).__name__} is not among the parts of a saved model.")


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(own) for own in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    match tag:
        case "float":
            return float(content)
        case "tuple":
            return tuple(decode(content))
        case "dict":
            return {key: decode(own) for key, own in content.items()}
        case "array":
            dtype, shape, cells = content
            return np.array(decode(cells), DTYPES[dtype]).reshape(shape)
    part = _build(PARTS[tag], content)
    check_bounds(part)
    return part


def _build(part: Part, content: dict[str, Any]) -> Any:
    if issubclass(part.cls, BaseModel):
        return part.cls.model_validate(content)
    state = {name: decode(own) for name, own in content.items()}
    if part.kept and set(state) != set(part.kept):
        raise ValueError(f"{NAMES[part.cls]} has the wrong attributes.")
    if not issubclass(part.cls, BaseEstimator):
        return part.cls(**state)
    settings = signature(part.cls).parameters
    estimator = part.cls(**{name: own for name, own in state.items() if name in settings})
    vars(estimator).update(state)
    return estimator


def strangers(value: Any) -> list[Any]:
    """The estimators within an unfitted one, itself included, that could not be saved."""
    if isinstance(value, dict):
        return [found for own in value.values() for found in strangers(own)]
    if not hasattr(value, "get_params"):
        return []
    return strangers(value.get_params(deep=False)) if type(value) in NAMES else [value]
