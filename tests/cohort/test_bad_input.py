"""Each mistake is refused with its place, its cause and a remedy."""

import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.cohort.clinic import (
    STUDY_TEXT,
    clinic,
    csv_text,
    load,
    load_file,
    load_text,
    load_yaml,
    with_cell,
)
from vestibstats.cohort.load import load_cohort
from vestibstats.errors import InputError
from vestibstats.tables.readers import FORMATS

CLEAN = csv_text()


def refused(message):
    """`...` in the message stands for any text."""
    return pytest.raises(InputError, match=".*".join(map(re.escape, message.split("..."))))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("caloric_left", "not done", "'not done' is not a number...under `missing`"),
        ("caloric_left", "none", "'none' is not a number"),
        ("caloric_left", "<0.1", "'<0.1' is a limit"),
        ("caloric_left", "10²", "is not a number"),
        ("caloric_left", True, "is not a number"),
        ("caloric_left", "#DIV/0!", "'#DIV/0!' is not a number"),
        ("caloric_left", pd.Timestamp("2020-05-01"), "'2020-05-01...is not a number"),
        ("caloric_left", "-Inf", "is infinite"),
        ("caloric_left", "1e999", "is infinite"),
        ("caloric_left", "1,234", "could be a decimal or have a thousands separator"),
        ("caloric_left", "5 100", "thousands separator...decimal: point"),
        ("side", "#REF!", "is a spreadsheet error"),
        ("side", "31/01/2020", "is a date"),
        ("diagnosis", "abnromal", "does not name. Did you mean 'abnormal'"),
        ("patient", None, "an empty cell is no id"),
    ],
)
def test_a_bad_cell(tmp_path, suffix, column, cell, message):
    table, path = with_cell(7, column, cell), tmp_path / f"clinic{suffix}"
    (table.to_csv if suffix == ".csv" else table.to_excel)(path, index=False)
    with refused(f"{path.name}, row 7, column {column!r}: ...{message}"):
        load_file(path)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (with_cell(9, "age", np.inf), "row 9, column 'age': 'inf' is infinite"),
        (with_cell(9, "patient", "p001 "), "rows 3 and 9...is repeated...leak across folds"),
        (clinic().assign(side=[f"Name {i}x" for i in range(40)]), "identifiers or free text"),
        (clinic().assign(side=["no"] * 30 + [f"saw Dr {i}" for i in range(10)]), "free text"),
        (clinic().assign(side=[None] * 35 + list("ABCDE")), "identifiers or free text"),
        (with_cell(9, "side", "a@example.org"), "identifiers or free text"),
        (clinic().assign(side=["word " * 30, "no"] * 20), "identifiers or free text"),
        (clinic().assign(age=[f"{i} years" for i in range(40)]), "'0 years' is not a plain number"),
        (clinic().assign(age=[f"{i},000" for i in range(1, 41)]), "could be a decimal"),
        (clinic().assign(age=pd.date_range("2020-01-01", periods=40)), "is a date"),
        (clinic().assign(caloric_id=np.arange(40) * 7), "'caloric_id' looks like identifiers"),
        (clinic().assign(caloric_date=np.arange(40) + 44000), "'caloric_date' looks like dates"),
        (clinic().rename(columns={"falls": "age"}).assign(falls=1), "2 columns named 'age'"),
        (clinic().rename(columns={"falls": "Age", "age": "AGE"}).assign(falls=1), "could be any"),
        (clinic().rename(columns={"age": "aged"}), "tests.BEDSIDE: 'age'...Did you mean 'aged'"),
        (clinic(20), "'abnormal' has 7 patients, too few for 10 folds...`folds: 7`"),
        (clinic().assign(diagnosis="normal"), "no patient...has 'abnormal'...holds 'normal'"),
        (clinic()[:0], "no rows of data"),
        (np.zeros((3, 3)), "must be a pandas DataFrame"),
    ],
)
def test_a_bad_table(table, message):
    with refused(message):
        load(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n\n", "no row of column names"),
        (CLEAN.split("\n")[0], "no rows of data"),
        (CLEAN.replace(",", " "), "no row of column names"),
        (CLEAN.replace("P005,", "P005,,"), "row 7: 8 cells under 7 column names"),
        (CLEAN.replace("P005,", ""), "row 7: 6 cells under 7 column names"),
        (CLEAN[:-12], "row 41: ...cells under 7"),
        (CLEAN.replace("\nP005", "\nSecond ward\nP005"), "row 7: 1 cell under"),
        (clinic().to_csv(index_label=False), "row 2: 8 cells under 7 column names"),
        (csv_text(clinic().assign(note="x")).replace("x\nP030", '"x\nP030'), "row 31...runs on"),
        (CLEAN + "Total,,400,500,,,2000\n", "row 42 looks like a row of totals"),
        (CLEAN + f",,{clinic()['caloric_left'].sum()},,,,{clinic()['age'].sum()}\n", "totals"),
        (CLEAN.replace("\n", "\n,,°/s,°/s,,,years\n", 1), "row 2...if it holds units"),
        (CLEAN + CLEAN.replace("P0", "Q0"), "row 42, column 'diagnosis'"),
        (
            csv_text(with_cell(7, "age", "1.234"), sep=";", decimal=","),
            "row 7...could be a decimal",
        ),
        (csv_text(with_cell(7, "age", "1.5"), sep=";", decimal=","), "row 7...decimal comma"),
        (csv_text(with_cell(7, "age", "1,5")), "row 7...decimal point"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_text_file(tmp_path, text, message):
    with refused(f"clinic.csv...{message}"):
        load_text(tmp_path, text)


def test_nothing_settles_1_234_in_a_semicolon_file(tmp_path):
    text = csv_text(with_cell(7, "age", "1.234"), sep=";")
    with refused("row 7, column 'age': '1.234' could be a decimal...`decimal: comma`"):
        load_text(tmp_path, text, tests={"A": "age"})


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_damaged_file(tmp_path, suffix):
    path = tmp_path / f"clinic{suffix}"
    path.write_bytes(np.random.default_rng(0).bytes(3001))
    with refused(path.name):
        load_file(path)


def test_absent_and_unknown_files(tmp_path):
    with refused("clinic.pdf is in no known format"):
        load_text(tmp_path, CLEAN, name="clinic.pdf")
    with refused("no data file...Did you mean 'clinic.pdf'"):
        load_file(tmp_path / "clinic.csv")
    with refused("Cannot open the study file"):
        load_cohort(tmp_path / "study.yml")


def test_files_past_the_limits(tmp_path):
    with refused("5,000,001 rows; the limit is 5,000,000"):
        load_text(tmp_path, "patient,diagnosis\n" + "1,a\n" * 5_000_001)
    with refused("5,001 columns; the limit is 5,000"):
        load(pd.DataFrame(np.zeros((1, 5001))))
    with (tmp_path / "huge.xlsx").open("wb") as file:
        file.truncate(501 * 10**6)
    with refused("takes 501 MB; the limit"):
        load_file(tmp_path / "huge.xlsx")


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
        ({"tests": ["age"]}, "Only the models pconf and given take a plain list"),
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
        (GIVEN, "row 2, column 'age'...neither a positive call...given.above"),
        (GIVEN | {"tests": {"A": "cal*"}}, "a test is one column"),
        (GIVEN | {"given": {"above": {"age": 1}, "below": {"age": 2}}}, "under both"),
        (GIVEN | {"tests": "side", "given": {"above": {"side": 1}}}, "is not a number"),
        (GIVEN | outcome(column="falls", positive="no"), "usually means negative"),
    ],
)
def test_bad_options(options, message):
    with refused(message):
        load(**options)


def test_a_test_coded_against_the_outcome_is_not_reversed(tmp_path):
    table = pd.DataFrame({"patient": [1, 2], "diagnosis": [1, 2], "scan": [2, 1]})
    labels = {"scan": {1: "Negative", 2: "Positive"}}
    pyreadstat.write_sav(table, tmp_path / "clinic.sav", variable_value_labels=labels)
    with refused("column 'scan': '1' is the outcome's positive code, but here it means 'Negative'"):
        load_file(tmp_path / "clinic.sav", model="given", tests="scan", **outcome(positive=1))


@pytest.mark.parametrize(
    ("visits", "keep", "message"),
    [
        (("01/02/2020", "02/01/2020"), "first", "does not say which visit is the first"),
        ((1, None), "last", "row 42...an empty cell does not say"),
        ((1, 1), "first", "rows 2 and 42...also share the visit"),
        ((1, 2), "baseline", "no row...has 'baseline'"),
    ],
)
def test_visits_that_cannot_be_chosen(visits, keep, message):
    table = pd.concat([clinic().assign(visit=visits[0]), clinic()[:1].assign(visit=visits[1])])
    with refused(message):
        load(table, visit={"column": "visit", "keep": keep})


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
