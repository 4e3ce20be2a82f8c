"""Nothing with a row for each patient reaches a folder that Quarto publishes."""

import shutil
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from tests.publish.reading import files_in, quarto_render
from vestibstats.cli import main
from vestibstats.errors import InputError
from vestibstats.publish import prepare as steps
from vestibstats.publish.outputs import replace_outputs

MANUSCRIPT = """\
project:
  type: manuscript
  pre-render: vestibstats prepare
  post-render: vestibstats deliver
manuscript: {article: index.qmd}
format: {jats: default}
vestibstats: {study: study.yml}
filters: [vestibstats]
"""


def names_in(folder):
    return {
        Path(name).name for name in files_in(Path(folder)) if not Path(name).name.startswith(".")
    }


@pytest.mark.parametrize("published", ["_output", "."])
def test_a_report_is_delivered_without_them_and_earlier_ones_go(
    project, built, monkeypatch, published
):
    monkeypatch.setenv("QUARTO_PROJECT_OUTPUT_DIR", str(project / published))
    monkeypatch.setenv("QUARTO_PROJECT_OUTPUT_FILES", f"{published}/report.html")
    steps.prepare()
    out = project / published / "report"
    replace_outputs(project / "_results/study", ["predictions.csv"], out)  # as 0.1.0 did
    (out / "superseded/1").mkdir(parents=True)
    (out / "superseded/1/predictions.csv").write_text("edited")
    steps.deliver()
    assert names_in(out) == {"estimates.csv"}
    assert b"edited" in files_in(project / "_superseded").values()
    assert (project / "_results/study/predictions.csv").exists()


def test_earlier_ones_go_even_if_the_render_then_fails(project, built):
    Path("_output/old").mkdir(parents=True)
    Path("_output/old/resamples.csv").write_text("row")
    steps.prepare()
    assert names_in("_output") == set()


def test_a_copy_of_the_data_is_taken_out(project, built):
    steps.prepare()
    Path("_output").mkdir()
    shutil.copy("calls.csv", "_output/download.csv")  # as Quarto does with a file that is linked to
    Path("_output/mine.csv").write_text("a,b")
    steps.deliver()
    assert names_in("_output") == {"mine.csv"}
    assert Path("calls.csv").exists()


def test_data_that_live_in_the_published_folder_are_refused(project, built):
    Path("_output").mkdir()
    Path("calls.csv").rename("_output/calls.csv")
    Path("study.yml").write_text(Path("study.yml").read_text().replace("calls.", "_output/calls."))
    with pytest.raises(InputError, match="which Quarto publishes"):
        steps.prepare()
    assert Path("_output/calls.csv").exists()


@pytest.mark.parametrize(
    ("out", "shown"), [("results", True), ("_output/r", False), ("docs", False)]
)
def test_a_command_writes_them_only_where_quarto_does_not_publish(project, capsys, out, shown):
    Path("_quarto-web.yml").write_text("project: {output-dir: docs}")
    assert main(["analyze", "study.yml", "--out", out]) == 0
    assert ("predictions.csv" in names_in(out)) == shown
    assert "estimates.csv" in names_in(out)
    (written,) = project.rglob("predictions.csv")
    assert str(written.relative_to(project)) in capsys.readouterr().out


def test_a_manuscripts_archive_holds_no_data(prepared_project, tmp_path):
    folder = shutil.copytree(prepared_project, tmp_path / "paper")
    for name in ("report.qmd", "supplement.qmd"):
        (folder / name).unlink()
    (folder / "_quarto.yml").write_text(MANUSCRIPT)
    (folder / "index.qmd").write_text("---\ntitle: Paper\n---\n\nWords.\n")
    (folder / "new & old.xlsx").write_text("other patients")
    run = quarto_render(folder)
    assert run.returncode == 0, run.stderr
    (path,) = folder.glob("_manuscript/*.zip")
    with zipfile.ZipFile(path) as archive:
        names, manifest = set(archive.namelist()), etree.fromstring(archive.read("manifest.xml"))
    assert "source/index.qmd" in names
    assert not [name for name in names if name.endswith((".csv", ".xlsx")) or "_results" in name]
    listed = set(manifest.xpath("//@*[local-name()='href']"))
    assert "source/index.qmd" in listed
    assert listed - {"source"} <= names


def test_an_archive_that_nothing_would_clear_is_refused(project, built):
    unguarded = MANUSCRIPT.replace("  post-render: vestibstats deliver\n", "")
    Path("_quarto.yml").write_text(unguarded)
    with pytest.raises(InputError, match="add `post-render: vestibstats deliver`"):
        steps.prepare()
    Path("_quarto.yml").write_text(unguarded.replace("jats", "docx"))
    steps.prepare()
