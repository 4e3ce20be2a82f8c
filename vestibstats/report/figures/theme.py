"""The look of every figure. Colour never carries a meaning alone: pair it with shape or line."""

from textwrap import fill

from plotnine import element_blank, element_line, element_rect, element_text, theme, theme_bw

from vestibstats.results import calls

# From Okabe and Ito's colour-blind-safe set. In one report, a colour means one thing.
BLUE, ORANGE, SKY, GREEN, PINK = "#0072B2", "#E69F00", "#56B4E9", "#009E73", "#CC79A7"
CASES, NON_CASES, UNLABELLED = "#D55E00", "#595959", "#BDBDBD"
# Models that share a colour are never in one study.
_OF_MODEL = {
    calls.STACKED: BLUE,
    calls.EXTENDED: BLUE,
    calls.LOGISTIC: ORANGE,
    calls.tuned_name(calls.LOGISTIC): ORANGE,
    calls.BEST_TEST: GREEN,
    calls.tuned_name("random-forest"): GREEN,
    calls.RUN1: SKY,
    calls.tuned_name("svm"): SKY,
    calls.RUN2: PINK,
    calls.PCONF: PINK,
}
COLOURS = [BLUE, ORANGE, GREEN, PINK, SKY, "#000000"]  # for lines that are not models
SHAPES = ["o", "^", "s", "D", "v", "P", "X"]
LINES = ["solid", "dashed", "dotted", "dashdot"]
GREY, FAINT = "#8C8C8C", "#C8C8C8"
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
        plot_title=element_text(size=TEXT_SIZE + 2, weight="bold", ha="left"),
        strip_background=element_blank(),
        strip_text=element_text(size=TEXT_SIZE + 1, weight="bold"),
    )


def legend_inside(x: float, y: float) -> theme:
    """With its lower right corner at this point of the panel."""
    return theme(
        legend_position=(x, y),
        legend_justification=(x, y),
        legend_background=element_blank(),
        legend_direction="vertical",
        legend_key_height=9,
        legend_key_spacing_y=0,
        legend_text=element_text(size=TEXT_SIZE - 1),
    )


def colour_of(model: str) -> str:
    return _OF_MODEL.get(model, "#000000")


def label(words: str, width: int = 28) -> str:
    """Users' text for a figure: wrapped, and never read as matplotlib's mathematics."""
    return fill(words, width, break_long_words=False, break_on_hyphens=False).replace("$", r"\$")


def shortened(name: str, half: int) -> str:
    """Without its middle, since long names tend to differ at their ends."""
    return name if len(name) <= 2 * half + 1 else f"{name[:half]}…{name[-half:]}"
