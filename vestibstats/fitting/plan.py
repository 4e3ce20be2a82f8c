"""Which rows train and which are held out. Every model of a study shares one plan."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.models.encoding import UNLABELLED, Floats, Indices, Labels, Mask
from vestibstats.models.splits import LabelledKFold, Split, deal
from vestibstats.study.models import LARGE_COHORT

DEFAULT_REPEATS = 3  # five would make an estimate only about 2% more precise
LARGEST_FULLY_REPEATED_COHORT = 20_000
HALVINGS = 10
SMALLEST_CLASS = 200  # the labels of the rarer class that each division of a large cohort needs


@dataclass(frozen=True, eq=False)
class Round:
    """Splits that hold no row out twice."""

    splits: list[Split]

    def parts(self, n_rows: int) -> Floats:
        """The split in which each row is held out, counted from 1; NaN for none."""
        parts = np.full(n_rows, np.nan)
        for number, (_, held_out) in enumerate(self.splits, start=1):
            parts[held_out] = number
        return parts


@dataclass(frozen=True, eq=False)
class Plan:
    """Models are fitted on `labels`, and judged against `cohort.y`."""

    cohort: Cohort

    @property
    def patients(self) -> Indices | None:
        return self.cohort.clusters

    @cached_property
    def hidden(self) -> Mask:
        """Whose label training never sees. The draw does not look at the classes."""
        study, labelled = self.cohort.study, self.cohort.y >= 0
        owner = np.arange(len(labelled)) if self.patients is None else self.patients
        drawn = np.random.default_rng(study.seed).permutation(np.unique(owner[labelled]))
        return labelled & np.isin(owner, drawn[: round(study.cotraining.hide_labels * len(drawn))])

    @cached_property
    def labels(self) -> Labels:
        labels = np.where(self.hidden, UNLABELLED, self.cohort.y).astype(np.int8)
        if self.hidden.any() and np.bincount(labels[labels >= 0], minlength=2).min() < 2:
            raise InputError(
                "cotraining.hide_labels leaves fewer than two labelled patients in a class. "
                "Hide a smaller share."
            )
        return labels

    @property
    def n_repeats(self) -> int:
        """Large cohorts need fewer: their result hardly depends on where the folds fall."""
        affordable = DEFAULT_REPEATS * LARGEST_FULLY_REPEATED_COHORT // len(self.cohort.y)
        return self.cohort.study.repeats or max(1, min(DEFAULT_REPEATS, affordable))

    @cached_property
    def repeats(self) -> list[Round]:
        """Cross-validation. Each round holds every labelled row out once, hidden or not."""
        study, truth, rounds = self.cohort.study, self.cohort.y, []
        for repeat in range(self.n_repeats):
            seed = int(np.random.SeedSequence([study.seed, repeat]).generate_state(1)[0])
            splits = LabelledKFold(study.folds, seed).split(truth, truth, self.patients)
            rounds.append(Round(list(splits)))
        return rounds

    @cached_property
    def halvings(self) -> list[Round]:
        """Each half trains a model that is scored on the other.

        Unlike folds, halves share no patient at all, so they show how far a result depends on
        who happened to be in the training set. Each has half of every class and of its labels.
        To bound time and memory, a large cohort is divided, and each division is one halving: a
        round's parts 1 and 2 are then the halves of the first, 3 and 4 of the second, and so on.
        """
        truth, divisions, rounds = self.cohort.y, self._divisions, []
        for number in range(ceil(HALVINGS / divisions)):
            seed = [self.cohort.study.seed, number, 2]
            parts = deal(2 * truth + self.hidden, 2 * divisions, seed, self.patients)
            rows, splits = [np.flatnonzero(parts == part) for part in range(2 * divisions)], []
            for one, other in zip(rows[::2], rows[1::2], strict=True):
                splits += [(one, other[truth[other] >= 0]), (other, one[truth[one] >= 0])]
            rounds.append(Round(splits))
        return rounds

    @property
    def _divisions(self) -> int:
        study = self.cohort.study
        steady = study.kind.steady and study.cotraining.min_votes == "auto"
        if len(self.cohort.y) <= LARGE_COHORT or not steady:
            return 1
        rarer = int(np.bincount(self.labels[self.labels >= 0]).min())
        return max(1, min(HALVINGS, rarer // SMALLEST_CLASS))

    @property
    def everyone(self) -> Round:
        """The final model, which calls the very rows that it was fitted on."""
        rows = np.arange(len(self.cohort.y))
        return Round([(rows, rows)])
