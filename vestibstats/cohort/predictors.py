"""From the tests' columns as read to numbers, levels and calls."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from vestibstats.cohort.classes import NEGATIVE, NEITHER, POSITIVE, UNNAMED, classify
from vestibstats.errors import InputError
from vestibstats.study.options import Study
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.levels import MAX_LEVELS, check_levels, posing_as_measurements, read_levels
from vestibstats.tables.numbers import NUMBER_LIKE, Notation, is_numeric
from vestibstats.tables.spelling import MISSING, NO, NO_RESULT, number_text, quoted, value_key
from vestibstats.tables.table import Table

USUAL_MISSING_CODE = r"-1|-9|-?(9+|8+|7+)[6-9]|99\.9|999\.9"


def missing_values(column: Column, study: Study) -> Mask:
    codes = study.missing if isinstance(study.missing, list) else study.missing.get(column.name, [])
    labelled = [c for c, label in column.value_labels.items() if label and label.lower() in MISSING]
    return column.blank | column.among(codes + labelled)


@dataclass
class Predictors:
    """Reads the tests' columns of a table. The study's names must be spelt as the table's are."""

    table: Table
    study: Study
    warnings: list[str] = field(default_factory=list)

    def read(self, names: list[str], numeric: dict[str, bool] | None = None) -> pd.DataFrame:
        """`numeric` fixes each column's type. Without it, the cells decide and are vetted."""
        study, table = self.study, self.table
        columns = {name: self._without_booleans(table[name]) for name in names}
        missing = {name: missing_values(column, study) for name, column in columns.items()}
        calls = []
        if not study.kind.learns:
            scored = study.given.above | study.given.below
            calls = [of[0] for test, of in study.tests.items() if test not in scored]
            numeric = {name: name not in calls for name in names}
        vetted = numeric is not None
        numeric = numeric or {n: self._is_numeric(c, missing[n]) for n, c in columns.items()}
        notation = Notation.of(table, [columns[n] for n in names if numeric[n]], study.decimal)
        if notation == Notation(",") and table.separator in ("", ","):
            self.warnings.append(
                "Commas within numbers were read as decimal marks. If that is right, add "
                "`decimal: comma` to the study; if they separate codes, use `nominal`."
            )
        read: dict[str, Floats | pd.Categorical] = {}
        for name, column in columns.items():
            if name in calls:
                read[name] = self._calls(table[name])
            elif numeric[name]:
                numbers = notation.read(table, column, missing[name])
                self._check_missing_codes(column, numbers)
                if not vetted:
                    self._refuse_ids_and_dates(column, numbers)
                read[name] = numbers[column.codes]
            else:
                check_levels(table, column, missing[name], vetted or name in study.nominal)
                read[name] = levels = read_levels(column, missing[name])
                if not vetted:
                    self._warn_of_doubtful_levels(column, missing[name], len(levels.categories))
        return pd.DataFrame(read, copy=False)

    def _without_booleans(self, column: Column) -> Column:
        """True and false become 1 and 0, as the formats without booleans store them."""
        if column.name in self.study.nominal or len(column.filled) > MAX_LEVELS:
            return column
        true, false = column.matches("true"), column.matches("false")
        if not (true | false).any():
            return column
        others = ~(true | false | missing_values(column, self.study)) & (column.counts > 0)
        if not np.isin(column.numbers[others], (0, 1)).all():
            return column
        return replace(
            column, stored=np.select([true, false], [1, 0], column.stored), nominal=False
        )

    def _is_numeric(self, column: Column, missing: Mask) -> bool:
        values = np.flatnonzero(~missing & (column.counts > 0))
        if not len(values):
            return True
        if column.nominal or column.name in self.study.nominal:
            return False
        if column.value_labels and all(column.key(v) in column.value_labels for v in values):
            return False
        return is_numeric(column, missing)

    def _calls(self, column: Column) -> Floats:
        given, outcome = self.study.given, self.study.outcome
        if not given.positive and NO & set(map(value_key, outcome.positive)):
            raise InputError(
                f"The outcome's positive value is {quoted(outcome.positive)}, which in a test's "
                "column usually means negative. State given.positive and given.negative."
            )
        named = {
            POSITIVE: given.positive or outcome.positive,
            NEGATIVE: given.negative or outcome.negative,
        }
        classes = classify(self.table, column, missing_values(column, self.study), named)
        if (classes == UNNAMED).any():
            raise self.table.fault(
                column,
                classes == UNNAMED,
                f"is neither a positive call ({quoted(named[POSITIVE])}) nor a negative one "
                f"({quoted(named[NEGATIVE])}). List it under given.positive, given.negative or "
                "`missing`. If the column holds scores, give a threshold under given.above or "
                "given.below.",
            )
        for value in np.flatnonzero(classes == POSITIVE):
            if not given.positive and value_key(column.shown(value)) in NO | {"negative", "normal"}:
                raise self.table.fault(
                    column,
                    classes == POSITIVE,
                    f"is the outcome's positive code, but here it means {column.shown(value)!r}. "
                    "State given.positive and given.negative.",
                )
        return np.where(classes == NEITHER, np.nan, classes.astype(float))[column.codes]

    def _check_missing_codes(self, column: Column, numbers: Floats) -> None:
        """A 999 or a -9 that stands far from every other value is rarely a measurement."""
        filled = numbers[~np.isnan(numbers) & (column.counts > 0)]
        if not len(filled):
            return
        for extreme in (filled.min(), filled.max()):
            code, others = number_text(extreme), filled[filled != extreme]
            if len(others) < 2 or not re.fullmatch(USUAL_MISSING_CODE, code):
                continue
            far = np.abs(others - extreme).min() > np.ptp(others)
            if code in column.value_labels and (far or extreme < 0 <= others.min()):
                raise self.table.fault(
                    column,
                    numbers == extreme,
                    f"is labelled {column.value_labels[code]!r} and would be analysed as a "
                    "measurement. List it under `missing`, or the column under `nominal`.",
                )
            if far:
                self.warnings.append(
                    f"In {column.name!r}, {code} lies far from every other value and was analysed "
                    "as a measurement. If it is a code, list it under `missing`."
                )
        if (
            column.value_labels
            and column.among(list(column.value_labels))[~np.isnan(numbers)].any()
        ):
            self.warnings.append(
                f"Only some values of {column.name!r} have labels, so it was read as numbers. "
                "List codes for no result under `missing`, or the column under `nominal`."
            )

    def _refuse_ids_and_dates(self, column: Column, numbers: Floats) -> None:
        if what := posing_as_measurements(column, numbers):
            raise InputError(
                f"{self.table.source}, column {column.name!r} looks like {what}, which cannot be "
                "a predictor. Take it out of `tests`, or rename it if it is a measurement."
            )

    def _warn_of_doubtful_levels(self, column: Column, missing: Mask, levels: int) -> None:
        values = np.flatnonzero(~missing & (column.counts > 0))
        if len({column.shown(value) for value in values}) > levels:
            self.warnings.append(
                f"In {column.name!r}, values that differ only in letter case or a full stop were "
                "read as one. If they are different findings, rename them."
            )
        declared = column.nominal or column.value_labels or column.name in self.study.nominal
        numeric = ~np.isnan(column.numbers) | column.matches(NUMBER_LIKE)
        no_result = [shown for shown in map(column.shown, values) if value_key(shown) in NO_RESULT]
        if not declared and numeric[values].sum() > 2:
            self.warnings.append(
                f"{column.name!r} holds numbers, but half or more of its cells are not, so it "
                "was read as categories. List words for no result under `missing`, or confirm "
                "the column under `nominal`."
            )
        elif no_result and column.name not in self.study.nominal:
            self.warnings.append(
                f"In {column.name!r}, {quoted(no_result)} was read as a finding, so the test "
                "counts as taken. List it under `missing`, or confirm the column under `nominal`."
            )
