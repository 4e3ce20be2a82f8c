"""The prose must stay true, whatever the data."""

import re
from itertools import pairwise
from math import isnan
from types import SimpleNamespace

import pytest

from tests.cohorts import OUTCOME, Rows, battery, given
from tests.evaluate.test_given import CASS, GAPS
from tests.report.words import assert_whole, main_text, misprinted_values, page_one, words_of
from vestibstats import InputError, analyze
from vestibstats.fitting import cotraining
from vestibstats.render.cells import cells_of
from vestibstats.render.document import Callout, Section, walk
from vestibstats.report import methods
from vestibstats.report.brief import Brief
from vestibstats.report.figures import flow
from vestibstats.report.prose import Prose, Worded, plain_rates
from vestibstats.report.topics import accuracy

JARGON = (
    r"\b(calls?|called|cleared|uncalled|spare|division into folds|right only by|method[ -]level)\b"
)


def changed(made, **options):
    study, table = made
    return study | options, table


def harmful():
    """The unlabelled patients look ill on one test only, which misleads run2's other test."""
    study, table = battery({"A": 5, "B": 1.2}, n=1500, unlabelled=0.6, skipped=0)
    table.loc[table["diagnosis"] == "", "t0_signal"] = 5
    return study | {"cotraining": {"pseudo_label": 1, "min_votes": 1}}, table


STUDIES = {
    "ordinary": lambda: battery({"A": 3, "B": 2, "C": 0}),
    "null": lambda: battery({"A": 0, "B": 0}),
    "harmful": harmful,
    "all labelled": lambda: changed(
        battery({"A": 3, "B": 2}, unlabelled=0),
        outcome=OUTCOME | {"defined_by": []},
        simulated=False,
    ),
    "one test": lambda: battery({"A": 3}),
    "perfect": lambda: battery({"A": 20, "B": 20}, skipped=0),
    "tiny": lambda: battery({"A": 2, "B": 2}, n=40, skipped=0.4),
    "vote leads": lambda: changed(battery({"A": 3, "B": 2}), primary="run2"),
    "stacked": lambda: changed(
        battery({"A": 2, "B": 0}), model="stacked", statistics={"margin": 0.1}
    ),
    "logistic": lambda: changed(battery({"A": 2, "B": 1}), model="logistic"),
    "pconf": lambda: changed(battery({"A": 2, "B": 1}), model="pconf"),
    "null pconf": lambda: changed(battery({"A": 0}, n=80), model="pconf", primary="pconf"),
    "weak pconf": lambda: changed(battery({"A": 0.5}, n=1500, skipped=0), model="pconf"),
    "given": lambda: given(CASS),
    "given with gaps": lambda: given(GAPS),
    "one given test": lambda: given({("ill", "ill"): 9, ("well", "well"): 9}, ["A"]),
}


class Results(dict):
    def __missing__(self, name):
        self[name] = analyze(*STUDIES[name](), n_jobs=1)
        return self[name]


@pytest.fixture(scope="module")
def results():
    return Results()


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_is_whole(results, name):
    assert_whole(results[name].report())
    assert not re.search(JARGON, main_text(results[name]), re.IGNORECASE)


@pytest.mark.parametrize("name", ["null", "one test", "null pconf", "given with gaps"])
def test_figures_draw(results, name):
    for figure in results[name].figures.values():
        assert figure.draw().axes


def test_page_one_quotes_the_main_table_and_its_numbers_reconcile(results):
    result = results["ordinary"]
    rows, table = Rows(result.analysis.estimates), result.tables["models"]
    _, _, sensitivity, *_ = table.rows[0].rows[0]
    assert sensitivity.value == rows["method", "stacked", "Overall", "sensitivity"].estimate
    first = re.search(r"Results: .*?(\d+\.\d)% \(95% CI (\S+) to (\S+)\)", page_one(result))
    shown = [sensitivity.value, sensitivity.low, sensitivity.high]
    assert [float(own) for own in first.groups()] == pytest.approx(
        [100 * own for own in shown], abs=0.05
    )
    _, run1, run2, change, *_ = result.tables["cotraining"].rows[0].rows[0]
    assert change.value == pytest.approx(run2.value - run1.value)
    missed = rows["verdict", "run2 - run1", "Overall", "missed_per_1000"]
    assert missed.estimate == pytest.approx(-1000 * missed.prevalence * change.value)


def test_variables_that_were_not_grouped_are_not_called_one_test(results):
    assert "how accurately 2 variables tell" in page_one(results["one test"])
    assert "1 test" not in page_one(results["one test"])


