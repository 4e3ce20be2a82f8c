"""A column of calls, and the groups of patients that a statistic can be taken among."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vestibstats.analysis.design import Design
from vestibstats.models.cotraining.voting import overall_call


@dataclass(frozen=True, eq=False)
class Calls:
    """One model's calls by one test: 1, 0, or NaN for none, a value for each patient."""

    model: str
    test: str
    values: NDArray[np.float64]
    scores: NDArray[np.float64] | None = None  # higher means more likely positive

    @classmethod
    def read(cls, predictions: Any, model: str, test: str) -> "Calls":
        """From a frame or a dict with the columns of predictions.csv."""
        column = f"{model}:{test}"
        scores = predictions.get(f"{column}:score")
        return cls(
            model,
            test,
            np.asarray(predictions[column], dtype=float),
            None if scores is None else np.asarray(scores, dtype=float),
        )

    @classmethod
    def from_votes(cls, model: str, test: str, votes: Any, min_votes: int) -> "Calls":
        """From each patient's number of positive votes, NaN where nothing voted."""
        return cls(model, test, overall_call(np.asarray(votes, dtype=float), min_votes))

    @property
    def column(self) -> str:
        return f"{self.model}:{self.test}"

    @property
    def made(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @property
    def predictions(self) -> dict[str, NDArray[np.float64]]:
        """The columns that these calls add to predictions.csv."""
        scores = {} if self.scores is None else {f"{self.column}:score": self.scores}
        return {self.column: self.values, **scores}


def patients_among(design: Design, among: str) -> NDArray[np.bool_]:
    """The patients that a row's `among` names.

    verify.R reads the same groups from the columns `truth`, `hidden` and `tests_taken`.
    """
    truth = design.cohort.y
    if among.startswith("tests_taken="):
        taken = design.cohort.tests_taken
        return np.asarray((truth >= 0) & (taken == int(among.partition("=")[2])))
    groups: dict[str, NDArray[np.bool_]] = {
        "labelled": truth >= 0,
        "positive": truth == 1,
        "negative": truth == 0,
        "unlabelled": (truth < 0) | design.hidden,
    }
    return groups[among]
