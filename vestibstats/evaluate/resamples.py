"""The labelled patients' calls in every repeat and halving: as arrays, and as resamples.csv."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vestibstats.fitting.fits import Fits, Trained
from vestibstats.fitting.plan import Round
from vestibstats.results.calls import Calls, Predictions
from vestibstats.results.keys import Family
from vestibstats.stats.resampled import Resampled, Rounds
from vestibstats.study.options import OVERALL


def resampled_calls(fits: Fits) -> list[Calls]:
    """The first repeat of each model and test that has a method level."""
    return [calls for own in _halved(fits) for calls in own.repeats[0].values()]


def resampled(fits: Fits, model: str, test: str = OVERALL) -> Resampled:
    """Every round of the study is there. Those that the model was not fitted in have no calls."""
    labelled, plan, halved = fits.cohort.y >= 0, fits.plan, _halved(fits)
    trained = next(own for own in halved if model in own.procedure.models)

    def rounds(fitted: Sequence[Predictions], planned: Sequence[Round]) -> Rounds:
        calls, scores = np.full((2, len(planned), labelled.sum()), np.nan)
        for number, predictions in enumerate(fitted):
            own = predictions[model, test]
            calls[number] = own.values[labelled]
            scores[number] = calls[number] if own.scores is None else own.scores[labelled]
        parts = np.array([own.parts(len(labelled))[labelled] for own in planned], np.intp)
        return Rounds(calls, np.where(np.isnan(calls), np.nan, scores), parts)

    return Resampled(
        fits.cohort.y[labelled] == 1,
        rounds(trained.repeats, plan.repeats[: max(len(own.repeats) for own in halved)]),
        rounds(trained.halvings, plan.halvings[: max(len(own.halvings) for own in halved)]),
        None if plan.patients is None else plan.patients[labelled],
    )


def resamples_table(fits: Fits) -> pd.DataFrame | None:
    """A row for each labelled patient in each round, with the calls that are judged.

    Scores are given as ranks within the part, which is all that an AUC needs and far shorter.
    """
    columns: dict[str, pd.Series] = {}
    judged = {(own.model, own.test) for own in fits.judged}
    for calls in (own for own in resampled_calls(fits) if (own.model, own.test) in judged):
        data = resampled(fits, calls.model, calls.test)
        columns = columns or _design(data, fits.cohort.rows[fits.cohort.y >= 0])
        sides = (data.repeats, data.halvings)
        values = np.concatenate([side.calls.ravel() for side in sides])
        columns[calls.column] = pd.Series(values, dtype="Int8")
        if calls.scores is not None:
            ranks = [
                pd.Series(scores).groupby(parts).rank(method="dense")
                for side in sides
                for scores, parts in zip(side.scores, side.parts, strict=True)
            ]
            columns[f"{calls.column}:rank"] = pd.concat(ranks, ignore_index=True).astype("Int32")
    return pd.DataFrame(columns) if columns else None


def _design(data: Resampled, rows: np.ndarray) -> dict[str, pd.Series]:
    repeats, halvings = (
        list(range(1, len(own.parts) + 1)) for own in (data.repeats, data.halvings)
    )
    patients = {"row": rows, "patient": data.patients, "truth": data.positive}
    rounds = {
        "repeat": repeats + [np.nan] * len(halvings),
        "halving": [np.nan] * len(repeats) + halvings,
    }
    count = len(repeats) + len(halvings)
    columns = {
        **{name: np.tile(own, count) for name, own in patients.items() if own is not None},
        **{name: np.repeat(own, len(rows)) for name, own in rounds.items()},
        "part": np.concatenate([data.repeats.parts, data.halvings.parts]).ravel(),
    }
    return {name: pd.Series(own).astype("Int32") for name, own in columns.items()}


def _halved(fits: Fits) -> list[Trained]:
    return [own for own in fits.of_family(Family.ACCURACY) if own.halvings]
