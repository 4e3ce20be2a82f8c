"""Tables and figures in a notebook, where there is no Quarto."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from vestibstats.render import html
from vestibstats.render.document import WIDTH_INCHES, Figure, Table
from vestibstats.render.markup import Prose, plain

if TYPE_CHECKING:
    from plotnine import ggplot

STYLES = Path(html.__file__).with_name("extension") / "blocks.css"


def table_html(table: Table) -> str:
    markup = [
        f'<style>{STYLES.read_text("utf-8")}</style><div class="vs-caption">',
        Prose(table.caption),
        "</div>",
        *html.table(table),
    ]
    pieces = (p if isinstance(p, str) else escape(plain(p.markdown, {})) for p in markup)
    # The classes stop Jupyter from reading text between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


def sized_plot(figure: Figure) -> "ggplot":
    """The figure at the size that it has in the report."""
    from plotnine import theme

    return figure.plot() + theme(figure_size=(WIDTH_INCHES[figure.width], figure.height_inches))
