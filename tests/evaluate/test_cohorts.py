"""Several rows a patient, subgroups, sites and external cohorts, through `analyze`."""

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import Rows
from tests.ears import ALL, COLUMNS, KINDS, awkward, ears, run


def flipped(table, rows):
    swapped = table.diagnosis.map({"ill": "well", "well": "ill"})
    return table.assign(diagnosis=swapped.where(rows, table.diagnosis))


def test_awkward_sites_and_small_groups(tmp_path):
    result = run(tmp_path, awkward(), **ALL, model="stacked")
    rows = Rows(result.analysis.estimates)
    sensitivity, specificity = (
        rows["site", "stacked", "Overall", own, "H1"] for own in ("sensitivity", "specificity")
    )
    assert sensitivity.note == "not estimable: no positive patients" and specificity.conf_low > 0
    assert rows["site", "stacked", "Overall", "auc", "H2"].estimate > 0.5
    assert not any(row.estimable for row in rows.select("site", group="H6"))
    assert "intersex" not in result.estimates.to_csv()


def test_one_row_a_patient_changes_nothing(tmp_path):
    table = ears(120, rows=[1])
    clustered = run(tmp_path, table, **ALL).estimates
    plain = run(tmp_path, table, **ALL, cluster=None, row_name=None).estimates
    clustered = clustered[clustered.measure != "distinct_patients"].reset_index(drop=True)
    pd.testing.assert_frame_equal(clustered, plain)


def test_copies_of_a_row_add_no_precision(tmp_path):
    table = ears(120, rows=[1])
    options = {"model": "given", "given": {"above": dict.fromkeys("ABC", 0.6)}}
    once, thrice = (
        run(tmp_path, own, **options, folds=None, repeats=None, repeated_rows="keep")
        .estimates.query("analysis in ('accuracy', 'paired', 'whole-cohort')")
        .set_index(["analysis", "test", "measure"])[["conf_low", "conf_high", "p_value"]]
        for own in (table, pd.concat([table] * 3, ignore_index=True))
    )
    assert len(once.dropna()) > 5
    pd.testing.assert_frame_equal(once, thrice, atol=0.005, rtol=0.005)


def test_noise_that_identifies_patients_predicts_nothing(tmp_path):
    table = ears(150, strength=0, rows=[4], shared=0.9999)
    forest = {"model": "stacked", "stacked": {"boosting": True}}
    apart, together = (
        Rows(run(tmp_path, table, **forest, **own).analysis.estimates)
        for own in ({"cluster": None, "row_name": None, "repeated_rows": "keep"}, {})
    )
    assert apart["accuracy", "boosting", "Overall", "auc"].conf_low > 0.7  # so a leak would show
    for model in ("stacked", "boosting"):
        auc = together["accuracy", model, "Overall", "auc"]
        assert auc.conf_low < 0.5 < auc.conf_high


@pytest.mark.parametrize("kind", KINDS)
def test_labels_elsewhere_change_no_prediction(tmp_path, kind):
    table, other, options = ears(60), ears(30, seed=1), {"site": "hospital", **KINDS[kind]}
    if kind != "given":
        options["folds"] = 2
    before = run(tmp_path, table, other, **options)
    after = run(tmp_path, table, flipped(other, other.index % 2 == 0), **options)
    one, two = (own.external_predictions for own in (before, after))
    assert not one.truth.equals(two.truth)
    pd.testing.assert_frame_equal(one.drop(columns="truth"), two.drop(columns="truth"))

    here = (table.hospital == "H1").to_numpy()
    after = run(tmp_path, flipped(table, here & (table.index % 2 == 0)), **options)
    one, two = (own.predictions.filter(like="-site:") for own in (before, after))
    pd.testing.assert_frame_equal(one[here], two[here])
    assert not one[~here].equals(two[~here])


def test_a_site_that_holds_every_case_gets_a_reason(tmp_path):
    table = ears(90, rows=[1])
    table.loc[table.diagnosis == "ill", "hospital"] = "H1"
    table.loc[table.hospital != "H1", COLUMNS[-1]] = np.nan
    result = run(tmp_path, table, site="hospital", model="stacked")
    row = Rows(result.analysis.estimates)["site", "stacked", "Overall", "sensitivity", "H1"]
    assert row.note == "not estimable: nobody in the group got a result"
    assert result.tables
