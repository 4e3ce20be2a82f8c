"""What a model said of each row."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vestibstats.study.options import OVERALL

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# The models that the package fits, as estimates.csv and a study's `primary` name them.
RUN1, RUN2 = RUNS = ("run1", "run2")
STACKED = "stacked"
BOOSTING = "boosting"
LOGISTIC = "logistic"
PCONF = "pconf"
EXTENDED = "pconf-extended"
ALL_POSITIVE = "all-positive"
GIVEN = "given"
BEST_TEST = "best-test"
UPTAKE = "uptake"  # from which tests and columns were recorded, and not from their values
# The paper's vote, in which any one test makes a patient positive: run1, and run2 under the two
# readings of how it gave pseudo-labels.
PAPER_RUN1 = "run1-paper"
PAPER_MAJORITY, PAPER_ANY = PAPER_READINGS = ("run2-paper-majority", "run2-paper-any")
SPREAD, REPLACE = "spread", "replace"  # one tree on all columns, by what it does with a gap
TRUE_STATE = "true-state"  # not a model: who has a lesion, in a simulated cohort
PSEUDO_LABEL = "pseudo-label"


def tuned_name(comparator: str) -> str:
    """Of a comparator whose threshold is chosen as PConf's is."""
    return f"{comparator}-tuned"


@dataclass(frozen=True, eq=False)
class Calls:
    """One model's calls by one test, or overall: 1, 0, or NaN for none, a value for each row."""

    model: str
    test: str
    values: Floats
    scores: Floats | None = None  # higher means more likely positive
    risks: bool = False  # whether the scores are probabilities
    folds: Floats | None = None  # which fit called each row, where several did
    variant: str = ""  # tells other calls of the same model apart in predictions.csv
    # A marker without a cut-off has no calls, and so only the measures that `needs_scores`.
    scores_only: bool = False

    @property
    def column(self) -> str:
        """The name in predictions.csv."""
        name = f"{'-'.join(filter(None, [self.model, self.variant]))}:{self.test}"
        return f"{name}:score" if self.scores_only else name

    @property
    def made(self) -> Mask:
        """Who got a call; or a score, where there are no calls."""
        return ~np.isnan(
            self.scores if self.scores_only and self.scores is not None else self.values
        )

    @property
    def ranking(self) -> "Calls":
        """The scores alone, of everyone who has one."""
        return replace(self, values=np.full(len(self.values), np.nan), scores_only=True)

    def only(self, rows: Mask) -> "Calls":
        """With no call for any other row."""
        scores = None if self.scores is None else np.where(rows, self.scores, np.nan)
        return replace(self, values=np.where(rows, self.values, np.nan), scores=scores)

    def filled(self, rows: Mask, other: "Calls") -> "Calls":
        """With the other's calls for these rows."""
        scores = other.scores  # they stand throughout if these calls have none of their own
        if self.scores is not None and other.scores is not None:
            scores = np.where(rows, other.scores, self.scores)
        return replace(self, values=np.where(rows, other.values, self.values), scores=scores)


class Predictions(dict[tuple[str, str], Calls]):
    """Calls by model and test."""

    def add(self, calls: Calls) -> None:
        self[calls.model, calls.test] = calls

    def overall(self, model: str) -> Calls:
        return self[model, OVERALL]

    def by_test(self, model: str) -> list[Calls]:
        return [own for own in self.values() if own.model == model and own.test != OVERALL]

    @property
    def overall_calls(self) -> list[Calls]:
        return [own for own in self.values() if own.test == OVERALL]

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for model, _ in self))
