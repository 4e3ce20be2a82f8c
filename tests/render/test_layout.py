from math import inf, nan

import pytest

from tests.publish.samples import accuracy_table, awkward_report
from vestibstats.render.cells import Fraction, Number, Tally
from vestibstats.render.document import Table
from vestibstats.render.layout import Figures, Heading, printed
from vestibstats.units import P_VALUE, PERCENT, POINTS, RATIO


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (Number(0.956, PERCENT, 0.939, 0.969), "95.6 (93.9 to 96.9)"),
        (Number(-0.057, POINTS, -0.08, 0.01), "−5.7 (−8.0 to +1.0)"),
        (Number(inf, RATIO, 3.2, inf), "∞ (3.20 to ∞)"),
        (Number(1e-9, P_VALUE), "<0.001"),
        (Number(nan, PERCENT, 0, 1), "not estimable"),
        (Fraction(5001, 5825), "5,001/5,825"),
        (Tally(717, 750), "717 (95.6%)"),
        (Tally(0, 0), "0"),
        (None, "–"),
    ],
)
def test_a_cell_prints_in_its_unit(cell, words):
    assert str(printed(cell)) == words


def test_text_is_never_taken_for_a_number():
    assert printed("95.6 (93.9 to 96.9)") == "95.6 (93.9 to 96.9)"
    assert printed(Number(0.956, PERCENT)) == Figures("95", ".6")


def test_groups_set_their_rows_in():
    heading, *lines = accuracy_table().layout().body
    assert heading == Heading(0, "First run")
    assert [(line.cells[0], line.depth) for line in lines] == [
        ("Caloric", 1),
        ("Gaze", 1),
        ("Lying down", 2),
    ]


def test_a_row_wider_than_its_header_is_refused():
    with pytest.raises(ValueError, match="2 cells under 1 headers"):
        Table("t", "", ["a"], [["a", "b"]]).layout()


def test_tables_are_found_by_alias_and_among_the_extras():
    tables = awkward_report().tables()
    assert list(tables) == ["accuracy", "awkward", "long", "spare", "headline"]
    assert tables["headline"] == tables["accuracy"]
    assert tables["spare"].caption == "In neither document. The data are simulated."
