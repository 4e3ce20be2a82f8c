"""R data frames and tibbles saved with saveRDS. Nothing in the file is run."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.readers.typed import with_labels
from vestibstats.tables.spelling import tidy
from vestibstats.tables.table import FIRST_ROW, Table, check_size

INTEGER64_NA = np.iinfo(np.int64).min


def read_rds(path: Path) -> Table:
    from rdata.conversion import SimpleConverter, convert_attrs
    from rdata.parser import parse_file

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # one for each R class that the library leaves to us
        frame = parse_file(path, extension=".rds").object
        # Column by column, since converting the whole frame would discard their labels.
        convert = SimpleConverter(constructor_dict={}, default_encoding="utf-8").convert
        about = convert_attrs(frame, convert)
        if "data.frame" not in list(about.get("class", [])):
            raise InputError(
                f"{path.name} holds no data frame. In R, use saveRDS(as.data.frame(x), file)."
            )
        columns = [
            _column(tidy(str(name)), convert(vector), convert_attrs(vector, convert))
            for name, vector in zip(about["names"], frame.value, strict=True)
        ]
    length = len(columns[0].codes) if columns else 0
    check_size(path.name, length, len(columns))
    return Table(path.name, columns, np.arange(length) + FIRST_ROW)


def _column(name: str, vector: Any, about: Mapping[str, Any]) -> Column:
    classes = set(about.get("class", []))
    if isinstance(vector, list | dict):
        vector = [str(item) for item in (vector.values() if isinstance(vector, dict) else vector)]
    cells = pd.Series(vector if np.ma.isMaskedArray(vector) else np.asarray(vector).squeeze()[()])
    if "factor" in classes:
        cells = cells.map(dict(enumerate(about["levels"], start=1))).astype("category")
    elif classes & {"Date", "POSIXct"}:
        cells = pd.to_datetime(cells, unit="D" if "Date" in classes else "s", errors="coerce")
    elif "integer64" in classes:  # whole numbers, stored in the bits of doubles
        whole = cells.to_numpy().view(np.int64)
        cells = pd.Series(whole, dtype="Int64").mask(whole == INTEGER64_NA)
    if "na_values" in about:
        cells = cells.mask(cells.isin(about["na_values"]))
    if "na_range" in about:
        cells = cells.mask(cells.between(*about["na_range"]))
    label, unit = (_text(about.get(key)) for key in ("label", "units"))
    return with_labels(
        Column.from_series(name, cells),
        f"{label or name} ({unit})" if unit else label,
        _value_labels(about.get("labels")),
    )


def _text(attribute: Any) -> str:
    values = np.asarray(attribute)
    return str(values.item()) if values.size == 1 and values.dtype.kind == "U" else ""


def _value_labels(labels: Any) -> dict[Any, str]:
    """From haven's named vector of codes."""
    if not hasattr(labels, "coords"):
        return {}
    (names,) = labels.coords.values()
    return dict(zip(labels.values.tolist(), names.values.tolist(), strict=True))
