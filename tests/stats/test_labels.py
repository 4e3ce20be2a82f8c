import pandas as pd
import pytest

from vestibstats import InputError, stats

FIRST, SECOND = pd.Series([1] * 8 + [0] * 22), pd.Series([1] * 6 + [0] * 21 + [1] * 3)


@pytest.mark.parametrize("margins", [False, True])
def test_a_crosstab_is_read_by_its_labels(margins):
    table, counts = pd.crosstab(FIRST, SECOND, margins=margins), stats.pair_counts(FIRST, SECOND)
    for statistic in (stats.positive_agreement, stats.kappa, stats.pabak):
        assert statistic(table) == statistic(counts)
    assert stats.ppv_difference(table, (1, 2, 3, 9)) == stats.ppv_difference(counts, (1, 2, 3, 9))


def test_series_in_different_orders_are_refused():
    with pytest.raises(InputError, match="different indexes"):
        stats.auc(FIRST, SECOND[::-1])
