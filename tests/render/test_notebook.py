import lxml.html

from tests.publish.samples import ALL_AWKWARD, AWKWARD, accuracy_table, scatter
from vestibstats.render.document import Figure, Table, text


def test_a_table_shows_its_spanners_and_notes():
    shown = lxml.html.fromstring(accuracy_table()._repr_html_())
    assert shown.xpath("//th[@colspan=2]//text()") == ["Sensitivity", "Specificity"]
    assert "Wilson intervals; see section “methods” and figure “scatter”." in shown.text_content()


def test_awkward_text_stays_text():
    table = Table("t", text(ALL_AWKWARD), ["a", "b"], [[words, "1"] for words in AWKWARD])
    shown = lxml.html.fromstring(table._repr_html_())
    assert shown.find_class("vs-caption")[0].text_content() == ALL_AWKWARD
    assert [cell.text_content() for cell in shown.xpath("//tbody//th")] == AWKWARD


def test_a_plot_has_the_size_of_its_figure():
    plot = Figure("f", "Caption", "Alt", lambda: scatter() | scatter(), "single", 2).sized_plot()
    assert list(plot.draw().get_size_inches()) == [3.5, 2]