def test_a_model_that_did_not_beat_chance_is_not_to_be_used(results):
    assert "should not be used" in page_one(results["null"])


def test_a_model_that_calls_nearly_everyone_positive_is_not_praised_for_it(results):
    weak, strong = (page_one(results[name]) for name in ("weak pconf", "pconf"))
    for words in ("results are better than chance", "or classing everyone as positive"):
        assert words in weak
        assert words not in strong


@pytest.mark.parametrize(
    ("sensitivities", "specificities", "found", "alarms"),
    [
        ([0.957], [0.968], "about 96 of every 100 cases", "about 3 of every 100 non-cases"),
        (
            [0.998],
            [0.998],
            "more than 99 of every 100 cases",
            "fewer than 1 of every 100 non-cases",
        ),
        ([1, 1], [1], "every case", "no non-case"),
        (
            [0.9, 0.8],
            [0.004],
            "about 80 to 90 of every 100 cases",
            "more than 99 of every 100 non-cases",
        ),
    ],
)
def test_a_conclusion_never_rounds_to_all_or_none(sensitivities, specificities, found, alarms):
    rows = ([SimpleNamespace(estimate=x) for x in own] for own in (sensitivities, specificities))
    assert plain_rates(*rows) == f"found {found}, and was falsely positive in {alarms}"


@pytest.mark.parametrize(
    ("baseline", "other", "recommended"),
    [(0.05, 0.01, True), (0.01, 0.01, False), (-0.01, 0.01, False), (0.05, -0.01, False)],
)
def test_only_a_model_that_leads_and_beat_the_baselines_is_recommended(
    results, monkeypatch, baseline, other, recommended
):
    gaps = {
        model: SimpleNamespace(estimate=gap, conf_low=gap - 0.02, conf_high=gap + 0.02)
        for model, gap in {"logistic": baseline, "run1": other}.items()
    }
    monkeypatch.setattr(accuracy, "_rivals", lambda brief: gaps)
    conclusion = accuracy.topic(Brief(results["ordinary"].analysis)).conclusion
    assert ("the model to take forward" in conclusion) == recommended


def test_page_one_qualifies_a_battery_that_only_the_authors_chose(results):
    say = Brief(results["stacked"].analysis).prose("battery", tests=["A"], dropped=["B", "C"])
    assert "only if it was named before" in say("conclusion", folds=0)
    assert "named" not in say("conclusion", folds=3)


def test_the_trees_are_described_as_they_were_grown(results):
    assert "classes weighted equally and a minimum leaf of 2%" in main_text(results["ordinary"])
    assert "with the defaults of Weka’s J48" in main_text(results["harmful"])


def test_classing_everyone_as_positive_has_no_intervals_in_the_supplement(results):
    for name in ("overall", "two-by-two"):
        lines = {label: cells for label, *cells in results["pconf"].tables[name].rows}
        assert all(isnan(cell.low) for cell in lines["Classing everyone as positive"])
        assert not isnan(lines["Extended PConf"][-1].low)


def test_a_harmful_run2_is_called_so(results):
    words = page_one(results["harmful"])
    assert "co-training was worse" in words or "at the cost of" in words
    assert "Every pseudo-label was “ill”" in words


def test_nothing_is_claimed_without_a_margin(results):
    assert "can go" not in main_text(results["perfect"])
    assert "no test can be declared dispensable" in main_text(results["perfect"])


def test_only_what_applies_is_said(results):
    def sections(name):
        blocks = walk(results[name].report().sections)
        return {block.name for block in blocks if isinstance(block, Section)}

    assert {"comparison", "redundancy", "battery"} <= sections("ordinary")
    assert not {"redundancy", "battery"} & sections("one test")
    assert not {"comparison", "redundancy"} & sections("stacked")
    assert "equation" in sections("logistic")
    assert "Co-training" not in page_one(results["all labelled"])
    assert not any(isinstance(own, Callout) for own in results["all labelled"].report().summary)


def test_the_methods_state_the_options_used():
    options = {
        "outcome": OUTCOME | {"defined_by": ["t0_signal"]},
        "statistics": {"level": 0.9, "mcnemar": "exact", "difference": "newcombe"},
        "cotraining": {"min_votes": 2, "resampling": "under", "learner": {"B": "logistic"}},
        "report": {"test_names": {"a": "audiometry"}},
    }
    words = main_text(analyze(*changed(battery({"A": 3, "B": 2}), **options)))
    for expected in (
        "90% confidence",
        "McNemar’s exact test",
        "Newcombe’s interval",
        "at least 2 tests",
        "undersampled",
        "a logistic regression",
        "audiometry (A; 2 variables)",
        "A helped to decide the diagnosis",
    ):
        assert expected in words
    assert "95%" not in words


