"""Figures as files: PDF and SVG, which are vectors, and PNG."""

from pathlib import Path

import matplotlib
import plotnine as p9
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from vestibstats.render.document import SIMULATED_MARK, Figure

DPI = 400
# Without dates and random identifiers, the same figure gives the same bytes.
METADATA = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
# Journals refuse matplotlib's default Type 3 fonts.
SETTINGS = {"svg.hashsalt": "vestibstats", "pdf.fonttype": 42}
MARK_INCHES = 0.12  # the height of the strip, under the plot, that marks simulated data


def write_figure(figure: Figure, folder: Path, font: str | None, simulated: bool) -> None:
    drawn = (figure.sized_plot() + p9.theme(dpi=DPI)).draw()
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
        for suffix, metadata in METADATA.items():
            path = folder / f"{figure.name}.{suffix}"
            drawn.savefig(path, dpi=DPI, metadata=metadata, bbox_inches=area)
            # The layout takes most of the time, and the first file has settled it.
            drawn.set_layout_engine(None)
