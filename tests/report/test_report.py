"""The prose must stay true, whatever the data."""

import re

import pytest
from plotnine import ggplot

from tests.analysis.test_given import CASS, GAPS
from tests.cohorts import OUTCOME, battery, given
from vestibstats import analyze
from vestibstats.render.document import Callout, Figure, Section, Table, identifier


def harmful():
    """The unlabelled patients look ill on one test only, which misleads run2's other test."""
    study, table = battery({"A": 5, "B": 1.2}, n=1500, unlabelled=0.6, skipped=0)
    table.loc[table["diagnosis"] == "", "t0_signal"] = 5
    return study | {"cotraining": {"pseudo_label": 1}}, table


STUDIES = {
    "ordinary": lambda: battery({"A": 3, "B": 2, "C": 0}),
    "null": lambda: battery({"A": 0, "B": 0}),
    "harmful": harmful,
    "all labelled": lambda: battery({"A": 3, "B": 2}, unlabelled=0),
    "one test": lambda: battery({"A": 3}),
    "perfect": lambda: battery({"A": 20, "B": 20}, skipped=0),
    "tiny": lambda: battery({"A": 2, "B": 2}, n=40, skipped=0.4),
    "given": lambda: given(CASS),
    "given with gaps": lambda: given(GAPS),
    "one given test": lambda: given({("ill", "ill"): 9, ("well", "well"): 9}, ["A"]),
}


@pytest.fixture(scope="module")
def results():
    return {name: analyze(*make()) for name, make in STUDIES.items()}


def blocks_of(result):
    return list(result.report().blocks())


def words_of(result):
    words = []
    for block in blocks_of(result):
        match block:
            case str():
                words.append(block)
            case Callout():
                words.append(block.body)
            case Figure():
                words += [block.caption, block.alt]
            case Table():
                words += [block.caption, *block.notes, *(c for row in block.rows for c in row)]
    return "\n".join(words)


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_is_whole(results, name):
    blocks, words = blocks_of(results[name]), words_of(results[name])
    labels = [identifier(b) for b in blocks if isinstance(b, Section | Table | Figure)]
    assert len(labels) == len(set(labels))
    assert set(re.findall(r"@((?:sec|tbl|fig)-[\w-]*\w)", words)) <= set(labels)
    assert all(block.blocks for block in blocks if isinstance(block, Section))
    for table in (block for block in blocks if isinstance(block, Table)):
        assert table.rows
        assert {len(row) for row in table.rows} <= {1, len(table.header)}
    assert not re.search(r"\bnan\b|\binf\b|\bNone\b|−0\.0+\b|±|P\d{5}", words)


@pytest.mark.parametrize("name", ["null", "one test", "given with gaps"])
def test_figures_are_plotnine_objects_that_draw(results, name):
    for figure in results[name].figures.values():
        assert isinstance(figure, ggplot)
        assert figure.draw().axes


def test_a_harmful_run2_is_called_so(results):
    words = words_of(results["harmful"])
    assert "**worse**" in words or "**a trade-off**" in words
    assert "Every pseudo\\-label was “ill”" in words


def test_unlabelled_patients_who_got_no_pseudo_label_are_not_denied(results):
    assert results["null"].predictions["truth"].isna().any()
    words = words_of(results["null"])
    assert "no missing label was guessed" in words
    assert "had no unlabelled patient" not in words


def test_nothing_is_claimed_without_a_margin(results):
    words = words_of(results["perfect"])
    assert "**inconclusive**" in words
    assert "non-inferiority is not claimed" in words


def test_sections_that_do_not_apply_are_left_out(results):
    def sections(name):
        return {block.name for block in blocks_of(results[name]) if isinstance(block, Section)}

    assert {"comparison", "redundancy"} <= sections("ordinary")
    assert "comparison" not in sections("all labelled")
    assert "method-level" in sections("all labelled")
    assert "co-trained vote" not in words_of(results["all labelled"])
    assert "redundancy" not in sections("one test")
    assert "methods-validation" not in sections("given")


def test_the_methods_state_the_options_used():
    study, table = battery({"A": 3, "B": 2})
    options = {
        "outcome": OUTCOME | {"defined_by": ["t0_signal"]},
        "statistics": {"level": 0.9, "proportion": "jeffreys", "difference": "newcombe"},
        "cotraining": {"min_votes": 2, "resampling": "under", "learner": {"B": "logistic"}},
    }
    words = words_of(analyze(study | options, table))
    for expected in (
        "two-sided 90%",
        "Jeffreys’ method",
        "method 10",
        "at least 2 tests",
        "undersampled",
        "a logistic regression for B",
        "**Incorporation bias:** t0\\_signal",
    ):
        assert expected in words
    assert "95%" not in words


def test_an_unanswered_incorporation_question_reads_not_stated(results):
    assert "**not stated**" in words_of(results["ordinary"])


def test_live_values_carry_their_units(results):
    values = results["given"].report().values
    assert values["accuracy/given/A/sensitivity"] == "82.6% (502/608; 95% CI 79.3 to 85.4)"
    assert values["accuracy/given/A/sensitivity/estimate"] == "82.6%"
    assert values["paired/given/B/sensitivity"].startswith("+8.6 percentage points")
    assert values["flow/cohort/Overall/patients"] == "871"
