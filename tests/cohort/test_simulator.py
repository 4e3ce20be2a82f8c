from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vestibstats.cohort.simulator import LABELS, TESTS, simulate, true_state
from vestibstats.errors import InputError

PATIENTS = 60_000


@pytest.fixture(scope="module")
def table():
    return simulate(PATIENTS, seed=1)


@pytest.fixture(scope="module")
def state():
    return true_state(PATIENTS, seed=1)


def test_the_bundled_table_is_the_simulators_output():
    bundled = (Path(__file__).parents[2] / "data" / "vestibular.csv").read_text()
    same = bundled == simulate().to_csv(index=False, lineterminator="\n")
    assert same, "data/vestibular.csv is stale; see docs/simulator.md"


def test_the_battery_has_the_papers_shape(table):
    sizes = {"GAZE": 20, "EQUI": 22, "SACC": 6, "SVAR": 21, "VVI": 12, "CALORIC": 6, "POSIT": 10}
    assert {test: len(columns) for test, columns in TESTS.items()} == sizes
    assert list(table) == ["patient", "simulated", "diagnosis", *LABELS]
    assert len(set(LABELS.values())) == 97
    unprefixed = [c for t, cs in TESTS.items() for c in cs if not c.startswith(f"{t.lower()}_")]
    assert unprefixed == ["time_constant"]
    assert (table["simulated"] == "yes").all()


def test_measures_are_numbers_with_a_unit_or_findings_that_include_none(table):
    nominal = table[list(LABELS)].select_dtypes("category")
    assert len(nominal.columns) >= 5
    for column, label in LABELS.items():
        if column in nominal:
            assert (table[column] == "none").any()
            assert table[column].nunique() == len(table[column].cat.categories)
        else:
            values = table[column].dropna().to_numpy()
            assert values.dtype == float and label.endswith(")")
            assert np.isfinite(values).all() and (values == values.round(2)).all()
            assert not np.signbit(values[values == 0]).any()


def test_the_classes_have_the_papers_shares(table):
    assert table["diagnosis"].isna().mean() == pytest.approx(2439 / 9102, abs=0.01)
    assert (table["diagnosis"].dropna() == "abnormal").mean() == pytest.approx(0.11, abs=0.01)


def test_tests_are_missing_whole_and_a_few_patients_took_none(table):
    for columns in TESTS.values():
        assert set(table[columns].count(axis=1)) == {0, len(columns)}
    assert 0 < table[list(LABELS)].isna().all(axis=1).mean() < 0.01


def test_a_severe_lesion_makes_skipping_the_caloric_test_likelier(table, state):
    skipped = table["caloric_paresis"].isna()
    assert skipped[state["severity"] > 0.6].mean() > 1.3 * skipped[state["side"] == "none"].mean()


def test_the_recorded_cut_offs_do_not_reproduce_the_labels(table):
    both = table.dropna(subset=["diagnosis", "caloric_paresis", "time_constant"])
    passes = (both["caloric_paresis"] > 25) & (both["time_constant"] < 12)
    assert 0.6 < passes[both["diagnosis"] == "abnormal"].mean() < 0.95


def test_weakness_is_jongkees_formula_on_the_recorded_responses(table):
    right = table["caloric_right_warm"] + table["caloric_right_cool"]
    left = table["caloric_left_warm"] + table["caloric_left_cool"]
    error = (100 * (right - left) / (right + left)).abs() - table["caloric_paresis"]
    assert error.abs().max() <= 0.5 + 1e-9


def test_a_lesion_weakens_its_own_ear_and_the_low_frequencies(table, state):
    means = table.select_dtypes(float).groupby(state["side"]).mean()
    for side, other in (("left", "right"), ("right", "left")):
        own = means.loc[side]
        assert own[f"caloric_{side}_warm"] < 0.6 * own[f"caloric_{other}_warm"]
    change = means.loc["left"] - means.loc["none"]
    assert change["svar_phase_0.01hz"] > 5 > 1 > change["svar_phase_0.5hz"]
    assert change["svar_gain_0.01hz"] < 1.5 * change["svar_gain_0.5hz"] < 0
    assert abs(change["sacc_latency_left"]) < 2


def test_the_seed_alone_decides_the_table():
    pd.testing.assert_frame_equal(simulate(50, 3), simulate(50, 3))
    assert not simulate(50, 3).equals(simulate(50, 4))


@pytest.mark.parametrize(("patients", "seed"), [(0, 0), (-5, 0), (10, -1)])
def test_impossible_arguments_are_refused(patients, seed):
    with pytest.raises(InputError):
        simulate(patients, seed)


def test_age_and_sex_change_no_other_column():
    table = simulate(300, seed=2, demographics=True)
    assert table.drop(columns=["age", "sex"]).equals(simulate(300, seed=2))
    assert table["age"].tolist() == true_state(300, seed=2)["age"].astype(int).tolist()


def test_sites_differ_in_their_patients_and_their_equipment():
    table = simulate(6000, seed=2, sites=4)
    ill = (table["diagnosis"] == "abnormal").groupby(table["site"]).mean()
    gain = table[table["diagnosis"] == "normal"].groupby("site")["svar_gain_constant"].median()
    assert ill.max() > 2 * ill.min()
    assert gain.max() > 1.2 * gain.min()
    state = true_state(6000, seed=2, sites=4)
    assert (state["side"][table["diagnosis"] == "abnormal"] != "none").mean() > 0.9


def test_a_patient_s_ears_are_alike():
    table = simulate(2000, seed=2, ears=True).assign(ill=lambda t: t["diagnosis"] == "abnormal")
    assert set(table["patient"].value_counts()) == {1, 2}
    for column, least in (("ill", 0.55), ("vhit_gain", 0.7)):
        ears = table.pivot(index="patient", columns="ear", values=column).astype(float)
        assert least < ears["left"].corr(ears["right"]) < 0.95


def test_the_bundled_ears_are_the_simulators_output():
    table = simulate(700, sites=5, ears=True)
    elsewhere = table["site"] == "Site E"
    for name, rows in (("ears.csv", ~elsewhere), ("ears-external.csv", elsewhere)):
        bundled = (Path(__file__).parents[2] / "data" / name).read_text()
        same = bundled == table[rows].to_csv(index=False, lineterminator="\n")
        assert same, f"data/{name} is stale; see data/README.md"
