"""What the report says of ears, external cohorts, sites and subgroups."""

import re

import numpy as np
import pytest

from tests.cohorts import Rows
from tests.ears import ALL, COLUMNS, KINDS, awkward, ears, run
from tests.report.words import main_text, page_one, words_of
from vestibstats import units
from vestibstats.report.brief import Brief
from vestibstats.report.figures import flow


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    other = ears(150, seed=1)
    other[COLUMNS] += 1  # its equipment reads high
    return run(tmp_path_factory.mktemp("study"), awkward(), other, **ALL)


def test_external_validation_leads_page_one(result):
    rows, words = Rows(result.analysis.estimates), page_one(result)
    sensitivity, predicted, observed = (
        units.PERCENT.in_words(rows["external", "logistic", "Overall", own, "Leeds"].estimate)
        for own in ("sensitivity", "mean_risk", "observed_share")
    )
    assert (
        "Results: In external validation in Leeds, logistic regression had a sensitivity of "
        f"{sensitivity}" in words
    )
    assert f"an average risk of {predicted}, where {observed} were cases" in words
    assert "Conclusion: In the external cohort" in words
    assert "too high on average in Leeds" in words
    assert "take forward" not in words


def test_patients_and_ears_are_counted_apart(result):
    table = awkward()
    counts = f"{len(table)} ears of {table.patient.nunique()} patients"
    assert counts in page_one(result)
    assert counts in flow.steps(Brief(result.analysis))[-1].heading
    by_class = table.groupby("diagnosis").patient.nunique().tolist()
    assert [cell.value for cell in result.tables["characteristics"].rows[0][1:3]] == by_class


def test_awkward_sites_and_small_groups_get_a_reason(result):
    words = main_text(result)
    assert "H1 had no cases" in words and "H6 had fewer than 5 labelled patients" in words
    assert "1 group by sex had fewer than 5 patients" in words
    assert "intersex" not in words_of(result.report().blocks())


def test_a_real_difference_between_subgroups_is_named(tmp_path):
    table = ears(300, strength=2)
    men = table.sex == "male"
    table.loc[men, COLUMNS] = ears(300, strength=0).loc[men, COLUMNS]
    words = page_one(run(tmp_path, table, subgroups={"sex": None}))
    assert "In exploratory subgroups, the" in words and "differed by sex (adjusted p" in words


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_with_awkward_cohorts(tmp_path, kind):
    """Five external cohorts: one has no case, one is tiny, and one lacks a test."""
    others = [ears(size, seed) for seed, size in enumerate((30, 30, 3, 30, 30), start=1)]
    others[3] = others[3][others[3].diagnosis == "well"]
    others[1] = others[1].assign(a=np.nan)
    external = {}
    for number, table in enumerate(others):
        table.to_csv(path := tmp_path / f"{number}.csv", index=False)
        external[f"Clinic {number}"] = str(path)
    report = run(tmp_path, awkward(), external=external, **ALL, **KINDS[kind]).report()
    words = words_of(report.blocks())
    assert "nan" not in words.lower().split() and "Clinic 4" in words
    named = report.named()
    assert {"tbl-external", "tbl-external-2", "fig-sites", "tbl-subgroups"} <= set(named)
    assert "@fig-external-2" in named["sec-external"].blocks[0]
    assert set(re.findall(r"@((?:tbl|fig|sec)-[a-z0-9-]*[a-z0-9])", words)) <= set(named)
