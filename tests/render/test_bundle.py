from dataclasses import replace

import pandas as pd
import pytest
from PIL import Image
from plotnine import element_blank, theme
from pypdf import PdfReader

from tests.publish.reading import files_in
from tests.publish.samples import accuracy_table, awkward_report, scatter
from vestibstats.render.bundle import write_bundle, write_figures
from vestibstats.render.document import Figure, Report
from vestibstats.study.presentation import Presentation


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(awkward_report(), folder)
    return folder


def cells(path):
    return pd.read_csv(path, header=None, dtype=str, keep_default_na=False).to_numpy().tolist()


def test_figures_are_the_same_every_time(bundle, tmp_path):
    write_figures(awkward_report(), tmp_path)
    again = files_in(tmp_path / "figures")
    assert set(again) == {
        f"{n}.{kind}" for n in ("scatter", "panels") for kind in ("pdf", "png", "svg")
    }
    assert again == files_in(bundle / "figures")


def test_a_figure_has_its_journal_width_at_print_resolution(bundle):
    with Image.open(bundle / "figures/scatter.png") as image:
        assert image.info["dpi"][0] >= 300
        assert image.width / image.info["dpi"][0] == pytest.approx(3.5, abs=0.01)
    assert b"/Type3" not in (bundle / "figures/scatter.pdf").read_bytes()


def test_the_studys_font_reaches_a_figure_and_adds_no_text_to_it(tmp_path):
    figure = Figure("bare", "", "", lambda: scatter() + theme(axis_title=element_blank()))
    write_figures(Report("", [figure], [], presentation=Presentation(font="STIXGeneral")), tmp_path)
    (page,) = PdfReader(tmp_path / "figures/bare.pdf").pages
    assert all("STIX" in font["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert "x" not in page.extract_text()
    assert "Simulated" not in page.extract_text()


@pytest.mark.parametrize("name", ["scatter", "panels"])
def test_a_figure_of_simulated_data_says_so(bundle, name):
    assert "Simulated data" in PdfReader(bundle / f"figures/{name}.pdf").pages[0].extract_text()
    with Image.open(bundle / f"figures/{name}.png") as image:
        corner = image.convert("L").crop((image.width - 200, image.height - 48, *image.size))
    assert corner.getextrema()[0] < 128


def test_a_table_is_a_csv_file_with_its_spanners_and_headings(bundle):
    header, heading, first, *_ = cells(bundle / "tables/accuracy.csv")
    assert header[:3] == ["Test", "Sensitivity: n/N", "Sensitivity: % (95% CI)"]
    assert heading == ["First run", "", "", "", ""]
    assert first[:4] == ["Caloric", "717/750", "95.6 (93.9 to 96.9)", "5,001/5,825"]
    assert cells(bundle / "tables/spare.csv") == [["Spare", "n"], ["a", "1,234"]]
    assert cells(bundle / "tables/long.csv")[1][2].split() == ["Table", "1"]
    assert cells(bundle / "tables/awkward.csv")[-1][0] == "'=1+1"


def test_the_contents_give_each_name_with_its_label_and_legend(bundle):
    rows = [[" ".join(cell.split()) for cell in row] for row in cells(bundle / "contents.csv")]
    legend = "Accuracy of each test. The data are simulated. Wilson intervals; see Section 1 and"
    assert ["table", "accuracy", "Table 1", f"{legend} Figure 1."] in rows
    assert ["section", "extra", "Section S1", "Extra"] in rows
    assert ["table", "headline", "Table 1", f"{legend} Figure 1."] in rows
    assert ["value", "accuracy/Caloric test/sensitivity", "", "95.6% (717/750)"] in rows


def test_the_citation_style_is_the_studys(tmp_path):
    (tmp_path / "journal.csl").write_text("<style/>")
    look = Presentation(citation_style=tmp_path / "journal.csl")
    write_bundle(Report("", [], [], presentation=look), tmp_path)
    assert (tmp_path / "style.csl").read_text() == "<style/>"


def test_a_name_used_twice_is_refused(tmp_path):
    with pytest.raises(ValueError, match="more than one tbl-accuracy"):
        write_bundle(replace(awkward_report(), summary=[accuracy_table()]), tmp_path)
