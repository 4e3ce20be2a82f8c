"""The project that `init` writes, and the steps that Quarto runs in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.publish.reading import FORMATS, files_in, quarto_render, squeezed, text_of, web_page
from tests.publish.samples import write_study
from vestibstats import r
from vestibstats.errors import InputError
from vestibstats.publish import prepare as steps
from vestibstats.publish.project import write_project
from vestibstats.publish.workspace import read_link


def test_quarto_render_gives_the_report_and_follows_the_data(project):
    shutil.rmtree(project / "_extensions")  # as in a fresh clone
    (project / "venv/lib/other.qmd").write_text("{{< vestibstats table absent >}}")
    run = quarto_render(project)
    assert run.returncode == 0, run.stderr
    assert "WARN" not in run.stderr
    for suffix in FORMATS:
        report = text_of(project / f"_output/report.{suffix}")
        assert "30/40" in report
        assert squeezed("Table S1.") in text_of(project / f"_output/supplement.{suffix}")
    assert not list(project.glob("_output/**/predictions.csv"))
    assert not web_page(project / "_output/report.html").xpath("//*[@id='vs-supplement']")
    delivered = files_in(project / "_output/report")
    assert {"estimates.csv", "verify.R", "contents.csv"} < set(delivered)
    assert {Path(name).suffix for name in delivered if "/" in name} == {
        ".csv",
        ".pdf",
        ".png",
        ".svg",
    }

    unchanged = (
        "from vestibstats.cli import main; import sys; main(['prepare']); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", unchanged], capture_output=True, text=True)
    assert {"vestibstats.publish.prepare", "pandas"} & set(modules.stdout.split()) == {
        "vestibstats.publish.prepare"
    }

    write_study(project, found=20)
    source = (project / "report.qmd").read_text()
    (project / "report.qmd").write_text(source + "\n{{< vestibstats table absent >}}\n")
    assert quarto_render(project, "--to", "docx").returncode != 0
    assert files_in(project / "_output/report") == delivered

    (project / "report.qmd").write_text(source)
    (project / "_output/report.docx").write_text("my edits")
    assert quarto_render(project, "report.qmd", "--to", "docx").returncode == 0
    assert [path.name for path in project.glob("_output/*.*")] == ["report.docx"]
    assert [p.read_text() for p in project.glob("_superseded/*/_output/report.docx")] == [
        "my edits"
    ]
    assert "20/40" in text_of(project / "_output/report.docx")
    assert files_in(project / "_output/report")["estimates.csv"] != delivered["estimates.csv"]


@pytest.mark.parametrize(
    "name", ["calls.csv", "leeds.csv", "study.yml", "style.csl", "../package/code.py"]
)
def test_a_change_of_content_is_noticed_whatever_the_date(project, built, name):
    (project / "style.csl").write_text("<style/>")
    with open("study.yml", "a") as study:
        study.write("report: {citation_style: style.csl}\nexternal: {Leeds: leeds.csv}\n")
    shutil.copy("calls.csv", "leeds.csv")
    steps.prepare()
    path = project / name
    path.touch()
    steps.prepare()
    assert len(built) == 1
    date = path.stat().st_mtime_ns
    path.write_text(path.read_text() + "\n")
    os.utime(path, ns=(date, date))
    steps.prepare()
    assert len(built) == 2


def test_results_are_checked_once_r_is_there(built, monkeypatch):
    steps.prepare()
    monkeypatch.setattr(r, "available", lambda: True)
    steps.prepare()
    steps.prepare()
    assert len(built) == 2


def test_an_interrupted_analysis_is_done_again(project, built, monkeypatch):
    steps.prepare()
    write_study(project, found=20)
    with monkeypatch.context() as patch:
        patch.setattr(steps, "_build", lambda *_: sys.exit(130))
        with pytest.raises(SystemExit):
            steps.prepare()
    assert not list(project.glob("_results/_documents/*"))
    steps.prepare()
    assert len(built) == 2


def test_only_the_studies_of_the_documents_being_rendered_are_analysed(project, built, monkeypatch):
    shutil.copy("study.yml", "other.study.yml")
    Path("paper.qmd").write_text("---\nn: !expr 1\nvestibstats: {study: other.study.yml}\n---\n")
    monkeypatch.setenv("QUARTO_PROJECT_INPUT_FILES", "paper.qmd")
    steps.prepare()
    assert built == ["other.study.yml"]


OTHER = "vestibstats: {study: other.yml}\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"_quarto-b.yml": OTHER}, "other.yml"),
        ({"_quarto-unused.yml": OTHER}, "study.yml"),
        ({"_quarto-a.yml": "vestibstats: {study: study.yml}", "_quarto-b.yml": OTHER}, "study.yml"),
        ({"_quarto.yml.local": OTHER}, "other.yml"),
        ({"sub/_metadata.yml": OTHER}, "sub/other.yml"),
        (
            {"sub/deep/paper.qmd": "---\nmetadata-files: [m.yml]\n---", "sub/deep/m.yml": OTHER},
            "sub/deep/other.yml",
        ),
    ],
)
def test_the_study_is_the_one_that_quartos_settings_name(
    project, built, monkeypatch, files, expected
):
    Path("sub/deep").mkdir(parents=True)
    for folder in (".", "sub", "sub/deep"):
        shutil.copy("study.yml", f"{folder}/other.yml")
    for name, content in ({"sub/deep/paper.qmd": ""} | files).items():
        Path(name).write_text(content)
    monkeypatch.setenv("QUARTO_PROFILE", "a,b")
    monkeypatch.setenv("QUARTO_PROJECT_INPUT_FILES", "sub/deep/paper.qmd")
    steps.prepare()
    assert read_link(project, Path("sub/deep/paper.qmd")).source == expected


def test_words_header_follows_the_study_of_a_profile(project, built, monkeypatch):
    shutil.copy("study.yml", "other.yml")
    Path("_quarto-b.yml").write_text(OTHER)
    for profile, study in (("", "study.yml"), ("b", "other.yml"), ("", "study.yml")):
        monkeypatch.setenv("QUARTO_PROFILE", profile)
        steps.prepare()
        assert study in Path("_results/study/reference.docx").read_text()


@pytest.mark.parametrize(
    ("entry", "advice"),
    [
        ("{study: stdy.yml}", "does not exist. Did you mean 'study.yml'"),
        ("{stdy: study.yml}", "Did you mean 'study'"),
        ("study.yml", "write `vestibstats: "),
        ("{study: [", "paper.qmd"),
        ("{study: other/study.yml}", "need different file names"),
    ],
)
def test_a_badly_named_study_gets_advice(project, built, entry, advice):
    write_study(project / "other")
    Path("paper.qmd").write_text(f"---\nvestibstats: {entry}\n---\n")
    with pytest.raises(InputError, match=advice):
        steps.prepare()


def test_a_project_is_never_overwritten(project):
    (project / "_quarto.yml").unlink()
    before = files_in(project)
    with pytest.raises(InputError, match=r"report\.qmd exists"):
        write_project(project, "study.yml")
    assert files_in(project) == before


def test_an_environment_that_is_not_on_the_path_is_named_in_full(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    write_project(tmp_path, "study.yml")
    step = yaml.safe_load((tmp_path / "_quarto.yml").read_text())["project"]["pre-render"]
    assert step == f'"{Path(sys.executable).with_name("vestibstats")}" prepare'
