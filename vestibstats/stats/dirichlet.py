"""The Jeffreys-Dirichlet interval, for any function of a table's cell probabilities."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vestibstats.stats.checks import check_level
from vestibstats.stats.limits import Limits

METHOD = "jeffreys-dirichlet"
DRAWS = 10_000  # a limit's simulation error is about 0.7% of the interval's width

# Takes cell probabilities of shape (rows, columns, tables) and gives one value a table.
TableStatistic = Callable[[NDArray[np.float64]], NDArray[np.float64]]


def observed(statistic: TableStatistic, counts: NDArray[np.float64]) -> float:
    """The statistic of the table as it was counted."""
    return float(statistic(counts[..., None] / counts.sum())[0])


def influence(statistic: TableStatistic, counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """How fast the statistic moves as the table shifts towards each cell, in reading order."""
    # An imaginary step gives the derivative without the rounding error of a subtraction.
    cells, step = counts.reshape(-1, 1) / counts.sum(), 1e-20
    moved: Any = cells + 1j * step * (np.eye(counts.size) - cells)
    return np.imag(statistic(moved.reshape(*counts.shape, -1))) / step


def dirichlet_limits(
    statistic: TableStatistic,
    counts: NDArray[np.float64],
    level: float,
    prior: NDArray[np.float64] | float = 0.5,
) -> Limits:
    """Equal-tailed posterior limits under a `prior` count in each cell, from seeded draws.

    They are stretched to reach the estimate, as the Jeffreys interval is at 0 and at 1.
    """
    tail = round(DRAWS * (1 - check_level(level)) / 2)
    generator = np.random.default_rng(0)
    draws = np.array([generator.standard_gamma(count, DRAWS) for count in (counts + prior).flat])
    draws /= draws.sum(axis=0)
    values = np.sort(statistic(draws.reshape(*counts.shape, DRAWS)))
    estimate = observed(statistic, counts)
    return min(float(values[tail]), estimate), max(float(values[-1 - tail]), estimate)
