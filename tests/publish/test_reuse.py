"""An edit to a study's wording refits nothing, and gives what a fresh analysis would."""

import shutil
from pathlib import Path

import pytest
import yaml

from tests.cohorts import battery
from tests.publish.reading import files_in
from tests.publish.samples import write_study
from vestibstats import r
from vestibstats.publish import prepare as steps
from vestibstats.publish import reuse
from vestibstats.render import bundle


def edit(**changes):
    study = yaml.safe_load(Path("study.yml").read_text())
    Path("study.yml").write_text(yaml.safe_dump(study | changes))


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_: pytest.fail(f"{name} was called"))


@pytest.fixture
def prepared(prepared_project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared_project, tmp_path / "project"))


def test_new_front_matter_needs_no_fit_no_r_and_no_drawing(prepared, monkeypatch):
    before = files_in(Path("_results/study/figures"))
    forbid(monkeypatch, reuse, "run_analysis")
    forbid(monkeypatch, bundle, "write_figure")
    monkeypatch.setattr(r, "check", None)
    edit(title="A new title", report={"authors": ["N. Ewcomer"]})
    steps.prepare()
    content = Path("_results/study/report.json").read_text("utf-8")
    assert "A new title" in content
    assert "N. Ewcomer" in content
    assert files_in(Path("_results/study/figures")) == before


def test_a_new_label_needs_no_fit_but_new_figures(prepared, monkeypatch):
    drawn = []
    forbid(monkeypatch, reuse, "run_analysis")
    monkeypatch.setattr(bundle, "write_figure", lambda figure, *_: drawn.append(figure))
    edit(labels={"A": "Slow-phase velocity"})
    steps.prepare()
    assert drawn


@pytest.mark.parametrize("change", [lambda: edit(seed=1), lambda: write_study(Path(), found=20)])
def test_any_other_change_is_analysed_again(prepared, monkeypatch, change):
    change()
    forbid(monkeypatch, reuse, "run_analysis")
    with pytest.raises(pytest.fail.Exception):
        steps.prepare()


def test_new_labels_read_as_they_would_after_a_fresh_analysis(project, monkeypatch):
    monkeypatch.setattr(r, "available", lambda: False)
    monkeypatch.setattr(bundle, "write_figure", lambda *_: None)
    study, table = battery({"A": 3, "B": 2}, n=200)
    table.to_csv("cohort.csv", index=False)
    Path("study.yml").write_text(yaml.safe_dump(study | {"data": "cohort.csv"}))
    steps.prepare()
    edit(labels={"t0_signal": "Slow-phase velocity"})
    steps.prepare()
    reworded = files_in(Path("_results/study"))
    shutil.rmtree("_results")
    steps.prepare()
    fresh = files_in(Path("_results/study"))
    assert b"Slow-phase velocity" in reworded["contents.csv"] + reworded["report.json"]
    for name in ("report.json", "values.json", "estimates.csv", "predictions.csv"):
        assert reworded[name] == fresh[name]
