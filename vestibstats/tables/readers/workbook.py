"""Excel workbooks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.readers.header import ROWS_SEARCHED, Header
from vestibstats.tables.spelling import quoted, tidy
from vestibstats.tables.table import Names, Table, check_size


def read_workbook(path: Path, header: Header, sheet_name: str | None) -> Table:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        several = len(names) > 1
        if sheet_name is not None:
            by_tidy_name = {tidy(name): name for name in names}
            known = Names(list(by_tidy_name), f"a sheet of {path.name}")
            names = [by_tidy_name[known.one(sheet_name, "sheet")]]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    sheet = _choose(path, [sheet for sheet in sheets if sheet.height], header)
    source = f"{path.name} (sheet {sheet.name!r})" if several else path.name
    check_size(source, sheet.height, sheet.width)
    top, left = sheet.start or (0, 0)
    grid = np.array(sheet.to_python(preserve_errors=True), dtype=object)
    # A cell merged down several rows shows its value in each of them, but stores it once.
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        if top <= first < top + len(grid) and left <= column < left + grid.shape[1]:
            grid[first - top : last - top + 1, column - left] = grid[first - top, column - left]
    heading = header.read(source, grid[:ROWS_SEARCHED].tolist())
    columns = [
        replace(_column(name, cells[heading.rows :].tolist()), label=label)
        for name, label, cells in zip(heading.names, heading.labels, grid.T, strict=False)
    ]
    rows = np.arange(heading.rows, len(grid)) + top + 1
    chosen = sheet.name if several else None
    return Table(source, columns, rows, sheet=chosen, headerless=heading.absent)


def _choose(path: Path, sheets: list[CalamineSheet], header: Header) -> CalamineSheet:
    """The sheet that names the study's columns; if none does, the largest."""
    if not sheets:
        raise InputError(f"{path.name} has no cells to read. Check the file and the sheet.")
    named = [max(map(header.named, sheet.to_python(nrows=ROWS_SEARCHED))) for sheet in sheets]
    best = [sheet for sheet, count in zip(sheets, named, strict=True) if count == max(named)]
    if len(best) > 1 and max(named):
        raise InputError(
            f"{path.name} has the study's columns on several sheets: "
            f"{quoted([sheet.name for sheet in best])}. Choose one with the study's `sheet`, or "
            "save it as a file of its own."
        )
    return max(best, key=lambda sheet: sheet.height * sheet.width)


def _column(name: str, cells: list[object]) -> Column:
    # A boolean becomes text, since a TRUE among numbers would otherwise be taken for 1.
    values = [
        cell.value if type(cell) is CellError else str(cell).lower() if type(cell) is bool else cell
        for cell in cells
    ]
    return Column.from_series(name, pd.Series(values, dtype=object))
