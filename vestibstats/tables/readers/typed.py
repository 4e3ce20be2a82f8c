"""Formats that store their columns' names and types: SPSS, Stata, SAS and Parquet."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from vestibstats.tables.column import Column
from vestibstats.tables.readers.dates import by_format
from vestibstats.tables.spelling import tidy, value_key
from vestibstats.tables.table import Table, check_size

READSTAT = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
SCALES: dict[str, Literal["ordinal", "interval"]] = {"ordinal": "ordinal", "scale": "interval"}


def with_labels(column: Column, label: str | None, value_labels: Mapping[Any, str]) -> Column:
    by_key = {value_key(str(code)): tidy(text) for code, text in value_labels.items()}
    return replace(column, label=tidy(label or ""), value_labels=by_key)


def read_readstat(path: Path, encoding: str | None) -> Table:
    """The library turns user-defined and tagged missing codes into NaN."""
    import pyreadstat

    suffix = path.suffix.lower()
    read = getattr(pyreadstat, READSTAT[suffix])
    options = {"encoding": encoding} if encoding and suffix != ".por" else {}
    _, about = read(path, metadataonly=True, **options)
    check_size(path.name, about.number_rows or 0, about.number_columns)
    frame, about = read(path, disable_datetime_conversion=True, **options)
    singles = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    frame = frame.astype({name: "float32" for name in singles if frame[name].dtype.kind == "f"})
    value_labels = about.variable_value_labels
    # SAS keeps value labels in a catalogue beside the data.
    catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
    if suffix == ".sas7bdat" and (catalogue := next(filter(Path.is_file, catalogues), None)):
        formats = pyreadstat.read_sas7bcat(catalogue, **options)[1].value_labels
        value_labels = {name: formats.get(of, {}) for name, of in about.variable_to_label.items()}
    table = Table.from_frame(path.name, frame)
    columns = []
    for name, column in zip(frame.columns, table.columns, strict=True):
        column = by_format(column, suffix, about.original_variable_types.get(name))
        column = replace(column, scale=SCALES.get(about.variable_measure.get(name)))
        label = about.column_names_to_labels.get(name)
        columns.append(with_labels(column, label, value_labels.get(name, {})))
    return replace(table, columns=columns)


def read_parquet(path: Path) -> Table:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream:
        file = ParquetFile(stream)
        check_size(path.name, file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas(integer_object_nulls=True)
    return Table.from_frame(path.name, frame)
