"""Books, and projects with no document for the supplement, rendered by Quarto."""

import shutil
from pathlib import Path

import pytest

from tests.publish.reading import quarto_render, squeezed, text_of
from tests.publish.word_order import out_of_order
from vestibstats.publish.project import DOCUMENT, install_extension
from vestibstats.publish.workspace import Link, bundle_folder, write_link

BOOK = """\
project: {type: book}
book: {title: Book, chapters: [index.qmd, one.qmd]}
filters: [vestibstats]
citeproc: true
"""
CHAPTER = "# One\n\nSee @tbl-spare.\n\n{{< vestibstats table spare >}}\n"


@pytest.fixture
def folder(awkward_bundle, tmp_path):
    shutil.copytree(awkward_bundle, bundle_folder(tmp_path, "study"))
    install_extension(tmp_path)
    return tmp_path


def write_documents(folder, settings, documents, link):
    (folder / "_quarto.yml").write_text(settings)
    for name, content in documents.items():
        (folder / name).write_text(content)
        write_link(folder, Path(name), link)


@pytest.mark.parametrize(("to", "output"), [("html", "one.html"), ("docx", "Book.docx")])
def test_a_books_captions_are_numbered_by_chapter(folder, to, output):
    chapters = {"index.qmd": "# Preface {.unnumbered}\n", "one.qmd": CHAPTER}
    write_documents(folder, BOOK, chapters, Link("study"))
    run = quarto_render(folder, "--to", to)
    assert run.returncode == 0, run.stderr
    assert squeezed("See Table 1.1. Table 1.1: In neither") in text_of(folder / "_book" / output)


def test_a_book_of_two_studies_is_not_joined_into_one_file(prepared_project, tmp_path):
    folder = shutil.copytree(prepared_project, tmp_path / "book")
    shutil.copy(folder / "study.yml", folder / "other.yml")
    shutil.copytree(folder / "_results/study", folder / "_results/other")
    settings = BOOK.replace("book}", "book, pre-render: vestibstats prepare}", 1)
    (folder / "_quarto.yml").write_text(settings + "vestibstats: {study: study.yml}\n")
    (folder / "index.qmd").write_text("# Preface\n")
    (folder / "one.qmd").write_text("---\nvestibstats: {study: other.yml}\n---\n\n# One\n")
    run = quarto_render(folder, "--to", "docx")
    assert run.returncode != 0
    assert "chapters name different studies (other.yml, study.yml)" in run.stderr


def test_a_study_that_prepare_could_not_see_fails_the_render(folder):
    for name in ("study.yml", "other.yml"):
        (folder / name).touch()
    (folder / "extra.yml").write_text("vestibstats: {study: other.yml}")
    settings = "project: {}\nfilters: [vestibstats]\nvestibstats: {study: study.yml}\n"
    write_documents(folder, settings, {"one.qmd": CHAPTER}, Link("study", "study.yml"))
    run = quarto_render(folder, "one.qmd", "--to", "docx", "--metadata-file", "extra.yml")
    assert run.returncode != 0
    assert "names the study other.yml, but the results are those of study.yml" in run.stderr


def test_a_project_with_only_report_qmd_keeps_the_supplement(folder):
    source = DOCUMENT.format(part="report", reference="_results/study/styles.docx")
    settings = "project: {}\nfilters: [vestibstats]\n"
    write_documents(folder, settings, {"report.qmd": source}, Link("study"))
    run = quarto_render(folder)
    assert run.returncode == 0, run.stderr
    assert "WARN" not in run.stderr
    assert out_of_order(folder / "report.docx") == []
    for suffix in ("html", "pdf", "docx"):
        words = text_of(folder / f"report.{suffix}")
        assert squeezed("Table 1. Accuracy of each test. Sensitivity") in words
        assert squeezed("Supplement S1 Extra Table S1. A table over several pages.") in words
        assert squeezed("McNemar did [2]: see Figure S1, Section S1 and Section 1.") in words
        assert squeezed("The data are simulated") not in words
