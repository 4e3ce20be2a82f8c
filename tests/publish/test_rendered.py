"""What becomes of documents that an earlier `quarto render` wrote."""

from pathlib import Path

import pytest

from tests.publish.reading import files_in
from tests.publish.samples import write_study
from vestibstats.publish import prepare as steps

EVERYTHING = [
    "report.html",
    "report.pdf",
    "report.docx",
    "supplement.pdf",
    "paper.html",
    "paper.docx",
]


@pytest.fixture
def render(project, built, monkeypatch):
    """Does what Quarto does, with each document's content being the number of the analysis."""
    Path("paper.qmd").write_text("{{< vestibstats table accuracy >}}")
    Path("_output").mkdir()

    def render(*names):
        sources = {f"{Path(name).stem}.qmd" for name in names}
        monkeypatch.setenv("QUARTO_PROJECT_INPUT_FILES", "\n".join(sources))
        steps.prepare()
        for name in names:
            Path("_output", name).write_text(str(len(built)))
        monkeypatch.setenv("QUARTO_PROJECT_OUTPUT_FILES", "\n".join(f"_output/{n}" for n in names))
        steps.deliver()

    return render


def documents():
    return {path.name: path.read_text() for path in Path("_output").glob("*.*")}


def set_aside():
    kept = files_in(Path("_superseded"))
    return {Path(name).name: content.decode() for name, content in kept.items() if "/" in name}


def test_one_format_leaves_the_others_while_the_results_stand(render):
    render(*EVERYTHING)
    render("report.html")
    assert documents() == dict.fromkeys(EVERYTHING, "1")
    assert set_aside() == {}


def test_new_results_leave_no_old_report_beside_them(project, render):
    render(*EVERYTHING)
    write_study(project, found=20)
    render("supplement.html")
    assert documents() == {"supplement.html": "2", "paper.html": "1", "paper.docx": "1"}
    assert Path("_output/report/estimates.csv").read_text().endswith("run 2")
    render("paper.html")
    assert documents() == {"supplement.html": "2", "paper.html": "2"}
    assert set(set_aside()) == set(EVERYTHING) - {"paper.html"}


@pytest.mark.parametrize("name", ["report.docx", "paper.docx"])
def test_an_edited_document_is_copied_once_before_it_is_overwritten(render, name):
    render(*EVERYTHING)
    Path("_output", name).write_text("my edits")
    render(name)
    render(name)
    assert documents()[name] == "1"
    assert [path.read_text() for path in Path().glob("_superseded/*/*/*")] == ["my edits"]


def test_documents_from_before_any_record_are_kept_and_cleared(render):
    for name in ("report.docx", "report.pdf"):
        Path("_output", name).write_text("earlier")
    render("report.docx")
    assert documents() == {"report.docx": "1"}
    assert set_aside() == {"report.docx": "earlier", "report.pdf": "earlier"}
