"""The report of a study of markers, and what any report says of results not measured."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.cohorts import OUTCOME, battery, given
from tests.evaluate.test_given import CASS
from tests.markers import panel
from tests.report.test_report import JARGON
from tests.report.words import assert_whole, main_text, page_one
from vestibstats import analyze
from vestibstats.report.brief import Brief
from vestibstats.report.figures import flow


def markers(shifts, n=90, **options):
    rng, ill = np.random.default_rng(1), np.arange(n) % 3 == 0
    table = pd.DataFrame({f"M{at}": rng.normal(own * ill) for at, own in enumerate(shifts)})
    study = {"outcome": OUTCOME, "model": "given", "tests": list(table)}
    return study | options, table.round(2).assign(diagnosis=np.where(ill, "ill", "well"))


def in_groups(**options):
    study, table = markers(
        [2, 1], n=150, site="site", subgroups=["sex"], cluster="patient", **options
    )
    rows = np.arange(len(table)) // 2
    return study, table.assign(patient=rows, site=rows % 3, sex=np.where(rows % 2, "f", "m"))


def lacking_in_cases():
    study, table = markers([2, 1], given={"cut_off": {"M1": "youden"}})
    return study, table.assign(M1=table["M1"].where(table["diagnosis"] == "well"))


STUDIES = {
    "everything": panel,
    "one marker": lambda: markers([2]),
    "two markers": lambda: markers([2, -2]),
    "twelve": lambda: markers(np.linspace(0, 2, 12), given={"above": {"M3": 1}}),
    "noise": lambda: markers([0], given={"cut_off": {"M0": "youden"}}),
    "perfect": lambda: markers([30], given={"cut_off": {"M0": {"sensitivity": 0.99}}}),
    "vote": lambda: markers([2, 2, 1], primary="Overall", given={"above": {"M0": 1, "M1": 1}}),
    "groups": lambda: in_groups(given={"cut_off": {"M0": "youden"}}),
    "groups, no cut-off": in_groups,
    "lacking in cases": lacking_in_cases,
    "plain": lambda: given(CASS),
}


@cache
def result(name):
    return analyze(*STUDIES[name](), n_jobs=1)


@pytest.mark.parametrize("name", STUDIES)
def test_the_report_is_whole(name):
    assert_whole(result(name).report())
    assert not re.search(JARGON, main_text(result(name)), re.IGNORECASE)
    assert ("vote" in page_one(result(name))) == (name == "vote")


@pytest.mark.parametrize("name", ["flow", "roc", "distributions", "precision-recall"])
def test_a_lone_marker_has_its_figures(name):
    assert result("one marker").report().figures()[name].sized_plot().draw().axes


def test_page_one_is_about_the_primary_test():
    auc = result("one marker").report().values["accuracy/given/M0/auc"]
    assert f"of M0 was {auc}" in page_one(result("one marker"))
    assert "do not show that M0 tells" in page_one(result("noise"))
    study, table = given(CASS)
    both = analyze(study | {"primary": "both", "given": {"combine": {"Both": "A and B"}}}, table)
    assert "For “Both” (A and B), sensitivity was 77.8% (473/608" in page_one(both)
    assert flow.steps(Brief(both.analysis))[-1].onward[0].count == 473 + 22


def test_the_direction_is_never_read_from_the_data():
    assert float(result("two markers").report().values["accuracy/given/M1/auc/estimate"]) < 0.2
    assert "list it under given.lower" in page_one(result("two markers"))


def test_every_model_says_what_was_not_measured():
    study, table = battery({"A": 2}, n=80, unlabelled=0, skipped=0)
    table["crp"] = ["<5"] * 7 + [">200"] * 2 + list(np.linspace(6, 190, 71).round(1))
    table["dose"] = [0] * 3 + [1, 2] * 38 + [4]
    options = {"model": "logistic", "derive": {"ratio": "t0_signal / dose"}, "repeats": 1}
    words = main_text(analyze(study | options | {"tests": ["crp", "ratio"]}, table, n_jobs=1))
    assert "9 results lay beyond the measuring range: 7 below and 2 above it for crp" in words
    assert "3 derived values were undefined" in words
    assert "measuring range" not in main_text(result("one marker"))


def test_agreement_names_the_cut_off_of_a_marker_that_has_several():
    assert result("everything").tables["kappa"].rows[0][0].startswith("troponin ≥")
