"""A grid of the commonest combinations of missing tests."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotnine as p9

from vestibstats.render.document import Figure
from vestibstats.report.figures import theme

HALF_NAME = 18
FILLS = {"Recorded": "#E8E8E8", "Missing": "#000000"}


def pattern_grid(
    caption: str,
    alt: str,
    taken: Mapping[str, Sequence[bool]],
    sizes: Mapping[str, Sequence[str]],
) -> Figure:
    """A column for each combination: a mark for each test, above the size of each group."""
    names = [theme.label(theme.shortened(name, HALF_NAME), 99) for name in (*taken, *sizes)]

    def plot() -> p9.ggplot:
        marks = [
            (x, -y, "Recorded" if own else "Missing")
            for y, line in enumerate(taken.values())
            for x, own in enumerate(line)
        ]
        counts = [
            (x, -y, own)
            for y, line in enumerate(sizes.values(), start=len(taken))
            for x, own in enumerate(line)
        ]
        tiles, numbers = (pd.DataFrame(own, columns=["x", "y", "own"]) for own in (marks, counts))
        return (
            p9.ggplot(mapping=p9.aes("x", "y"))
            + p9.geom_tile(p9.aes(fill="own"), tiles, width=0.9, height=0.75)
            + p9.geom_text(p9.aes(label="own"), numbers, size=theme.TEXT_SIZE - 1)
            + p9.scale_fill_manual(FILLS)
            + p9.scale_y_continuous(
                breaks=[-y for y in range(len(names))], labels=names, expand=(0, 0.4)
            )
            + theme.journal_theme()
            + p9.theme(
                axis_text_x=p9.element_blank(),
                axis_ticks=p9.element_blank(),
                axis_title=p9.element_blank(),
                panel_border=p9.element_blank(),
                panel_grid_major=p9.element_blank(),
                legend_key_size=10,
                legend_position="right",
            )
        )

    return Figure("patterns", caption, alt, plot, height_inches=0.3 + 0.18 * len(names))
