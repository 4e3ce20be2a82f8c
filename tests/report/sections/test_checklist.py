import re

from tests.cohorts import battery, given
from vestibstats import analyze
from vestibstats.analysis.run import run_analysis
from vestibstats.cohort.load import load_cohort
from vestibstats.render.document import Table, walk
from vestibstats.report.sections import checklist
from vestibstats.report.sections.checklist_items import STARD, TRIPOD
from vestibstats.study.about import TOPICS

ITEMS = [item for items in (*STARD.values(), *TRIPOD.values()) for item in items]


def tables_of(blocks):
    return {b.name: {row[0]: row[-1] for row in b.rows} for b in blocks if isinstance(b, Table)}


def checklist_of(about, placed=()):
    study, table = given({("ill", "ill"): 9, ("well", "well"): 9}, ["A"])
    analysis = run_analysis(load_cohort(study | {"report": {"about": about}}, table))
    return checklist.section(analysis, set(placed))


def test_stard_has_its_30_items_in_34_lines():
    numbers = [item.number for items in STARD.values() for item in items]
    parts = {10: "ab", 12: "ab", 13: "ab", 21: "ab"}
    assert numbers == [f"{n}{part}" for n in range(1, 31) for part in parts.get(n, [""])]


def test_every_topic_answers_an_item():
    assert {item.topic for item in ITEMS} - {""} == set(TOPICS)


def test_every_pointer_exists_in_some_report_and_no_item_is_left_bare():
    study, table = battery({"A": 3, "B": 2}, n=100)
    study |= {"folds": 3, "repeats": 1}
    experiments = {"cotraining": {"resampling_sweep": True, "missing_strategies": True}}
    cells = []
    for options in (experiments, {"model": "pconf"}):
        tables = tables_of(walk(analyze(study | options, table).report().appendices))
        cells += [*tables["stard"].values(), *tables["tripod"].values()]
    pointers = re.findall(r"@([\w-]+)", " ".join(cells))
    assert set(pointers) == {label for item in ITEMS for label in item.labels.split()}
    assert "Not in this report" not in cells
    assert not any(re.match(r"@[\w-]+[.)]", cell) for cell in cells)  # a list item in Markdown


def test_only_what_is_placed_is_pointed_to():
    tables = tables_of(checklist_of({}, ["tbl-accuracy"]).blocks)
    assert list(tables) == ["stard"]
    assert tables["stard"]["24"] == "@tbl-accuracy"
    assert tables["stard"]["19"] == "Not in this report"


def test_the_authors_answers_stay_text():
    stard = tables_of(checklist_of({"funding": "*None* @sec-x", "protocol": " "}).blocks)["stard"]
    assert stard["30"] == r"\*None\* \@sec\-x"
    assert stard["29"] == stard["28"] == "*author to supply*"


def test_open_items_are_counted_and_compliance_is_never_claimed():
    unanswered, answered = (checklist_of(dict.fromkeys(t, "Said.")) for t in ([], TOPICS))
    assert "27 items need what only the authors know" in unanswered.blocks[0]
    assert "only the authors" not in answered.blocks[0]
    assert "no claim of compliance" in answered.blocks[0]
