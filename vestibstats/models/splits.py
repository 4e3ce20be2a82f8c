"""Every way in which rows are dealt into folds. A patient's rows are never parted.

`groups` has a value for each row, and rows with one value belong to one patient. Where it is
None, or no value repeats, each row is a patient.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator, StratifiedKFold

from vestibstats.errors import InputError
from vestibstats.models.encoding import UNLABELLED, Indices, label_column

Split = tuple[Indices, Indices]  # the positions of the training rows, and of the held-out ones


def patient_codes(groups: Any, n_rows: int) -> Indices | None:
    """Each row's patient, numbered from 0; None if every row is a patient of its own."""
    if groups is None:
        return None
    codes, patients = pd.factorize(np.asarray(groups).ravel())
    if len(codes) != n_rows or (codes < 0).any():
        raise InputError(f"`groups` must name the patient of each of the {n_rows} rows.")
    return codes.astype(np.intp) if len(patients) < n_rows else None


def deal(strata: Any, n_folds: int, seed: Any, groups: Any = None) -> Indices:
    """Each row's fold. Patients are shuffled within strata and dealt in turn, like cards.

    A patient with several rows is placed by their highest stratum, then by their lowest and their
    number of rows, so that the folds get like shares of cases and of large patients.
    """
    strata, random = np.unique(strata, return_inverse=True)[1], np.random.default_rng(seed)
    patients, keys = patient_codes(groups, len(strata)), [strata]
    if patients is not None:
        by_patient = pd.Series(strata).groupby(patients)
        keys = [own.to_numpy() for own in (by_patient.size(), by_patient.min(), by_patient.max())]
    folds = np.empty(len(keys[0]), np.intp)
    folds[np.lexsort((random.random(len(folds)), *keys))] = np.arange(len(folds)) % n_folds
    return folds if patients is None else folds[patients]


class LabelledKFold(BaseCrossValidator):
    """Stratified, shuffled folds of the labelled rows. Rows with y = -1 are never held out.

    They train in every fold, except one that holds out another row of the same patient.
    """

    __metadata_request__split = {"groups": True}  # noqa: RUF012  scikit-learn reads this name

    def __init__(self, n_splits: int = 10, random_state: int | None = 0) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        labels = label_column(y, np.shape(X)[0])
        patients = patient_codes(groups, len(labels))
        labelled = np.flatnonzero(labels != UNLABELLED)
        folds = self._folds(labels[labelled], None if patients is None else patients[labelled])
        owner = np.arange(len(labels)) if patients is None else patients
        for fold in range(self.n_splits):
            held_out = labelled[folds == fold]
            yield np.flatnonzero(~np.isin(owner, owner[held_out], kind="table")), held_out

    def _folds(self, labels: Any, patients: Indices | None) -> Indices:
        patients = patient_codes(patients, len(labels))
        classes = [labels == label for label in np.unique(labels)]
        sizes = [own.sum() if patients is None else len(set(patients[own])) for own in classes]
        fewer, more = (min(sizes), max(sizes)) if len(sizes) > 1 else (0, 0)
        if fewer < 2:
            raise InputError(
                f"Cross-validation needs two labelled patients of each class; one has {fewer}."
            )
        if not 2 <= self.n_splits <= more:
            raise InputError(
                f"{sum(sizes)} labelled patients cannot make {self.n_splits} stratified folds. "
                f"Use between 2 and {more}."
            )
        if patients is not None:
            return deal(labels, self.n_splits, self.random_state, patients)
        splitter = StratifiedKFold(self.n_splits, shuffle=True, random_state=self.random_state)
        folds = np.empty(len(labels), np.intp)
        for fold, (_, held_out) in enumerate(splitter.split(labels, labels)):
            folds[held_out] = fold
        return folds
