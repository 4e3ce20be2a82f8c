"""Diagrams of boxes and arrows. Lengths are inches, from the top left of a double-column figure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from vestibstats import units
from vestibstats.render.document import WIDTH_INCHES, Figure
from vestibstats.report.figures import theme

WIDTH = WIDTH_INCHES["double"]
GAP = 0.26  # room for an arrow
LINE_HEIGHT = 0.15
PADDING = 0.06
EDGE = 0.02  # keeps the outermost borders whole
ARROW_HEAD = 0.07
MOST_LETTERS_AN_INCH = 30
WHITE, SHADED = "#FFFFFF", "#F0F0F0"

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    """A bold title over plain lines, all of them plain text, wrapped to fit."""

    left: float
    top: float
    width: float
    title: str
    lines: Sequence[str] = ()
    fill: str = WHITE
    least_height: float = 0

    @cached_property
    def wrapped(self) -> list[tuple[str, str]]:
        """Each printed line with its weight."""
        parts = [(self.title, "bold"), *((line, "normal") for line in self.lines)]
        room = self.width - 2 * PADDING
        return [(line, weight) for words, weight in parts for line in _wrap(words, weight, room)]

    @property
    def height(self) -> float:
        return max(self.least_height, 2 * PADDING + LINE_HEIGHT * len(self.wrapped))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> float:
        return self.left + self.width / 2

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


def levelled(row: Sequence[Box]) -> list[Box]:
    """The same boxes, each as tall as the tallest."""
    return [replace(box, least_height=max(box.height for box in row)) for box in row]


def tally(name: str, count: float) -> str:
    return f"{name}:\N{NO-BREAK SPACE}{units.COUNT(count)}"


def down(upper: Box, lower: Box) -> list[Point]:
    """An arrow into the top of a lower box, with an elbow just above it if it lies to one side."""
    turn = lower.top - GAP * 0.6
    return [
        (upper.centre, upper.bottom),
        (upper.centre, turn),
        (lower.centre, turn),
        (lower.centre, lower.top),
    ]


def box_figure(
    name: str, caption: str, alt: str, boxes: Sequence[Box], arrows: Sequence[Sequence[Point]]
) -> Figure:
    """Each arrow is a path of points with a head at the last."""
    height = max(box.bottom for box in boxes)

    def plot() -> p9.ggplot:
        frames = pd.DataFrame(
            [(box.left, box.right, -box.bottom, -box.top, box.fill) for box in boxes],
            columns=["xmin", "xmax", "ymin", "ymax", "fill"],
        )
        words = pd.DataFrame(
            [
                (box.centre, -box.top - PADDING - LINE_HEIGHT * (place + 0.76), line, weight)
                for box in boxes
                for place, (line, weight) in enumerate(box.wrapped)
            ],
            columns=["x", "y", "label", "weight"],
        )
        shafts = pd.DataFrame(
            [(x, -y, u, -v) for path in arrows for (x, y), (u, v) in pairwise(path)],
            columns=["x", "y", "xend", "yend"],
        )
        heads = pd.DataFrame(
            [(x, -y, place) for place, path in enumerate(arrows) for x, y in _head(*path[-2:])],
            columns=["x", "y", "arrow"],
        )
        corners = p9.aes(xmin="xmin", xmax="xmax", ymin="ymin", ymax="ymax", fill="fill")
        return (
            p9.ggplot()
            + p9.geom_segment(p9.aes("x", "y", xend="xend", yend="yend"), shafts, size=0.4)
            + p9.geom_rect(corners, frames, color="black", size=0.35)
            + p9.geom_polygon(p9.aes("x", "y", group="arrow"), heads, fill="black")
            + p9.geom_text(
                p9.aes("x", "y", label="label", fontweight="weight"),
                words,
                size=theme.TEXT_SIZE,
                va="baseline",
            )
            + p9.scale_fill_identity()
            + p9.coord_cartesian((-EDGE, WIDTH + EDGE), (-height - EDGE, EDGE), expand=False)
            + p9.theme_void()
            + p9.theme(plot_margin=0, plot_background=p9.element_rect(fill=WHITE, color=WHITE))
        )

    return Figure(name, caption, alt, plot, height_inches=height + 2 * EDGE)


def _head(start: Point, tip: Point) -> list[Point]:
    along = np.subtract(tip, start)
    along *= ARROW_HEAD / np.hypot(*along)
    across = 0.4 * np.array([-along[1], along[0]])
    return [tip, tuple(tip - along + across), tuple(tip - along - across)]


def _wrap(words: str, weight: str, room: float) -> list[str]:
    """The longest lines that fit, by the font's own widths. No word runs over two lines."""
    font = FontProperties(size=theme.TEXT_SIZE, weight=weight)

    def fits(line: str) -> bool:
        points = text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
        return bool(points / 72 <= room)

    def pieces(word: str) -> list[str]:
        """A word that is wider than the box parts at its no-break spaces, or loses its middle."""
        if fits(word):
            return [word]
        if word.split() != [word]:
            return [piece for part in word.split() for piece in pieces(part)]
        halves = range(min(len(word) // 2, round(room * MOST_LETTERS_AN_INCH)), 0, -1)
        return [next(filter(fits, (theme.shortened(word, half) for half in halves)), "…")]

    lines: list[str] = []
    for piece in (own for word in re.split(r"[ \t\r\n]", words) for own in pieces(word)):
        if lines and fits(longer := f"{lines[-1]} {piece}"):
            lines[-1] = longer
        else:
            lines.append(piece)
    return [theme.label(line.strip(), len(line) + 1) for line in lines]
