import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vestibstats.render.columns import TEXT_WIDTH_POINTS, as_number, lay_out, width_of
from vestibstats.render.document import Table

INTERVAL = "95.6 (93.9 to 96.9)"
CELLS = st.sampled_from(
    [INTERVAL, "7", "<0.001", "", "not estimable", "a long label " * 9, "x" * 90]
)


def table(rows, text_columns=1):
    return Table("t", "Caption", ["Heading"] * len(rows[0]), rows, text_columns=text_columns)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(1, 21).flatmap(lambda n: st.lists(st.tuples(*[CELLS] * n), min_size=1, max_size=3))
)
def test_any_table_fills_the_page_and_never_breaks_inside_an_interval(rows):
    layout = lay_out(table(rows))
    total = sum(column.width for column in layout.columns) * layout.size_points
    assert total == pytest.approx(TEXT_WIDTH_POINTS)
    for position, column in enumerate(layout.columns[1:], 1):
        if any(row[position] == INTERVAL for row in rows):
            assert column.width > width_of("(93.9 to 96.9)")


def test_labels_wrap_before_numbers_do():
    layout = lay_out(table([["a long label " * 9, *[INTERVAL] * 4]]))
    assert all(column.width > width_of(INTERVAL) for column in layout.columns[1:])


def test_a_column_of_item_numbers_stays_narrow():
    layout = lay_out(table([["12a", "a long sentence " * 9, "another one " * 9]], text_columns=3))
    assert layout.columns[0].width < layout.columns[1].width / 4


def test_only_like_numbers_are_lined_up():
    layout = lay_out(table([["a", INTERVAL, INTERVAL], ["b", "100.0 (9.0 to 100.0)", "5,825"]]))
    assert layout.columns[1].numbers[0] == width_of("100")
    assert layout.columns[2].numbers is None


@pytest.mark.parametrize("cell", ["[6-7)", "1. a", "- a", "not estimable", ""])
def test_words_are_not_taken_for_numbers(cell):
    assert as_number(cell) is None
