"""Excluded rows, described columns, subgroups, sites and external tables."""

import numpy as np
import pandas as pd
import pytest

from tests.cohort.clinic import STUDY_TEXT, clinic, load, load_yaml, refused, with_cell
from vestibstats.cohort.load import load_cohort
from vestibstats.cohort.simulator import EAR_TESTS, simulate


def test_each_exclusion_is_counted_with_its_reason():
    table = with_cell(2, "caloric_left", "broken").assign(arm=["pilot"] * 2 + ["main"] * 38)
    exclude = {"arm": "Pilot", "age": "<30", "side": "NA", "patient": "P039", "old": "yes"}
    cohort = load(table, exclude=exclude, derive={"old": "age > 85"}, folds=2)
    kept = table[2:39].query("30 <= age <= 85").dropna(subset="side")
    assert cohort.ids.tolist() == kept["patient"].tolist()
    assert sum(cohort.excluded.values()) == 40 - len(kept)
    assert list(cohort.excluded) == [
        "arm is Pilot",
        "age is below 30",
        "side is missing",
        "Listed by patient in the study",
        "old is yes",
    ]
    with refused("exclude.arm: no row...Did you mean 'pilot'"):
        load(table, exclude={"arm": "pilt"})


def test_one_class_against_another_of_three():
    table = clinic().fillna({"diagnosis": "donor"})
    outcome = {"column": "diagnosis", "positive": "abnormal"}
    assert load(table, outcome=outcome, exclude={"diagnosis": "donor"}).negative == "normal"


def test_value_labels_give_the_levels_their_words():
    table = clinic().assign(side=np.resize(["t", "f"], 40))
    labels = {"side": {"t": "yes", "f": "no"}, "falls": {"true": "falls", "false": "steady"}}
    X = load(table, value_labels=labels).X
    assert X["side"][:2].tolist() == ["yes", "no"]
    assert (X["falls"] == "falls").equals(table["falls"])


def test_ears_at_several_sites():
    table = simulate(200, seed=1, sites=3, ears=True)
    options = {"cluster": "patient", "site": "site", "describe": ["age", "sex", "vhit_gain"]}
    cohort = load(table, tests=EAR_TESTS, subgroups={"sex": None, "age": [65, 50]}, **options)
    assert cohort.clusters.tolist() == (table["patient"] - 1).tolist()
    assert cohort.sites.tolist() == table["site"].tolist()
    assert list(cohort.described) == ["age", "sex"]
    assert cohort.label("age") == "Age (years)"
    bands = np.select([table["age"] < 50, table["age"] < 65], ["<50", "50 to <65"], "≥65")
    assert cohort.subgroups["age"].tolist() == bands.tolist()
    assert list(cohort.subgroups["sex"].categories) == ["female", "male"]
    with refused("one patient at two sites"):
        load(table.assign(site=table["ear"]), tests=EAR_TESTS, **options)


def test_indeterminate_results_and_markers():
    table = clinic().assign(scan=np.resize(["abnormal", "normal", "equivocal", None], 40))
    given = {"indeterminate": "equivocal"}
    cohort = load(table, model="given", tests=["scan", "age", "falls"], given=given)
    assert cohort.markers == ["age"]
    assert cohort.indeterminate.sum().to_dict() == {"scan": 10, "age": 0, "falls": 0}
    assert cohort.X["scan"].isna().sum() == 20


def elsewhere():
    table = clinic().rename(columns=str.upper)
    return table.assign(CALORIC_LEFT=table["CALORIC_LEFT"] + 0.5, AGE=table["AGE"] + 1)


def test_an_external_table_is_read_by_the_study_s_rules(tmp_path):
    table = elsewhere().query("SIDE != 'none' and DIAGNOSIS == 'normal'")
    with pd.ExcelWriter(tmp_path / "other.xlsx") as book:
        table.drop(columns=["CALORIC_LEFT", "CALORIC_RIGHT"]).to_excel(book, sheet_name="York")
        elsewhere().to_excel(book, sheet_name="Leeds")
    text = "external: {York: {data: other.xlsx, sheet: York}}\nderive: {decade: age / 10}\n"
    cohort = load_yaml(tmp_path, STUDY_TEXT + text + "describe: decade")
    york = cohort.external["York"]
    assert york.X.dtypes.equals(cohort.X.dtypes)
    assert york.y.tolist() == [0] * len(table)
    assert not york.taken["CALORIC"].any()
    assert york.described["decade"].tolist() == (table["AGE"] / 10).tolist()
    assert cohort.study.input_files == [tmp_path / "clinic.csv", tmp_path / "other.xlsx"]


@pytest.mark.parametrize("by", ["results", "chart number", "running number"])
def test_a_patient_in_both_tables_is_refused(tmp_path, by):
    own = simulate(300, seed=1, ears=True).drop_duplicates("patient")
    other = simulate(300, seed=2, ears=True).drop_duplicates("patient")
    study = {"id": "patient", "model": "given", "tests": ["vhit_gain", "caloric_*", "vemp_*"]}
    study |= {"outcome": {"column": "diagnosis", "positive": "abnormal"}}
    study |= {"external": {"Leeds": tmp_path / "leeds.csv"}}
    other.to_csv(tmp_path / "leeds.csv", index=False)
    assert len(load_cohort(study, own).external["Leeds"].y) == 300
    if by == "results":
        other = pd.concat([other, own.dropna()[:1].assign(patient=999)])
    elif by == "chart number":
        own, other = (
            own.assign(patient=own["patient"] * 9973),
            other.assign(patient=9973 + other.index),
        )
    else:
        study, other = (
            study | {"tests": "sex", "given": {"positive": "male", "negative": "female"}},
            own[:50],
        )
    other.to_csv(tmp_path / "leeds.csv", index=False)
    with refused("external.Leeds...in `data` too"):
        load_cohort(study, own)
