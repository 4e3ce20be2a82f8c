import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from vestibstats.render.document import Figure, Section, Table
from vestibstats.validation.report.catalogue import FAMILIES
from vestibstats.validation.report.outline import build

STORED = Path(__file__).parents[2] / "data" / "validation"


def prose_of(report):
    return " ".join(block for block in report.blocks() if isinstance(block, str))


def test_every_measured_procedure_has_a_formula_and_the_reverse():
    measured = pd.read_csv(STORED / "procedures.csv")
    described = {(p.name, p.method) for family in FAMILIES for p in family.procedures}
    assert described == set(zip(measured["procedure"], measured["method"], strict=True))


def test_the_report_is_labelled_and_refers_to_all_and_only_what_it_holds():
    report = build(STORED)
    kinds = {Section: "sec", Table: "tbl", Figure: "fig"}
    held = {f"{kinds[type(b)]}-{b.name}" for b in report.blocks() if type(b) in kinds}
    referred = set(re.findall(r"@((?:sec|tbl|fig)-[a-z-]+)", prose_of(report)))
    assert report.simulated
    assert {name for name in held if not name.startswith("sec")} <= referred <= held


@pytest.mark.parametrize(
    ("file", "rows", "changes", "admission"),
    [
        (
            "method",
            "setting == 'weak' and model == 'run1' and measure == 'auc'",
            {"coverage": 0.5, "p_below_least": 0.0},
            "AUC of run1 (Simulator, weak tests: 50%)",
        ),
        ("procedures", "procedure == 'youden'", {"value": 0.5}, "setting was 50.0% (Youden"),
        ("battery", "target > 0", {"share": 0.5}, "met 0 of its"),
    ],
)
def test_a_shortfall_in_the_stored_numbers_reaches_the_first_page(
    tmp_path, file, rows, changes, admission
):
    for path in STORED.glob("*.csv"):
        shutil.copy(path, tmp_path)
    table = pd.read_csv(tmp_path / f"{file}.csv")
    table.loc[table.eval(rows), list(changes)] = list(changes.values())
    table.to_csv(tmp_path / f"{file}.csv", index=False)
    assert admission not in first_page(build(STORED))
    assert admission in first_page(build(tmp_path))


def first_page(report):
    return " ".join(block for block in report.summary if isinstance(block, str)).replace("\\", "")


def test_the_error_rate_without_a_true_difference_is_the_stored_one():
    twins = pd.read_csv(STORED / "method.csv").query("setting == 'twins' and versus.notna()")
    expected = f"excluded zero in {twins['excludes_zero'].mean():.1%}"
    assert expected in prose_of(build(STORED)).replace("\\", "")


def test_the_table_by_model_holds_the_first_pages_figures_for_differences():
    report = build(STORED)
    _, _, coverage, _, width = report.tables()["models"].rows[-1].rows[-1]
    assert f"{coverage.value:.1%}, at {width.value:.2f} times" in " ".join(
        first_page(report).split()
    )


def test_walds_interval_is_labelled_as_not_offered():
    labels = [line[0] for line in build(STORED).tables()["proportion"].rows[0].rows]
    assert {"Wilson", "Jeffreys (not a default)", "Wald (not offered)"} <= set(labels)
