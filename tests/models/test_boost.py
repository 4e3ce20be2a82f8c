import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor
from statsmodels.api import GLM, families

from vestibstats.models.jit import read_only
from vestibstats.models.newton import fit_logistic
from vestibstats.models.stacking import kernel
from vestibstats.models.stacking.boost import fit_boosted_score


def tree_values(bins, targets):
    """With huge equal Hessians the leaf penalty vanishes, which leaves a regression tree."""
    splits = np.zeros((1, kernel.N_LEAVES - 1, 3), np.int64)
    leaves, values = np.zeros((1, kernel.N_LEAVES)), np.zeros(len(targets))
    slopes = 1e9 * np.column_stack([targets, np.ones(len(targets))])
    rows, columns = np.arange(len(targets)), np.arange(len(bins))
    kernel.grow_tree(bins, bins.max(axis=1), rows, slopes, columns, splits[0], leaves[0])
    kernel.add_trees(bins, splits, leaves, values)
    return values


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_is_scikit_learns_regression_tree(seed):
    rng = np.random.default_rng(seed)
    bins = rng.integers(1, kernel.N_BINS, (4, 500), dtype=np.uint8)
    targets = rng.normal(np.sin(bins[0] / 20.0) * (bins[1] > 40))
    oracle = DecisionTreeRegressor(max_depth=kernel.DEPTH, random_state=0).fit(bins.T, targets)
    np.testing.assert_allclose(tree_values(bins, targets), oracle.predict(bins.T), atol=1e-6)


@pytest.mark.parametrize("blank", [0.0, 1.0])
def test_blanks_go_to_the_side_that_they_resemble(blank):
    bins = np.tile(np.array([[0, 5, 9]], np.uint8), 10)
    targets = np.tile([blank, 0.0, 1.0], 10)
    np.testing.assert_allclose(tree_values(bins, targets), targets, atol=1e-6)


def test_inner_scores_of_noise_do_not_know_the_label():
    rng = np.random.default_rng(0)
    matrix, y = rng.normal(size=(600, 40)), np.arange(600.0) % 2
    scorer, held_out = fit_boosted_score(matrix, np.zeros(40, int), y, np.arange(600) % 5, 0)
    assert np.corrcoef(held_out, y)[0, 1] < 0.1 < np.corrcoef(scorer(matrix), y)[0, 1]


def test_newton_reaches_the_maximum_likelihood_from_a_bad_start():
    rng = np.random.default_rng(0)
    design, offset = rng.normal(size=(300, 3)), rng.normal(size=300)
    y = (design[:, 0] + rng.logistic(size=300) > 0).astype(float)
    found = fit_logistic(design, y, np.full(3, 1e-9), np.full(3, -20.0), offset)
    oracle = GLM(y, design, families.Binomial(), offset=offset).fit()
    np.testing.assert_allclose(found, oracle.params, atol=1e-5)


@pytest.mark.parametrize("n_edges", [1, 2, 63, 64, kernel.N_BINS - 2])
def test_bins_are_those_of_numpys_search(n_edges):
    edges, values = np.arange(float(n_edges)), np.arange(-1, n_edges + 1, 0.5)
    found = kernel.bin_values(read_only(np.r_[np.nan, values]), read_only(edges))
    np.testing.assert_array_equal(found, np.r_[0, np.searchsorted(edges, values) + 1])


def test_rounding_does_not_choose_between_equal_splits():
    rng = np.random.default_rng(0)
    for _ in range(20):
        bins, targets = rng.integers(1, 9, (30, 8), dtype=np.uint8), rng.normal(size=8)
        found = np.zeros((2, kernel.N_LEAVES - 1, 3), np.int64)
        for splits, nudge in zip(found, (1, 1 + 1e-15), strict=True):
            slopes = np.column_stack([targets * nudge, np.full(8, 0.3)])
            leaves, highest = np.zeros(kernel.N_LEAVES), bins.max(axis=1)
            kernel.grow_tree(bins, highest, np.arange(8), slopes, np.arange(30), splits, leaves)
        np.testing.assert_array_equal(*found)
