"""Tables, callouts and listings in Word's own XML.

The formatting is direct, so that it survives in a manuscript with other styles than ours.
"""

from xml.sax.saxutils import escape

from vestibstats.render.cells import Markdown
from vestibstats.render.columns import (
    INDENT,
    PADDING,
    TEXT_WIDTH_POINTS,
    Column,
    Fit,
    fit,
    width_of,
)
from vestibstats.render.layout import Figures, Heading, Layout
from vestibstats.render.markup import CalloutKind, Markup, Prose, printable

TWIPS = 20  # in a point
# Word cannot be asked how wide its font is, and many are this much wider than Times.
SLACK = 1.1
FULL_WIDTH = 5000  # in fiftieths of a per cent
CALLOUT_COLOURS = {"note": ("0072B2", "F0F6FA"), "warning": ("B45309", "FDF6EC")}
ROW = "<w:tr><w:trPr><w:cantSplit/></w:trPr>"
HEADER_ROW = "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>"  # repeated on each page
AT_FOOT = '<w:vAlign w:val="bottom"/>'
# Word joins tables that touch, and has no setting for the space below one.
GAP = '<w:p><w:pPr><w:spacing w:after="0" w:line="160" w:lineRule="exact"/></w:pPr></w:p>'


def table(table: Layout) -> Markup:
    fitted = fit(table, TEXT_WIDTH_POINTS / SLACK)
    twips = [round(SLACK * column.width * fitted.size_points * TWIPS) for column in fitted.columns]
    margin = round(PADDING / 2 * fitted.size_points * TWIPS)
    borders = _rule("top", 8) + _rule("bottom", 8)
    markup: Markup = [_declared("Table Text"), _opening(twips, borders, margin)]

    def cell(first: int, span: int = 1, look: str = "") -> str:
        share = round(FULL_WIDTH * sum(twips[first : first + span]) / sum(twips))
        merged = f'<w:gridSpan w:val="{span}"/>' if span > 1 else ""
        return f'<w:tc><w:tcPr><w:tcW w:w="{share}" w:type="pct"/>{merged}{look}</w:tcPr>'

    def title(words: str, centred: bool, ruled: bool = False, indent: float = 0) -> str:
        shown = _paragraph(
            words, fitted, centred=centred, bold=True, keep=True, ruled=ruled, indent=indent
        )
        return f"{shown}</w:tc>"

    if table.spanners:
        markup.append(HEADER_ROW)
        first = 0
        for words, span in table.spanners:
            markup += [cell(first, span, AT_FOOT), title(words, True, ruled=bool(words))]
            first += span
        markup.append("</w:tr>")
    markup.append(HEADER_ROW)
    for position, words in enumerate(table.header):
        markup.append(
            cell(position, 1, f"<w:tcBorders>{_rule('bottom', 4)}</w:tcBorders>{AT_FOOT}")
        )
        markup.append(title(words, position >= table.text_columns))
    markup.append("</w:tr>")

    for at, line in enumerate(table.body, 1):
        indent = INDENT * line.depth
        if isinstance(line, Heading):
            markup += [ROW, cell(0, len(twips)), title(line.words, False, indent=indent), "</w:tr>"]
            continue
        keep = bool(table.notes) if at == len(table.body) else fitted.short
        markup.append(ROW)
        for position, (content, column) in enumerate(zip(line.cells, fitted.columns, strict=True)):
            markup.append(cell(position))
            if isinstance(content, Markdown):
                # A cell must hold a paragraph, and Pandoc writes none for empty text.
                markup.append(Prose(content.source.strip() or "&nbsp;", "Table Text"))
            elif position < table.text_columns:
                step = 0 if position else indent
                markup.append(_paragraph(str(content), fitted, indent=step, keep=keep))
            else:
                markup.append(_centred(content, column, fitted, keep))
            markup.append("</w:tc>")
        markup.append("</w:tr>")
    return [*markup, "</w:tbl>", *(Prose(note, "Table Note") for note in table.notes), GAP]


def callout(title: str, body: str, kind: CalloutKind) -> Markup:
    edge, fill = CALLOUT_COLOURS[kind]
    return [
        _opening([TEXT_WIDTH_POINTS * TWIPS], _rule("left", 18, edge), 140),
        f'<w:tr><w:tc><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{fill}"/></w:tcPr>',
        Prose(f"**{title}**", "Callout Title"),
        Prose(body, "Callout Text"),
        f"</w:tc></w:tr></w:tbl>{GAP}",
    ]


def listing(content: str) -> Markup:
    font = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>'
    style = '<w:pStyle w:val="Listing"/><w:spacing w:before="0" w:after="0"/>'
    look = f'{font}<w:sz w:val="16"/>'
    runs = [_run(line, look) for line in content.splitlines()]
    return [_declared("Listing"), *(f"<w:p><w:pPr>{style}</w:pPr>{run}</w:p>" for run in runs), GAP]


def _declared(style: str) -> Prose:
    """Has Pandoc add a style that a manuscript lacks; LibreOffice would take the table apart."""
    return Prose("", style)


def _rule(side: str, eighths: int, colour: str = "000000", space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour}"/>'


def _opening(twips: list[int], borders: str, margin: int) -> str:
    margins = "".join(f'<w:{side} w:w="{margin}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{FULL_WIDTH}" w:type="pct"/>'
        f"<w:tblBorders>{borders}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar>"
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    )


def _run(words: str, look: str) -> str:
    # Quarto looks for shortcodes in raw markup too.
    safe = escape(printable(words), {"{": "&#123;"})
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{safe}</w:t></w:r>'


def _paragraph(
    words: str,
    fitted: Fit,
    *,
    keep: bool,
    centred: bool = False,
    bold: bool = False,
    ruled: bool = False,
    indent: float = 0,
) -> str:
    look = ("<w:b/>" if bold else "") + f'<w:sz w:val="{int(2 * fitted.size_points)}"/>'
    shift = round(indent * fitted.size_points * TWIPS)  # from the right if it is negative
    rule = f"<w:pBdr>{_rule('bottom', 4, space=2)}</w:pBdr>" if ruled else ""
    return (
        f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{"<w:keepNext/>" if keep else ""}{rule}'
        '<w:spacing w:before="25" w:after="25" w:line="240" w:lineRule="auto"/>'
        f'<w:ind w:left="{max(shift, 0)}" w:right="{max(-shift, 0)}"/>'
        f'<w:jc w:val="{"center" if centred else "left"}"/></w:pPr>{_run(words, look)}</w:p>'
    )


def _centred(cell: str | Figures, column: Column, fitted: Fit, keep: bool) -> str:
    """A number is shifted, so that the units digits line up."""
    if isinstance(cell, str):
        return _paragraph(cell, fitted, centred=True, keep=keep)
    words = " ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in cell.parts)
    shift = 0.0
    if column.numbers:
        before, after = column.numbers
        shift = (before - width_of(cell.whole)) - (after - width_of(cell.tail))
    return _paragraph(words, fitted, centred=True, indent=shift, keep=keep)
