import re
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from tests.cohorts import battery, given
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.render.cells import Markdown
from vestibstats.render.document import Figure, Section, Table, identifier, walk
from vestibstats.report.outline import build_report
from vestibstats.report.supplement.cotraining import readable
from vestibstats.results.estimates import Estimates
from vestibstats.results.exhibits import TreeRules
from vestibstats.results.keys import Family

RELEASED = yaml.safe_load(Path(__file__).with_name("released_names.yml").read_text())
QUICK = {"folds": 3, "repeats": 1}
OLD_WORDS = r"\b(calls?|called|uncalled|cleared|spare|method.level|right only by|nan|None\b(?!:))\b"


def fitted(strengths, options, **cohort):
    study, table = battery(strengths, **{"n": 120, **cohort})
    return study | QUICK | options, table


def cotraining():
    experiments = {"missing_strategies": True, "resampling_sweep": True, "hide_labels": 0.2}
    options = {
        "cotraining": experiments | {"scatter": {"t0_signal": 1, "t1_signal": None}},
        "statistics": {"margin": 0.2},
        "battery": {"subsets": True},
        "report": {"table1": ["t0_signal"]},
        "repeats": 2,
    }
    study, table = fitted({"A": 2, "B": 2, "C": 1.5}, options, n=200)
    return study | {"outcome": study["outcome"] | {"defined_by": ["t0_signal"]}}, table


def pconf():
    claims = {"source": "A paper", "features": ["t0_signal"], "true_positives": {"pconf": 9}}
    return fitted({"A": 2, "B": 1}, {"model": "pconf", "pconf": {"claims": claims | {"f2": 0.99}}})


def four_given():
    counts = {
        ("ill", "ill", "ill", "well", "ill"): 9,
        ("ill", "well", "ill", "", "ill"): 5,
        ("well", "well", "well", "well", "ill"): 9,
        ("well", "ill", "well", "ill", "well"): 4,
        ("", "ill", "well", "ill", "well"): 6,
        ("", "well", "well", "", ""): 6,
    }
    return given(counts, "ABCD")


STUDIES = {
    "cotraining": cotraining,
    "nobody_unlabelled": lambda: fitted({"A": 2, "B": 1.5}, {}, unlabelled=0, skipped=0),
    "one_test": lambda: fitted({"A": 2}, {}),
    "chance": lambda: fitted({"A": 0, "B": 0}, {"statistics": {"margin": 0.05}}),
    "thirty_tests": lambda: fitted({f"T{n}": 1 for n in range(30)}, {"folds": 2}, n=40),
    "stacked": lambda: fitted({"A": 2, "B": 1}, {"model": "stacked"}),
    "logistic": lambda: fitted({"A": 2, "B": 1}, {"model": "logistic"}),
    "pconf": pconf,
    "tiny_pconf": lambda: fitted({"A": 3}, {"model": "pconf", "folds": 4}, n=18, unlabelled=0),
    "given": four_given,
    "one_given": lambda: given({("ill", "ill"): 9, ("well", "well"): 9}, "A"),
}


@cache
def analysed(name):
    return run_analysis(load_cohort(*STUDIES[name]()), 1)


@cache
def reported(name):
    return build_report(analysed(name))


def cells(table):
    lines = table.layout().lines
    return [[c.source if isinstance(c, Markdown) else str(c) for c in own.cells] for own in lines]


def words(blocks):
    found = []
    for block in walk(blocks):
        if isinstance(block, Table):
            # The reasons why a cell is not estimable are in the words of estimates.csv.
            notes = [own for own in block.notes if not own.startswith("Not estimable")]
            found += [block.caption, *block.header, *notes, *chain(*cells(block))]
        elif isinstance(block, Figure):
            found += [block.caption, block.alt]
        elif isinstance(block, Section | str):
            found.append(block.title if isinstance(block, Section) else block)
    return " ".join(found)


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_name_can_still_be_placed(name):
    named = reported(name).named()
    need_r = {"tbl-r-checked", "tbl-r-unchecked"}  # test_supplement_checks.py has these
    assert set(RELEASED[name].split()) - need_r <= set(named)
    assert all(own[:3] == identifier(block)[:3] for own, block in named.items())


@pytest.mark.parametrize("name", STUDIES)
def test_references_lead_to_numbered_parts_and_the_words_are_the_reports(name):
    report = reported(name)
    documents = [*report.summary, *report.sections, *report.supplement]
    numbered = {identifier(b) for b in walk(documents) if isinstance(b, Table | Figure | Section)}
    written = words([*documents, *report.extras])
    assert set(re.findall(r"@((?:sec|tbl|fig)-[\w-]*\w)", written)) <= numbered
    assert not re.findall(OLD_WORDS, words([*report.supplement, *report.extras]))


