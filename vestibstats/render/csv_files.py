"""CSV files that open safely in a spreadsheet."""

from pathlib import Path

import pandas as pd

from vestibstats.render.drafts import replacing

# A leading apostrophe keeps such a cell text. One that is there already is doubled, so dropping
# one leading apostrophe always restores the text, as verify.R does. A plain number needs none.
_FORMULA = r"^(?![+-]?\d+(?:\.\d+)?$)(?=\s*[=+\-@]|['\t\r])"


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """UTF-8 with a byte-order mark, which Excel needs; a missing value is an empty cell."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, _as_text(frame.iloc[:, position]))
    safe.columns = _as_text(pd.Series(frame.columns))
    with replacing(path) as draft:
        safe.to_csv(draft, index=False, encoding="utf-8-sig", lineterminator="\n")


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(_FORMULA, "'", regex=True)
