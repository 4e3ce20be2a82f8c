"""Which rows with equal results agree in too much detail to be different patients.

The chance that two patients share a row's values is the product of those values' shares. A
column counts only as far as the other columns fail to predict it, so a derived or a closely
correlated column adds nothing. Rows are then called copies by Benjamini and Hochberg's rule.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats.tables.column import Floats, Mask

Codes = NDArray[np.intp]

FALSE_DISCOVERY_RATE = 0.01
FEW_VALUES = 10
WEIGHT_OF_A_FINDING = 0.7  # findings come in syndromes, which neighbours show only in part
MOST_COLUMNS = 100
ROWS_ASKED, ROWS_SEARCHED = 200, 10_000
# A column's spread among near neighbours, as a share of its spread among all rows. It counts
# for nothing below the first of these, and in full above the second.
PREDICTED, FREE = 0.35, 0.9
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def equal_rows(X: pd.DataFrame) -> Codes:
    """For each row, the position of the first row that has the same values."""
    hashes = np.zeros(len(X), dtype=np.uint64)
    for _, cells in X.items():
        hashes ^= _numbers(cells).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= ODD_MULTIPLIER
    first = np.arange(len(X))
    shared = np.flatnonzero(pd.Index(hashes).duplicated(keep=False))
    groups = pd.factorize(hashes[shared])[0]
    first[shared] = shared[np.unique(groups, return_index=True)[1]][groups]
    return first


def too_detailed(X: pd.DataFrame, first: Codes) -> Mask:
    """The rows whose equals, as `equal_rows` gives them, are copies rather than chance."""
    repeated = np.flatnonzero(np.bincount(first) > 1)
    if not len(repeated):
        return np.zeros(len(X), dtype=bool)
    filled = [name for name, cells in X.items() if cells.iloc[repeated].notna().any()]
    log_pairs = np.log(len(X) * (len(X) - 1) / 2)
    evidence = {name: _log_shares(X[name], repeated) for name in filled}
    names = sorted(evidence, key=lambda name: evidence[name].mean())[:MOST_COLUMNS]
    log_shares = np.array([evidence[name] for name in names]).reshape(len(names), len(repeated))
    copies = _discoveries(log_pairs + log_shares.sum(axis=0))
    if copies.any():
        distinct = np.flatnonzero(first == np.arange(len(X)))
        weights = _freedom(X[names], repeated[copies], distinct)
        copies = _discoveries(log_pairs + weights @ log_shares)
    return np.isin(first, repeated[copies])


def too_many_pairs(sizes: Codes) -> bool:
    """Whether more results occur exactly twice than any population of patients would give.

    Let f1, f2 and f3 results occur once, twice and three times. However the columns are related,
    the Cauchy-Schwarz inequality gives f2² ≤ 1.5 f1 f3 in expectation.
    """
    once, twice, thrice = (int((sizes == size).sum()) for size in (1, 2, 3))
    most_once, most_thrice = (count + 3 * np.sqrt(count) + 4 for count in (once, thrice))
    return bool(twice - 3 * np.sqrt(twice) > np.sqrt(1.5 * most_once * most_thrice))


def _numbers(cells: pd.Series) -> Floats:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return np.where(cells.isna(), np.nan, cells.cat.codes.to_numpy(dtype=float))
    return np.asarray(cells, dtype=float)


def _log_shares(cells: pd.Series, rows: Codes) -> Floats:
    """How rare each of these rows' values is among the other rows."""
    numbers = _numbers(cells)
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    own = numbers[rows]
    telling = ~np.isnan(own)
    if len(values) > FEW_VALUES and cells.dtype == float:
        # Many measures reach their floor or their ceiling together.
        telling &= ~np.isin(own, (values[0], 0, values[-1]))
    shares = np.ones(len(rows))
    shares[telling] = (counts[np.searchsorted(values, own[telling])] - 1) / (counts.sum() - 1)
    return np.log(shares) * (1 if len(values) > FEW_VALUES else WEIGHT_OF_A_FINDING)


def _discoveries(log_expected: Floats) -> Mask:
    """Each entry bounds the number of pairs that chance would make agree in that much detail."""
    ordered = np.sort(log_expected)
    passing = ordered[ordered <= np.log(FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1))]
    return np.asarray(log_expected <= passing.max(initial=-np.inf))


def _freedom(X: pd.DataFrame, suspects: Codes, distinct: Codes) -> Floats:
    """From 0 to 1: how much each column varies among rows alike in the columns before it."""
    rng = np.random.default_rng(0)
    searched = rng.permutation(distinct)[:ROWS_SEARCHED]
    asked = rng.permutation(suspects)[:ROWS_ASKED]
    # A few suspects give a noisy answer, so their nearest neighbours are asked as well.
    sample = X.iloc[np.concatenate([asked, searched])]
    scaled = {name: _scaled(cells) for name, cells in sample.items()}
    nearness = sum(_gaps(v[: len(asked)], v[len(asked) :], X[name]) for name, v in scaled.items())
    positions = len(asked) + np.argsort(np.min(nearness, axis=0), kind="stable")[:ROWS_ASKED]
    positions = positions[: max(ROWS_ASKED // 4, len(asked))]
    itself = positions[:, None] - len(asked) == np.arange(len(searched))
    distance = np.where(itself, np.inf, 0).astype(np.float32)
    weights = np.zeros(len(scaled))
    for at, (name, values) in enumerate(scaled.items()):
        own, others = values[positions], values[len(asked) :]
        gaps = _gaps(own, others, X[name])
        usable = np.ix_(~np.isnan(own), ~np.isnan(others))
        known = gaps[usable]
        if known.any():
            nearest = known[np.arange(len(known)), distance[usable].argmin(axis=1)]
            weights[at] = nearest.mean() / known.mean() if at else 1
        distance += gaps**2
    return np.clip((weights - PREDICTED) / (FREE - PREDICTED), 0, 1)


def _scaled(cells: pd.Series) -> NDArray[np.float32]:
    return np.asarray(pd.Series(_numbers(cells)).rank(pct=True), dtype=np.float32)


def _gaps(
    own: NDArray[np.float32], others: NDArray[np.float32], column: pd.Series
) -> NDArray[np.float32]:
    """From each of `own` to each of `others`: 0 if equal or both missing, and at most 1."""
    gaps = np.abs(np.nan_to_num(own, nan=-1)[:, None] - np.nan_to_num(others, nan=-1))
    return np.asarray(np.minimum(gaps, 1) if column.dtype == float else np.sign(gaps) / 2)
