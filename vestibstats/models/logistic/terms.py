"""The terms of the logistic equation: one for a numeric column, one a level for a nominal one."""

from dataclasses import dataclass, replace

import numpy as np

from vestibstats.models.encoding import Floats, Indices, common_values
from vestibstats.models.newton import neutral_points
from vestibstats.models.training import Training, count_patients

# A yes-or-no term is penalised as if it were evenly split. By its own standard deviation, a
# rare sign would hardly be penalised at all.
TWO_VALUED_SPREAD = 0.5
# The equation is printed, and a rarer category could point to a patient. It counts as a gap.
FEWEST_WITH_A_CATEGORY = 5


@dataclass(frozen=True, eq=False)
class Term:
    """(value - centre) / scale. For a level, the value is 1 if the patient has it, else 0."""

    column: int
    centre: float
    scale: float
    spread: float  # in units of `scale`; the penalty is on the effect of one spread
    level: int | None = None
    levels: tuple[int, ...] = ()  # those that the equation knows, the reference first

    def of(self, values: Floats) -> Floats:
        """NaN where the value is missing, or is a level that the equation does not know."""
        if self.level is not None:
            values = np.where(np.isin(values, self.levels), values == self.level, np.nan)
        return (values - self.centre) / self.scale


def learn_terms(
    matrix: Floats, columns: Indices, n_levels: Indices, training: Training
) -> list[Term]:
    """The terms of those columns that vary, each centred where it leaves the odds as they were.

    A missing value counts as the centre. The mean would not do: where disease is rare, a
    patient with the mean result is most likely well, so a skipped test would reassure.
    """
    terms = [
        term
        for j in columns
        for term in _terms(int(j), matrix[:, j], bool(n_levels[j]), training.groups)
    ]
    shifts = neutral_points(term_values(terms, matrix).T, training.y)
    return [
        replace(term, centre=term.centre + shift * term.scale)
        for term, shift in zip(terms, shifts.tolist(), strict=True)
    ]


def term_values(terms: list[Term], matrix: Floats) -> Floats:
    """Rows by terms."""
    values = np.empty((len(matrix), len(terms)), order="F")
    for own, term in zip(values.T, terms, strict=True):
        own[:] = term.of(matrix[:, term.column])
    return values


def _terms(column: int, values: Floats, nominal: bool, groups: Indices | None) -> list[Term]:
    known = values[~np.isnan(values)]
    if not len(known) or (low := known.min()) == (high := known.max()):
        return []

    def is_common(value: float) -> bool:
        return count_patients(values == value, groups) >= FEWEST_WITH_A_CATEGORY

    if nominal:
        levels = tuple(int(level) for level in common_values(known) if is_common(level))
        return [Term(column, 0.0, 1.0, TWO_VALUED_SPREAD, level, levels) for level in levels[1:]]
    if np.all((known == low) | (known == high)):
        term = Term(column, float(low), float(high - low), TWO_VALUED_SPREAD)
        return [term] if is_common(low) and is_common(high) else []
    size = max(-low, high)  # dividing by it first keeps the squares of any unit in range
    return [
        Term(column, float((known / size).mean() * size), float((known / size).std() * size), 1.0)
    ]
