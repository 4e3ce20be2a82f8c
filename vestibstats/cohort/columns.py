"""From columns as read to numbers, levels and calls."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from vestibstats.cohort.calls import call_words, read_calls
from vestibstats.cohort.schema import ColumnRules, Kind
from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.levels import MAX_LEVELS, check_levels, posing_as_measurements, read_levels
from vestibstats.tables.numbers import NUMBER_LIKE, Notation, is_numeric
from vestibstats.tables.spelling import MISSING, NO_RESULT, counted, number_text, quoted, value_key
from vestibstats.tables.table import Table

USUAL_MISSING_CODE = r"-1|-9|-?(9+|8+|7+)[6-9]|99\.9|999\.9"


@dataclass(frozen=True, eq=False)
class Cells:
    X: pd.DataFrame
    indeterminate: dict[str, Mask]  # by column, for those that have such results


@dataclass
class ColumnReader:
    """Reads columns by their rules, and settles from the cells whatever the rules leave open."""

    known: dict[str, ColumnRules]
    decimal: str | None
    ids: Collection[str | None] = ()  # the columns whose values must never be printed
    settled: dict[str, ColumnRules] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def rules(self, name: str) -> ColumnRules:
        return self.known.get(name) or ColumnRules()

    def label(self, column: Column) -> str:
        return self.rules(column.name).label or column.label

    def missing(self, column: Column) -> Mask:
        labels = column.value_labels.items()
        labelled = [code for code, label in labels if label and label.lower() in MISSING]
        return column.blank | column.among(self.rules(column.name).missing + labelled)

    def numbers(self, table: Table, name: str) -> Floats:
        """A column that must be numeric for one purpose, whatever it is otherwise."""
        rules = self.rules(name)
        if rules.kind != "numeric":
            rules = ColumnRules(kind="numeric", missing=rules.missing)
        reader = ColumnReader({name: rules}, self.decimal, warnings=self.warnings)
        return np.asarray(reader.read(table, [name], printed=False).X[name])

    def read(self, table: Table, names: list[str], printed: bool = True) -> Cells:
        """Columns that will be `printed` or modelled must not identify anybody."""
        columns = {name: self._without_booleans(table[name]) for name in names}
        unclear = {name: table[name].among(self.rules(name).indeterminate) for name in names}
        missing = {name: self.missing(c) | unclear[name] for name, c in columns.items()}
        kinds = {name: self._kind(table, c, missing[name]) for name, c in columns.items()}
        numeric = [column for name, column in columns.items() if kinds[name] == "numeric"]
        notation = Notation.of(table, numeric, self.decimal)
        if notation == Notation(",") and table.separator in ("", ","):
            self.warnings.append(
                "Commas within numbers were read as decimal marks. If that is right, add "
                "`decimal: comma` to the study; if they separate codes, use `nominal`."
            )
        read: dict[str, Floats | pd.Categorical] = {}
        for name, column in columns.items():
            rules = self.rules(name)
            found: dict[str, object] = {"kind": kinds[name], "calls": None}
            if kinds[name] == "empty":
                read[name] = np.full(len(table.rows), np.nan)
            elif kinds[name] == "call":
                found["calls"] = words = call_words(table, table[name], missing[name], rules)
                read[name] = read_calls(table, table[name], missing[name], words, rules.settled)
            elif kinds[name] == "numeric":
                numbers = notation.read(table, column, missing[name])
                self._check_missing_codes(table, column, numbers)
                if printed and not rules.settled and not rules.kind:
                    self._refuse_ids_and_dates(table, column, numbers)
                read[name] = numbers[column.codes]
            else:
                read[name] = levels = self._levels(table, column, missing[name], printed)
                found["levels"] = list(levels.categories)
            found |= {"label": self.label(column), "value_labels": column.value_labels}
            self.settled[name] = rules.model_copy(update=found | {"settled": True})
        marked = {name: unclear[name][table[name].codes] for name in names if unclear[name].any()}
        return Cells(pd.DataFrame(read, pd.RangeIndex(len(table.rows)), copy=False), marked)

    def _without_booleans(self, column: Column) -> Column:
        """True and false become 1 and 0, as the formats without booleans store them."""
        if self.rules(column.name).kind == "nominal" or len(column.filled) > MAX_LEVELS:
            return column
        true, false = column.matches("true"), column.matches("false")
        if not (true | false).any() or column.value_labels.keys() & {"true", "false"}:
            return column
        others = ~(true | false | self.missing(column)) & (column.counts > 0)
        if not np.isin(column.numbers[others], (0, 1)).all():
            return column
        return replace(
            column, stored=np.select([true, false], [1, 0], column.stored), nominal=False
        )

    def _kind(self, table: Table, column: Column, missing: Mask) -> Kind:
        rules = self.rules(column.name)
        values = np.flatnonzero(~missing & (column.counts > 0))
        if rules.settled and rules.kind:
            return rules.kind
        if not len(values):
            return "call" if rules.calls else "numeric" if rules.kind == "numeric" else "empty"
        if rules.kind:
            return rules.kind
        labelled = column.value_labels and all(column.key(v) in column.value_labels for v in values)
        numeric = not column.nominal and not labelled and is_numeric(column, missing)
        if rules.calls:
            return "numeric" if numeric and len(values) > 3 else "call"
        return "numeric" if numeric else "nominal"

    def _levels(self, table: Table, column: Column, missing: Mask, printed: bool) -> pd.Categorical:
        rules = self.rules(column.name)
        check_levels(table, column, missing, declared=bool(rules.kind))
        levels = read_levels(column, missing)
        if not rules.settled:
            self._warn_of_doubtful_levels(column, missing, len(levels.categories))
            return levels
        places = {value_key(level): place for place, level in enumerate(rules.levels)}
        codes = np.array([*(places.get(value_key(own), -1) for own in levels.categories), -1])
        known = pd.Categorical.from_codes(codes[levels.codes], pd.Index(rules.levels, dtype="str"))
        if unseen := int((known.isna() & ~levels.isna()).sum()):
            self.warnings.append(
                f"{column.name!r} was read as missing for {counted(unseen, 'patient')}: the value "
                f"is not one that the study has ({quoted(rules.levels)})."
            )
        return known

    def _check_missing_codes(self, table: Table, column: Column, numbers: Floats) -> None:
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
                raise table.fault(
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

    def _refuse_ids_and_dates(self, table: Table, column: Column, numbers: Floats) -> None:
        if what := posing_as_measurements(column, numbers):
            raise InputError(
                f"{table.source}, column {column.name!r} looks like {what}, which cannot be "
                "a predictor. Take it out of `tests`, or rename it if it is a measurement."
            )

    def _warn_of_doubtful_levels(self, column: Column, missing: Mask, levels: int) -> None:
        values = np.flatnonzero(~missing & (column.counts > 0))
        if len({column.shown(value) for value in values}) > levels:
            self.warnings.append(
                f"In {column.name!r}, values that differ only in letter case or a full stop were "
                "read as one. If they are different findings, rename them."
            )
        declared = column.nominal or column.value_labels or self.rules(column.name).kind
        numeric = ~np.isnan(column.numbers) | column.matches(NUMBER_LIKE)
        no_result = [shown for shown in map(column.shown, values) if value_key(shown) in NO_RESULT]
        if not declared and numeric[values].sum() > 2:
            self.warnings.append(
                f"{column.name!r} holds numbers, but half or more of its cells are not, so it "
                "was read as categories. List words for no result under `missing`, or confirm "
                "the column under `nominal`."
            )
        elif no_result and not self.rules(column.name).kind:
            self.warnings.append(
                f"In {column.name!r}, {quoted(no_result)} was read as a finding, so the test "
                "counts as taken. List it under `missing`, or confirm the column under `nominal`."
            )
