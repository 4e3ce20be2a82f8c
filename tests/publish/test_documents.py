"""One report with every kind of block and awkward text, in the three formats."""

import os
import re
import shlex
import shutil
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import docx
import pypdf
import pytest
from playwright.sync_api import sync_playwright

from tests.publish.reading import FORMATS, pages, program, squeezed, text_of, web_page
from tests.publish.samples import ALL_AWKWARD, AWKWARD, LONG_TABLE_ROWS
from tests.publish.word_order import out_of_order
from vestibstats.errors import InputError
from vestibstats.publish.documents import render, require_quarto
from vestibstats.render.bundle import write_bundle
from vestibstats.render.document import Report, Section


@pytest.fixture(scope="module")
def out(awkward_bundle, tmp_path_factory):
    program("quarto")
    other_project = tmp_path_factory.mktemp("other")
    (other_project / "_quarto.yml").write_text("project: {type: book, pre-render: 'false'}")
    folder = other_project / "études cliniques"
    render(partial(shutil.copytree, awkward_bundle, dirs_exist_ok=True), folder)
    return folder


@pytest.fixture(scope="module", params=FORMATS)
def words(out, request):
    return text_of(out / f"report.{request.param}")


@pytest.fixture(scope="module", params=FORMATS)
def supplement(out, request):
    return text_of(out / f"supplement.{request.param}")


@pytest.mark.parametrize(
    "place",
    ["Title", "Callout", "Heading", "Prose", "Caption", "Group", "Note", "Legend"],
)
def test_awkward_text_comes_out_as_it_went_in(words, place):
    assert squeezed(f"{place} {ALL_AWKWARD}") in words


def test_awkward_text_may_start_a_paragraph_or_a_cell(words):
    assert squeezed(f". {ALL_AWKWARD}") in words
    assert squeezed("".join(f"{cell} <0.001" for cell in AWKWARD)) in words
    assert squeezed("Spanner #x <i> Header {{< env HOME >}} *a* Ω") in words


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_quartos_own_installer_gives_the_same_documents(out, awkward_bundle, tmp_path, monkeypatch):
    # There, unlike under conda, only Quarto knows where its tools are.
    known = {name: os.environ.get(name) for name in ("QUARTO_PANDOC", "QUARTO_TYPST")}
    command = ["env", *(f"{name}={path}" for name, path in known.items() if path)]
    launcher = tmp_path / "quarto"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*command, require_quarto()])} "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for name in known:
        monkeypatch.delenv(name, raising=False)
    render(partial(shutil.copytree, awkward_bundle, dirs_exist_ok=True), tmp_path / "out")
    for name in (f"{part}.{suffix}" for part in ("report", "supplement") for suffix in FORMATS):
        assert text_of(tmp_path / "out" / name) == text_of(out / name)


def test_authors_share_numbered_affiliations(words):
    byline = 'A. *Müller* {{< env HOME >}} 1,2, Б. "Иванов" 2 1 Clinic #1 <b> 2 Ωmega'
    assert squeezed(f"Subtitle {{{{< env HOME >}}}} *a* {byline}") in words


def test_the_report_refers_to_its_supplement_and_holds_none_of_it(words):
    abstract = "Aim *a*. The main result is in Table 1; Section S1 has more. Results. They are in"
    assert squeezed(f"Abstract {abstract} Table S1 and Figure S1.") in words
    assert squeezed("Wilson intervals [1]; see Section 1 and Figure 1.") in words
    assert squeezed("References 1. Wilson EB.") in words
    for absent in ("Repeated heading", "McNemar", "In neither document"):
        assert squeezed(absent) not in words


def test_the_supplement_has_its_own_numbers_and_references(supplement):
    for present in (
        "Supplementary material",
        "S1 Extra Table S1. A table over several pages.",
        "row 0 95.6 (93.9 to 96.9) Table 1 of the report",
        "McNemar did [1]: see Figure S1, Section S1 and Section 1 of the report.",
        "Figure S1. Two panels.",
        "References 1. McNemar Q.",
        f"Listing {ALL_AWKWARD}",
    ):
        assert squeezed(present) in supplement
    assert "Wilson" not in supplement


def test_the_supplement_lists_its_contents(out):
    assert re.search(r"ContentsS1Extra\.+\dS2More\.+\d", text_of(out / "supplement.pdf"))
    assert squeezed("Contents S1 Extra S2 More") in text_of(out / "supplement.docx")
    assert web_page(out / "supplement.html").xpath("//nav//a/@href")[0] == "#sec-extra"


def test_a_report_without_a_supplement_is_one_document(tmp_path):
    program("quarto")
    report = Report("Title", ["Words."], [Section("results", "Results", ["More words."])])
    written = render(partial(write_bundle, report), tmp_path)
    assert {path.name for path in written if path.stem in ("report", "supplement")} == {
        f"report.{suffix}" for suffix in FORMATS
    }
    assert "Simulated" not in pages(tmp_path / "report.pdf")[0]


