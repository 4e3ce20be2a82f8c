import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.cohorts import battery, given
from vestibstats import InputError
from vestibstats.cohort.load import load_cohort
from vestibstats.fitting.predict import outside_training_range, predict

NEW = pd.DataFrame(
    [[3.0, 0, 0, 0], [-1.0, 0, None, None], [None] * 4, [99.0, 0, 0, 0], [None, None, 0, 0]],
    columns=["t0_signal", "t0_noise", "t1_signal", "t1_noise"],
    dtype=float,
)


def test_calls_reasons_and_warnings():
    rows, warnings = predict(load_cohort(*battery({"A": 3.0, "Noise": 0.0})), NEW)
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


def test_a_level_or_a_column_that_training_lacks_is_outside():
    levels = pd.CategoricalDtype(["a", "b"])
    training = pd.DataFrame({"sign": pd.Series(["a", None], dtype=levels), "empty": np.nan})
    new = pd.DataFrame({"sign": pd.Series(["a", "b"], dtype=levels), "empty": [np.nan, 1]})
    assert outside_training_range(training, new)[0].tolist() == ["", "sign; empty"]


def test_given_calls_cannot_predict():
    cohort = load_cohort(*given({("ill", "ill", "well"): 5, ("well", "well", "ill"): 5}))
    with pytest.raises(InputError, match="fits nothing"):
        predict(cohort, cohort.X)
