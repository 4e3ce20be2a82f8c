"""How well a test calls patients that its learner has not seen."""

from dataclasses import dataclass

import numpy as np

from vestibstats.models.encoding import Floats, Indices, Labels


@dataclass(frozen=True)
class Skill:
    """A test's accuracy among its takers, from the inner folds of a training set."""

    youden: float
    z: float  # Youden's J over its standard error for a test without skill
    if_positive: float  # the log likelihood ratio of a positive call, to two decimals
    if_negative: float


def skill_of(calls: Floats, labels: Labels, weights: Floats, patients: Indices) -> Skill | None:
    """None unless two patients of each class have weight. A patient's rows count as one."""
    rates, sizes = np.zeros(2), np.zeros(2)
    for label in (0, 1):
        own = np.where(labels == label, weights, 0.0)
        by_patient = np.bincount(patients, own)
        if np.count_nonzero(by_patient) < 2:
            return None
        rates[label] = own[calls == 1].sum() / own.sum()
        sizes[label] = own.sum() ** 2 / (by_patient**2).sum()  # Kish's effective number
    youden, pooled = rates[1] - rates[0], np.average(rates, weights=sizes)
    if not 1e-9 < pooled < 1 - 1e-9:
        return Skill(0.0, 0.0, 0.0, 0.0)
    error = np.sqrt(pooled * (1 - pooled) * (1 / sizes).sum())
    # One more patient in each class, divided as all the calls are, keeps the ratios finite.
    well, ill = (rates * sizes + pooled) / (sizes + 1)
    if_positive, if_negative = np.log([ill / well, (1 - ill) / (1 - well)]).round(2).tolist()
    return Skill(float(youden), float(youden / error), if_positive, if_negative)