@pytest.mark.parametrize("part", ["report", "supplement"])
def test_the_header_marks_simulated_data_in_place_of_the_captions(out, part):
    assert all(page.startswith("Simulateddata") for page in pages(out / f"{part}.pdf"))
    header = docx.Document(out / f"{part}.docx").sections[0].header
    assert header.paragraphs[0].text == "Simulated data"
    assert web_page(out / f"{part}.html").find_class("vs-mark")[0].text == "Simulated data"
    for suffix in FORMATS:
        assert squeezed("The data are simulated") not in text_of(out / f"{part}.{suffix}")


@pytest.mark.parametrize("part", ["report", "supplement"])
def test_words_xml_is_in_the_schemas_order(out, part):
    assert out_of_order(out / f"{part}.docx") == []


def test_figures_have_their_alt_text(out):
    alt = f"Alt {ALL_AWKWARD}"
    assert web_page(out / "report.html").xpath("//img/@alt") == [alt]
    assert docx.Document(out / "report.docx").element.xpath("//wp:docPr/@descr") == [alt]
    pdf = pypdf.PdfWriter(clone_from=out / "report.pdf")
    assert alt in [item.get("/Alt") for item in pdf._objects if isinstance(item, dict)]


def test_title_font_and_paper_apply_in_every_format(out):
    title = f"Title {ALL_AWKWARD}"
    pdf = pypdf.PdfReader(out / "report.pdf")
    assert pdf.metadata.title == title
    assert (pdf.pages[0].mediabox.width, pdf.pages[0].mediabox.height) == (612, 792)
    fonts = [font["/BaseFont"] for font in pdf.pages[0]["/Resources"]["/Font"].values()]
    assert all("NewCM" in font for font in fonts)

    word = docx.Document(out / "report.docx")
    assert word.core_properties.title == title
    assert word.sections[0].page_width.inches == 8.5
    assert word.styles.element.xpath("w:docDefaults//w:rFonts/@w:ascii") == ["New Computer Modern"]
    assert word.sections[0].footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE"]

    page = web_page(out / "report.html")
    assert " ".join(page.findtext(".//title").split()) == title
    assert 'font-family: "New Computer Modern"' in page.head.text_content()


def test_the_text_starts_on_the_first_page_of_the_pdf(out):
    assert "1Methods" in pages(out / "report.pdf")[0]


def test_a_long_table_repeats_its_header_on_each_page_of_the_pdf(out):
    first, *rest = [page for page in pages(out / "supplement.pdf") if re.search(r"row\d", page)]
    assert squeezed("Table S1. A table over several pages") in first
    assert rest
    assert all(squeezed("Table S1 (continued) Serial") in page for page in rest)


def test_word_tables_are_real_and_repeat_their_header(out):
    word = docx.Document(out / "report.docx")
    assert not word.element.xpath("//w:tbl//w:tbl")
    _callout, accuracy, _awkward = word.tables
    (long,) = docx.Document(out / "supplement.docx").tables
    spanners = ["", *["Sensitivity"] * 2, *["Specificity"] * 2]
    assert [cell.text for cell in accuracy.rows[0].cells] == spanners
    assert accuracy.cell(3, 2).text == "95.6 (93.9\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}96.9)"
    repeats = [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in long.rows]
    assert repeats == [True] + [False] * LONG_TABLE_ROWS
    assert long._tbl.xpath("preceding-sibling::w:p[1]//w:pStyle/@w:val") == ["TableCaption"]
    assert word.styles["Table Caption"].paragraph_format.keep_with_next


def test_no_output_holds_a_path_of_this_machine(out):
    contents = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    with zipfile.ZipFile(out / "report.docx") as archive:
        contents += map(archive.read, archive.namelist())
    scratch = Path(tempfile.gettempdir(), "vestibstats-")
    for path in (scratch, out.parent, Path.cwd(), sys.prefix):
        assert not any(str(path).encode() in content for content in contents)


@pytest.mark.parametrize("width", [390, 1280])
def test_the_page_needs_no_network_and_fits_the_screen(out, width):
    address = (out / "report.html").as_uri()
    requests, complaints = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("math mfrac").is_visible()
        assert page.locator("nav a", has_text="Methods").is_visible() == (width > 1000)
        dead = "links => links.map(a => a.hash.slice(1)).filter(id => !document.getElementById(id))"
        assert page.locator("a[href^='#']").evaluate_all(dead) == []
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert complaints == []


def test_a_missing_or_old_quarto_gets_advice(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"none on the PATH.*quarto\.org"):
        require_quarto()
    (tmp_path / "quarto").write_text("#!/bin/sh\necho 1.4.550\n")
    (tmp_path / "quarto").chmod(0o755)
    with pytest.raises(InputError, match=r"1\.9 or later.*version 1\.4\.550"):
        require_quarto()
