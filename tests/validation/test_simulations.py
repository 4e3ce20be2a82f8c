from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from vestibstats.stats import Estimate
from vestibstats.validation.count_procedures import count_procedures
from vestibstats.validation.method_coverage import coverage, simulate_intervals
from vestibstats.validation.procedures import measure_procedures
from vestibstats.validation.sample_space import Group, sample_space
from vestibstats.validation.scoring import Setting, score
from vestibstats.validation.settings import settings

DATA = Path(__file__).parents[2] / "data"
STORED = DATA / "validation"


def assert_as_stored(frame, stored):
    frames = (each.reset_index(drop=True) for each in (frame, stored))
    pd.testing.assert_frame_equal(*frames, check_dtype=False, rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", settings(DATA))
def test_todays_models_and_intervals_give_the_stored_sample(name):
    """If this fails, method.csv is stale. docs/validation.md says how to remake it."""
    stored = pd.read_csv(STORED / "method_sample.csv").fillna({"versus": ""})
    assert_as_stored(simulate_intervals(DATA, name, [1], 1), stored[stored["setting"] == name])


def test_the_stored_coverage_is_of_todays_settings():
    stored = pd.read_csv(STORED / "method.csv").groupby("setting", sort=False).first()
    expected = {name: [own.patients, own.cohorts] for name, own in settings(DATA).items()}
    assert stored[["patients", "cohorts"]].T.to_dict("list") == expected


def test_coverage_and_width_of_an_interval_that_is_known_to_be_exact():
    estimates = np.random.default_rng(0).normal(0.7, 0.05, 4000)
    key = {"setting": "strong", "model": "run1", "versus": "", "measure": "auc"}
    limits = {"conf_low": estimates - 0.098, "conf_high": estimates + 0.098}
    intervals = pd.DataFrame(key | limits | {"estimate": estimates, "fresh": 0.7})
    found = coverage(settings(DATA)["strong"], intervals).iloc[0]
    assert found["coverage"] == pytest.approx(0.95, abs=0.01)
    assert found["median_width"] == pytest.approx(found["ideal_width"], rel=0.03)


def test_todays_procedures_give_the_stored_rates():
    only = ["mcnemar", "non_inferior", "holm"]
    stored = pd.read_csv(STORED / "procedures.csv")
    assert_as_stored(measure_procedures(1, only=only), stored[stored["procedure"].isin(only)])


def test_each_true_value_is_what_the_procedure_estimates_from_a_vast_study():
    for procedure in count_procedures():
        if procedure.name not in ("mcnemar", "non_inferior"):  # which estimate nothing
            groups = procedure.scenarios[-2].groups
            cells = [p for group in groups for p in group.probabilities]
            found = procedure.statistic(*(round(p * 10**7) for p in cells))
            assert found.estimate == pytest.approx(procedure.truth(*cells), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize(("patients", "exact"), [(12, True), (5000, False)])
def test_a_sample_space_has_the_multinomial_mean_and_variance(patients, exact):
    groups = Group(patients, (0.2, 0.0, 0.5, 0.3)), Group(7, (0.9, 0.1))
    space = sample_space(groups, 20_000, np.random.default_rng(0))
    n, p = np.repeat([patients, 7], [4, 2]), np.concatenate([g.probabilities for g in groups])
    tolerance = 1e-4 if exact else 0.04
    assert (space.draws == 0) == exact
    assert space.weights @ space.tables == pytest.approx(n * p, rel=tolerance)
    variance = space.weights @ (space.tables - n * p) ** 2
    assert variance == pytest.approx(n * p * (1 - p), rel=tolerance)


def test_a_study_without_a_result_is_left_out_of_coverage_and_rejects_nothing():
    results = [Estimate(0, -1, 1, 0.5), Estimate(2, 1, 4, 0.01), Estimate.not_estimable("empty")]
    rates = score(Setting("", "", "", "", truth=0, draws=0), results, np.array([0.6, 0.2, 0.2]))
    assert [(rate.quantity, rate.value, rate.unanswered) for rate in rates] == [
        ("coverage", pytest.approx(0.75), 0.2),
        ("error", pytest.approx(0.2), 0.2),
    ]


def test_a_dask_cluster_gives_identical_results():
    def simulations(n_jobs):
        intervals = simulate_intervals(DATA, "ears", [1, 2], n_jobs)
        return [intervals, measure_procedures(n_jobs, draws=30, only=["holm", "mcnemar"])]

    expected = simulations(1)
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        assert all(map(pd.DataFrame.equals, simulations(2), expected))
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
