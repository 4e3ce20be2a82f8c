"""The R check, the checklists and the provenance."""

import hashlib
import re
from importlib.metadata import version
from math import inf, nan

import pandas as pd
import pytest
import yaml

from tests.cohorts import battery, given
from tests.ears import ALL, KINDS, MARKERS, ears, run
from tests.report.test_supplement import STUDIES, cells, reported, words
from vestibstats import analyze
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.render.document import Table, text
from vestibstats.report.brief import Brief
from vestibstats.report.outline import build_report
from vestibstats.report.supplement import checklist, provenance, r_check
from vestibstats.study.about import TOPICS

STUDY, TABLE = given({("ill", "ill"): 9, ("well", "well"): 9}, ["A"])
ITEMS = [own for groups in checklist.guidelines().values() for of in groups.values() for own in of]
ROWS = [
    ("accuracy", "run1", "A", "sensitivity", True, "epiR::epi.conf", 1e-16),
    ("accuracy", "run1", "A", "lr_positive", True, "epiR::epi.conf", 0),
    ("paired", "run2 - run1", "A", "sensitivity", True, "PropCIs::x", 3.2e-8),
    ("method", "run1", "A", "sensitivity", False, "", nan),
]


def brief_of(study=STUDY, data=TABLE):
    return Brief(run_analysis(load_cohort(study, data), 1))


def checked(rows):
    names = ["analysis", "model", "test", "measure", "checked", "r_function", "difference"]
    check = pd.DataFrame(rows, columns=names).assign(tolerance=1e-6, group="")
    check["agrees"] = (check.difference <= 1e-6).astype("boolean").where(check.checked)
    section, extras = r_check.build(brief_of(), check)
    tables = {b.name: cells(b) for b in (*section.blocks, *extras) if isinstance(b, Table)}
    return section.blocks[0], tables


def test_without_r_nothing_is_claimed():
    said = words([r_check.build(brief_of(), None)[0]])
    assert "not checked" in said and "agree" not in said


def test_what_r_did_and_did_not_check():
    said, tables = checked(ROWS)
    assert "3 of the 4 estimates" in said and "All agree" in said and "3 × 10⁻⁸" in said
    assert tables["r-checked"][0] == ["epiR::epi.conf", "2", "1 × 10⁻¹⁶"]
    assert tables["r-unchecked"] == [["method", "1"]]


def test_a_disagreement_is_listed():
    said, tables = checked([*ROWS, ("accuracy", "run2", "B", "ppv", True, "epiR::epi.conf", inf)])
    assert "R disagrees on 1" in said and "All agree" not in said
    assert tables["r-disagreements"] == [["accuracy", "run2", "B", "ppv", "", "∞"]]


def test_stard_has_its_30_items_in_34_lines_and_every_topic_answers_an_item():
    numbers = [item.number for items in checklist.guidelines()["stard"].values() for item in items]
    parts = dict.fromkeys((10, 12, 13, 21), "ab")
    assert numbers == [f"{n}{part}" for n in range(1, 31) for part in parts.get(n, [""])]
    assert {item.topic for item in ITEMS} - {""} == set(TOPICS)


def test_every_pointer_is_used_by_some_study(tmp_path):
    table = ears().astype({"a": object})
    table.loc[::10, "a"] = "equivocal"
    markers = KINDS["given"] | {"given": MARKERS | {"indeterminate": ["equivocal"]}}
    others = [run(tmp_path, other=ears(seed=1), **ALL), run(tmp_path, table, **markers)]
    reports = [*map(reported, STUDIES), *(build_report(own.analysis) for own in others)]
    said = words([report.named()["sec-checklist"] for report in reports])
    assert {own for item in ITEMS for own in item.see} <= set(re.findall(r"@([\w-]+)", said))


def test_each_answer_is_printed_where_the_checklist_says_and_stays_text():
    about = {topic: f"*On* {topic}." for topic in TOPICS}
    about["limitations"] *= 40  # a short statement goes on page one instead
    report = build_report(brief_of(STUDY | {"report": {"about": about}}).analysis)
    named = report.named()
    for item in (own for items in checklist.guidelines()["stard"].values() for own in items):
        if item.topic and item.answered_in != "abstract":
            assert text(about[item.topic]) in words([named[item.answered_in or "tbl-stard"]])
    assert text(about["objectives"]) in dict(report.summary[0].parts)["Objective"]
    assert "only the authors" not in named["sec-checklist"].blocks[0]
    assert "27 items need" in reported("one_given").named()["sec-checklist"].blocks[0]


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "private folder" / "results.csv"
    path.parent.mkdir()
    TABLE.assign(record=[f"MRN{n}" for n in range(len(TABLE))]).to_csv(path, index=False)
    return path


def test_the_study_file_is_listed_without_comments_folders_or_patients(tmp_path, data):
    private = {"data": str(data), "id": "record", "exclude": {"record": ["MRN3"]}}
    written = (
        STUDY | private | {"seed": 7, "repeated_rows": "keep", "external": {"Leeds": str(data)}}
    )
    (tmp_path / "study.yml").write_text(f"# The man in bed 4\n{yaml.safe_dump(written)}")
    _, table, _, listing = provenance.section(brief_of(tmp_path / "study.yml", None)).blocks
    public = {"exclude": {"record": ["withheld"]}, "external": {"Leeds": data.name}}
    assert yaml.safe_load(listing.content) == written | public | {"data": data.name}
    assert "bed 4" not in listing.content
    lines = dict(table.rows)
    assert lines["SHA-256 of the data"] == hashlib.sha256(data.read_bytes()).hexdigest()
    assert f"scipy\xa0{version('scipy')}" in lines["Libraries installed"]


@pytest.mark.parametrize(
    ("formula", "shown"), [("age == 103", False), ("age > 102", True), ("age == 1", True)]
)
def test_a_formula_that_excludes_by_exact_values_is_not_listed(formula, shown):
    options = {"derive": {"odd": formula}, "exclude": {"odd": [1]}, "repeated_rows": "keep"}
    table = TABLE.assign(age=[103, 1, *range(20, 18 + len(TABLE))])
    *_, listing = provenance.section(brief_of(STUDY | options, table)).blocks
    assert (formula in listing.content) == shown


def test_options_from_python_are_listed_as_a_study_that_runs():
    first = provenance.section(brief_of())
    assert provenance.section(brief_of(yaml.safe_load(first.blocks[-1].content))) == first


def test_the_equation_does_not_give_back_a_count_that_table_1_withholds():
    study, table = battery({"A": 2}, n=400, unlabelled=0, skipped=0)
    table["sign"] = 0
    for diagnosis, count in (("ill", 3), ("well", 24)):
        table.loc[table.index[table["diagnosis"] == diagnosis][:count], "sign"] = 1
    study |= {"model": "logistic", "tests": ["t0_signal", "sign"]}
    signal, sign = (line[1].value for line in analyze(study, table).tables["equation"].rows)
    assert sign == round(sign, 2)
    assert signal != round(signal, 2)
