from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep

from tests.cohorts import OUTCOME, Rows, battery
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate import patients
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.points import MOST_POINTS_A_CLASS
from vestibstats.fitting.plan import Plan
from vestibstats.results.exhibits import Pattern

FLOW = ("flow", "cohort", "Overall")


def describe(study, table=None):
    cohort = load_cohort(study, table)
    found = patients.findings(SimpleNamespace(cohort=cohort, plan=Plan(cohort)), Inference(cohort))
    return Rows(found.rows), found.exhibits


def one_column(values, **options):
    """A study whose patients alternate between the classes."""
    table = pd.DataFrame({"diagnosis": np.resize(["ill", "well"], len(values)), "x": values})
    study = {"outcome": OUTCOME, "model": "cotraining", "tests": {"X": ["x"]}, "folds": 2}
    return describe(study | options, table)[0]


def summary(estimates, group="all"):
    return {
        row.key.public.measure: row
        for row in estimates.select("characteristics", model=group, test="x")
    }


@pytest.fixture(scope="module")
def thyroid():
    return describe("reports/thyroid.study.yml")


def test_the_thyroid_head_counts(thyroid):
    expected = {"rows_read": 3163, "excluded": 77, "patients": 3086, "positive": 141}
    expected |= {"negative": 2945, "unlabelled": 0, "hidden": 1543, "no_test": 0}
    assert {name: thyroid[0][(*FLOW, name)].estimate for name in expected} == expected


def test_the_thyroid_description_matches_the_file(thyroid):
    table = pd.read_csv("data/hypothyroid.csv").drop_duplicates()
    for group, diagnosis in (("positive", "hypothyroid"), ("negative", "negative")):
        own = table[table["diagnosis"] == diagnosis]
        rows = thyroid[0].select("characteristics", model=group, test="TSH")
        assert [row.estimate for row in rows] == pytest.approx(
            [own["TSH"].isna().sum(), *own["TSH"].describe()[["50%", "25%", "75%"]]]
        )
        men = thyroid[0]["characteristics", group, "sex", "level:male"]
        assert (men.k, men.n) == ((own["sex"] == "M").sum(), own["sex"].count())
        neither = own[["T4U", "FTI"]].isna().all(axis=1).sum()
        assert thyroid[0]["missing", group, "T4U and FTI", "not_taken"].k == neither


def test_the_difference_in_missingness_matches_statsmodels(thyroid):
    ill, well, difference = thyroid[0].select("missing", test="T3")[1:]
    limits = confint_proportions_2indep(ill.k, ill.n, well.k, well.n, method="newcomb")
    assert difference.estimate == pytest.approx(ill.estimate - well.estimate)
    assert (difference.conf_low, difference.conf_high) == pytest.approx(limits)


@settings(derandomize=True, max_examples=8, deadline=None)
@given(tests=st.sampled_from([1, 2, 8, 9, 20]), skipped=st.floats(0, 0.6), seed=st.integers(0, 99))
def test_patterns_match_a_plain_count(tests, skipped, seed):
    study, table = battery({f"T{i}": 1 for i in range(tests)}, n=120, skipped=skipped, seed=seed)
    estimates, exhibits = describe(study, table)
    taken = table.filter(like="signal").notna()
    sizes, patterns = taken.value_counts(), [own for own in exhibits if isinstance(own, Pattern)]
    assert estimates[(*FLOW, "patterns")].estimate == len(sizes)
    assert estimates[(*FLOW, "no_test")].estimate == (~taken.any(axis=1)).sum()
    assert estimates[(*FLOW, "complete")].k == taken.all(axis=1).sum()
    assert [own.sizes["all"] for own in patterns] == sizes[sizes >= 5].tolist()[:10]
    for own in patterns:
        assert 2 * sizes[own.taken] == 2 * own.sizes["all"] == sum(own.sizes.values())


def test_a_number_with_two_values_is_counted_by_level():
    rows = summary(one_column([1.0] * 28 + [2.0] * 12 + [np.nan] * 2))
    assert (rows["level:1"].k, rows["level:2"].k, rows["missing"].estimate) == (28, 12, 2)
    assert rows["level:2"].estimate == 0.3


def test_free_text_is_pooled_and_never_printed():
    rows = summary(
        one_column(["none"] * 20 + [f"Letter about patient {i}" for i in range(12)], nominal=["x"])
    )
    assert {name: row.k for name, row in rows.items() if name != "missing"} == {
        "level:none": 20,
        "other_levels": 12,
    }


@pytest.mark.parametrize(
    ("size", "shown"), [(5, []), (10, ["median"]), (20, ["median", "q1", "q3"])]
)
def test_no_quantile_has_fewer_than_five_patients_beyond_it(size, shown):
    rows = summary(one_column([*np.arange(size) + 0.5, np.nan]))
    assert [name for name in ("median", "q1", "q3") if rows[name].estimable] == shown


def test_a_small_count_cannot_be_had_by_subtraction():
    values = ["yes", "yes"] + ["no", "yes"] * 10 + ["no"] * 30  # one case has the sign
    rows = one_column(values)
    counts = {
        group: [row.k for name, row in summary(rows, group).items() if name != "missing"]
        for group in ("all", "positive", "negative")
    }
    assert counts["negative"] == [15, 11]
    assert np.isnan(counts["positive"] + counts["all"]).all()
    allowed = one_column(values, statistics={"smallest_group": 1})
    assert summary(allowed, "positive")["level:yes"].k == 1


def test_a_lone_unlabelled_patient_is_not_described():
    study, table = battery({"A": 1}, unlabelled=0)
    table.loc[0, "diagnosis"] = ""
    estimates, _ = describe(study, table)
    assert estimates[(*FLOW, "unlabelled")].estimate == 1
    described = estimates.select("characteristics", model="unlabelled")
    assert {row.key.measure.name for row in described if row.estimable} == {"missing"}


def test_the_scatter_samples_large_classes_by_the_seed():
    study, table = battery({"A": 1, "B": 1}, n=5000)
    study["cotraining"] = {"scatter": {"t1_signal": 0, "t0_signal": None}}
    study["statistics"] = {"smallest_group": 1}
    first, again, other = (describe(study | {"seed": s}, table)[1][-1].points for s in (1, 1, 2))
    ill = table[table["diagnosis"] == "ill"].dropna()
    drawn = np.array(first.patients) == "positive"
    assert sorted(zip(first.x[drawn], first.y[drawn], strict=True)) == sorted(
        zip(ill["t1_signal"], ill["t0_signal"], strict=True)
    )
    assert first.patients.count("negative") == MOST_POINTS_A_CLASS
    assert np.array_equal(first.x, again.x)
    assert not np.array_equal(first.x, other.x)


def test_no_patient_stands_out_in_the_scatter_by_a_value_or_a_place_in_the_file():
    study, table = battery({"A": 1, "B": 1}, n=200, skipped=0)
    study["cotraining"] = {"scatter": {"t1_signal": 0, "t0_signal": None}}
    table.loc[7, "t1_signal"] = 40
    points = describe(study, table)[1][-1].points
    assert points.x.max() == table["t1_signal"].nlargest(5).min()
    for values in (points.x, points.y):
        assert min((values == end).sum() for end in (values.min(), values.max())) >= 5
    assert (np.diff(points.x) >= 0).all()
