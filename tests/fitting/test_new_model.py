"""One file and one registration give a model everything that the package can do."""

import pytest

from tests.cohorts import Rows, battery
from tests.report.words import page_one
from vestibstats import analyze
from vestibstats.cohort.load import load_cohort
from vestibstats.fitting.predict import predict
from vestibstats.render.bundle import write_bundle
from vestibstats.study.kinds import KINDS, Kind


@pytest.fixture
def study(monkeypatch):
    monkeypatch.setitem(KINDS, "toy", Kind("tests.fitting.toy_model", ("toy",)))
    study, table = battery({"A": 2.5, "B": 1}, n=300)
    return study | {"model": "toy"}, table


def test_it_is_judged_and_reported(study, tmp_path):
    result = analyze(*study)
    rows = Rows(result.analysis.estimates)
    assert rows["accuracy", "toy", "Overall", "sensitivity"].estimate > 0.7
    assert 0 < rows["paired-toy", "toy - logistic", "Overall", "specificity"].p_value <= 1
    assert rows["method", "toy - logistic", "Overall", "auc"].conf_low < 0.05
    auc = rows["method", "toy", "Overall", "auc"]
    assert auc.conf_low > 0.8 and f"{auc.estimate:.3f}" in page_one(result)
    write_bundle(result.report(), tmp_path)
    assert "Toy" in (tmp_path / "tables" / "models.csv").read_text()


def test_it_classifies_new_patients(study):
    cohort = load_cohort(*study)
    rows, _ = predict(cohort, cohort.X)
    known = (cohort.y >= 0) & rows["call"].notna()
    assert ((rows["call"] == "ill") == (cohort.y == 1))[known].mean() > 0.8
    assert rows["probability"].isna().equals(rows["tests_taken"] == 0)
