from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from plotnine import theme

from tests.cohorts import OUTCOME, battery, given
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Estimates
from vestibstats.analysis.patients import patient_findings
from vestibstats.analysis.run import run_analysis
from vestibstats.cohort.load import load_cohort
from vestibstats.render.document import WIDTH_INCHES, Figure, Table
from vestibstats.report.sections import characteristics, diagram, flow, patients, scatter

LONG = "Video head impulse test of the left semicircular canal, protocol number"
HOSTILE = r"$\bad{$ <b>Ω</b> {{< x >}} " + "W" * 30


def gaps():
    counts = {("ill", "ill", "ill"): 8, ("ill", "well", ""): 2, ("ill", "", ""): 1}
    counts |= {("well", "well", "well"): 12, ("well", "ill", ""): 3, ("well", "", ""): 4}
    study, table = given(counts | {("", "ill", "well"): 5, ("", "", ""): 2})
    return study | {"id": "patient"}, table.assign(patient=range(len(table)))


def hidden():
    study, table = battery({"A": 3, HOSTILE: 2}, n=200, skipped=0.3)
    options = {
        "outcome": OUTCOME | {"positive_name": HOSTILE},
        "labels": {"t0_signal": HOSTILE},
        "repeated_rows": "drop",
        "cotraining": {
            "hide_labels": 0.2,
            "learner": {"A": "logistic"},
            "scatter": {"t0_signal": 1, "t1_signal": None},
        },
    }
    return study | options, pd.concat([table, table[:7]], ignore_index=True)


def many():
    return battery({f"{LONG} {number}": 2 for number in range(20)}, n=100)


def complete():
    return battery({"A": 3}, n=100, unlabelled=0, skipped=0)


def candidates():
    study, table = battery({"A": 3, "B": 1}, n=100, skipped=0.3)
    columns = table.columns[2:]
    return study | {"model": "pconf", "tests": {column: [column] for column in columns}}, table


STUDIES = [gaps, hidden, many, complete, candidates]


@cache
def analysed(make):
    study, table = make()
    if study["model"] != "given":
        study |= {"repeats": 1, "folds": 3}
    return run_analysis(load_cohort(study, table), n_jobs=1)


def parts(make, kind):
    return {b.name: b for b in patients.section(analysed(make)).blocks if isinstance(b, kind)}


def drawn(figure):
    size = theme(figure_size=(WIDTH_INCHES[figure.width], figure.height_inches))
    canvas = (figure.plot() + size).draw()
    canvas.draw_without_rendering()
    return canvas.axes[0]


@pytest.mark.parametrize("make", STUDIES)
def test_the_flow_adds_up_and_matches_the_predictions(make):
    analysis = analysed(make)
    trunk = flow.steps(analysis)
    assert trunk[0].count == len(make()[1])
    for upper, lower in pairwise(trunk):
        assert upper.count == lower.count + (upper.leaving.count if upper.leaving else 0)
    model = {"cotraining": "run2"}.get(analysis.cohort.study.model, analysis.cohort.study.model)
    call, truth = analysis.predictions[f"{model}:Overall"], analysis.predictions["truth"]
    assert trunk[-1].count == (call.notna() & truth.notna()).sum()
    for branch, called in zip(trunk[-1].onward, (1, 0), strict=True):
        cells = [((call == called) & (truth == actual)).sum() for actual in (1, 0)]
        assert [branch.count, *(leaf.count for leaf in branch.onward)] == [sum(cells), *cells]


def test_the_flow_prints_every_exit():
    words = [t.get_text().replace("\xa0", " ") for t in drawn(flow.figure(analysed(gaps))).texts]
    words = "|".join(words)
    assert words.startswith("Patients|n = 37|With a reference standard|n = 30|ill: 11|well: 19|")
    assert "No reference standard|n = 7|(2 with no test)" in words
    assert "No test, so no index call|n = 5|ill: 1|well: 4" in words
    assert "False positive|n = 3|Reference: well" in words


@pytest.mark.parametrize("module", [flow, diagram])
@pytest.mark.parametrize("make", [hidden, many])
def test_words_stay_in_their_boxes_and_apart(module, make):
    figure = module.figure(analysed(make))
    axes = drawn(figure)
    frames = [path.get_extents(axes.transData) for path in axes.collections[1].get_paths()]
    lines = [line.get_window_extent() for line in axes.texts]
    for line in lines:
        around = [f for f in frames if f.contains(*line.get_points().mean(axis=0))]
        frame = min(around, key=lambda f: f.width)
        assert frame.contains(line.x0, line.y0) and frame.contains(line.x1, line.y1)
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(lines, 2))


def test_the_diagram_states_this_study():
    analysis = analysed(hidden)
    words = " ".join(t.get_text() for t in drawn(diagram.figure(analysis)).texts)
    unseen = analysis.predictions["truth"].isna() | (analysis.predictions["hidden"] == 1)
    assert (
        f"Labelled patients n = {(~unseen).sum()} Unlabelled patients n = {unseen.sum()}" in words
    )
    assert "A 2 measures logistic regression" in words
    assert "1 fold of 3" in words


