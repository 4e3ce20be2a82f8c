import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.cohorts import OUTCOME, battery
from vestibstats import InputError, analyze
from vestibstats.evaluate.agreement import MOST_PAIRS
from vestibstats.report.brief import Brief
from vestibstats.report.supplement import agreement
from vestibstats.results import measures
from vestibstats.results.keys import Family, Patients


@pytest.fixture(scope="module")
def wide():
    random, ill = np.random.default_rng(0), np.arange(120) % 2 == 1
    table = pd.DataFrame({f"T{j}": 1.0 * (ill ^ (random.random(120) < 0.3)) for j in range(12)})
    table = table.mask(random.random(table.shape) < 0.1).assign(T11=1.0 * ill)
    study = {"title": "Wide", "simulated": True, "outcome": OUTCOME, "model": "given"}
    study["tests"] = {test: [test] for test in table}
    return table[ill], analyze(study, table.assign(diagnosis=np.where(ill, "ill", "well")))


def test_every_pair_has_its_kappa_and_the_closest_have_intervals(wide):
    ill, result = wide
    select = result.analysis.estimates.select
    rows = select(Family.AGREEMENT, measure=measures.KAPPA, patients=Patients.POSITIVE)
    assert len(rows) == 66
    for row in rows:
        both = ill[[row.key.test, row.key.other_test]].dropna().to_numpy()
        expected = np.nan if row.key.other_test == "T11" else cohen_kappa_score(*both.T)
        assert (row.estimate, row.n) == pytest.approx((expected, len(both)), nan_ok=True)
    assert sum(row.conf_low < row.conf_high for row in rows) == MOST_PAIRS


def test_a_report_shows_only_pairs_with_intervals(wide):
    shown = agreement._pairs(Brief(wide[1].analysis))
    assert len(shown) == MOST_PAIRS
    assert all(row.conf_low < row.conf_high for rows in shown for row in rows)


@pytest.mark.filterwarnings("ignore:DataFrame is highly fragmented")
@pytest.mark.parametrize("model", ["cotraining", "stacked", "logistic"])
def test_too_many_tests_are_refused(model):
    study, table = battery({f"T{j}": 1.0 for j in range(101)}, n=60)
    with pytest.raises(InputError, match="101 tests, and this model takes at most 100"):
        analyze(study | {"model": model}, table)
