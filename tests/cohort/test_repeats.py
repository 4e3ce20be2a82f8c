"""Rows that are one patient count once, and rows that merely agree are left alone."""

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import refused
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.repeats import COPIES

OUTCOME = {"column": "ill", "positive": 1, "negative": 0}


def load(table, **options):
    tests = {"A": "x*"}
    return load_cohort({"outcome": OUTCOME, "model": "cotraining", "tests": tests} | options, table)


def table_of(values, seed=0):
    table = pd.DataFrame(values).add_prefix("x")
    return table.assign(ill=np.random.default_rng(seed).integers(2, size=len(table)))


def noise(n=150, columns=4, seed=0):
    return table_of(np.random.default_rng(seed).normal(size=(n, columns)).round(2), seed)


def renumbered(*tables):
    table = pd.concat(tables, ignore_index=True)
    return table.assign(record=np.arange(len(table)) + 1000)


@pytest.mark.parametrize("id_column", [None, "record"])
@pytest.mark.parametrize("again", [1, 20, 150])
def test_patients_entered_twice_count_once(id_column, again):
    cohort = load(renumbered(noise(), noise()[:again]), id=id_column)
    assert cohort.excluded == {COPIES: again}
    assert cohort.rows.tolist() == list(range(2, 152))


def test_copies_of_many_findings_count_once():
    table = table_of(np.random.default_rng(0).integers(2, size=(150, 40)))
    assert load(renumbered(table, table[:30])).excluded == {COPIES: 30}


def test_a_doubled_table_of_coarse_rows_is_refused():
    table = table_of(np.random.default_rng(0).integers(2, size=(150, 10)))
    with refused("pairs of rows with the same results and outcome, such as rows"):
        load(renumbered(table, table))
    assert len(load(renumbered(table, table), repeated_rows="keep").y) == 300


def test_the_copy_with_an_outcome_is_the_one_kept():
    cohort = load(renumbered(noise()[:3].assign(ill=None), noise()))
    assert cohort.y.tolist() == noise()["ill"].tolist()


def test_copies_with_two_outcomes_are_refused_and_each_remedy_works():
    table = renumbered(noise(), noise()[5:6].assign(ill=lambda t: 1 - t["ill"]))
    with refused("rows 7 and 152...different outcomes...`cluster`...`repeated_rows: keep`"):
        load(table)
    assert len(load(table, repeated_rows="keep").y) == 151
    clusters = load(table.assign(who=[*range(150), 5]), cluster="who").clusters
    assert clusters[5] == clusters[150]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [("patient_id", "{}"), ("MRN", "77{}1"), ("subject", "S{}"), ("Номер", "K-{:04}"), ("n", "{}")],
)
def test_a_repeating_patient_beside_a_unique_record_is_refused(name, spelling):
    table = renumbered(noise()).assign(visit=np.arange(150) % 2)
    table[name] = [spelling.format(row // 2) for row in range(150)]
    with refused(f"rows 2 and 3, column {name!r}...`cluster: {name}`...`id: {name}`...keep`"):
        load(table, id="record")
    assert load(table, id="record", cluster=name).clusters.tolist()[:4] == [0, 0, 1, 1]
    assert len(load(table, id=name, visit={"column": "visit", "keep": "first"}).y) == 75
    assert len(load(table, id="record", repeated_rows="keep").y) == 150


def test_a_patient_s_equal_ears_stay_but_not_a_second_entry_of_them():
    ears = pd.concat([noise().assign(patient=range(150))] * 2)
    again = ears[ears["patient"] == 3].assign(patient=999)
    cohort = load(pd.concat([ears, again]), id="patient", cluster="patient")
    assert (cohort.excluded, cohort.clusters.max()) == ({COPIES: 2}, 149)


@pytest.mark.parametrize(
    ("name", "distinct"),
    [("site_id", 12), ("ward_id", 60), ("hospital_id", 25), ("doctor_id", 70), ("study_id", 6)],
)
def test_codes_that_patients_share_are_no_ids(name, distinct):
    codes = np.random.default_rng(0).integers(distinct, size=150)
    assert len(load(renumbered(noise()).assign(**{name: codes})).y) == 150


def few_findings(rng, n):
    return rng.random((n, 12)) < 0.05 + 0.6 * (rng.random((n, 1)) < 0.3)


def derived(rng, n):
    height, weight = rng.normal(170, 8, n).round(), rng.normal(75, 10, n).round()
    more = (weight / height**2, np.sqrt(weight * height), weight * 2.2, height / 2.54)
    return np.column_stack([height, weight, *more, abs(height - 2.3 * weight) / weight])


def jongkees(rng, n):
    responses = rng.normal(20, 3, (n, 4)).round()
    left, right = responses[:, :2].sum(axis=1), responses[:, 2:].sum(axis=1)
    return np.column_stack([responses, left, right, abs(left - right) / (left + right)])


def correlated(rng, n):
    return (rng.normal(50, 10, (n, 1)) + rng.normal(0, 0.2, (n, 8))).round()


def at_the_floor(rng, n):
    return rng.lognormal(size=(n, 8)).round(2) * (rng.random((n, 1)) > 0.05)


@pytest.mark.parametrize("n", [300, 3000])
@pytest.mark.parametrize("draw", [few_findings, derived, jongkees, correlated, at_the_floor])
def test_rows_that_agree_by_chance_are_left_alone(draw, n):
    table = table_of(draw(np.random.default_rng(n), n))
    assert table.drop(columns="ill").duplicated().any()
    assert load(renumbered(table)).excluded == {}


def test_a_warning_does_not_count_the_copies():
    table = noise(columns=6).assign(x_level=np.where(np.arange(150) % 10, np.arange(150, 300), 0))
    (warning,) = load(renumbered(table, table[:20])).warnings
    assert "is 0 in 15 rows" in warning
