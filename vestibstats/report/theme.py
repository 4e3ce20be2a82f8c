"""The look of every figure. Colour never carries a meaning alone: pair it with shape or line."""

from textwrap import fill

from plotnine import element_blank, element_line, element_rect, element_text, theme, theme_bw

# From Okabe and Ito's colour-blind-safe set, ordered so that neighbours differ in grey as well.
COLOURS = ["#0072B2", "#E69F00", "#000000", "#56B4E9", "#D55E00", "#009E73", "#CC79A7"]
SHAPES = ["o", "^", "s", "D", "v", "P", "X"]
LINES = ["solid", "dashed", "dotted", "dashdot"]
GREY = "#8C8C8C"
TEXT_SIZE = 8


def journal_theme() -> theme:
    return theme_bw(base_size=TEXT_SIZE + 1) + theme(
        axis_text=element_text(size=TEXT_SIZE, color="black"),
        legend_key=element_blank(),
        legend_position="bottom",
        legend_text=element_text(size=TEXT_SIZE),
        legend_title=element_blank(),
        panel_border=element_rect(color="#666666", size=0.5),
        panel_grid_major=element_line(color="#E8E8E8", size=0.4),
        panel_grid_minor=element_blank(),
        strip_background=element_blank(),
        strip_text=element_text(size=TEXT_SIZE + 1, weight="bold"),
    )


def label(words: str, width: int = 28) -> str:
    """Users' text for a figure: wrapped, and never read as matplotlib's mathematics."""
    return fill(words, width).replace("$", r"\$")


def shortened(name: str, half: int) -> str:
    """Without its middle, since long names tend to differ at their ends."""
    return name if len(name) <= 2 * half + 1 else f"{name[:half]}…{name[-half:]}"
