"""Weka's ARFF files, dense or sparse, read as Weka reads them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from vestibstats.errors import InputError
from vestibstats.tables.column import Column
from vestibstats.tables.decoding import decode
from vestibstats.tables.spelling import tidy
from vestibstats.tables.table import FIRST_ROW, Table, check_size

# Commas and white space both separate, and % starts a comment.
TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%'"]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
NUMERIC = ("numeric", "real", "integer")


def read_arff(path: Path, encoding: str | None) -> Table:
    lines = decode(path, encoding).splitlines()
    tokens = ((at, found) for at, line in enumerate(lines, 1) if (found := _tokens(line)))
    names, kinds, levels = [], [], []
    for _, (keyword, *rest) in tokens:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            name, kind, *values = rest
            names.append(tidy(_unquoted(name)))
            kinds.append(re.sub(r"[\[(].*", "", kind.lower()))
            levels.append([_unquoted(v) for v in values if v != "}"] if kind == "{" else [])
    if not names or not set(kinds) <= {*NUMERIC, "{", "string", "date"}:
        raise InputError(
            f"{path.name} needs a flat list of numeric, nominal, string or date attributes. "
            "Save it from Weka as CSV."
        )
    check_size(path.name, len(lines) - len(names), len(names))
    omitted = [of[0] if of else "0" for of in levels]
    rows = [_cells(found, omitted, f"{path.name}, line {at}") for at, found in tokens]
    columns = [
        Column.from_text(name, pa.chunked_array([cells], pa.string()))
        for name, cells in zip(names, zip(*rows, strict=True), strict=False)
    ]
    columns = [
        replace(column, nominal=kind == "{", order=tuple(order), dates=kind == "date")
        for column, kind, order in zip(columns, kinds, levels, strict=False)
    ]
    return Table(path.name, columns, np.arange(len(rows)) + FIRST_ROW)


def _tokens(line: str) -> list[str]:
    found: list[str] = TOKEN.findall(line)
    return found[:-1] if found and found[-1].startswith("%") else found


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), token[1:-1])


def _cells(tokens: list[str], omitted: list[str], where: str) -> list[str]:
    if len(tokens) > 3 and tokens[-3] == "{":
        if float(tokens[-2]) != 1:
            raise InputError(
                f"{where} has a weight, but each row must be one patient. Remove the weights, "
                "and write out a row for each patient."
            )
        tokens = tokens[:-3]
    if tokens[0] == "{":
        cells = omitted.copy()
        for position, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            cells[int(position)] = _unquoted(value)
        return cells
    if len(tokens) != len(omitted):
        raise InputError(
            f"{where} has {len(tokens)} values for {len(omitted)} attributes. Write ? for a "
            "missing value, and put quotes around one that has a space."
        )
    return [_unquoted(token) for token in tokens]
