"""From a user's table to the float matrix on which every estimator works."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from vestibstats.errors import InputError, did_you_mean

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.int8]
Mask = NDArray[np.bool_]
Tests = Mapping[str, str | Sequence[str | int]]

UNLABELLED = -1
MOST_LEVELS = 50
CELLS_AT_ONCE = 2**18


@dataclass(frozen=True)
class Encoding:
    """The columns of a training table: their names and, if nominal, their levels.

    An ordered categorical column is not nominal: it is read as its rank among `ranked`, from 0.
    """

    names: tuple[str, ...]
    levels: tuple[tuple[Any, ...] | None, ...]
    from_frame: bool
    ranked: tuple[tuple[Any, ...] | None, ...]

    @property
    def n_levels(self) -> Indices:
        """The number of levels of each column; 0 marks a numeric one."""
        return np.array([0 if own is None else max(len(own), 1) for own in self.levels], np.intp)

    def select(self, columns: Indices) -> "Encoding":
        names = tuple(self.names[column] for column in columns)
        levels = tuple(self.levels[column] for column in columns)
        ranked = tuple(self.ranked[column] for column in columns)
        return Encoding(names, levels, self.from_frame, ranked)

    def decode(self, matrix: Floats) -> Any:
        """The matrix in the form that the user gave: an array, or a frame with categoricals.

        An ordered column stays as its ranks, so that any learner reads it by rank.
        """
        if not self.from_frame:
            return matrix
        columns = {
            name: values
            if levels is None
            else pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), list(levels))
            for name, levels, values in zip(self.names, self.levels, matrix.T, strict=True)
        }
        return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class Encoded:
    """What one step of a pipeline hands to the next, which is far quicker than a frame."""

    matrix: Floats
    encoding: Encoding


def fit_encoding(estimator: Any, X: Any) -> Floats:
    """Encode a training table, and set the estimator's `encoding_` and feature attributes.

    The matrix is column-major. A nominal value is its level's position: in the dtype's order
    for a categorical column, in sorted order for text. An unknown value is NaN.
    """
    if isinstance(X, Encoded):
        estimator.encoding_, estimator.n_features_in_ = X.encoding, len(X.encoding.names)
        return X.matrix
    if isinstance(X, pd.DataFrame):
        names = tuple(str(name) for name in X.columns)
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"Column {repeated[0]!r} appears more than once. Rename one.")
        dtypes = X.dtypes.tolist()
        levels = tuple(_levels(X, position, dtype) for position, dtype in enumerate(dtypes))
        encoding = Encoding(names, levels, True, tuple(map(_ranked, dtypes)))
    else:
        X = _as_array(X, estimator)
        numeric = (None,) * X.shape[1]
        encoding = Encoding(tuple(f"x{j}" for j in range(X.shape[1])), numeric, False, numeric)
    validate_data(estimator, X, skip_check_array=True)
    matrix = _to_matrix(X, encoding)
    estimator.encoding_ = encoding
    return matrix


def encode(estimator: Any, X: Any) -> Floats:
    """Encode new rows as `fit_encoding` did. A level not seen in training becomes NaN."""
    if isinstance(X, Encoded):
        return X.matrix
    check_is_fitted(estimator, "encoding_")
    if not isinstance(X, pd.DataFrame):
        if estimator.encoding_.n_levels.any() or any(estimator.encoding_.ranked):
            raise InputError("The model was fitted on nominal columns, so it needs a DataFrame.")
        X = _as_array(X, estimator)
    validate_data(estimator, X, reset=False, skip_check_array=True)
    return _to_matrix(X, estimator.encoding_)


def lend_encoding(lender: Any, borrower: Any, columns: Indices | None = None) -> None:
    """Set `borrower` up as `fit_encoding` would on those columns of the lender's table."""
    columns = np.arange(lender.n_features_in_) if columns is None else columns
    borrower.encoding_, borrower.n_features_in_ = lender.encoding_.select(columns), len(columns)
    if hasattr(lender, "feature_names_in_"):
        borrower.feature_names_in_ = lender.feature_names_in_[columns]


def text_columns(X: Any, encoding: Encoding) -> list[int]:
    """The nominal columns whose levels were read off the rows, not declared by the dtype."""
    return [
        column
        for column, levels in enumerate(encoding.levels)
        if levels is not None and not isinstance(X.dtypes.iloc[column], pd.CategoricalDtype)
    ]


