"""How well does co-training do as a method, whichever patients it happens to be trained on?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats import stats
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import DIFFERENCE, RUNS, Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.paired import with_holm
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.folds import cross_predict
from vestibstats.models.splits import Split
from vestibstats.study.options import OVERALL

HALVINGS = 10
RIGHT_CALL = {"sensitivity": 1, "specificity": 0}
WRONG, RIGHT, NO_CALL = range(3)

# One class's patients by round, fold or half, run1's outcome and run2's outcome.
Outcomes = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Resampled:
    """One test's outcomes in one class, over the repeats and over the halvings."""

    folds: Outcomes
    halves: Outcomes

    def estimate(self, model: str, level: float) -> stats.Estimate:
        if model == DIFFERENCE:
            return stats.method_difference(*paired(self.folds), paired(self.halves), level)
        return stats.method_proportion(*right(self.folds, model), right(self.halves, model), level)


def right(outcomes: Outcomes, run: str) -> tuple[Outcomes, Outcomes]:
    """The patients whom this run got right, and all whom it called."""
    own = outcomes.sum(axis=-1 if run == RUNS[0] else -2)
    return own[..., RIGHT], own[..., RIGHT] + own[..., WRONG]


def paired(outcomes: Outcomes) -> tuple[Outcomes, Outcomes, Outcomes]:
    """The patients whom only run2 got right, only run1, and all whom both called."""
    both_called = outcomes[..., :NO_CALL, :NO_CALL].sum(axis=(-2, -1))
    return outcomes[..., WRONG, RIGHT], outcomes[..., RIGHT, WRONG], both_called


def method_level(design: Design, model: CoTrainingClassifier, first: pd.DataFrame) -> Findings:
    """`first` is `cross_predict`'s frame of repeat 0; the other repeats are run here."""
    level = design.study.statistics.level
    counts = resample(design, model, first, [*design.cohort.tests, OVERALL])
    rows = [
        Row.of("method", name, test, measure, outcomes.estimate(name, level), level=level)
        for (test, measure), outcomes in counts.items()
        for name in (*RUNS, DIFFERENCE)
    ]
    unadjusted = [row for row in rows if row.model != DIFFERENCE or row.test == OVERALL]
    per_test = [row for row in rows if row.model == DIFFERENCE and row.test != OVERALL]
    return Findings(unadjusted + with_holm(per_test))


def resample(
    design: Design, model: CoTrainingClassifier, first: pd.DataFrame, tests: Sequence[str]
) -> dict[tuple[str, str], Resampled]:
    """By test and measure."""
    keys = [(test, measure) for test in tests for measure in RIGHT_CALL]
    X, truth = design.cohort.X, design.cohort.y

    def counted(frames: Iterable[pd.DataFrame]) -> Outcomes:
        # Frames come one at a time and only their counts are kept, to spare memory.
        rounds = [[count_outcomes(frame, truth, *key) for key in keys] for frame in frames]
        return np.array(rounds).swapaxes(0, 1)

    later = (design.cross_predict(model, repeat) for repeat in range(1, design.repeats))
    folds = counted(chain([first], later))
    halves = counted(
        cross_predict(model, X, design.training_labels, splits, design.n_jobs)
        for splits in halvings(design)
    )
    return dict(zip(keys, map(Resampled, folds, halves), strict=True))


def halvings(design: Design) -> Iterator[list[Split]]:
    """Each half trains a model that is scored on the other.

    Unlike folds, halves share no unlabelled patient either. Each has half of every class, and
    half of its visible labels.
    """
    truth = design.cohort.y
    for halving in range(HALVINGS):
        rng = np.random.default_rng([design.study.seed, halving, 2])
        order = np.lexsort((rng.random(len(truth)), design.hidden, truth))
        one, other = np.sort(order[::2]), np.sort(order[1::2])
        yield [(one, other[truth[other] >= 0]), (other, one[truth[one] >= 0])]


def count_outcomes(
    frame: pd.DataFrame, truth: NDArray[np.int8], test: str, measure: str
) -> Outcomes:
    """One round's outcomes, from a frame like `cross_predict`'s."""
    right_call = RIGHT_CALL[measure]
    in_class = truth == right_call
    folds = frame["fold"].to_numpy()[in_class].astype(np.intp)
    calls = [Calls.read(frame, run, test).values[in_class] for run in RUNS]
    run1, run2 = (np.where(np.isnan(run), NO_CALL, run == right_call) for run in calls)
    shape = (int(frame["fold"].max()) + 1, 3, 3)
    cells = np.ravel_multi_index((folds, run1, run2), shape)
    return np.bincount(cells, minlength=9 * shape[0]).reshape(shape)
