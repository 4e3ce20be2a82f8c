"""A report as the words that a reader would see."""

import re
from math import isnan

from vestibstats.render.cells import Markdown, Number, cells_of
from vestibstats.render.document import Abstract, Callout, Figure, Section, Table, walk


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


def assert_whole(report):
    """Every reference leads somewhere, nothing is empty, and no raw value is printed."""
    words = words_of([*report.summary, *report.sections, *report.supplement, *report.extras])
    assert set(re.findall(r"@((?:sec|tbl|fig)-[\w-]*\w)", words)) <= set(report.named())
    assert all(block.blocks for block in report.blocks() if isinstance(block, Section))
    assert all(block.rows for block in report.blocks() if isinstance(block, Table))
    assert not re.search(r"\bnan\b|\binf\b|\bNone\b|−0\.0+\b|±|P\d{5}", words)


def misprinted_values(result):
    """The placed values whose digits or unit differ from a table's cell of the same estimate.

    A cell is traced by its numbers. Unlike estimates can share those, as a sensitivity of 50% and
    an AUC of 0.5 can, so a cell need only read as one of them does.
    """
    report, placed = result.report(), {}
    for row in result.analysis.estimates:
        name = "/".join(row.key.public).removesuffix("/")
        placed.setdefault((row.estimate, row.conf_low, row.conf_high), []).append(name)
    compared, wrong = 0, []
    for table in report.tables().values():
        for cell in cells_of(table.rows):
            has_limits = isinstance(cell, Number) and not isnan(cell.low)
            if has_limits and (names := placed.get((cell.value, cell.low, cell.high))):
                compared += 1
                readings = {report.values[f"{name}/estimate"] for name in names}
                wrong += [] if cell.unit.in_words(cell.value) in readings else names
    assert compared
    return wrong
