"""What happens to the files that are already in the output folder."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from tests.publish.reading import files_in, program
from tests.publish.samples import write_study
from vestibstats import analyze, r
from vestibstats.errors import InputError, RenderError
from vestibstats.publish.documents import render
from vestibstats.publish.outputs import LOCK, RECORD, replace_outputs, turn
from vestibstats.publish.results import write_results
from vestibstats.publish.study_bundle import write_study_bundle
from vestibstats.workers import Workers


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(tmp_path_factory, out):
    def run(contents):
        source = tmp_path_factory.mktemp("run")
        for name, content in contents.items():
            (source / name).parent.mkdir(exist_ok=True)
            (source / name).write_bytes(content)
        return replace_outputs(source, [path.name for path in source.iterdir()], out)

    run({"report.docx": b"first", "estimates.csv": b"first", "figures/old.png": b"first"})
    return run


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return analyze(write_study(tmp_path_factory.mktemp("study")))


def visible(out):
    return {name: content for name, content in files_in(out).items() if name not in (RECORD, LOCK)}


def test_a_run_replaces_the_last_runs_files_and_no_others(run, out):
    (out / "figures/mine.png").write_bytes(b"mine")
    run({"report.docx": b"second", "figures/new.png": b"second"})
    assert visible(out) == {
        "report.docx": b"second",
        "figures/new.png": b"second",
        "figures/mine.png": b"mine",
    }


def test_an_edited_file_and_a_users_own_in_the_way_are_kept(run, out):
    (out / "report.docx").write_bytes(b"edited")
    (out / "report.pdf").write_bytes(b"mine")
    run({"report.docx": b"second", "report.pdf": b"second"})
    assert files_in(out / "superseded/1") == {"report.docx": b"edited", "report.pdf": b"mine"}


def test_results_alone_set_an_earlier_report_aside(run, out, result):
    written = write_results(result, out)
    assert {path.name for path in written} >= {"estimates.csv", "predictions.csv", "verify.R"}
    assert {path.name for path in out.iterdir()} == {RECORD, LOCK, "superseded"} | {
        path.name for path in written
    }
    assert files_in(out / "superseded/1") == {"report.docx": b"first", "figures/old.png": b"first"}


@pytest.mark.parametrize("moves", range(7))
def test_an_interruption_at_any_move_leaves_the_earlier_outputs(run, out, monkeypatch, moves):
    before, replace, made = files_in(out), Path.replace, []

    def interrupted(origin, target):
        replace(origin, target)
        made.append(target)
        if len(made) == moves + 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run({"report.docx": b"second", "figures/new.png": b"second"})
    assert files_in(out) == before


def test_a_failed_render_says_why_and_leaves_the_earlier_outputs(
    run, out, awkward_bundle, tmp_path
):
    program("quarto")
    before = files_in(out)
    bundle = shutil.copytree(awkward_bundle, tmp_path / "bundle")
    content = json.loads((bundle / "report.json").read_text("utf-8"))
    content["summary"][0]["markdown"] = "See @tbl-absent."
    (bundle / "report.json").write_text(json.dumps(content))
    with pytest.raises(RenderError, match="refers to @tbl-absent"):
        render(partial(shutil.copytree, bundle, dirs_exist_ok=True), out)
    assert files_in(out) == before


def test_a_disagreement_with_r_gives_no_report(result, tmp_path, monkeypatch):
    row = ["accuracy", "given", "A", "sensitivity", "", "prop.test", 0.1]
    columns = ["analysis", "model", "test", "measure", "group", "r_function", "difference"]
    check = pd.DataFrame([row] * 3, columns=columns)
    check["agrees"] = pd.array([True, False, None], "boolean")
    monkeypatch.setattr(r, "available", lambda: True)
    monkeypatch.setattr(r, "check", partial(lambda found, _folder: found, check))
    with (
        pytest.raises(RenderError, match=r"(?s)R disagrees with 1 of.*A sensitivity"),
        Workers() as own,
    ):
        write_study_bundle(result, tmp_path, own)
    assert not (tmp_path / "report.json").exists()


def test_a_second_run_waits_for_the_first(run, out):
    with ThreadPoolExecutor() as threads:
        with turn(out):
            second = threads.submit(run, {"estimates.csv": b"second"})
            assert wait([second], timeout=0.3).not_done
            assert (out / "estimates.csv").read_bytes() == b"first"
        second.result()
    assert visible(out) == {"estimates.csv": b"second"}


def test_the_draft_of_a_killed_run_goes_with_the_next(run, out):
    (out / ".draft-1/new").mkdir(parents=True)
    (out / ".draft-1/new/predictions.csv").write_text("row")
    run({"estimates.csv": b"second"})
    assert visible(out) == {"estimates.csv": b"second"}


def test_a_folder_in_the_way_is_refused(run, out):
    (out / "report.pdf").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        run({"report.pdf": b"second"})


def test_the_record_cannot_reach_outside_its_folder(run, out):
    (out.parent / "mine.csv").write_bytes(b"first")
    record = json.loads((out / RECORD).read_text())
    (out / RECORD).write_text(json.dumps({**record, "../mine.csv": record["estimates.csv"]}))
    run({"estimates.csv": b"second"})
    assert (out.parent / "mine.csv").exists()
