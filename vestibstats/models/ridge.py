"""Ridge logistic regression whose penalty is chosen by leaving one patient out.

One Newton step from the full fit stands in for each refit without a patient, so the whole
cross-validation costs about as much as one fit and needs no seed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from vestibstats.models.encoding import Floats, Indices
from vestibstats.models.newton import (
    FLAT_PENALTY,
    curvature,
    fit_intercept,
    fit_logistic,
    prior_log_odds,
    total_loss,
)
from vestibstats.models.training import Training

PENALTIES = np.logspace(-1.5, 4, 12)
FIRST_TRIED = 5


@dataclass(frozen=True, eq=False)
class RidgeFit:
    intercept: float
    coefficients: Floats
    penalty: float
    left_out: Floats  # each row's log odds, from the coefficients fitted without its patient


def fit_ridge(
    terms: Floats,
    nuisance: Floats,
    training: Training,
    penalty: float | None = None,
    start: Floats | None = None,
) -> RidgeFit:
    """`nuisance` columns are fitted beside the terms, all but unpenalised, and then dropped."""
    y, width = training.y, terms.shape[1]
    design = np.vstack([terms.T, np.ones(len(y)), nuisance.T]).T
    clusters = _clusters(training.groups, len(y))

    def fit(strength: float, start: Floats) -> tuple[float, Floats, Floats]:
        penalties = np.r_[np.full(width, strength), np.full(nuisance.shape[1] + 1, FLAT_PENALTY)]
        fitted = fit_logistic(design, y, penalties, start)
        moves = _moves(design, y, fitted, penalties, clusters)
        left_out = design @ fitted - np.einsum("ij,ij->i", design, moves)
        return total_loss(y, left_out), fitted, moves

    slopes = np.zeros(width) if start is None else start
    position, first = FIRST_TRIED, np.r_[slopes, prior_log_odds(y), np.zeros(nuisance.shape[1])]
    best = fit(penalty or PENALTIES[position], first)
    # Walk along the penalties for as long as the loss falls.
    for step in () if penalty else (1, -1):
        while 0 <= position + step < len(PENALTIES):
            trial = fit(PENALTIES[position + step], best[1])
            if trial[0] >= best[0]:
                break
            best, position = trial, position + step
        if position != FIRST_TRIED:
            break

    _, fitted, moves = best
    total = terms @ fitted[:width]
    intercept = fit_intercept(y, total, float(fitted[width])) + training.shift
    left_out = intercept + total - np.einsum("ij,ij->i", terms, moves[:, :width])
    return RidgeFit(intercept, fitted[:width], float(penalty or PENALTIES[position]), left_out)


def _clusters(groups: Indices | None, n_rows: int) -> list[Indices]:
    """For each number of rows that a patient has, those patients by their rows."""
    if groups is None:
        return [np.arange(n_rows)[:, None]]
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]


def _moves(
    design: Floats, y: Floats, fitted: Floats, penalties: Floats, clusters: list[Indices]
) -> Floats:
    """For each row, how far its patient pulled the coefficients (Woodbury's identity)."""
    probabilities = expit(design @ fitted)
    weights, residuals = probabilities * (1 - probabilities), y - probabilities
    # Column-major, as `design` is, which makes their products by row twice as quick.
    moves: Floats = (np.linalg.inv(curvature(design, probabilities, penalties)) @ design.T).T
    for rows in clusters:
        if rows.shape[1] == 1:
            leverage = weights * np.einsum("ij,ij->i", design, moves)
            factors = np.ones(len(y))
            factors[rows] = residuals[rows] / (1 - leverage[rows])
            moves *= factors[:, None]
            continue
        pulls = moves[rows]
        leverages = weights[rows, None] * (design[rows] @ pulls.mT)
        shares = np.linalg.solve(np.eye(rows.shape[1]) - leverages, residuals[rows, None])
        moves[rows] = shares.mT @ pulls
    return moves