def test_authors_can_rename_models_and_choose_those_drawn():
    look = {"names": {"stacked": "EarScore"}, "figures": {"roc": ["stacked", "run1"]}}
    result = analyze(*changed(battery({"A": 3, "B": 2}, n=200), report=look))
    assert "The primary model was EarScore" in page_one(result)
    assert list(result.figures["roc"].data["line"].unique()) == ["EarScore", "run1 vote"]
    with pytest.raises(InputError, match="Did you mean 'stacked'"):
        analyze(*changed(battery({"A": 3}, n=100), report={"names": {"staked": "x"}})).report()


def test_table_one_is_short_and_the_rest_is_in_the_supplement():
    result = analyze(*changed(battery({f"T{n}": 1 for n in range(10)}, n=150), model="logistic"))
    short, rest = (
        result.tables[name].rows for name in ("characteristics", "characteristics-further")
    )
    assert len(short) == 15
    assert sorted(row[0] for row in [*short, *rest]) == sorted(result.analysis.cohort.X)


@pytest.mark.parametrize("name", ["ordinary", "all labelled", "tiny"])
def test_the_flow_diagram_accounts_for_everyone(results, name):
    patients, trunk = results[name].predictions, flow.steps(Brief(results[name].analysis))
    assert trunk[0].count == len(patients)
    for step, following in pairwise(trunk):
        assert step.count - step.leaving.count == following.count
    table = patients.groupby(["stacked:Overall", "truth"]).size()
    cells = [table.get(cell, 0) for cell in ((1, 1), (1, 0), (0, 1), (0, 0))]
    assert [leaf.count for result in trunk[-1].onward for leaf in result.onward] == cells


def test_the_flow_caption_counts_the_repeats_in_good_english(results):
    say = Brief(results["ordinary"].analysis).prose("patients")
    assert "average over both repeats," in results["ordinary"].report().figures()["flow"].caption
    assert "average over all 3 repeats," in say("flow", repeats=3)


def test_a_rare_finding_is_not_printed():
    study, table = battery({"A": 2}, n=200, unlabelled=0)
    table["sign"] = ["Kartagener"] + ["none"] * 99 + ["left"] * 100
    options = {"model": "logistic", "tests": study["tests"] | {"Sign": ["sign"]}}
    result = analyze(study | options, table)
    assert "<5" in cells_of(result.tables["characteristics"].rows)
    assert "Kartagener" not in words_of(result.report().blocks()) + result.estimates.to_csv()


def test_live_values_carry_their_units(results):
    values = results["given"].report().values
    assert values["accuracy/given/A/sensitivity"] == "82.6% (502/608; 95% CI 79.3 to 85.4)"
    assert values["accuracy/given/A/sensitivity/estimate"] == "82.6%"
    assert values["paired/given/B/sensitivity"].startswith("+8.6 percentage points")
    assert values["flow/cohort/Overall/patients"] == "871"
    values = results["ordinary"].report().values
    assert "percentage points" in values["drop-one/stacked-without/A/sensitivity"]
    assert "percentage points" in values["missing/positive - negative/A/not_taken"]


@pytest.mark.parametrize("name", ["ordinary", "stacked", "pconf", "given"])
def test_a_placed_value_reads_as_its_table_does(results, name):
    assert misprinted_values(results[name]) == []


def test_users_text_in_a_passage_stays_text(tmp_path):
    (tmp_path / "own.md").write_text(
        "## one\n{{ name }} and\n{{ ready }}\n{% if 0 %}x{% endif %}.\n"
    )
    written = Prose("own", tmp_path)("one", name="*a* {{ 1 }} @b", ready=Worded("*c*"))
    assert written == r"\*a\* \{\{ 1 \}\} \@b and *c*."


def test_a_very_large_cohorts_report_says_what_was_sampled_and_left_out(monkeypatch):
    made = battery({"A": 3, "B": 2})
    words = main_text(analyze(*made))
    assert "We also ran the **published vote**" in words
    assert "of them were used for" not in words
    monkeypatch.setattr(methods, "MOST_OF_A_CLASS", 10)
    monkeypatch.setattr(cotraining, "LARGE_COHORT", 100)
    result = analyze(*made)
    assert_whole(result.report())
    assert not result.estimates["model"].str.contains("paper").any()
    words = main_text(result)
    assert "a random 10 of them were used for the stacked model" in words
    assert "does not also run the published vote" in words
    assert "We also ran" not in words
