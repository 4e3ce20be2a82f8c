"""CSV files that open safely in a spreadsheet."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from vestibstats.render.drafts import replacing

# A leading apostrophe keeps such a cell text. One that is there already is doubled, so dropping
# one leading apostrophe always restores the text, as verify.R does. A plain number needs none.
_FORMULA = r"^(?![+-]?\d+(?:\.\d+)?$)(?=\s*[=+\-@]|['\t\r])"


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """UTF-8 with a byte-order mark, which Excel needs; a missing value is an empty cell."""
    with replacing(path) as draft:
        _safe(frame).to_csv(draft, index=False, encoding="utf-8-sig", lineterminator="\n")


def write_long_csv(frame: pd.DataFrame, path: Path) -> None:
    """As `write_csv`, in a tenth of the time. Every text cell is quoted."""
    write_csv(frame[:0], path)
    table = pa.Table.from_pandas(_safe(frame), preserve_index=False)
    with path.open("ab") as file:
        csv.write_csv(table, file, csv.WriteOptions(include_header=False))


def _safe(frame: pd.DataFrame) -> pd.DataFrame:
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, _as_text(frame.iloc[:, position]))
    safe.columns = _as_text(pd.Series(frame.columns))
    return safe


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(_FORMULA, "'", regex=True)
