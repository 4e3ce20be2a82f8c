from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from vestibstats.report.figures.boxes import Box, box_figure, down, tally
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.figures.heat_map import heat_map
from vestibstats.report.figures.scatter import Axis
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import RATES

LONG = "Video head impulse test of the left semicircular canal"


def panels(figure):
    drawn = figure.sized_plot().draw()
    drawn.draw_without_rendering()
    return drawn.axes


def overlap(texts):
    extents = [own.get_window_extent() for own in texts]
    return any(a.overlaps(b) for a, b in combinations(extents, 2))


def test_words_stay_whole_and_inside_their_box():
    lines = [LONG, tally("non-hypothyroid", 12345678), r"$\bad{$ " + "W" * 30]
    upper = Box(0, 0, 1.3, "Immunohistochemistry-negative", lines)
    lower = Box(0, upper.bottom + 0.3, 1.3, "Next")
    printed = " ".join(line for line, _ in upper.wrapped).split()
    assert {*LONG.split(), "non-hypothyroid:", "12,345,678"} <= set(printed)
    (axes,) = panels(box_figure("x", "", "", [upper, lower], [down(upper, lower)]))
    frames = [path.get_extents(axes.transData) for path in axes.collections[1].get_paths()]
    for line in (own.get_window_extent() for own in axes.texts):
        assert any(own.contains(*line.p0) and own.contains(*line.p1) for own in frames)


@pytest.mark.parametrize(("count", "name"), [(2, "T"), (7, "CALORIC"), (10, "CALORIC"), (10, LONG)])
def test_no_kappa_runs_into_the_next(count, name):
    tests = [f"{name}{number}" for number in range(count)]
    values = dict.fromkeys(combinations(tests, 2), -0.88)
    for axes in panels(heat_map("kappa", "", "", tests, dict.fromkeys("ABC", values), 3)):
        numbers = [own for own in axes.texts if own.get_text().endswith(".88")]
        assert len(numbers) == len(values) and not overlap(numbers)


def test_a_forest_plot_prints_its_numbers_clear_of_the_intervals():
    rows = [Row(Key(Family.METHOD, "b", own, versus="a"), -0.123, -0.456, 0.101) for own in RATES]
    for axes in panels(forest_figure("x", "", "", [Point(LONG, row) for row in rows], [0])):
        (words,) = [own for own in axes.texts if own.get_text() == "−12.3 (−45.6 to +10.1)"]
        assert words.get_window_extent().x0 > axes.transData.transform((10.1, 0))[0]


def test_a_skewed_variable_with_zeros_gets_a_logarithmic_axis():
    tsh = pd.read_csv("data/hypothyroid.csv")["TSH"].dropna().to_numpy()
    axis = Axis.fitting("TSH", tsh)
    options = axis.scale_options(tsh, 60)
    assert {"0", "1", "10", "100"} <= set(options["labels"])
    assert options["breaks"] == pytest.approx([axis.place(float(t)) for t in options["labels"]])


@pytest.mark.parametrize("values", [np.linspace(-3, 3), [0.0] * 9, [1000.0] * 9 + [1100.0]])
def test_other_variables_keep_a_linear_axis(values):
    assert Axis.fitting("x", np.asarray(values)).knee is None
