"""Read a pandas crosstab by its labels, since pandas puts the negative class first."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vestibstats.errors import InputError

# What a statistic needs of the classes besides their being in the same order on both sides.
Order = Literal["any", "positive first", "graded"]

_MARGINS = {"all", "total", "sum"}
_POSITIVE = {"1", "1.0", "true", "yes", "positive", "pos", "+", "abnormal", "present"}
_NEGATIVE = {"0", "0.0", "false", "no", "negative", "neg", "-", "normal", "absent"}
_BY_POSITION = "put the rows and columns in one order yourself and pass table.to_numpy()"


def by_labels(table: Any, order: Order) -> Any:
    """The counts of a labelled table, without margins. Anything else is returned as it is."""
    if getattr(getattr(table, "index", None), "nlevels", 1) == 2 and table.ndim == 1:
        table = table.unstack(fill_value=0)
    if not hasattr(table, "columns") or all(map(_is_unlabelled, table.axes)):
        return table
    if any(axis.nlevels > 1 or not axis.is_unique for axis in table.axes):
        raise InputError(f"The table needs one label for each row and column; or {_BY_POSITION}.")
    table = _without_margins(table.loc[table.index.notna(), table.columns.notna()])
    if all(_is_binary(axis) for axis in table.axes):
        return _arranged(table.rename(index=_is_positive, columns=_is_positive), [True, False])
    rows, columns = map(list, table.axes)
    if order == "positive first":
        raise InputError(
            f"The labels {rows} and {columns} do not say which class is positive. "
            "Code the calls as 1 (positive) and 0 before making the table."
        )
    if all(isinstance(label, int | float) for label in rows + columns):
        return _arranged(table, sorted({*rows, *columns}))
    if not (set(rows) <= set(columns) or set(columns) <= set(rows)):
        raise InputError(
            f"The rows {rows} and columns {columns} name different classes. Use the same labels "
            f"for both, or {_BY_POSITION}."
        )
    if order == "any":
        return _arranged(table, max(rows, columns, key=len))
    if not getattr(table.index, "ordered", False) or table.index.dtype != table.columns.dtype:
        raise InputError(
            f"The labels {rows} do not give the grades' order. Number the grades, or "
            f"{_BY_POSITION}."
        )
    return _arranged(table, list(table.index.categories))


def _is_unlabelled(axis: Any) -> bool:
    """Whether these are the numbers that pandas gives to a table made from plain lists."""
    return axis.name is None and hasattr(axis, "step")


def _without_margins(table: Any) -> Any:
    for _ in ("rows", "columns"):
        if len(table) > 1 and isinstance(name := table.index[-1], str):
            is_sum = (table.iloc[:-1].sum() == table.iloc[-1]).all()
            if is_sum and name.casefold() in _MARGINS:
                table = table.iloc[:-1]
            elif is_sum and len(table) > 2:
                raise InputError(
                    f"{name!r} looks like a margin. Make the table without margins, or "
                    f"{_BY_POSITION}."
                )
        table = table.T
    return table


def _is_positive(label: object) -> bool:
    return str(label).casefold() in _POSITIVE


def _is_binary(axis: Any) -> bool:
    known = all(str(label).casefold() in _POSITIVE | _NEGATIVE for label in axis)
    return known and len(set(map(_is_positive, axis))) == len(axis)


def _arranged(table: Any, labels: list[Any]) -> NDArray[Any]:
    # A crosstab omits a class that one rater never uses.
    return np.asarray(table.reindex(index=labels, columns=labels, fill_value=0))
