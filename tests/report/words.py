"""A report as the words that a reader would see."""

from vestibstats.render.cells import Group, Markdown
from vestibstats.render.document import Abstract, Callout, Figure, Section, Table, walk


def cells_of(rows):
    for row in rows:
        if isinstance(row, Group):
            yield from [row.heading] if isinstance(row.heading, str) else row.heading
            yield from cells_of(row.rows)
        else:
            yield from row


def words_of(blocks):
    """With Markdown's escapes removed."""
    words = []
    for block in walk(blocks):
        match block:
            case str():
                words.append(block)
            case Section():
                words.append(block.title)
            case Abstract():
                words += [f"{label}: {body}" for label, body in block.parts]
            case Callout():
                words.append(block.body)
            case Figure():
                words += [block.caption, block.alt]
            case Table():
                words += [block.caption, *block.header, *block.notes]
                cells = [c.source if isinstance(c, Markdown) else c for c in cells_of(block.rows)]
                words += [cell for cell in cells if isinstance(cell, str)]
    return "\n".join(words).replace("\\", "")


def page_one(result):
    return words_of(result.report().summary)


def main_text(result):
    report = result.report()
    return words_of([*report.summary, *report.sections])
