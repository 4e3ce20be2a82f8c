"""The probability from which a model calls a patient positive."""

from dataclasses import dataclass
from math import ceil, inf
from numbers import Real

import numpy as np
from scipy.special import expit

from vestibstats.errors import InputError
from vestibstats.models.encoding import Floats, Mask
from vestibstats.models.newton import prior_log_odds

ROUNDING = 1e-9


@dataclass(frozen=True)
class OperatingPoint:
    """Youden's J, unless a target sensitivity or a cost ratio is given."""

    target_sensitivity: float | None = None
    cost_ratio: float | None = None  # of a missed case to a false alarm

    def __post_init__(self) -> None:
        target, ratio = self.target_sensitivity, self.cost_ratio
        if target is not None and ratio is not None:
            raise InputError("Give target_sensitivity or cost_ratio, not both.")
        if target is not None and not (isinstance(target, Real) and 0 < float(target) <= 1):
            raise InputError(f"target_sensitivity must be a share, such as 0.95, not {target!r}.")
        if ratio is not None and not (isinstance(ratio, Real) and 0 < float(ratio) < inf):
            raise InputError(f"cost_ratio must be a positive number, such as 5, not {ratio!r}.")

    def threshold(self, y: Floats, probabilities: Floats, shift: float) -> float:
        """From the training patients' out-of-fold probabilities; `shift` is that of `Training`.

        For calibrated probabilities, expected cost is least at 1 / (1 + ratio) and Youden's J is
        greatest at the prevalence. Both are far steadier than the peak of an observed ROC curve.
        """
        if self.cost_ratio is not None:
            return 1 / (1 + self.cost_ratio)
        cases = np.sort(probabilities[y == 1])
        if self.target_sensitivity is not None and len(cases):
            # A new case is as likely to fall in any of the n + 1 gaps between the known ones.
            found = ceil(round(self.target_sensitivity * (len(cases) + 1), 9))
            return float(cases[max(len(cases) - found, 0)])
        return float(expit(prior_log_odds(y) + shift))

    def calls(self, probabilities: Floats, threshold: float, informed: Mask | bool) -> Floats:
        """1 from the threshold upwards, else 0; NaN where the probability is.

        A patient who is not `informed` has no result that counts, and so stands at about the
        prevalence. That is also Youden's threshold, so by rule the call is negative.
        """
        positive = probabilities >= threshold * (1 - ROUNDING)
        if self.target_sensitivity is None and self.cost_ratio is None:
            positive &= informed
        return np.where(np.isnan(probabilities), np.nan, positive)
