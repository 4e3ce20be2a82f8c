"""Tables, callouts and listings in HTML. extension/blocks.css styles them."""

from html import escape

from vestibstats.render.columns import Column, as_number, lay_out, width_of
from vestibstats.render.document import Callout, Listing, Table
from vestibstats.render.markup import Markup, Prose, indents, is_heading, printable

DIGIT_EMS = 0.5


def table(table: Table) -> Markup:
    layout = lay_out(table)
    columns = layout.columns
    markup: Markup = [
        f'<div class="vs-table" style="--ems:{layout.unbroken_width:.0f}">',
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

    steps = indents(table)
    for at, row in enumerate(table.rows):
        if is_heading(table, at):
            opening = f'<tr class="vs-heading"><th scope="rowgroup" colspan="{len(columns)}">'
            markup.append(f"{'</tbody><tbody>' * (at > 0)}{opening}{_text(row[0])}</th></tr>")
            continue
        markup.append(f'<tr class="vs-indent-{steps[at]}">' if steps[at] else "<tr>")
        for position, (cell, column) in enumerate(zip(map(str.strip, row), columns, strict=True)):
            is_text = position < table.text_columns
            tag, scope = ("td", "") if position else ("th", ' scope="row"')
            kind = ("vs-text" if is_text else "vs-figures") + " vs-long" * (len(cell) > 24)
            markup.append(f'<{tag}{scope} class="{kind}">')
            if position in table.markdown_columns:
                markup.append(Prose(cell))
            else:
                markup.append(_text(cell) if is_text else _figures(cell, column))
            markup.append(f"</{tag}>")
        markup.append("</tr>")
    markup.append("</tbody></table></div>")
    for note in table.notes:
        markup += ['<div class="vs-note">', Prose(note), "</div>"]
    return [*markup, "</div>"]


def callout(callout: Callout) -> Markup:
    opening = f'<div class="vs-callout vs-{callout.kind}-callout" role="note">'
    title: Markup = ['<div class="vs-callout-title">', Prose(callout.title), "</div>"]
    return [opening, *title, Prose(callout.body), "</div>"]


def listing(listing: Listing) -> Markup:
    return [f'<pre class="vs-listing"><code>{_text(listing.content)}</code></pre>']


def _text(words: str) -> str:
    # Quarto looks for shortcodes in raw markup too.
    return escape(printable(words)).replace("{", "&#123;")


def _figures(cell: str, column: Column) -> str:
    """Padded on both sides to the column's widest number, so that the units digits line up."""
    number = as_number(cell)
    if not number:
        return _text(cell)
    parts = filter(None, [number.whole + number.rest, number.interval.strip()])
    shown = " ".join(f'<span class="vs-number">{_text(part)}</span>' for part in parts)
    if not column.numbers:
        return shown
    before = (column.numbers[0] - width_of(number.whole)) / DIGIT_EMS
    style = f"--width:{sum(column.numbers) / DIGIT_EMS:.1f}ch;--before:{before:.1f}ch"
    return f'<span class="vs-aligned" style="{style}">{shown}</span>'
