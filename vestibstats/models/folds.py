"""Fitting a model on some rows and calling the others.

A model that has these three methods is encoded once for all its fits, which is much faster:

- `prepare(X)` returns the table in the form that the model reads. It uses no label.
- `fit_rows(table, labels, rows, groups)` fits on `rows` alone and returns the model. `labels`
  and `groups` (patient codes, or None) cover the whole table.
- `call_rows(table, rows)` returns the columns of the model's `calls`, as a dict of arrays.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from vestibstats.errors import InputError
from vestibstats.models.encoding import (
    UNLABELLED,
    Floats,
    Indices,
    Labels,
    encode_labels,
    require_same_order,
    text_columns,
)
from vestibstats.models.learners import positive_score
from vestibstats.models.splits import LabelledKFold, Split, patient_codes
from vestibstats.parallel import Item, parallel_map

ROWS_AT_ONCE = 20_000

Outcome = tuple[Any, dict[str, Floats]]  # a fitted model, and its columns for the held-out rows


@dataclass(frozen=True, eq=False)
class Trainer:
    """Called with a split, it fits a copy of the model and calls the held-out rows."""

    model: Any
    X: Any
    labels: Labels
    groups: Indices | None
    table: Any = None  # from the model's `prepare`
    texts: Sequence[Indices] = ()  # the codes of each text column, with -1 for a blank
    wanted: Container[str | None] | None = None  # the columns worth their memory, if not all

    @classmethod
    def of(cls, model: Any, X: Any, labels: Labels, groups: Indices | None = None) -> "Trainer":
        # A subclass may have a `fit` of its own, so the methods must be the class's own.
        if "fit_rows" not in vars(type(model)):
            return cls(model, X, labels, groups)
        model = clone(model)
        table = model.prepare(X)
        texts = [pd.factorize(X.iloc[:, j])[0] for j in text_columns(X, model.encoding_)]
        return cls(model, X, labels, groups, table, texts)

    def __call__(self, split: Split) -> Outcome:
        train, test = split
        # A text column's levels are those seen in training. A fold that lacks one must not
        # learn of it from a held-out patient, and so encodes its own rows.
        if self.table is not None and all(_has_every_level(own, train) for own in self.texts):
            fitted = copy(self.model).fit_rows(self.table, self.labels, train, self.groups)
            return fitted, self._call_in_batches(fitted, test)
        if not _uses_unlabelled(self.model):
            train = train[self.labels[train] != UNLABELLED]
        name = _groups_parameter(self.model)
        extra = {name: self.groups[train]} if name and self.groups is not None else {}
        fitted = clone(self.model).fit(_safe_indexing(self.X, train), self.labels[train], **extra)
        return fitted, call_columns(fitted, _safe_indexing(self.X, test)) if len(test) else {}

    def _call_in_batches(self, fitted: Any, rows: Indices) -> dict[str, Floats]:
        """A model copies the rows that it calls, several times over."""
        columns: dict[str, Floats] = {}
        for start in range(0, len(rows), ROWS_AT_ONCE):
            batch = slice(start, start + ROWS_AT_ONCE)
            for name, values in fitted.call_rows(self.table, rows[batch]).items():
                if self.wanted is None or name in self.wanted:
                    columns.setdefault(name, np.empty(len(rows)))[batch] = values
        return columns


def map_fits(
    model: Any,
    fit: Callable[[Item], Outcome],
    tasks: list[Item],
    n_jobs: int | None,
    description: str,
) -> list[Outcome]:
    """In threads, unless the model holds one of scikit-learn's ensembles.

    Those hold the interpreter's lock, start threads of their own, and reset the warning filters
    in a way that is not safe beside other threads. They are slow enough to pay for processes.
    """
    prefer = "processes" if _has_ensemble(model) else "threads"
    with threadpool_limits(1, "openmp"):
        return parallel_map(fit, tasks, n_jobs, description, prefer)


def _has_ensemble(part: Any) -> bool:
    if isinstance(part, BaseEstimator):
        if type(part).__module__.startswith("sklearn.ensemble"):
            return True
        part = part.get_params(deep=False)
    if isinstance(part, Mapping):
        part = list(part.values())
    return isinstance(part, list | tuple) and any(map(_has_ensemble, part))


def call_columns(fitted: Any, X: Any) -> dict[str, Floats]:
    """The columns of a model's `calls`; for any other classifier, "call" and "score"."""
    if hasattr(fitted, "calls"):
        return {name: column.to_numpy() for name, column in fitted.calls(X).items()}
    calls, scores = fitted.predict(X), positive_score(fitted, X)
    return {"call": np.where(calls == UNLABELLED, np.nan, calls), "score": scores}


