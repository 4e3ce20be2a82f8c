"""A study's options: their short forms, and what is said of a mistake."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.cohort.clinic import (
    STUDY_TEXT,
    load,
    load_yaml,
    refused,
)
from vestibstats.study.about import TOPICS
from vestibstats.study.file import option_places

ROOT = Path(__file__).parents[2]


def outcome(**options):
    return {"outcome": {"column": "diagnosis", "positive": "abnormal"} | options}


GIVEN = {"model": "given", "tests": ["age"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (outcome(column="diagnose"), "outcome.column: 'diagnose'...Did you mean 'diagnosis'"),
        (outcome(positive="abnormel"), "outcome.positive...Did you mean 'abnormal'"),
        (outcome(negative="ABNORMAL"), "under two classes"),
        (outcome(column="side", positive="none") | {"tests": {"A": "age"}}, "negative is needed"),
        (outcome(defined_by="agee"), "outcome.defined_by...Did you mean 'age'"),
        ({"tests": {"A": "*"}}, "tests.A includes...cannot be a predictor"),
        ({"tests": {"A": "patient"}}, "which is the id column"),
        ({"tests": {"A": "diagnosis"}}, "which is the outcome column"),
        ({"tests": {"A": "cal*", "B": "*left"}}, "'caloric_left' is in two tests, 'A' and 'B'"),
        ({"tests": {"A": "kaloric_*"}}, "the pattern 'kaloric_*' matches nothing...Did you mean"),
        ({"tests": {"overall": "age"}}, "cannot be named 'overall'"),
        ({"tests": {"A:score": "age"}}, "cannot be named 'A:score'"),
        ({"tests": {"A": []}}, "tests.A is empty"),
        ({"tests": {}}, "tests is empty"),
        ({"tests": ["age"]}, "does not take a plain list"),
        ({"id": "diagnosis"}, "both the outcome and the id"),
        ({"id": None, "visit": {"column": "age", "keep": "first"}}, "`visit` needs `id`"),
        ({"nominal": "sid"}, "nominal: 'sid'...Did you mean 'side'"),
        ({"labels": {"sid": "Side"}}, "labels: 'sid'"),
        ({"missing": "999, 888"}, "Several codes go in brackets: [999, 888]"),
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
        ({"statistics": {"margin": 3}}, "statistics.margin is a share...For 3%, write 0.03"),
        ({"statistics": {"level": "95%"}}, "write 0.95"),
        ({"cotraining": {"min_votes": 3}}, "more than the number of tests (2)"),
        ({"cotraining": {"pseudo_label": 3}}, "more than the number of tests (2)"),
        ({"cotraining": {"learner": {"CALORIK": "svm"}}}, "Did you mean 'CALORIC'"),
        ({"cotraining": {"learner": {"CALORIC": "svn"}}}, "learner.CALORIC...Did you mean 'svm'"),
        ({"cotraining": {"learner": "svn"}}, "learner must be...Did you mean 'svm'"),
        ({"cotraining": {"scatter": {"age": 1}}}, "exactly two numeric columns"),
        ({"cotraining": {"scatter": ["age", "side"]}}, "'side' is nominal"),
        ({"stacked": {"target_sensitivity": 0.9, "cost_ratio": 2}}, "Keep one of them"),
        ({"battery": {"burden": {"CALORIC": 5}}}, "lacks 'BEDSIDE'"),
        ({"report": {"about": {"fundng": "x"}}}, "Did you mean 'funding'"),
        ({"pconf": {"comparators": "svm"}}, "`pconf` does not apply to `model: cotraining`"),
        ({"model": "pconf", "pconf": {"figure_pairs": ["age", "x"]}}, "pconf.figure_pairs: 'x'"),
        (GIVEN | {"folds": 5}, "`folds` does not apply"),
        (GIVEN | {"tests": "side"}, "column 'side'...neither a positive call...`ordered`"),
        (GIVEN | {"given": {"cut_off": {"age": 5}}}, "must be youden...given.above"),
        (GIVEN | {"given": {"cut_off": "youden"}}, "needs each test's name"),
        (GIVEN | {"given": {"cut_off": {"agee": "youden"}}}, "Did you mean 'age'"),
        (GIVEN | {"given": {"cut_off": {"age": {"sensitivity": 99}}}}, "write 0.99"),
        (GIVEN | {"given": {"outside": {"age": [5, -5]}}}, "the smaller number first"),
        (GIVEN | {"given": {"above": {"age": 1}, "lower": "age"}}, "under both"),
        (GIVEN | {"given": {"strict": "age"}}, "has no cut-off"),
        (GIVEN | {"given": {"probability": "age"}}, "outside 0 to 1"),
        (GIVEN | {"given": {"combine": {"Age": "age"}}}, "is taken"),
        ({"describe": "patient"}, "describe includes 'patient'"),
        ({"site": "side"}, "which is the site column"),
        ({"subgroups": "age"}, "needs cut points"),
        (GIVEN | {"tests": {"A": "cal*"}}, "a test is one column"),
        (GIVEN | {"given": {"above": {"age": 1}, "below": {"age": 2}}}, "under both"),
        (GIVEN | {"tests": "side", "given": {"above": {"side": 1}}}, "is not a number"),
        (
            GIVEN | {"tests": "side"} | outcome(column="falls", positive="no"),
            "usually means negative",
        ),
    ],
)
def test_bad_options(options, message):
    with refused(message):
        load(**options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "study.yml is empty"),
        ("- a\n- b", "not made of `key: value` lines"),
        (STUDY_TEXT + "id: age", "line 11: id is already set on line 2"),
        (STUDY_TEXT + "  CALORIC: [age]", "line 11: tests.CALORIC is already set on line 9"),
        (STUDY_TEXT.replace("outcome:", "outcom:"), "line 3: outcom...Did you mean 'outcome'"),
        (STUDY_TEXT + "margin: 0.03", "line 11...It belongs under statistics"),
        (STUDY_TEXT.replace("cotraining", "co-training"), "line 7...Did you mean 'cotraining'"),
        (STUDY_TEXT.replace("abnormal", ""), "line 5: outcome.positive is not filled in"),
        (STUDY_TEXT.replace('"caloric_*"', "*_left"), 'line 9: this is not valid YAML..."quotes"'),
        (STUDY_TEXT.replace("  column", "\tcolumn"), "line 4...Indent with spaces"),
        (STUDY_TEXT + "folds: ten", "line 11: folds should be a valid integer, not 'ten'"),
        (STUDY_TEXT + "folds: 1", "line 11: folds should be greater than or equal to 2"),
        (STUDY_TEXT + "title: [a]", "title must be a single value"),
        (STUDY_TEXT + "labels: &loop {a: *loop}", "too deeply nested"),
        (STUDY_TEXT + "sheet: Data", "clinic.csv is not a workbook"),
        (STUDY_TEXT + "encoding: russian", "'russian' is unknown"),
        (STUDY_TEXT + "report: {citation_style: apa.csl}", "there is no file...apa.csl"),
        (STUDY_TEXT.replace("data: clinic.csv", ""), "names no data file"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_study_file(tmp_path, text, message):
    with refused(message):
        load_yaml(tmp_path, text)


def test_short_forms_of_options(tmp_path):
    text = (
        STUDY_TEXT
        + "title:\nreport: {authors: A. Author}\nstacked: {boosting: yes}\nmissing: [NULL, 1]\n"
    )
    study = load_yaml(tmp_path, text).study
    assert study.title == "Diagnostic accuracy of a battery of tests"
    assert [author.name for author in study.report.authors] == ["A. Author"]
    assert study.stacked.boosting
    assert study.missing == ["NULL", "1"]


def test_a_study_file_is_read_without_the_heavy_libraries():
    code = "import sys, vestibstats.study.file; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs/study-file.md").read_text(encoding="utf-8")
    keys = [".".join(place) for place in option_places()] + list(TOPICS)
    assert "pconf.claims.f2" in keys
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_given_options_take_one_form(tmp_path):
    text = """\
data: clinic.csv
outcome: {column: diagnosis, positive: abnormal}
model: given
tests: [age, "caloric_*"]
given:
  cut_off: {AGE: [youden, {sensitivity: 0.99}], caloric_right: {cost_ratio: 5}}
  below: {caloric_right: [12, 8]}
  outside: {caloric_left: ±15}
  strict: "caloric_*"
  partial_auc: [0.8, 1]
  combine: {Both: age and caloric_left}
  reference: both
"""
    given = load_yaml(tmp_path, text).study.given
    assert [rule.sensitivity for rule in given.cut_off["age"]] == [None, 0.99]
    assert given.cut_off["caloric_right"][0].cost_ratio == 5
    assert (given.below, given.lower) == ({"caloric_right": [8, 12]}, ["caloric_right"])
    assert given.outside == {"caloric_left": (-15, 15)}
    assert given.strict == ["caloric_left", "caloric_right"]
    assert (given.partial_auc, given.reference, given.min_votes) == ((0.8, 1), "Both", None)
