import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.publish.samples import INTERVAL
from vestibstats.render.cells import Number
from vestibstats.render.columns import TEXT_WIDTH_POINTS, fit, width_of
from vestibstats.render.document import Table
from vestibstats.units import PERCENT

CELLS = st.sampled_from(
    [INTERVAL, Number(7), None, "", "not estimable", "a long label " * 9, "x" * 90]
)


def table(rows, text_columns=1):
    return Table(
        "t", "Caption", ["Heading"] * len(rows[0]), rows, text_columns=text_columns
    ).layout()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(1, 21).flatmap(lambda n: st.lists(st.tuples(*[CELLS] * n), min_size=1, max_size=3))
)
def test_any_table_fills_the_page_and_never_breaks_inside_an_interval(rows):
    layout = fit(table(rows))
    total = sum(column.width for column in layout.columns) * layout.size_points
    assert total == pytest.approx(TEXT_WIDTH_POINTS)
    for position, column in enumerate(layout.columns[1:], 1):
        if any(row[position] == INTERVAL for row in rows):
            assert column.width > width_of("(93.9 to 96.9)")


def test_labels_wrap_before_numbers_do():
    layout = fit(table([["a long label " * 9, *[INTERVAL] * 4]]))
    assert all(column.width > width_of("95.6 (93.9 to 96.9)") for column in layout.columns[1:])


def test_a_column_of_item_numbers_stays_narrow():
    layout = fit(table([["12a", "a long sentence " * 9, "another one " * 9]], text_columns=3))
    assert layout.columns[0].width < layout.columns[1].width / 4


def test_only_like_numbers_are_lined_up():
    layout = fit(
        table([["a", INTERVAL, INTERVAL], ["b", Number(1, PERCENT, 0.09, 1), Number(5825)]])
    )
    assert layout.columns[1].numbers[0] == width_of("100")
    assert layout.columns[2].numbers is None
