"""Figures as files: PDF and SVG, which are vectors, and PNG."""

from pathlib import Path

import matplotlib
import plotnine as p9
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text

from vestibstats.render.document import Figure
from vestibstats.render.notebook import sized_plot

DPI = 400
# Without dates and random identifiers, the same figure gives the same bytes.
METADATA = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
# Journals refuse matplotlib's default Type 3 fonts.
SETTINGS = {"svg.hashsalt": "vestibstats", "pdf.fonttype": 42}


def write_figure(figure: Figure, folder: Path, font: str | None) -> None:
    drawn = (sized_plot(figure) + p9.theme(dpi=DPI)).draw()
    if font in get_font_names():
        # Not through the theme, where it would bring back the text that a figure has blanked.
        for words in drawn.findobj(Text):
            words.set_fontfamily([font, "DejaVu Sans"])
    with matplotlib.rc_context(SETTINGS):  # type: ignore[arg-type]
        for suffix, metadata in METADATA.items():
            drawn.savefig(folder / f"{figure.name}.{suffix}", dpi=DPI, metadata=metadata)
            # The layout takes most of the time, and the first file has settled it.
            drawn.set_layout_engine(None)