@pytest.mark.parametrize("name", ["cotraining", "pconf"])
def test_every_figure_can_be_drawn(name):
    for block in walk([*reported(name).supplement, *reported(name).extras]):
        if isinstance(block, Figure):
            assert block.sized_plot().draw().axes


def test_a_model_that_it_has_never_heard_of_gets_its_tables():
    def renamed(name):
        return "toy" if name == "logistic" else name

    analysis = analysed("stacked")
    rows = [
        replace(r, key=replace(r.key, model=renamed(r.key.model), versus=renamed(r.key.versus)))
        for r in analysis.estimates
    ]
    exhibits = [own for own in analysis.exhibits if getattr(own, "model", "") != "logistic"]
    tables = build_report(replace(analysis, estimates=Estimates(rows), exhibits=exhibits)).tables()
    for name in ("overall", "two-by-two", "calibration", "bounds"):
        assert "Toy" in [line[0] for line in cells(tables[name])]
    assert "Stacked model minus toy" in [line[0] for line in cells(tables["model-pairs"])]


def test_the_counts_are_those_of_the_predictions():
    predictions = analysed("stacked").predictions.dropna(subset=["truth", "stacked:Overall"])
    truth, result = predictions["truth"], predictions["stacked:Overall"]
    expected = [((truth == t) & (result == r)).sum() for t, r in ((1, 1), (1, 0), (0, 1), (0, 0))]
    assert cells(reported("stacked").tables()["two-by-two"])[0][1:5] == list(map(str, expected))


def test_a_quantity_with_a_row_over_all_repeats_shows_that_interval():
    report = reported("cotraining")
    shown = cells(report.tables()["accuracy"])[0][3]
    assert f"({report.values['method/run1/A/sensitivity/interval']})" in shown
    assert f"({report.values['accuracy/run1/A/sensitivity/interval']})" not in shown
    assert "first repeat alone" in report.tables()["two-by-two"].notes[0]


def test_no_small_leaf_is_shown():
    analysis = analysed("cotraining")
    tree = next(own for own in analysis.every(TreeRules) if own.run == "run2")
    leaves = tree.tree.rules().iloc[[0, 0]]
    leaves = leaves.assign(conditions=["rare", "common"], weight=[4.6, 5], call="ill")
    tree = replace(tree, tree=SimpleNamespace(rules=lambda *_names: leaves))
    others = [own for own in analysis.exhibits if not isinstance(own, TreeRules)]
    report = build_report(replace(analysis, exhibits=[*others, tree]))
    assert [line[0] for line in cells(report.tables()["rules"])] == ["common"]


def test_a_cut_off_sheds_the_noise_of_single_precision():
    noisy = f"{np.float32(0.1).item():.12g} < TSH ≤ 0.199999988 and v1.234567 > 123456.5"
    assert readable(noisy) == "0.1 < TSH ≤ 0.2 and v1.234567 > 123456.5"


def test_with_thirty_tests_every_verdict_is_somewhere_and_the_pairs_are_cut():
    tables = reported("thirty_tests").tables()
    verdicts = {line[0]: line[1] for line in cells(tables["drop-one-paired"])}
    assert len(verdicts) == 30
    assert all(verdicts[line[0]] == line[1] for line in cells(tables["drop-one"]))
    assert len(cells(tables["kappa"])) <= 45 and "Of 435 pairs" in tables["kappa"].notes[0]


def test_a_published_f2_that_cannot_be_is_pointed_out():
    assert "is not the F2 of the cases" in words([reported("pconf").named()["sec-claims"]])


def test_a_model_that_ran_once_is_not_passed_off_as_an_average():
    analysis = analysed("cotraining")
    rounds = analysis.resamples.copy()
    rounds.loc[rounds["repeat"] == 2, "logistic:Overall"] = None
    notes = build_report(replace(analysis, resamples=rounds)).tables()["overall"].notes
    assert "There was only one repeat of logistic regression." in notes
    assert "only one repeat" not in words(reported("cotraining").supplement)


def test_the_components_are_those_of_the_correlation_matrix():
    cohort = analysed("pconf").cohort
    X = cohort.X[(cohort.y >= 0) & (cohort.tests_taken > 0)]
    eigenvalues = np.linalg.eigvalsh(X.fillna(X.median()).corr())[::-1]
    found = [row.estimate for row in analysed("pconf").estimates.select(Family.PCA)]
    assert found == pytest.approx(eigenvalues[:2] / X.shape[1])
