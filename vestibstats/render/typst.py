"""Tables, callouts and listings as calls to the functions of extension/blocks.typ."""

from vestibstats.render.columns import Column, as_number, lay_out, width_of
from vestibstats.render.document import Callout, Listing, Table
from vestibstats.render.markup import Markup, Prose, indents, is_heading, printable

# Typst measures this in the document's font, and so learns how far off our widths are.
SAMPLE = "Sensitivity of 95.6 (93.9 to 96.9)"

# The brace is among them because Quarto looks for shortcodes in raw markup too.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "{": r"\u{7b}"})


def table(table: Table) -> Markup:
    layout = lay_out(table)
    markup: Markup = [
        f"#vs-table(size: {layout.size_points:.2f}pt, short: {str(layout.short).lower()},",
        f" sample: ({_string(SAMPLE)}, {width_of(SAMPLE):.2f}),",
        f" text-columns: {table.text_columns},\n widths: (",
        *(f"{column.width:.2f}," for column in layout.columns),
        "),\n spanners: (",
        *(f"({_string(words)}, {span})," for words, span in table.spanners),
        "),\n header: (",
        *(f"{_string(words)}," for words in table.header),
        "),\n rows: (\n",
    ]
    steps = indents(table)
    for at, row in enumerate(table.rows):
        if is_heading(table, at):
            markup.append(f"(heading: {_string(row[0])}),\n")
            continue
        markup.append(f"(indent: {steps[at]}, cells: (")
        for position, (cell, column) in enumerate(
            zip(map(str.strip, row), layout.columns, strict=True)
        ):
            if position in table.markdown_columns:
                markup += ["[", Prose(cell), "],"]
            else:
                is_text = position < table.text_columns
                markup.append(f"{_string(cell) if is_text else _figures(cell, column)},")
        markup.append(")),\n")
    markup.append("), notes: (")
    for note in table.notes:
        markup += ["[", Prose(note), "],"]
    return [*markup, "))"]


def callout(callout: Callout) -> Markup:
    opening = f'#vs-callout("{callout.kind}", ['
    return [opening, Prose(callout.title), "], [", Prose(callout.body), "])"]


def listing(listing: Listing) -> Markup:
    return [f"#vs-listing({_string(listing.content)})"]


def _string(words: str) -> str:
    return f'"{printable(words).translate(_ESCAPES)}"'


def _figures(cell: str, column: Column) -> str:
    number = as_number(cell)
    if not number:
        return _string(cell)
    if column.numbers:
        return f"({_string(number.whole)}, {_string(number.rest + number.interval)})"
    return f"vs-broken({_string(number.whole + number.rest)}, {_string(number.interval.strip())})"