def test_the_paragraph_reads_its_counts():
    assert patients.section(analysed(gaps)).blocks[0] == (
        "The study had 37 simulated patients, and no row was excluded (@fig-flow). The reference "
        "standard classed 11 as “ill” and 19 as “well”, a prevalence of 36.7% (11/30; 95% CI 21.9 "
        "to 54.5). It left 7 patients unlabelled, and so outside the estimates of accuracy. Among "
        "the labelled patients, 5 got no index call and are counted as neither positive nor "
        "negative. @tbl-characteristics describes the patients."
    )
    assert patients.section(analysed(hidden)).blocks[0].startswith("Of 207 rows read, 7 were exc")


def test_given_calls_are_described_as_calls():
    assert characteristics.table(analysed(gaps)).rows[:2] == [
        ["A: positive call", "16 (53.3%)", "8 (80.0%)", "3 (20.0%)", "5 (100.0%)"],
        ["  Missing", "7", "1", "4", "2"],
    ]


def test_a_test_not_taken_is_counted_once_and_a_gap_within_it_apart():
    def partly():
        study, table = battery({"A": 3, "B": 2}, n=100, unlabelled=0, skipped=0)
        table.loc[:9, ["t0_signal", "t0_noise"]] = np.nan
        table.loc[10:12, "t0_noise"] = np.nan
        table["t1_noise"] = np.arange(100) * 10.0
        return study, table

    rows = characteristics.table(analysed(partly)).rows
    names = ["A", "Test not taken", "t0_signal", "t0_noise", "  Missing", "B", "t1_signal"]
    assert [row[0] for row in rows] == [*names, "t1_noise"]
    assert [rows[1][1], rows[4][1], rows[7][1]] == ["10", "3", "495 (248 to 743)"]


@pytest.mark.parametrize(
    ("values", "cell"),
    [
        (np.arange(100) * 1e30, "4.95e+31 (2.475e+31 to 7.425e+31)"),
        (np.arange(100) * -1e-9, "−4.95e−08 (−7.425e−08 to −2.475e−08)"),
        (np.arange(100) / 1000, "0.050 (0.025 to 0.074)"),
        (pd.Categorical([None] * 100, ["a"]), "–"),
    ],
)
def test_a_measure_of_any_size_or_none_is_printed(values, cell):
    analysis = analysed(complete)
    cohort = replace(analysis.cohort, X=analysis.cohort.X.assign(t0_noise=values))
    described = replace(
        analysis, cohort=cohort, estimates=Estimates(patient_findings(Design(cohort)).rows)
    )
    assert characteristics.table(described).rows[1][:2] == ["t0_noise", cell]


def test_a_long_table_moves_to_an_appendix():
    assert "characteristics" in parts(hidden, Table)
    assert not patients.appendices(analysed(hidden))
    assert "characteristics" not in parts(many, Table)
    assert [section.name for section in patients.appendices(analysed(many))] == ["characteristics"]


def test_nothing_missing_gives_a_sentence_alone():
    assert patients.section(analysed(complete)).blocks[-1] == "Every patient had the test."
    assert set(parts(complete, Table | Figure)) == {"flow", "characteristics"}


def test_missingness_that_differs_by_class_is_said():
    def skipped_when_well():
        counts = {("ill", "ill", "ill"): 30, ("well", "well", ""): 20, ("well", "well", "well"): 10}
        return given(counts)

    words = patients.section(analysed(skipped_when_well)).blocks[-2]
    assert "B was more often missing in the “well” class" in words
    (line,) = parts(skipped_when_well, Table)["missing"].rows
    assert line[:5] == ["B", "0", "0.0 (0.0 to 11.4)", "20", "66.7 (48.8 to 80.8)"]


def test_the_pattern_columns_hold_every_patient():
    bars, by_class = (
        layer.geom.data for layer in parts(many, Figure)["patterns"].plot().layers[2:]
    )
    assert len(bars) == 11
    assert bars["label"].astype(int).sum() == 100
    assert sum(int(label) for label in by_class["label"] if label.isdigit()) == 100


@pytest.mark.parametrize("name", ["patterns", "scatter"])
def test_hostile_names_are_drawn_as_text(name):
    axes = drawn(parts(hidden, Figure)[name])
    labels = [axes.get_yticklabels()[2], *axes.figure.findobj(type(axes.title))]
    assert any(r"\$\bad{\$" in label.get_text() for label in labels)


def test_a_skewed_measure_with_zeros_gets_a_logarithmic_axis():
    tsh = pd.read_csv("data/hypothyroid.csv")["TSH"].dropna()
    axis = scatter.Axis.fitting("TSH", None, tsh)
    options = axis.scale_options(tsh)
    assert {"0", "1", "10", "100"} <= set(options["labels"])
    assert options["breaks"] == pytest.approx([axis.place(float(t)) for t in options["labels"]])
    assert axis.place(100.0) - axis.place(10.0) == pytest.approx(np.log(10), abs=0.01)


@pytest.mark.parametrize("values", [np.linspace(-3, 3), [0.0] * 9, [1000.0] * 9 + [1100.0]])
def test_other_measures_keep_a_linear_axis(values):
    assert scatter.Axis.fitting("x", None, pd.Series(values)).knee is None
