import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.cohorts import battery
from vestibstats.cohort.load import load_cohort
from vestibstats.fitting.predict import NO_INFORMATIVE_TEST, predict

NEW = pd.DataFrame(
    [[3.0, 0, 0, 0], [-1.0, 0, None, None], [None] * 4, [99.0, 0, 0, 0], [None, None, 0, 0]],
    columns=["t0_signal", "t0_noise", "t1_signal", "t1_noise"],
    dtype=float,
)


def with_an_idle_test(**options):
    study, table = battery({"A": 3.0, "Noise": 0.0}, **options)
    table[["t1_signal", "t1_noise"]] *= 0
    return study, table


def test_calls_reasons_and_warnings():
    rows, warnings = predict(load_cohort(*with_an_idle_test()), NEW)
    for column in ("call", "run2_vote", "run2_call:A"):
        assert rows[column][:4].fillna("").tolist() == ["ill", "well", "", "ill"]
    log_odds = rows["baseline_log_odds"] + rows.filter(like="contribution:").sum(axis=1)
    np.testing.assert_allclose(expit(log_odds)[:4], rows["probability"][:4])
    assert rows.loc[4, ["call", "probability", "run2_vote"]].isna().all()
    assert rows.at[1, "contribution:Noise"] == 0 and pd.isna(rows.at[1, "run2_rule:Noise"])
    assert "t0_signal >" in rows.at[0, "run2_rule:A"]
    assert rows["outside_training_range"].tolist() == ["", "", "", "t0_signal", ""]
    assert [note[:7] for note in rows["note"]] == ["", "", "no test", "", "no info"]
    assert len(warnings) == 3 and "1 of 5 patients, in t0_signal (1)" in warnings[-1]


def test_pconf_gets_the_same_flags_and_class_names():
    study, table = battery({"A": 3.0, "Noise": 0.0}, n=150, unlabelled=0)
    del study["repeats"]
    rows, warnings = predict(load_cohort(study | {"model": "pconf"}, table), NEW)
    assert rows["pconf-extended:call"][:3].fillna("").tolist() == ["ill", "well", ""]
    assert rows.at[3, "outside_training_range"] == "t0_signal" and warnings


def test_a_level_or_a_column_that_the_labelled_patients_lack_is_outside():
    study, table = battery({"A": 3.0, "Noise": 0.0})
    unlabelled = table["diagnosis"] == ""
    table["t1_noise"] = table["t1_noise"].where(unlabelled)
    table["t0_noise"] = np.where(unlabelled, "rash", "cough")
    cohort = load_cohort(study | {"model": "logistic"}, table)
    flags = predict(cohort, cohort.X)[0]["outside_training_range"]
    assert flags[unlabelled].str.contains("t0_noise").all() and (flags[~unlabelled] == "").all()
    assert flags.str.contains("t1_noise").equals(table["t1_noise"].notna())


@pytest.mark.parametrize(
    "kind, primary", [("cotraining", "stacked"), ("cotraining", "run1"), ("pconf", "pconf")]
)
def test_no_column_calls_a_patient_whose_results_count_for_nothing(kind, primary):
    study, table = with_an_idle_test(unlabelled=0)
    rows, _ = predict(load_cohort(study | {"model": kind, "primary": primary}, table), NEW)
    calls = rows.filter(regex="call|vote|rule|confidence")
    assert rows.at[4, "note"] == NO_INFORMATIVE_TEST
    assert calls.loc[4].isna().all() and calls.loc[0].notna().sum() > 3
