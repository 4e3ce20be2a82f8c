"""Heat maps of a coefficient between tests, hatched where it is not estimable."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotnine as p9

from vestibstats import units
from vestibstats.render.document import WIDTH_INCHES, Figure
from vestibstats.report.figures import theme

# Diagonal strokes across a cell of side one: x, y, x end, y end.
HATCH = pd.DataFrame(
    [(-0.5, -0.5, 0.5, 0.5), (-0.5, 0, 0, 0.5), (0, -0.5, 0.5, 0)],
    columns=["left", "bottom", "right", "top"],
)
HALF_NAME = 14
LETTER_INCHES = 0.068
# The narrowest cells that hold "−0.31" in the usual size, in the small size, and as "−.31".
ROOMY, NARROW, NARROWEST = 0.36, 0.3, 0.225


def heat_map(
    name: str,
    caption: str,
    alt: str,
    tests: Sequence[str],
    panels: Mapping[str, Mapping[tuple[str, str], float]],
    columns: int,
) -> Figure:
    """Each panel gives a value from −1 to 1 for each pair, the earlier test first.

    There are `columns` panels in a row, or fewer if their numbers would not fit.
    """
    numbered = max(map(len, tests)) > 12
    places = [str(number) for number in range(1, len(tests) + 1)]
    names = [theme.shortened(test, HALF_NAME) for test in tests]
    across = places if numbered else names
    down = [f"{at}. {name}" for at, name in enumerate(names, start=1)] if numbered else names
    room = (WIDTH_INCHES["double"] - 0.3 - LETTER_INCHES * max(map(len, down))) / (len(tests) - 1)
    columns = max(1, min(columns, int(room / NARROWEST)))
    cell_inches = room / columns
    top = 0 if numbered else 1  # the first test has no cell of its own, but its number needs a key
    rows_of_panels = -(-len(panels) // columns)
    longest = LETTER_INCHES * max(map(len, across))
    turned = not numbered and longest > 0.8 * cell_inches
    height = 0.2 + (longest if turned else 0.15)
    height += rows_of_panels * (0.3 + 0.22 * (len(tests) - top))

    def plot() -> p9.ggplot:
        cells = pd.DataFrame(
            [
                (index, tests.index(first), -tests.index(second), value)
                for index, values in enumerate(panels.values())
                for (first, second), value in values.items()
            ],
            columns=["panel", "x", "y", "value"],
        )
        known = cells.dropna()
        known["shown"] = known["value"].map(units.COEFFICIENT)
        if cell_inches < NARROW:
            known["shown"] = [own.replace("0.", ".", 1) for own in known["shown"]]
        known["ink"] = known["value"].abs().gt(0.7).map({True: "white", False: "black"})
        hatch = cells[cells["value"].isna()].merge(HATCH, how="cross")
        titles = [theme.label(title, 90 // columns) for title in panels]
        drawn = p9.ggplot(cells, p9.aes("x", "y")) + p9.geom_tile(
            p9.aes(fill="value"), width=1, height=1, color=theme.GREY, size=0.3
        )
        if len(hatch):
            strokes = p9.aes("x + left", "y + bottom", xend="x + right", yend="y + top")
            drawn += p9.geom_segment(strokes, hatch, color=theme.GREY, size=0.3)
        if len(known) and cell_inches >= NARROWEST:
            size = 7 if cell_inches >= ROOMY else 6
            drawn += p9.geom_text(p9.aes(label="shown", color="ink"), known, size=size)
        return (
            drawn
            + p9.facet_wrap("panel", ncol=columns, labeller=lambda index: titles[int(index)])
            + p9.scale_color_identity()
            + p9.scale_fill_gradient2(
                "#8C510A",
                "white",
                "#5E3C99",
                limits=(-1, 1),
                na_value="white",
                guide=None,
            )
            + p9.scale_x_continuous(
                breaks=list(range(len(tests) - 1)),
                labels=[theme.label(words, 99) for words in across[:-1]],
                expand=(0, 0.02),
            )
            + p9.scale_y_continuous(
                breaks=[-index for index in range(top, len(tests))],
                labels=[theme.label(words, 99) for words in down[top:]],
                limits=(0.5 - len(tests), 0.5 - top),
                expand=(0, 0.02),
            )
            + p9.labs(x="", y="")
            + theme.journal_theme()
            + p9.theme(
                axis_text_x=p9.element_text(rotation=90 if turned else 0),
                axis_ticks=p9.element_blank(),
                panel_border=p9.element_blank(),
                panel_grid_major=p9.element_blank(),
                panel_spacing_y=0.02,
                strip_text=p9.element_text(size=theme.TEXT_SIZE),
            )
        )

    return Figure(name, caption, alt, plot, height_inches=min(height, 8.0))
