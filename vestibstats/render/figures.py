"""Figures as files: PDF and SVG, which are vectors, and PNG."""

from pathlib import Path
from typing import Any

import matplotlib
import plotnine as p9
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from plotnine.composition import Compose

from vestibstats.render.document import SIMULATED_MARK

DPI = 400
# Without dates and random identifiers, the same figure gives the same bytes.
OPTIONS: dict[str, dict[str, Any]] = {
    # Harder compression takes half as long again, and saves only an eighth of the size.
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}
# Journals refuse matplotlib's default Type 3 fonts.
SETTINGS = {"svg.hashsalt": "vestibstats", "pdf.fonttype": 42}
MARK_INCHES = 0.12  # the height of the strip, under the plot, that marks simulated data


def write_figure(
    plot: p9.ggplot | Compose, folder: Path, name: str, font: str | None, simulated: bool
) -> None:
    drawn = (plot + p9.theme(dpi=DPI)).draw()
    area = None
    if simulated:
        width, height = drawn.get_size_inches()
        area = Bbox.from_extents(0, -MARK_INCHES, width, height)
        corner = (1 - 0.04 / width, (0.03 - MARK_INCHES) / height)
        look = {"ha": "right", "size": 6.5, "style": "italic", "color": "#555555"}
        drawn.text(*corner, SIMULATED_MARK, **look)
    if font in get_font_names():
        # Not through the theme, where it would bring back the text that a figure has blanked.
        for words in drawn.findobj(Text):
            words.set_fontfamily([font, "DejaVu Sans"])
    with matplotlib.rc_context(SETTINGS):  # type: ignore[arg-type]
        for suffix, options in OPTIONS.items():
            path = folder / f"{name}.{suffix}"
            drawn.savefig(path, dpi=DPI, bbox_inches=area, **options)
            # The layout takes most of the time, and the first file has settled it.
            drawn.set_layout_engine(None)
