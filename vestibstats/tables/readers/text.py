"""CSV, TSV and other separated text."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.decoding import decode
from vestibstats.tables.readers.header import ROWS_SEARCHED, Header
from vestibstats.tables.spelling import counted, tidy
from vestibstats.tables.table import Table, check_size

SEPARATORS = "\t;,|"  # a name in a header is likelier to hold a comma than a semicolon or a tab
BLOCK_BYTES = 1 << 24


def read_text(path: Path, header: Header, encoding: str | None) -> Table:
    content = decode(path, encoding).encode()
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    top = list(islice(lines, 2 * ROWS_SEARCHED))
    separator = _separator(path, top, header)
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
    records, ends = zip(*((cells, reader.line_num) for cells in reader), strict=True)
    at = header.find(records[:ROWS_SEARCHED])
    names = [tidy(name) for name in records[at]]
    while names and not names[-1]:
        names.pop()
    # Some programs end the header, or every other row, with a spare separator.
    widths = Counter(len(cells) for cells in records[at + 1 :] if len(cells) > 1)
    width = max([len(names), *(width for width, _ in widths.most_common(1))])
    check_size(path.name, max(content.count(b"\n"), content.count(b"\r")) - ends[at], width)

    body = pa.py_buffer(content)[len("".join(top[: ends[at]]).encode()) :]
    if not body.size:
        return Table(path.name, [], np.arange(0))
    cells, uneven = _parse(body, separator, width)
    numbers = np.arange(cells.num_rows + len(uneven)) + at + 2
    rows = np.delete(numbers, [row.number - 1 for row in uneven])
    columns = [
        Column.from_text(name, values)
        for name, values in zip(names + [""] * (width - len(names)), cells.columns, strict=True)
    ]
    last = max((rows[~c.blank[c.codes]].max(initial=0) for c in columns), default=0)
    notes = 0
    for row in uneven:
        number = numbers[row.number - 1]
        if row.text.strip(f' \t\r\n\x1a"{separator}'):
            is_note = row.actual_columns == 1 and " " in row.text.strip() and "\n" not in row.text
            if not is_note or number < last:
                raise _uneven_row(path, number, row.actual_columns, len(names))
            notes += 1
    for column in columns[len(records[at]) :]:
        if len(column.filled):
            raise _uneven_row(path, rows[~column.blank[column.codes]][0], width, len(names))
    table = Table(path.name, columns, rows, separator, notes=notes)
    if b'"' in content:
        _refuse_swallowed_rows(table, width)
    return table


def _separator(path: Path, top: list[str], header: Header) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    pieces = [re.split(f"[{SEPARATORS}]", line) for line in top[:ROWS_SEARCHED]] or [[]]
    try:
        return sniffer.sniff("".join(top[header.find(pieces) :][:1]), SEPARATORS).delimiter
    except csv.Error:
        raise InputError(
            f"{path.name} has no row of column names separated by commas, semicolons or tabs. "
            "Save the table as CSV, with its header."
        ) from None


def _parse(
    body: pa.Buffer, separator: str, width: int
) -> tuple[pa.Table, list[arrow_csv.InvalidRow]]:
    """Every cell as text, and the rows that have another number of cells."""
    uneven = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    positions = [str(position) for position in range(width)]
    cells = arrow_csv.read_csv(
        body,
        # Arrow numbers the rows only when it runs on one thread.
        arrow_csv.ReadOptions(column_names=positions, use_threads=False, block_size=BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
    )
    return cells, uneven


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