def require_same_order(X: Any, y: Any, groups: Any = None) -> None:
    """Refuse a pandas `y` or `groups` that has X's index in another order.

    Aligning would be a guess: a new Series made for a shuffled X has such an index too, and there
    the position is right.
    """
    if not isinstance(X, pd.DataFrame):
        return
    for name, values in {"y": y, "groups": groups}.items():
        if not isinstance(values, pd.Series | pd.DataFrame) or values.index.equals(X.index):
            continue
        if (
            len(values) == len(X)
            and values.index.isin(X.index).all()
            and X.index.isin(values.index).all()
        ):
            raise InputError(
                f"X and {name} have the same index in different orders. Pass {name}.loc[X.index] "
                f"to match them by index, or {name}.to_numpy() to match them by position."
            )


def label_column(y: Any, n_rows: int) -> Any:
    """`y` as an array with an entry for each row."""
    if y is None:
        raise InputError("This model requires y to be passed, but the target y is None.")
    values = column_or_1d(y, warn=True)
    if len(values) != n_rows:
        raise InputError(f"X has {n_rows} rows but y has {len(values)}. Give one label a row.")
    return values


def encode_labels(y: Any, n_rows: int) -> Labels:
    """Check that `y` holds 1 (positive), 0 (negative) or -1 (unlabelled) for each row.

    Other codings are refused because they would leave the positive class to be guessed.
    """
    values = label_column(y, n_rows)
    if strangers := [value for value in pd.unique(values).tolist() if value not in {1, 0, -1}]:
        raise InputError(
            f"Unknown label type: y holds {strangers[0]!r}. Only binary classification is "
            "supported. Code y as 1 (positive), 0 (negative) or -1 (unlabelled)."
        )
    labels: Labels = values.astype(np.int8)
    return labels


def require_both_classes(labels: Labels) -> None:
    if not (np.any(labels == 0) and np.any(labels == 1)):
        raise InputError(
            "The training patients hold one class at most. "
            "Both positive (1) and negative (0) patients are needed."
        )


def resolve_tests(tests: Tests | None, names: Sequence[str]) -> dict[str, Indices]:
    """Each test's column positions, in the order listed, from names, glob patterns or positions.

    `None` makes one test, "all", of every column.
    """
    if tests is None:
        return {"all": np.arange(len(names))}
    if not isinstance(tests, Mapping) or not tests:
        raise InputError('`tests` must map each test to its columns: {"CALORIC": ["caloric_*"]}.')
    resolved = {}
    for test, entries in tests.items():
        listed = [entries] if isinstance(entries, str) else list(entries)
        if not listed:
            raise InputError(f"Test {test!r} lists no column. Give it one, or remove the test.")
        found = [column for entry in listed for column in _match(entry, names, test)]
        resolved[test] = np.array(list(dict.fromkeys(found)), np.intp)
    return resolved


def taken_tests(matrix: Floats, columns: Mapping[str, Indices]) -> Mask:
    """Rows by tests: whether any of the test's columns is filled."""
    taken = np.zeros((len(matrix), len(columns)), bool, order="F")
    for took, own in zip(taken.T, columns.values(), strict=True):
        for column in own:
            took |= ~np.isnan(matrix[:, column])
    return taken


def cells(matrix: Floats, rows: Indices, columns: Indices | None = None) -> Floats:
    """Those rows and columns, still column-major."""
    if columns is None:
        return matrix.T.take(rows, axis=1).T
    chosen = np.empty((len(columns), len(rows)), matrix.dtype)
    for own, column in zip(chosen, columns, strict=True):
        own[:] = matrix[:, column][rows]
    return chosen.T


