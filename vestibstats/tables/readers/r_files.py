"""R data frames and tibbles, saved with saveRDS or save. Nothing in the file is run."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.readers.dates import DAY, as_dates
from vestibstats.tables.readers.header import Header
from vestibstats.tables.readers.typed import with_labels
from vestibstats.tables.spelling import quoted, tidy
from vestibstats.tables.table import FIRST_ROW, Names, Table, check_size

INTEGER64_NA = np.iinfo(np.int64).min
ZSTD = b"\x28\xb5\x2f\xfd"


def read_r(path: Path, header: Header, object_name: str | None) -> Table:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # one for each R class that the library leaves to us
        root = _parse(path)
        objects = dict(_pairs(root)) if root.info.type.name == "LIST" else {"": root}
        frames = {
            name: frame
            for name, frame in objects.items()
            if "data.frame" in _attribute(frame, "class")
        }
        name = _choose(path, frames, header, object_name)
        rows = _height(frames[name])
        check_size(path.name, rows, len(frames[name].value))
        # Column by column, since converting the whole frame would discard their labels.
        columns = list(_columns("", frames[name], rows))
    sheet = name if len(frames) > 1 else None
    return Table(path.name, columns, np.arange(rows) + FIRST_ROW, sheet=sheet)


def _parse(path: Path) -> Any:
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data

    def sequence(state: Any) -> Any:
        """The library's own version loses the end of a falling sequence, such as n:1."""
        info, _ = DEFAULT_ALTREP_MAP[b"compact_intseq"](state)
        length, start, step = map(int, state.value)
        return info, (start + step * np.arange(length)).astype(np.int32)

    content = path.read_bytes()
    if content.startswith(ZSTD):
        content = pa.input_stream(pa.py_buffer(content), compression="zstd").read()
    constructors = {**DEFAULT_ALTREP_MAP, b"compact_intseq": sequence}
    return parse_data(content, altrep_constructor_dict=constructors).object


def _pairs(pairs: Any) -> Iterator[tuple[str, Any]]:
    """The entries of an R pairlist: a workspace's objects, or an object's attributes."""
    while pairs is not None and pairs.info.type.name == "LIST":
        symbol = pairs.tag.referenced_object or pairs.tag
        yield symbol.value.value.decode(errors="replace"), pairs.value[0]
        pairs = pairs.value[1]


def _attribute(vector: Any, name: str) -> list[Any]:
    found = dict(_pairs(vector.attributes)).get(name)
    return [] if found is None else list(_bare(found))


def _bare(vector: Any) -> Any:
    """The values without their attributes, which the library would try to interpret."""
    from rdata.conversion import convert

    bare = replace(vector, info=replace(vector.info, object=False), attributes=None)
    return convert(bare, constructor_dict={}, default_encoding="utf-8")


def _choose(path: Path, frames: Mapping[str, Any], header: Header, wanted: str | None) -> str:
    if not frames:
        raise InputError(
            f"{path.name} holds no data frame. In R, use saveRDS(as.data.frame(x), file)."
        )
    if wanted is not None:
        return Names(list(frames), f"a data frame in {path.name}").one(wanted, "sheet")
    named = {n: header.named(_attribute(frame, "names")) for n, frame in frames.items()}
    best = [name for name, count in named.items() if count == max(named.values())]
    if len(best) > 1:
        raise InputError(
            f"{path.name} holds several data frames: {quoted(best)}. Choose one with `sheet` in "
            "the study, or with --sheet."
        )
    return best[0]


def _height(frame: Any) -> int:
    names = _attribute(frame, "row.names")
    # R writes plain row numbers as a missing value and the count.
    return abs(int(names[1])) if len(names) == 2 and names[0] is np.ma.masked else len(names)


def _columns(prefix: str, frame: Any, rows: int) -> Iterator[Column]:
    """A matrix or a frame inside the frame gives several columns, named as R prints them."""
    for own, vector in zip(_attribute(frame, "names"), frame.value, strict=True):
        name, classes = prefix + tidy(str(own)), _attribute(vector, "class")
        shape = _attribute(vector, "dim")
        if "data.frame" in classes:
            yield from _columns(f"{name}.", vector, rows)
        elif "POSIXlt" in classes:
            parts = dict(zip(_attribute(vector, "names"), vector.value, strict=True))
            yield _broken_down_dates(name, parts)
        elif vector.info.type.name not in ("LGL", "INT", "REAL", "STR") or len(shape) > 2:
            yield replace(Column.empty(name, rows), unreadable=True)
        elif len(shape) == 2 and shape[1] > 1:
            headings = [*_attribute(vector, "dimnames"), None, None][1]
            values = _bare(vector).reshape(shape[1], rows)
            for at, cells in enumerate(values):
                heading = at + 1 if headings is None else headings[at]
                yield Column.from_series(f"{name}.{heading}", pd.Series(cells))
        else:
            yield _column(name, vector, classes)


def _broken_down_dates(name: str, parts: Mapping[str, Any]) -> Column:
    units = {"year": "year", "mon": "month", "mday": "day", "hour": "hour", "min": "minute"}
    fields = pd.DataFrame({unit: pd.Series(_bare(parts[r])) for r, unit in units.items()})
    fields = fields.astype(float).assign(year=fields["year"] + 1900, month=fields["month"] + 1)
    return Column.from_series(name, pd.to_datetime(fields, errors="coerce"))


def _column(name: str, vector: Any, classes: list[str]) -> Column:
    about = partial(_attribute, vector)
    cells = pd.Series(_bare(vector))
    if "factor" in classes:
        levels = {code: level for code, level in enumerate(about("levels"), 1) if level is not None}
        kind = pd.CategoricalDtype(list(dict.fromkeys(levels.values())), "ordered" in classes)
        cells = cells.map(levels).astype(kind)
    elif "integer64" in classes:  # whole numbers, stored in the bits of doubles
        whole = cells.to_numpy().view(np.int64)
        cells = pd.Series(whole, dtype="Int64").mask(whole == INTEGER64_NA)
    if codes := about("na_values"):
        cells = cells.mask(cells.isin(codes))
    if ends := about("na_range"):
        cells = cells.mask(cells.between(*ends))
    column = Column.from_series(name, cells)
    if {"Date", "POSIXct"} & set(classes):
        column = as_dates(column, "1970-01-01", DAY if "Date" in classes else 1)
    label, unit = (_text(about(key)) for key in ("label", "units"))
    labels = dict(_pairs(vector.attributes)).get("labels")  # haven's named vector of codes
    words = _attribute(labels, "names") if labels else []
    value_labels = dict(zip(about("labels"), map(str, words), strict=False))
    return with_labels(column, f"{label or name} ({unit})" if unit else label, value_labels)


def _text(attribute: list[Any]) -> str:
    return str(attribute[0]) if len(attribute) == 1 and isinstance(attribute[0], str) else ""
