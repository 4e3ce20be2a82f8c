"""A saved model predicts as its study does, and holds nothing of any one patient."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

import vestibstats
from tests.saving.studies import FILES, KINDS, RARE, new_patients, study_of
from vestibstats.cohort.load import load_cohort
from vestibstats.fitting.description import describe, rounded_outwards
from vestibstats.fitting.predict import Predictor
from vestibstats.saving.file import VERSION

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@cache
def model_of(kind, primary=None):
    study, table = study_of(kind)
    return vestibstats.fit(study | {"primary": primary}, table, n_jobs=1)


def within(value):
    yield value
    if isinstance(value, dict | list):
        for own in value.values() if isinstance(value, dict) else value:
            yield from within(own)


@pytest.mark.parametrize(
    "kind, primary",
    [
        *((kind, None) for kind in KINDS),
        *(("cotraining", primary) for primary in ("run1", "run2", "logistic")),
        ("pconf", "pconf"),
        ("given", "Both"),
    ],
)
def test_the_file_gives_the_study_s_results_and_warnings(kind, primary, tmp_path):
    (study, table), new = study_of(kind), new_patients(200)
    model_of(kind, primary).save(tmp_path / "model.json")
    with pytest.warns(UserWarning) as from_file:
        saved = vestibstats.predict(tmp_path / "model.json", new)
    with pytest.warns(UserWarning) as from_study:
        fresh = vestibstats.predict(study | {"primary": primary}, new, table)
    pd.testing.assert_frame_equal(saved, fresh, check_exact=True)
    assert set(saved["call"].dropna()) == {"ill", "well"}
    said = [str(own.message) for own in from_file]
    assert said == [str(own.message) for own in from_study] and "simulated" in said[-1]


def test_it_is_the_report_s_model_with_the_report_s_figures():
    (study, table), model = study_of("cotraining"), model_of("cotraining")
    result = vestibstats.analyze(study, table, n_jobs=1)
    final = result.predictions["truth"].isna() & (table["sign"] != RARE)
    risks = model.predict(table)["probability"][final].dropna()
    assert len(risks) > 20
    np.testing.assert_allclose(risks, result.predictions["stacked:Overall:score"][risks.index])
    own = result.estimates.query("model == 'stacked'")
    both = model.accuracy.merge(own, on=["analysis", "test", "measure"], validate="1:1")
    assert {"sensitivity", "specificity", "auc"} <= set(both.query("analysis == 'method'").measure)
    for column in ("estimate", "conf_low", "conf_high"):
        np.testing.assert_allclose(both[f"{column}_x"], both[f"{column}_y"], atol=1e-6)
    assert model.columns.at["t0_signal", "label"] == "Signal (µV)" and model.document["simulated"]


@pytest.mark.parametrize("kind", KINDS)
def test_no_patient_is_in_the_file(kind):
    table, document = study_of(kind)[1], model_of(kind).document
    text = json.dumps(document)
    assert RARE not in text and "P00" not in text
    labelled = table[table["diagnosis"] != ""]
    sizes = {len(table), len(labelled), *table.count(), *labelled.count()}
    sizes |= {labelled["t0_signal"].nunique()}
    arrays = [own["array"] for own in within(document) if isinstance(own, dict) and "array" in own]
    lengths = {len(own) for own in within(document) if isinstance(own, list)}
    assert not sizes & lengths.union(*(shape for _, shape, _ in arrays))
    # Only a tree's cut or a median may be somebody's value.
    numbers = {own for own in within(document) if isinstance(own, float)}
    assert table["t0_signal"].isin(numbers).sum() <= {"cotraining": 8, "pconf": 1}.get(kind, 1)
    assert not {table["t0_signal"].min(), table["t0_signal"].max()} & numbers


def test_normal_scores_keep_no_value_of_a_patient():
    study, table = study_of("pconf")
    cohort = load_cohort(study, table)
    model = Predictor.fit(cohort, describe(cohort)).leader.estimator
    knots = model._terms.continuous[0].knots
    assert model.scale_ == "normal-scores" and 10 < len(knots) <= len(table) / 5
    assert not table["t0_signal"].isin(knots).any()


def test_rare_categories_and_excluded_ids_stay_out_wherever_they_occur():
    study, table = study_of("logistic")
    table["home"] = ["Tiny Isle", *np.resize(["Town", "City"], len(table) - 1)]
    table["fell"] = ["yes", *["no"] * (len(table) - 1)]
    study["derive"]["urban"] = "home == 'City'"
    study["tests"]["Bedside"] += ["urban", "fell"]
    model = vestibstats.fit(study | {"exclude": {"patient": ["P00007"]}}, table, n_jobs=1)
    text = json.dumps(model.document)
    assert "Town" in text and "Tiny" not in text and "P00007" not in text
    assert model.columns.at["fell", "levels"] == ["no", "yes"]
    with pytest.warns(UserWarning, match="rarest categories of 'sign'"):
        model.predict(table)


@pytest.mark.parametrize(
    "ends, rounded",
    [
        ((18.0, 103.0), (18, 105)),
        ((7.312, 7.448), (7.31, 7.45)),
        ((0.00517, 531.2), (0.0051, 540)),
        ((-3.87, -0.123), (-3.9, -0.12)),
        ((0.0, 1.0), (0, 1)),
        ((12.34, 12.34), (12, 13)),
    ],
)
def test_ranges_are_rounded_outwards(ends, rounded):
    assert rounded_outwards(*ends) == rounded


@pytest.mark.parametrize(
    "path", sorted(FILES.glob("format-*/*.json")), ids=lambda p: f"{p.parent.name}-{p.stem}"
)
def test_files_of_every_format_still_predict_as_they_did(path, tmp_path):
    vestibstats.predict(path, path.with_name("new.csv")).to_csv(tmp_path / "now.csv", index=False)
    then = pd.read_csv(path.with_suffix(".csv"))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "now.csv")[then.columns], then, rtol=1e-9)


def test_the_present_format_has_a_file_of_each_kind():
    found = {path.stem for path in FILES.glob(f"format-{VERSION}/*.json")}
    assert found == set(KINDS), "Run `python -m tests.saving.studies`."


def test_a_marker_is_called_at_the_cut_off_that_the_report_gives():
    (study, table), new = study_of("given"), new_patients(200)
    model = model_of("given", "t1_signal")
    estimates = vestibstats.analyze(study, table, n_jobs=1).estimates
    (cut_off,) = estimates.query(
        "analysis == 'cut-off' and test == 't1_signal' and measure == 'threshold'"
    )["estimate"]
    rows, skipped = model.predict(new), new["t1_signal"].isna()
    assert model.document["threshold"] == cut_off
    assert (rows["call"] == "ill").equals(new["t1_signal"] >= cut_off)
    assert rows["call"].isna().equals(skipped) and (rows["note"] != "").equals(skipped)


def test_markers_without_a_cut_off_cannot_classify():
    study, table = study_of("given")
    with pytest.raises(vestibstats.InputError, match=r"given\.cut_off"):
        vestibstats.fit(study | {"given": None, "folds": None, "repeats": None}, table)


def test_external_results_are_saved_too(tmp_path):
    study, table = study_of("logistic")
    other = study_of("logistic", seed=2)[1]
    other.assign(patient="L" + other["patient"]).to_csv(tmp_path / "leeds.csv", index=False)
    model = vestibstats.fit(study | {"external": {"Leeds": tmp_path / "leeds.csv"}}, table, 1)
    found = model.accuracy.query("analysis == 'external' and group == 'Leeds'")
    assert {"sensitivity", "specificity", "auc", "slope"} <= set(found["measure"])
    assert "leeds.csv" not in json.dumps(model.document)
