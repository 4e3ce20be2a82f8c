"""A PConf study: the published model, its extension and their comparators."""

from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from vestibstats.errors import InputError, did_you_mean
from vestibstats.fitting import baselines
from vestibstats.fitting.procedure import Contrast, Lineup, Output, Procedure, Wording
from vestibstats.models.learners import make_learner
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.models.pconf.threshold import TunedThresholdClassifier
from vestibstats.results.calls import ALL_POSITIVE, EXTENDED, LOGISTIC, PCONF, Floats, tuned_name
from vestibstats.results.keys import Family
from vestibstats.study.options import Study

N_REASONS = 3


def lineup(study: Study) -> Lineup:
    options = study.pconf
    extended = ExtendedPConfClassifier(random_state=study.seed)
    procedures = [
        Procedure(
            PConfClassifier(missing=options.missing),
            [Output(PCONF, risks=True)],
            summary=attrgetter("features_"),
            explain=partial(_call, PCONF),
        ),
        Procedure(extended, [Output(EXTENDED, risks=True)], explain=_call_with_reasons),
    ]
    for name in (LOGISTIC, *options.comparators):
        learner = make_learner(name, study.seed)
        if name == LOGISTIC:
            learner[-1].set_params(class_weight="balanced")
        # One fit gives the comparator's own calls, and those at PConf's kind of threshold.
        outputs = [Output(name, call="untuned"), Output(tuned_name(name))]
        tuned = TunedThresholdClassifier(learner, random_state=study.seed)
        procedures.append(Procedure(tuned, outputs, slow=name != LOGISTIC))
    everyone = DummyClassifier(strategy="constant", constant=1)
    procedures.append(Procedure(everyone, [Output(ALL_POSITIVE)]))
    models = Lineup(procedures).models
    if options.claims:
        _check_claims(list(options.claims.true_positives), models)
    if options.claims and options.claims.features:
        published = PConfClassifier(features=options.claims.features, missing=options.missing)
        procedures.append(Procedure(published, [Output(PCONF)], Family.PUBLISHED_FEATURES))
    contrasts = [Contrast(name, PCONF, Family.PAIRED, adjusted=True) for name in models[1:]]
    for own in (PCONF, EXTENDED):
        contrasts.append(Contrast(own, tuned_name(LOGISTIC)))
    return Lineup([*procedures, baselines.uptake(study)], contrasts).comparing(study.primary_model)


def _check_claims(claimed: list[str], models: list[str]) -> None:
    for name in claimed:
        if name not in models:
            hint = f" It runs {', '.join(models)}; see pconf.comparators."
            raise InputError(
                f"pconf.claims.true_positives names {name!r}, which this study does not run."
                + (did_you_mean(name, models) or hint)
            )


def _call(name: str, model: Any, new: pd.DataFrame, words: Wording) -> pd.DataFrame:
    confidence = pd.Series(model.confidence(new), new.index).where(new.notna().any(axis=1))
    calls = (confidence > model.threshold_).astype(float).where(confidence.notna())
    columns = {
        "call": words.classes(calls),
        "confidence": confidence,
        "threshold": model.threshold_,
    }
    return pd.DataFrame(columns).add_prefix(f"{name}:")


def _call_with_reasons(
    model: ExtendedPConfClassifier, new: pd.DataFrame, words: Wording
) -> pd.DataFrame:
    """The baseline and the contributions sum to the log odds of the confidence."""
    added = model.contributions(new)
    direction = np.where(model.predict(new) == 1, 1.0, -1.0)
    further = pd.DataFrame(
        {"reasons": _reasons(new, added.to_numpy(), direction, words), "baseline": model.baseline_},
        new.index,
    )
    added = added.mask(new.isna().to_numpy()).add_prefix("contribution:")
    further = pd.concat([further, added], axis=1).add_prefix(f"{EXTENDED}:")
    return pd.concat([_call(EXTENDED, model, new, words), further], axis=1)


def _reasons(new: pd.DataFrame, added: Floats, direction: Floats, words: Wording) -> list[str]:
    """The values that speak most strongly for the call, as in `Albumin = 2.6 (+0.84)`."""
    support = added * direction[:, None]
    strongest = np.argsort(-support, axis=1, kind="stable")[:, :N_REASONS]
    names = [words.labels.get(column, column) for column in new]
    values = [new[column].to_numpy() for column in new]
    return [
        "; ".join(
            f"{names[j]} = {value_text(values[j][row])} ({added[row, j]:+.2f})"
            for j in columns
            if support[row, j] > 0
        )
        for row, columns in enumerate(strongest)
    ]


def value_text(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
