"""PConf as a plain loop over subsets and thresholds, sharing no code with the package."""

from itertools import combinations

import numpy as np
from scipy.stats import multivariate_normal


def posterior(train, y, new):
    medians = np.nanmedian(train, axis=0)
    train, new = (np.where(np.isnan(part), medians, part) for part in (train, new))
    return _posterior(train, y, new)


def _posterior(train, y, new):
    negative, positive = (
        np.log(np.mean(y == label))
        + multivariate_normal.logpdf(new, train[y == label].mean(0), np.cov(train[y == label].T))
        for label in (0, 1)
    )
    return np.exp(positive - np.logaddexp(negative, positive))


def posterior_on_observed(X, y):
    densities = np.zeros((2, len(X)))
    for label, density in enumerate(densities):
        own = X[y == label]
        mean, spread = np.nanmean(own, axis=0), np.nanstd(own, axis=0, ddof=1)
        covariance = np.corrcoef(np.where(np.isnan(own), mean, own).T) * np.outer(spread, spread)
        for row, seen in enumerate(~np.isnan(X)):
            block = covariance[np.ix_(seen, seen)]
            given = multivariate_normal.pdf(X[row, seen], mean[seen], block) if seen.any() else 1
            density[row] = given * np.mean(y == label)
    return densities[1] / densities.sum(axis=0)


def search(X, y, share_densities=True):
    """Each subset's best F2 and k. Without `share_densities`, each threshold is a fresh model."""
    X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    prevalence, positives, best = y.mean(), y.sum(), {}
    for size in range(1, X.shape[1] + 1):
        for subset in combinations(range(X.shape[1]), size):
            best[subset], confidence, k = (-1, 0), None, 0.25
            while k * prevalence < 1:
                if confidence is None or not share_densities:
                    confidence = _posterior(X[:, subset], y, X[:, subset])
                called = confidence > k * prevalence
                f2 = 5 * y[called].sum() / (4 * positives + called.sum())
                if f2 > best[subset][0]:
                    best[subset] = f2, k
                k += 0.25
    return best


def fit_and_call(train, y, new, share_densities=True):
    best = search(train, y, share_densities)
    subset = max(best, key=lambda subset: best[subset][0])
    return posterior(train[:, subset], y, new[:, subset]) > best[subset][1] * y.mean()