def cross_predict(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = 10,
    n_jobs: int | None = -1,
    random_state: int | None = 0,
    return_models: bool = False,
    groups: Any = None,
) -> Any:
    """Each patient's call from a copy of `model` that was fitted without that patient.

    `y` is 1, 0 or -1 (unlabelled). Unlabelled rows reach only a model that can use them: one
    whose class sets `uses_unlabelled = True`, or one of scikit-learn's semi-supervised models.
    `cv` is a number of folds (`LabelledKFold` with `random_state`), a splitter, or a list of
    (train, test) positions, which is used exactly as given. `groups` names each row's patient
    where a patient has several rows; they then stay together, in the model's inner folds too.

    Returns a frame with X's index and "fold" (from 0). Co-training adds the columns of its
    `calls`; any other classifier adds "call" and "score". A call is 1, 0 or NaN (no call), and
    rows never held out are NaN. With `return_models`, returns the frame and each fold's model.
    """
    require_same_order(X, y, groups)
    X = X if hasattr(X, "shape") else np.asarray(X)
    labels = encode_labels(y, X.shape[0])
    patients = patient_codes(groups, len(labels))
    splits = _splits(cv, X, labels, random_state, groups)
    _check_apart(splits, np.arange(len(labels)) if patients is None else patients)
    outcomes = map_fits(model, Trainer.of(model, X, labels, patients), splits, n_jobs, "Folds")

    names = ["fold", *max((calls for _, calls in outcomes), key=len)]
    table = np.full((len(labels), len(names)), np.nan, order="F")
    for fold, ((_, test), (_, calls)) in enumerate(zip(splits, outcomes, strict=True)):
        table[test, 0] = fold
        for column, values in zip(table.T[1:], calls.values(), strict=False):
            column[test] = values
    frame = pd.DataFrame(table, getattr(X, "index", None), names, copy=False)
    return (frame, [fitted for fitted, _ in outcomes]) if return_models else frame


def _splits(cv: Any, X: Any, labels: Labels, random_state: int | None, groups: Any) -> list[Split]:
    if isinstance(cv, Integral):
        cv = LabelledKFold(int(cv), random_state)
    if cv is None or isinstance(cv, str | float):
        cv = []
    pairs = cv.split(X, labels, groups) if hasattr(cv, "split") else cv
    rows = np.arange(len(labels))
    splits = [(rows[train], rows[test]) for train, test in pairs]
    if not splits:
        raise InputError("`cv` gave no folds. Give a number, a splitter or (train, test) pairs.")
    return splits


def _check_apart(splits: list[Split], patients: Indices) -> None:
    if any(np.isin(patients[test], patients[train], kind="table").any() for train, test in splits):
        raise InputError("A fold of `cv` tests on patients that it trains on. Keep the two apart.")
    if np.bincount(np.concatenate([test for _, test in splits]), minlength=1).max() > 1:
        raise InputError("`cv` holds a row out twice. Call cross_predict once for each repeat.")


def _has_every_level(codes: Indices, rows: Indices) -> bool:
    return bool(np.count_nonzero(np.bincount(codes[rows] + 1)[1:]) == codes.max() + 1)


def _groups_parameter(model: Any) -> str | None:
    """The keyword under which the model's `fit` takes the patients, for its inner folds."""
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        name = _groups_parameter(last)
        return name and f"{step}__{name}"
    searches = isinstance(model, GridSearchCV | RandomizedSearchCV)
    return "groups" if searches or has_fit_parameter(model, "groups") else None


def _uses_unlabelled(model: Any) -> bool:
    if isinstance(model, Pipeline):
        return _uses_unlabelled(model[-1])
    if type(model).__module__.startswith("sklearn.semi_supervised"):
        return True
    if hasattr(model, "uses_unlabelled"):
        return bool(model.uses_unlabelled)
    return hasattr(model, "estimator") and _uses_unlabelled(model.estimator)  # a search
