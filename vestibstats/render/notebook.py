"""A table in a notebook, where there is no Quarto."""

from html import escape
from pathlib import Path

from vestibstats.render import html
from vestibstats.render.layout import Layout
from vestibstats.render.markup import Prose, plain

STYLES = Path(html.__file__).with_name("extension") / "blocks.css"


def table_html(caption: str, table: Layout) -> str:
    markup = [
        f'<style>{STYLES.read_text("utf-8")}</style><div class="vs-caption">',
        Prose(caption),
        "</div>",
        *html.table(table),
    ]
    pieces = (p if isinstance(p, str) else escape(plain(p.markdown, {})) for p in markup)
    # The classes stop Jupyter from reading text between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'
