"""Tables, callouts and listings as calls to the functions of extension/blocks.typ."""

from vestibstats.render.cells import Markdown
from vestibstats.render.columns import Column, fit, width_of
from vestibstats.render.layout import Figures, Heading, Layout, Printed
from vestibstats.render.markup import CalloutKind, Markup, Prose, printable

# Typst measures this in the document's font, and so learns how far off our widths are.
SAMPLE = "Sensitivity of 95.6 (93.9 to 96.9)"

# The brace is among them because Quarto looks for shortcodes in raw markup too.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "{": r"\u{7b}"})


def table(table: Layout) -> Markup:
    fitted = fit(table)
    markup: Markup = [
        f"#vs-table(size: {fitted.size_points:.2f}pt, short: {str(fitted.short).lower()},",
        f" sample: ({_string(SAMPLE)}, {width_of(SAMPLE):.2f}),",
        f" text-columns: {table.text_columns},\n widths: (",
        *(f"{column.width:.2f}," for column in fitted.columns),
        "),\n spanners: (",
        *(f"({_string(words)}, {span})," for words, span in table.spanners),
        "),\n header: (",
        *(f"{_string(words)}," for words in table.header),
        "),\n rows: (\n",
    ]
    for line in table.body:
        if isinstance(line, Heading):
            markup.append(f"(depth: {line.depth}, heading: {_string(line.words)}),\n")
            continue
        markup.append(f"(depth: {line.depth}, cells: (")
        for cell, column in zip(line.cells, fitted.columns, strict=True):
            markup += [*_cell(cell, column), ","]
        markup.append(")),\n")
    markup.append("), notes: (")
    for note in table.notes:
        markup += ["[", Prose(note), "],"]
    return [*markup, "))"]


def callout(title: str, body: str, kind: CalloutKind) -> Markup:
    return [f'#vs-callout("{kind}", [', Prose(title), "], [", Prose(body), "])"]


def listing(content: str) -> Markup:
    return [f"#vs-listing({_string(content)})"]


def _string(words: str) -> str:
    return f'"{printable(words).translate(_ESCAPES)}"'


def _cell(cell: Printed, column: Column) -> Markup:
    if isinstance(cell, Markdown):
        return ["[", Prose(cell.source), "]"]
    if not isinstance(cell, Figures):
        return [_string(cell)]
    if column.numbers:
        return [f"({_string(cell.whole)}, {_string(cell.tail)})"]
    return [f"vs-broken({', '.join(map(_string, cell.parts))})"]
