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

SURE, LIKELY = 0.01, 0.25  # bounds on the share of such pairs that are chance
SEVERAL = 5
FEW_VALUES = 10
WEIGHT_OF_A_FINDING = 0.7  # findings come in syndromes, which a regression shows only in part
MOST_COLUMNS = 60
ROWS_ASKED, ROWS_SEARCHED = 40, 10_000
NEIGHBOURS, SPARE_ROWS = 30, 10
DERIVED = 0.35  # a column with less than this share of its spread unexplained is a formula
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def equal_rows(X: pd.DataFrame) -> Codes:
    """For each row, the position of the first row that has the same values."""
    hashes = np.zeros(len(X), dtype=np.uint64)
    for _, cells in X.items():
        hashes ^= as_numbers(cells).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= ODD_MULTIPLIER
    first = np.arange(len(X))
    shared = np.flatnonzero(pd.Index(hashes).duplicated(keep=False))
    groups = pd.factorize(hashes[shared])[0]
    first[shared] = shared[np.unique(groups, return_index=True)[1]][groups]
    return first


def too_detailed(X: pd.DataFrame, first: Codes) -> tuple[Mask, Mask]:
    """The rows whose equals, as `equal_rows` gives them, are surely copies, and those likely so.

    A pair is likely only in a table that has several sure ones.
    """
    repeated = np.flatnonzero(np.bincount(first) > 1)
    filled = [name for name, cells in X.items() if not np.isnan(as_numbers(cells)[repeated]).all()]
    if not filled:
        return np.zeros(len(X), dtype=bool), np.zeros(len(X), dtype=bool)
    log_pairs = np.log(len(X) * (len(X) - 1) / 2)
    shares = {name: _log_shares(X[name], repeated) for name in filled}
    names = sorted(shares, key=lambda name: shares[name].mean())[:MOST_COLUMNS]
    log_expected = log_pairs + sum(shares[name] for name in names)
    if (suspects := _discoveries(log_expected, SURE)).any():
        distinct = np.flatnonzero(first == np.arange(len(X)))
        log_expected = np.full(len(repeated), log_pairs)
        for name, free in _freedom(X[names], repeated[suspects], distinct).items():
            if not _is_measurement(X[name]):
                log_expected += WEIGHT_OF_A_FINDING * free**2 * shares[name]
            elif free:
                # An extreme value is no surprise when the columns that predict it are extreme too.
                typical = np.log((X[name].value_counts(normalize=True) ** 2).sum())
                share = np.maximum(shares[name], free**2 * shares[name] + (1 - free**2) * typical)
                log_expected += np.minimum(share - np.log(free), 0)
    sure = _discoveries(log_expected, SURE)
    likely = _discoveries(log_expected, LIKELY) if sure.sum() >= SEVERAL else sure
    return np.isin(first, repeated[sure]), np.isin(first, repeated[likely])


def too_many_pairs(sizes: Codes) -> bool:
    """Whether more results occur exactly twice than any population of patients would give.

    Let f1, f2 and f3 results occur once, twice and three times. However the columns are related,
    the Cauchy-Schwarz inequality gives f2² ≤ 1.5 f1 f3 in expectation.
    """
    once, twice, thrice = (int((sizes == size).sum()) for size in (1, 2, 3))
    most_once, most_thrice = (count + 3 * np.sqrt(count) + 4 for count in (once, thrice))
    return bool(twice - 3 * np.sqrt(twice) > np.sqrt(1.5 * most_once * most_thrice))


def as_numbers(cells: pd.Series) -> Floats:
    """A column of X, with its levels numbered."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.array.codes
        return np.where(codes < 0, np.nan, codes.astype(float))
    return np.asarray(cells.to_numpy(), dtype=float)


def _is_measurement(cells: pd.Series) -> bool:
    return bool(cells.dtype == float and cells.nunique() > FEW_VALUES)


def _log_shares(cells: pd.Series, rows: Codes) -> Floats:
    """How rare each of these rows' values is among the other rows."""
    numbers = as_numbers(cells)
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    own = numbers[rows]
    telling = ~np.isnan(own)
    if _is_measurement(cells):
        # Many measures reach their floor or their ceiling together.
        telling &= ~np.isin(own, (values[0], 0, values[-1]))
    shares = np.ones(len(rows))
    shares[telling] = (counts[np.searchsorted(values, own[telling])] - 1) / (counts.sum() - 1)
    return np.log(shares)


def _discoveries(log_expected: Floats, rate: float) -> Mask:
    """Each entry bounds the number of pairs that chance would make agree in that much detail."""
    ordered = np.sort(log_expected)
    passing = ordered[ordered <= np.log(rate * np.arange(1, len(ordered) + 1))]
    return np.asarray(log_expected <= passing.max(initial=-np.inf))


def _freedom(X: pd.DataFrame, suspects: Codes, distinct: Codes) -> pd.Series:
    """The share of each column's spread that the coarser columns leave unexplained.

    A regression on all rows finds correlation. One on a row's neighbours finds formulas as well,
    since near any row a formula is close to a straight line.
    """
    rng = np.random.default_rng(0)
    asked = rng.permutation(suspects)[:ROWS_ASKED]
    rows = np.concatenate([asked, rng.permutation(distinct)[:ROWS_SEARCHED]])
    sample = pd.DataFrame({name: as_numbers(cells) for name, cells in X.iloc[rows].items()})
    sample = sample[sample.nunique().sort_values(kind="stable").index]
    values, ranks = sample.to_numpy(), sample.rank(pct=True).to_numpy()
    filled = ~np.isnan(values)
    # A few suspects would give a noisy answer, so other rows make up the number.
    overall, nearby = np.full((2, min(ROWS_ASKED, len(rows)), len(sample.columns)), np.nan)
    for row in range(len(nearby)):
        has = np.flatnonzero(filled[row])
        alike = len(asked) + np.flatnonzero(filled[len(asked) :, has].all(axis=1))
        others = ranks[np.ix_(alike, has)]
        distance = ((others - ranks[row, has]) ** 2).sum(axis=1)
        nearest = alike[np.argsort(distance, kind="stable")[: NEIGHBOURS + len(has)]]
        overall[row, has] = _unexplained(others[: ROWS_SEARCHED // 10])
        nearby[row, has] = _unexplained(values[np.ix_(nearest, has)])
    free, near = (pd.DataFrame(of, columns=sample.columns).median() for of in (overall, nearby))
    # A formula with a kink, such as abs(), shows only in the rows that lie away from it.
    derived = pd.DataFrame(nearby, columns=sample.columns).quantile(0.1) < DERIVED
    freedom = np.fmin(free, near).mask(derived, 0).fillna(0).clip(upper=1)
    if derived.any() and freedom.any() and len(distinct) < 4 * NEIGHBOURS:
        # In a small table every row is near the kink, so one more column is taken for a formula.
        freedom[freedom[freedom > 0].index[-1]] = 0
    return freedom


def _unexplained(values: Floats) -> Floats:
    """Each column's residual spread, given the columns before it. NaN where rows are too few."""
    shares = np.full(values.shape[1], np.nan)
    if len(values) <= SPARE_ROWS:
        return shares
    varied = np.flatnonzero(np.ptp(values, axis=0) > 0)[: len(values) - SPARE_ROWS]
    standard = (values[:, varied] - values[:, varied].mean(axis=0)) / values[:, varied].std(axis=0)
    residuals = np.abs(np.diag(np.linalg.qr(standard, mode="r")))
    shares[varied] = residuals / np.sqrt(len(values) - np.arange(len(varied)))
    return shares
