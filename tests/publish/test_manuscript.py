"""The shortcodes in an author's own manuscript, in Quarto's ordinary formats."""

import shutil
from pathlib import Path

import docx
import pytest

from tests.publish.reading import FORMATS, quarto_render, squeezed, text_of, web_page
from tests.publish.samples import ALL_AWKWARD
from vestibstats.publish.project import install_extension
from vestibstats.publish.workspace import Link, bundle_folder, write_link

MANUSCRIPT = """\
---
title: My own title
format: {html: default, typst: default, docx: default}
bibliography: own.bib
---

## Methods {#sec-methods}

Sensitivity was {{< vestibstats value "accuracy/Caloric test/sensitivity" >}} [@own]; compare
@tbl-own with @tbl-accuracy, @fig-scatter and @tbl-long, and read @sec-inner.
See also @tbl-awkward and @tbl-headline.

Value {{< vestibstats value odd >}}

| a | b |
|---|---|
| 1 | 2 |

: Mine {#tbl-own}

Before
{{< vestibstats table accuracy >}}
{{< vestibstats figure scatter width=50mm >}}
After

| c |
|---|
| 3 |

: Mine too {#tbl-last}

{{< vestibstats section methods >}}

{{< vestibstats table spare caption="My *own* words [@own]" width=50% >}}
"""


def project(folder, bundle, manuscript):
    shutil.copytree(bundle, bundle_folder(folder, "étude 1"))
    install_extension(folder)
    write_link(folder, Path("drafts/paper.qmd"), Link("étude 1"))
    (folder / "_quarto.yml").write_text("project: {}\nfilters: [vestibstats]\nciteproc: true\n")
    (folder / "drafts").mkdir()
    (folder / "drafts/paper.qmd").write_text(manuscript, "utf-8")
    (folder / "drafts/own.bib").write_text("@book{own, author={Own, A.}, title={T}, year=2001}")
    return folder


@pytest.fixture(scope="module")
def drafts(awkward_bundle, tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("paper"), awkward_bundle, MANUSCRIPT)
    run = quarto_render(folder)
    assert run.returncode == 0, run.stderr
    assert "WARN" not in run.stderr
    return folder / "drafts"


@pytest.fixture(scope="module", params=FORMATS)
def words(drafts, request):
    return text_of(drafts / f"paper.{request.param}")


def test_values_are_placed_as_plain_text(words):
    assert squeezed("Sensitivity was 95.6% (717/750) (Own 2001)") in words
    assert squeezed(f"Value {ALL_AWKWARD}") in words


def test_tables_are_numbered_among_the_authors_own(words):
    assert squeezed("compare Table 1 with Table 2, Figure 1") in words
    for caption in ("Table 1: Mine", "Table 2: Accuracy of each test", "Table 3: Mine too"):
        assert squeezed(caption) in words
    assert squeezed("Before Table 2") in words
    assert squeezed("After Table 3") in words
    assert squeezed("Caloric 717/750 95.6 (93.9 to 96.9)") in words


def test_what_is_not_placed_is_referred_to_the_full_report(words):
    assert squeezed("and Table S1 of the supplement, and read “Heading") in words
    assert squeezed("See also Table 2 of the full report and Table 2.") in words
    assert "?@" not in words


def test_placed_text_cites_in_the_manuscripts_style_and_keeps_its_own_targets(words, drafts):
    assert squeezed("Wilson intervals (Wilson 1927); see “Methods” and Figure 1.") in words
    assert squeezed("Probable Inference") in words
    assert 'href="#sec-methods-2"' in (drafts / "paper.html").read_text("utf-8")


def test_a_placed_item_says_that_its_data_are_simulated(words):
    assert squeezed("Table 2: Accuracy of each test. The data are simulated.") in words
    assert words.count(squeezed("The data are simulated.")) == 3


def test_a_placed_item_takes_the_authors_caption(words):
    assert squeezed("Table 4: My own words (Own 2001). The data are simulated. Spare") in words


def test_a_placed_item_takes_the_authors_width(drafts):
    word = docx.Document(drafts / "paper.docx")
    assert word.inline_shapes[0].width.mm == pytest.approx(50, abs=0.1)
    assert word.tables[-1]._tbl.xpath("w:tblPr/w:tblW/@w:w") == ["2500"]
    assert web_page(drafts / "paper.html").xpath("//img/@style") == ["width:14.2rem"]


def test_word_has_every_style_that_the_placed_blocks_use(drafts):
    word = docx.Document(drafts / "paper.docx")
    used = set(word.element.xpath("//w:pStyle/@w:val"))
    assert "TableText" in used
    assert used <= {style.style_id for style in word.styles}


def test_the_manuscript_keeps_its_title(words):
    assert words.startswith(squeezed("My own title"))


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("{{< vestibstats table acuracy >}}", "no table named 'acuracy'. Did you mean 'accuracy'"),
        ("It is {{< vestibstats value od >}}.", "no value named 'od'. Did you mean 'odd'"),
        ("{{< vestibstats tabel accuracy >}}", "Did you mean 'table'"),
        ("See {{< vestibstats figure scatter >}} here.", "a line of its own"),
        ("{{< vestibstats figure scatter widht=3in >}}", "no option `widht`. It takes `caption`"),
        ("{{< vestibstats figure scatter width=wide >}}", "such as 80%"),
        ("It is {{< vestibstats value odd digits=2 >}}.", "no option `digits`"),
    ],
)
def test_a_mistake_fails_the_render_with_advice(awkward_bundle, tmp_path, source, advice):
    run = quarto_render(project(tmp_path, awkward_bundle, source), "--to", "docx")
    assert run.returncode != 0
    assert advice in run.stderr
    assert not list(tmp_path.rglob("paper.docx"))
