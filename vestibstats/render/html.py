"""Tables, callouts and listings in HTML. extension/blocks.css styles them."""

from html import escape

from vestibstats.render.cells import Markdown
from vestibstats.render.columns import Column, fit, width_of
from vestibstats.render.layout import Figures, Heading, Layout, Printed
from vestibstats.render.markup import CalloutKind, Markup, Prose, printable

DIGIT_EMS = 0.5
LONG_CELL_LETTERS = 24


def table(table: Layout) -> Markup:
    fitted = fit(table)
    columns = fitted.columns
    markup: Markup = [
        f'<div class="vs-table" style="--ems:{fitted.unbroken_width:.0f}">',
        '<div class="vs-scroll" tabindex="0">',
        '<table data-quarto-disable-processing="true"><thead>',
    ]
    if table.spanners:
        markup.append('<tr class="vs-spanners">')
        markup += [
            f'<th scope="colgroup" colspan="{span}"><span>{_text(words)}</span></th>'
            if words
            else f'<td colspan="{span}"></td>'
            for words, span in table.spanners
        ]
        markup.append("</tr>")
    markup.append("<tr>")
    for position, words in enumerate(table.header):
        kind = "vs-text" if position < table.text_columns else "vs-figures"
        markup.append(f'<th scope="col" class="{kind}">{_text(words)}</th>')
    markup.append("</tr></thead><tbody>")

    for at, line in enumerate(table.body):
        depth = f' style="--depth:{line.depth}"' if line.depth else ""
        if isinstance(line, Heading):
            if at:
                markup.append("</tbody><tbody>")
            opening = (
                f'<tr class="vs-heading"{depth}><th scope="rowgroup" colspan="{len(columns)}">'
            )
            markup.append(f"{opening}{_text(line.words)}</th></tr>")
            continue
        markup.append(f"<tr{depth}>")
        for position, (cell, column) in enumerate(zip(line.cells, columns, strict=True)):
            tag, scope = ("td", "") if position else ("th", ' scope="row"')
            kind = "vs-text" if position < table.text_columns else "vs-figures"
            shown = cell.source if isinstance(cell, Markdown) else cell
            if isinstance(shown, str) and len(shown) > LONG_CELL_LETTERS:
                kind += " vs-long"
            markup += [f'<{tag}{scope} class="{kind}">', _cell(cell, column), f"</{tag}>"]
        markup.append("</tr>")
    markup.append("</tbody></table></div>")
    for note in table.notes:
        markup += ['<div class="vs-note">', Prose(note), "</div>"]
    return [*markup, "</div>"]


def callout(title: str, body: str, kind: CalloutKind) -> Markup:
    opening = f'<div class="vs-callout vs-{kind}-callout" role="note">'
    return [
        f'{opening}<div class="vs-callout-title">',
        Prose(title),
        "</div>",
        Prose(body),
        "</div>",
    ]


def listing(content: str) -> Markup:
    return [f'<pre class="vs-listing"><code>{_text(content)}</code></pre>']


def _text(words: str) -> str:
    # Quarto looks for shortcodes in raw markup too.
    return escape(printable(words)).replace("{", "&#123;")


def _cell(cell: Printed, column: Column) -> str | Prose:
    if isinstance(cell, Markdown):
        return Prose(cell.source)
    return _figures(cell, column) if isinstance(cell, Figures) else _text(cell)


def _figures(number: Figures, column: Column) -> str:
    """Padded on both sides to the column's widest number, so that the units digits line up."""
    shown = " ".join(f'<span class="vs-number">{_text(part)}</span>' for part in number.parts)
    if not column.numbers:
        return shown
    before = (column.numbers[0] - width_of(number.whole)) / DIGIT_EMS
    style = f"--width:{sum(column.numbers) / DIGIT_EMS:.1f}ch;--before:{before:.1f}ch"
    return f'<span class="vs-aligned" style="{style}">{shown}</span>'
