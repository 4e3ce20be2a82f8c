"""R recomputes what page one quotes, from the files of a real analysis."""

import pandas as pd
import pytest

from tests.cohorts import battery
from tests.r.folders import write_analysis
from vestibstats import r
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.fitting import plan

pytestmark = pytest.mark.usefixtures("needs_r")

ON_PAGE_ONE = {"accuracy", "method", "verdict", "best-case", "worst-case"}
HEAD_COUNTS = {"rows_read", "patients", "labelled", "positive", "no_test", "prevalence"}


def folder_of(folder, strength=1.2, n=160, **options):
    study, table = battery({"A": strength, "B": strength}, n=n)
    return write_analysis(folder, run_analysis(load_cohort(study | options, table), 1))


def assert_page_one_agrees(folder):
    check = r.check(folder)
    assert check.agrees.all(), check[~check.agrees].to_string()
    quoted = check[check.analysis.isin(ON_PAGE_ONE) & (check.test == "Overall")]
    assert quoted.checked.all() and set(quoted.analysis) == ON_PAGE_ONE
    assert set(check[check.checked & (check.analysis == "flow")].measure) >= HEAD_COUNTS


@pytest.mark.parametrize(
    "options",
    [
        {"cotraining": {"hide_labels": 0.3}, "statistics": {"level": 0.9, "prevalence": 0.02}},
        {"model": "pconf"},
        {"model": "pconf", "strength": 12, "n": 60},
        {"strength": 0, "n": 40, "repeats": 1},
    ],
    ids=["co-training", "pconf", "perfect", "a little noise"],
)
def test_page_one(tmp_path, options):
    assert_page_one_agrees(folder_of(tmp_path, **options))


def test_a_cohort_that_is_divided_before_it_is_halved(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "LARGE_COHORT", 50)
    monkeypatch.setattr(plan, "SMALLEST_CLASS", 10)
    folder = folder_of(tmp_path, model="stacked")
    assert pd.read_csv(folder / "resamples.csv").query("halving == 1").part.max() == 6
    assert_page_one_agrees(folder)


def test_a_changed_call_in_a_later_repeat_moves_only_the_method_level(tmp_path):
    path = folder_of(tmp_path, model="pconf") / "resamples.csv"
    resamples = pd.read_csv(path)
    row = resamples.query("repeat == 2 and `pconf:Overall` == 1").index[0]
    resamples.loc[row, "pconf:Overall"] = 0
    resamples.to_csv(path, index=False)
    check = r.check(tmp_path)
    assert set(check[~check.agrees].analysis) == {"method", "verdict"}
