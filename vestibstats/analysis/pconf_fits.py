"""Fit the models of a PConf study, out of fold and on everyone, and classify new patients."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.models.folds import cross_predict
from vestibstats.models.learners import make_learner
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.models.pconf.threshold import TunedThresholdClassifier
from vestibstats.models.splits import Split
from vestibstats.study.options import OVERALL, Study

PCONF, EXTENDED = "pconf", "pconf-extended"
N_REASONS = 3


def pconf_models(study: Study) -> dict[str, Any]:
    return {PCONF: PConfClassifier(), EXTENDED: ExtendedPConfClassifier(random_state=study.seed)}


def comparators(study: Study) -> dict[str, TunedThresholdClassifier]:
    """One fit of each gives its own calls and its tuned ones."""
    learners = {
        name: make_learner(name, study.seed) for name in ("logistic", *study.pconf.comparators)
    }
    learners["logistic"][-1].set_params(class_weight="balanced")
    return {
        name: TunedThresholdClassifier(learner, random_state=study.seed)
        for name, learner in learners.items()
    }


def has_value(cohort: Cohort) -> NDArray[np.bool_]:
    return np.asarray(cohort.taken.any(axis=1))


def training_labels(design: Design) -> NDArray[np.int8]:
    """A patient with no value at all would only pile up at the medians, so does not train."""
    return np.where(has_value(design.cohort), design.training_labels, -1).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Nested:
    """One repeat of cross-validation."""

    calls: list[Calls]
    folds: NDArray[np.float64]
    models: list[Any]


def nested(design: Design, name: str, model: Any, splits: list[Split] | None = None) -> Nested:
    """On the study's first folds, unless others are given."""
    cohort, splits = design.cohort, splits or design.splits()
    frame, models = cross_predict(
        model, cohort.X, training_labels(design), splits, design.n_jobs, return_models=True
    )
    return Nested(_as_calls(name, frame, has_value(cohort)), frame["fold"].to_numpy(), models)


def nested_if_possible(design: Design, name: str, model: Any, splits: list[Split]) -> Nested:
    """For side analyses on fewer columns or patients: a model that cannot fit calls nobody."""
    try:
        return nested(design, name, model, splits)
    except InputError:
        nobody = np.full(len(design.cohort.y), np.nan)
        folds = nobody.copy()
        for number, (_, held_out) in enumerate(splits):
            folds[held_out] = number
        return Nested([Calls(name, OVERALL, nobody)], folds, [])


def fit_on_everyone(design: Design, model: Any) -> Any:
    return clone(model).fit(design.cohort.X, training_labels(design))


def calls_of(name: str, fitted: Any, X: pd.DataFrame) -> list[Calls]:
    if isinstance(fitted, TunedThresholdClassifier):
        columns = fitted.calls(X)
    else:
        score = fitted.confidence(X)
        columns = {"call": score > fitted.threshold_, "score": score}
    return _as_calls(name, columns, X.notna().any(axis=1).to_numpy())


def _as_calls(name: str, columns: Any, called: NDArray[np.bool_]) -> list[Calls]:
    names = {"untuned": name, "call": f"{name}-tuned"} if "untuned" in columns else {"call": name}
    scores = np.where(called, columns["score"], np.nan)
    return [
        Calls(model, OVERALL, np.where(called, columns[column], np.nan), scores)
        for column, model in names.items()
    ]


def predict_pconf(cohort: Cohort, new: pd.DataFrame) -> pd.DataFrame:
    """Both models' calls on `new`, which has the columns of `cohort.X`, with the reasons.

    A call is 1, 0, or NaN for a patient with no value at all. The extended model's baseline
    and contributions sum to the log odds of its confidence. Its reasons are the values that
    speak most strongly for the call that it made.
    """
    design, new = Design(cohort), new[cohort.X.columns]
    fitted = {name: fit_on_everyone(design, m) for name, m in pconf_models(cohort.study).items()}
    columns: dict[str, Any] = {}
    for name, model in fitted.items():
        (calls,) = calls_of(name, model, new)
        columns[f"{name}:call"] = calls.values
        columns[f"{name}:confidence"] = calls.scores
        columns[f"{name}:threshold"] = model.threshold_
    added = fitted[EXTENDED].contributions(new)
    columns[f"{EXTENDED}:reasons"] = _reasons(cohort, new, added, columns[f"{EXTENDED}:call"])
    columns[f"{EXTENDED}:baseline"] = fitted[EXTENDED].baseline_
    added = added.mask(new.isna().to_numpy()).add_prefix(f"{EXTENDED}:contribution:")
    return pd.concat([pd.DataFrame(columns, new.index), added], axis=1)


def _reasons(
    cohort: Cohort, new: pd.DataFrame, added: pd.DataFrame, calls: NDArray[np.float64]
) -> list[str]:
    """Such as `Albumin = 2.6 (+0.84); Ascites = yes (+0.71)`."""
    contributions = added.to_numpy()
    support = contributions * (2 * calls[:, None] - 1)
    strongest = np.argsort(-support, axis=1, kind="stable")[:, :N_REASONS]
    names = [cohort.label(column) for column in new]
    values = [new[column].to_numpy() for column in new]
    return [
        "; ".join(
            f"{names[j]} = {value_text(values[j][row])} ({contributions[row, j]:+.2f})"
            for j in columns
            if support[row, j] > 0
        )
        for row, columns in enumerate(strongest)
    ]


def value_text(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
