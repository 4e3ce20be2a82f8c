"""How a model is fitted, and what it then says. Every model of a study is one `Procedure`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.models.folds import call_columns
from vestibstats.results.calls import Calls, Floats, Mask, Predictions
from vestibstats.results.keys import Family
from vestibstats.study.options import OVERALL

# A risk that rounding made exactly 0 or 1 has no log odds, and calibration needs them.
SMALLEST_RISK = 1e-12


@dataclass(frozen=True)
class Output:
    """One set of calls that an estimator makes, and the columns of its `calls` that hold it."""

    model: str
    test: str = OVERALL
    call: str | None = "call"  # None for a marker that has scores only
    score: str | None = "score"
    risks: bool = False  # whether the scores are probabilities
    learnt: bool = True  # if not, the calls are the same whichever patients it is fitted on


@dataclass(frozen=True)
class Wording:
    """The study's words for its columns and classes."""

    labels: Mapping[str, str]
    negative: str
    positive: str

    def classes(self, calls: Any) -> pd.Series:
        return pd.Series(calls).map({1.0: self.positive, 0.0: self.negative}).astype("str")


@dataclass(frozen=True, eq=False)
class Procedure:
    estimator: Any  # a scikit-learn classifier, not yet fitted
    outputs: Sequence[Output]
    family: Family = Family.ACCURACY  # any other marks a side experiment, which is run once
    slow: bool = False  # if so, it is fitted in the first repeat and the first halvings only
    reducible: bool = False  # whether its estimator has `reductions`, to refit on fewer tests
    learns: bool = True  # if not, it needs no folds
    most_rows: float = inf  # it is left out for a larger cohort
    learns_scores: bool = True  # if not, scores from different folds are on one scale
    judged: Sequence[str] = (OVERALL,)  # the tests whose calls stand alone, and are judged in full
    # What to keep of the estimator from each fold of every repeat.
    summary: Callable[[Any], Any] | None = None
    # The further columns that `vestibstats predict` writes, from the fitted estimator.
    explain: Callable[[Any, pd.DataFrame, Wording], pd.DataFrame] | None = None

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(output.model for output in self.outputs))

    @property
    def reported(self) -> bool:
        return self.family is Family.ACCURACY

    def read(
        self, columns: Mapping[str, Floats], tested: Mask, folds: Floats | None = None
    ) -> Predictions:
        """The estimator's columns as calls. A patient who took no test gets none from any model."""
        predictions, nobody = Predictions(), np.full(len(tested), np.nan)
        for own in self.outputs:
            values = nobody if own.call is None else columns.get(own.call, nobody)
            scores = None if own.score is None else columns.get(own.score, nobody)
            if scores is not None and own.risks:
                scores = scores.clip(SMALLEST_RISK, 1 - SMALLEST_RISK)
            parts, uncut = folds if self.learns_scores else None, own.call is None
            calls = Calls(own.model, own.test, values, scores, own.risks, parts, scores_only=uncut)
            predictions.add(calls.only(tested))
        return predictions

    def learnt(self, predictions: Predictions) -> Predictions:
        """Only what depends on the training patients, and so is worth resampling."""
        kept = Predictions()
        for own in self.outputs:
            if own.learnt:
                calls = predictions[own.model, own.test]
                kept.add(calls if self.learns_scores else replace(calls, scores=None))
        return kept


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fitted model. Its estimator knows the types and levels of the columns."""

    procedure: Procedure
    estimator: Any

    def predict(self, X: pd.DataFrame) -> Predictions:
        tested = X.notna().any(axis=1).to_numpy()
        return self.procedure.read(call_columns(self.estimator, X), tested)

    def informed(self, X: pd.DataFrame) -> Mask:
        """Who has a result that can move the call. Any result can, unless the model says not."""
        if hasattr(self.estimator, "informed"):
            return np.asarray(self.estimator.informed(X))
        return np.asarray(X.notna().any(axis=1))


@dataclass(frozen=True)
class Contrast:
    """A planned comparison: the first model minus the second."""

    first: str
    second: str
    family: Family = Family.AGAINST_OTHERS
    adjusted: bool = False  # whether it joins the family of Holm's adjustment
    # Whether both scores count votes. A classifier that fails in a few cohorts then moves the AUC
    # far more than the method level's interval allows for, so the AUCs are not compared there.
    counts_votes: bool = False


@dataclass(frozen=True)
class Lineup:
    """What a study fits and compares."""

    procedures: Sequence[Procedure]
    contrasts: Sequence[Contrast] = ()

    @property
    def models(self) -> list[str]:
        """Those that are reported in full."""
        return [model for own in self.procedures if own.reported for model in own.models]

    def for_rows(self, n_rows: int) -> "Lineup":
        kept = [own for own in self.procedures if n_rows <= own.most_rows]
        absent = set(self.models) - set(Lineup(kept).models)
        return Lineup(kept, [own for own in self.contrasts if not {own.first, own.second} & absent])

    def comparing(self, model: str, apart: Sequence[str] = ()) -> "Lineup":
        """With this model also compared with every other, except those set `apart`."""
        planned = {own.second for own in self.contrasts if own.first == model}
        others = [own for own in self.models if own not in {model, *planned, *apart}]
        return Lineup(self.procedures, [*self.contrasts, *(Contrast(model, own) for own in others)])
