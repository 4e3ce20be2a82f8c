"""`fit` and `predict` as a user runs them, mistakes included."""

import json
from pathlib import Path

import pytest
import yaml

from tests.saving.studies import FILES, new_patients, study_of
from vestibstats import InputError, fit, load_model
from vestibstats.cli import main
from vestibstats.saving import file
from vestibstats.study.kinds import KINDS, Kind


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study, table = study_of("logistic")
    table.to_csv("cohort.csv", index=False)
    new_patients().to_csv("new.csv", index=False)
    Path("study.yml").write_text(yaml.safe_dump(study | {"data": "cohort.csv"}))
    return tmp_path


def saved_text(kind="cotraining"):
    return (FILES / f"format-{file.VERSION}" / f"{kind}.json").read_text(encoding="utf-8")


def test_predict_needs_no_data_and_writes_the_same_file(folder, capsys):
    for _ in range(2):  # it may replace its own output
        assert main(["fit", "study.yml", "--out", "model.json", "--jobs", "1"]) == 0
    capsys.readouterr()
    assert main(["predict", "study.yml", "new.csv", "--out", "fresh.csv"]) == 0
    fresh = capsys.readouterr().err
    Path("cohort.csv").unlink()
    Path("study.yml").unlink()
    assert main(["predict", "model.json", "new.csv", "--out", "saved.csv"]) == 0
    assert Path("saved.csv").read_bytes() == Path("fresh.csv").read_bytes()
    assert fresh.endswith(said := capsys.readouterr().err) and "training range" in said


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("fit study.yml --out mine.json", "would overwrite"),
        ("fit study.yml --out study.yml", "JSON file"),
        ("fit study.yml --out .", "JSON file"),
        ("predict mine.json new.csv --out calls.csv", "not a saved model"),
        ("predict absent.json new.csv --out calls.csv", "no file"),
    ],
)
def test_a_mistake_loses_nothing(folder, capsys, arguments, cause):
    Path("mine.json").write_text('{"my": "notes"}')
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(arguments.split()) == 2 and cause in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "edit, cause",
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text[40:], "start is damaged"),
        (lambda text: "", "not a saved model"),
        (lambda text: text.replace('"simulated": true', '"simulated": false'), "was changed"),
        (lambda text: text.replace(f'"version": {file.VERSION}', '"version": 99'), "Upgrade"),
        (lambda text: text.replace(f'"version": {file.VERSION}', '"version": "a"'), "malformed"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(folder, capsys, edit, cause):
    Path("model.json").write_text(edit(saved_text()), encoding="utf-8")
    assert main(["predict", "model.json", "new.csv", "--out", "calls.csv"]) == 2
    assert cause in capsys.readouterr().err


def test_an_editor_s_line_ends_and_indents_do_no_harm(tmp_path):
    text = json.dumps(json.loads(saved_text()), indent=4)
    (tmp_path / "model.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "simulated" in repr(load_model(tmp_path / "model.json"))


def first(value, key):
    if isinstance(value, dict) and key in value:
        return value[key]
    children = value.values() if isinstance(value, dict) else value
    found = (first(own, key) for own in children if isinstance(own, dict | list))
    return next(filter(None, found), None)


@pytest.mark.parametrize("array", ["first_child", "n_children", "column", "splits", None])
def test_nonsense_is_refused_even_under_a_right_checksum(array, tmp_path):
    document = json.loads(saved_text())
    del document[file.CHECKSUM]
    if array:
        first(document["estimators"], array)["array"][2][0] = 1000
    else:
        document["estimators"]["stacked"] = {"collections.Counter": {}}
    file.write(file.sealed(document), tmp_path / "model.json")
    with pytest.raises(InputError, match="do not make a model"):
        load_model(tmp_path / "model.json")


@pytest.mark.parametrize(
    "change, remedy",
    [({"cotraining": {"learner": {"A": "knn"}}}, "learner: c45"), ({"model": "toy"}, "predict")],
)
def test_what_cannot_be_saved_is_refused_before_any_fit(change, remedy, monkeypatch):
    monkeypatch.setitem(KINDS, "toy", Kind("tests.fitting.toy_model", ("toy",)))
    monkeypatch.delattr("vestibstats.fitting.runner.Trainer.of")
    study, table = study_of("cotraining")
    with pytest.raises(InputError, match=f"cannot be saved.*{remedy}"):
        fit(study | change, table)


def test_more_edges_than_bins_are_refused(tmp_path):
    document = json.loads(saved_text("stacked"))
    del document[file.CHECKSUM]
    first(document["estimators"], "edges")["array"] = ["float64", [500], list(range(500))]
    file.write(file.sealed(document), tmp_path / "model.json")
    with pytest.raises(InputError, match="do not make a model"):
        load_model(tmp_path / "model.json")