def batches(n_rows: int, cells_a_row: int) -> Iterator[slice]:
    """Slices of the rows, small enough that memory does not grow with the cohort."""
    step = max(1, CELLS_AT_ONCE // max(1, cells_a_row))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def medians(matrix: Floats) -> Floats:
    """Of each column's known values, or NaN. Twice as quick as `np.nanmedian`."""
    middles = np.empty((2, matrix.shape[1]))
    for batch in batches(*matrix.T.shape):
        ordered = np.sort(matrix[:, batch], axis=0)
        n_known = (~np.isnan(ordered)).sum(axis=0)
        middles[:, batch] = np.take_along_axis(ordered, (n_known - [[1], [0]]) // 2, axis=0)
    return np.asarray(middles.mean(axis=0))


def common_values(known: Floats) -> Floats:
    """The distinct values, the commonest first, and at most `MOST_LEVELS` of them."""
    distinct, counts = np.unique(known, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]


def frame_like(X: Any, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame with X's index, if X has one."""
    return pd.DataFrame(columns, X.index if isinstance(X, pd.DataFrame) else None)


def distinct_rows(flags: Mask) -> tuple[Mask, Indices]:
    """The distinct rows, and which of them each row is. Far faster than `np.unique(axis=0)`."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return flags[first], inverse


def _match(entry: str | int, names: Sequence[str], test: str) -> list[int]:
    if str(entry) in names:  # first, since "gain [%]" is also a pattern and 3 also a position
        return [names.index(str(entry))]
    if not isinstance(entry, str):
        if 0 <= entry < len(names):
            return [entry]
    elif matches := [j for j, name in enumerate(names) if fnmatchcase(name, entry)]:
        return matches
    raise InputError(
        f"Test {test!r} lists {entry!r}, which matches no column.{did_you_mean(str(entry), names)}"
    )


def _as_array(X: Any, estimator: Any) -> Any:
    return check_array(X, dtype=np.float64, order="F", ensure_all_finite=False, estimator=estimator)


def _ranked(dtype: Any) -> tuple[Any, ...] | None:
    ordered = isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    return tuple(dtype.categories.tolist()) if ordered else None


def _levels(X: pd.DataFrame, position: int, dtype: Any) -> tuple[Any, ...] | None:
    if isinstance(dtype, pd.CategoricalDtype):
        return None if dtype.ordered else tuple(dtype.categories.tolist())
    if dtype.kind in "biuf":
        return None
    column = X.iloc[:, position]
    if column.dtype.kind != "O" and not types.is_string_dtype(column.dtype):
        raise InputError(
            f"Column {column.name!r} has type {column.dtype}. Convert it to numbers or categories."
        )
    numbers = ("integer", "floating", "mixed-integer-float", "decimal")
    seen = column.dropna().unique().tolist()
    return None if types.infer_dtype(seen) in numbers else tuple(sorted(seen, key=str))


def _to_matrix(X: Any, encoding: Encoding) -> Floats:
    if 0 in X.shape:
        raise InputError(
            f"X has {X.shape[0]} rows and {X.shape[1]} columns. It needs some of each."
        )
    if isinstance(X, pd.DataFrame):
        matrix = np.empty(X.shape, order="F")
        levels = [own or other for own, other in zip(encoding.ranked, encoding.levels, strict=True)]
        # pandas is slow to hand over one column, so the plain numbers come all at once.
        plain = np.array([_is_plain(*own) for own in zip(X.dtypes, levels, strict=True)])
        for batch in batches(X.shape[1], len(X)):
            positions = np.flatnonzero(plain[batch]) + batch.start
            matrix[:, positions] = X.take(positions, axis=1).to_numpy(np.float64)
        for position in np.flatnonzero(~plain):
            column, own = X.iloc[:, position], levels[position]
            matrix[:, position] = _numbers(column) if own is None else _codes(column, own)
    else:
        matrix = np.require(X, requirements="W")  # numba would compile anew for read-only input
    if len(infinite := np.flatnonzero(np.isinf(matrix).any(axis=0))):
        raise InputError(
            f"Column {encoding.names[infinite[0]]!r} holds an infinite value (inf). "
            "Use a number, or NaN if unknown."
        )
    return matrix


def _is_plain(dtype: Any, levels: tuple[Any, ...] | None) -> bool:
    return levels is None and isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _numbers(column: pd.Series) -> Any:
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Column {column.name!r} was numeric in training but is not now: {error}."
        ) from None


def _codes(column: pd.Series, levels: tuple[Any, ...]) -> Any:
    ready = isinstance(column.array, pd.Categorical)
    categorical: Any = column.array if ready else pd.Categorical(column)
    position = {level: code for code, level in enumerate(levels)}
    codes = [position.get(level, np.nan) for level in categorical.categories.tolist()]
    return np.array([*codes, np.nan])[categorical.codes]  # pandas codes an unknown as -1
