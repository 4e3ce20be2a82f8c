"""CSV, TSV and other separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.decoding import decode
from vestibstats.tables.identifiers import named_like_an_id
from vestibstats.tables.readers.header import ROWS_SEARCHED, Header
from vestibstats.tables.spelling import counted
from vestibstats.tables.table import Table, check_size

SEPARATORS = "\t;,|"  # a name in a header is likelier to hold a comma than a semicolon or a tab
BLOCK_BYTES = 1 << 24
CODED_TEXT = pa.dictionary(pa.int32(), pa.string())  # so that a repeated cell is stored once
# R's write.table puts a backslash before a quotation mark inside a cell.
QUOTED = r'"(?:[^"\\]|\\.|"")*"'
SPACED_CELL = re.compile(rf"{QUOTED}|[^ \r\n]+")


def read_text(path: Path, header: Header, encoding: str | None) -> Table:
    content = decode(path, encoding).encode()
    top = _first_lines(content)
    separator = _separator(path, top, header)
    if separator == " ":
        content, separator = _with_tabs(content), "\t"
        top = _first_lines(content)
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
    records, ends = zip(*((cells, reader.line_num) for cells in reader), strict=True)
    heading = header.read(path.name, records[:ROWS_SEARCHED])
    start = (0, *ends)[heading.rows]
    headed, labels = heading.names, heading.labels
    if _has_row_names(headed, records[heading.rows : -1] or records[heading.rows :]):
        headed, labels = ["", *headed], ["", *labels]
    names = headed.copy()
    while names and not names[-1]:
        names.pop()
    # Some programs end the header, or every other row, with a spare separator.
    widths = Counter(len(cells) for cells in records[heading.rows :] if len(cells) > 1)
    width = max([len(names), *(width for width, _ in widths.most_common(1))])
    check_size(path.name, max(content.count(b"\n"), content.count(b"\r")) - start, width)

    body = pa.py_buffer(content)[len("".join(top[:start]).encode()) :]
    if not body.size:
        return Table(path.name, [], np.arange(0))
    cells, uneven = _parse(body, separator, width)
    numbers = np.arange(cells.num_rows + len(uneven)) + heading.rows + 1
    rows = np.delete(numbers, [row.number - 1 for row in uneven])
    columns = [
        replace(Column.from_text(name, values), label=label)
        for name, label, values in zip_longest(names, labels[:width], cells.columns, fillvalue="")
    ]
    del cells
    pa.default_memory_pool().release_unused()  # Arrow would keep as much as the file's size
    notes, last = 0, 0
    if uneven:
        last = max(rows[~column.blank[column.codes]].max(initial=0) for column in columns)
    for row in uneven:
        number = numbers[row.number - 1]
        if row.text.strip(f' \t\r\n\x1a"{separator}'):
            is_note = row.actual_columns == 1 and " " in row.text.strip() and "\n" not in row.text
            if not is_note or number < last:
                raise _uneven_row(path, number, row.actual_columns, len(names))
            notes += 1
    for column in columns[len(headed) :]:
        if len(column.filled):
            raise _uneven_row(path, rows[~column.blank[column.codes]][0], width, len(names))
    table = Table(path.name, columns, rows, separator, notes=notes, headerless=heading.absent)
    if b'"' in content:
        _refuse_swallowed_rows(table, width)
    return table


def _first_lines(content: bytes) -> list[str]:
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    return list(islice(lines, 2 * ROWS_SEARCHED))


def _with_tabs(content: bytes) -> bytes:
    """A table whose cells are separated by any number of spaces, with tabs in their place."""
    rows = ("\t".join(SPACED_CELL.findall(line)) for line in content.decode().splitlines())
    return "\n".join(rows).replace('\\"', '""').encode()


def _has_row_names(names: list[str], rows: Sequence[list[str]]) -> bool:
    """Whether each row starts with a name of its own that has no heading, as R writes it."""
    rows = [row for row in rows if row]
    if not rows or any(len(row) != len(names) + 1 for row in rows) or not names[-1]:
        return False
    first, second, last = ({row[at] for row in rows} for at in (0, 1, -1))
    if len(first) < len(rows) or last == {""}:
        return False
    # If the first heading fits the first cells, the spare cell is somewhere else.
    return not named_like_an_id(names[0]) or 3 * len(second) > len(rows)


def _separator(path: Path, top: list[str], header: Header) -> str:
    first, *others = [line for line in top[:ROWS_SEARCHED] if line.strip()] or [""]
    if not set(SEPARATORS) & set(re.sub(QUOTED, "", first)):
        width, *widths = (len(SPACED_CELL.findall(line)) for line in (first, *others))
        even = sum(own - width in (0, 1) for own in widths) > 0.9 * len(widths)
        if width > 1 and even and widths[0] > 1:
            return " "
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    pieces = [re.split(f"[{SEPARATORS}]", line) for line in top[:ROWS_SEARCHED]] or [[]]
    try:
        return sniffer.sniff("".join(top[header.find(pieces) :][:1]), SEPARATORS).delimiter
    except csv.Error:
        raise InputError(
            f"{path.name} has no row of column names separated by commas, semicolons, tabs or "
            "spaces. Save the table as CSV, with its header."
        ) from None


def _parse(
    body: pa.Buffer, separator: str, width: int, threads: bool = True
) -> tuple[pa.Table, list[arrow_csv.InvalidRow]]:
    """Every cell as text, and the rows that have another number of cells."""
    uneven = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    positions = [str(position) for position in range(width)]
    cells = arrow_csv.read_csv(
        body,
        arrow_csv.ReadOptions(column_names=positions, use_threads=threads, block_size=BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(positions, CODED_TEXT)),
    )
    # Arrow numbers the rows only when it runs on one thread.
    return _parse(body, separator, width, False) if uneven and threads else (cells, uneven)


def _uneven_row(path: Path, row: int, cells: int, names: int) -> InputError:
    return InputError(
        f"{path.name}, row {row}: {counted(cells, 'cell')} under {counted(names, 'column name')}, "
        "so values could land in the wrong columns. Look for a missing or a stray separator, an "
        "unclosed quotation mark, or a decimal comma without quotes."
    )


def _refuse_swallowed_rows(table: Table, width: int) -> None:
    """An unclosed quotation mark makes one cell of the rows that follow, and they would be lost."""
    whole_row = rf"(?s).*[\r\n](?:[^\r\n]*[{table.separator}]){{{min(width - 1, 100)}}}.*"
    for column in table.columns:
        if column.matches(r"(?s).*[\r\n].*").any() and (wrong := column.matches(whole_row)).any():
            raise table.fault(
                column, wrong, "runs on into the next rows. Close or remove its quotation mark."
            )
