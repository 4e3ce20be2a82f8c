"""From columns as read to numbers, grades, levels and calls."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.cohort import vetting
from vestibstats.cohort.calls import call_words, indeterminate, read_calls
from vestibstats.cohort.kinds import kind_of
from vestibstats.cohort.measurements import REACH, BeyondRange, Measurements
from vestibstats.cohort.schema import ColumnRules, CutOff, Kind
from vestibstats.errors import InputError
from vestibstats.tables import grades
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.levels import (
    MAX_LEVELS,
    check_levels,
    holds_genotypes,
    matched_levels,
    read_levels,
)
from vestibstats.tables.numbers import Notation
from vestibstats.tables.spelling import MISSING, counted, quoted
from vestibstats.tables.table import Rows, Table

TRUE, FALSE = "true|checked", "false|unchecked"

Findings = dict[str, Any]  # what a column's cells settle of its rules


@dataclass
class ColumnReader:
    """Reads columns by their rules, and settles from the cells whatever the rules leave open."""

    known: dict[str, ColumnRules]
    decimal: str | None
    ids: Collection[str | None] = ()  # the columns whose values must never be printed
    settled: dict[str, ColumnRules] = field(default_factory=dict)
    # The columns that have results beyond the range, each with the rows in which it was read.
    limited: dict[str, tuple[Measurements, Column, Rows]] = field(default_factory=dict)
    indeterminate: dict[str, Mask] = field(default_factory=dict)  # by column, of its values
    warnings: list[str] = field(default_factory=list)

    def rules(self, name: str) -> ColumnRules:
        return self.known.get(name) or ColumnRules()

    def label(self, column: Column) -> str:
        return self.rules(column.name).label or column.label

    def missing(self, column: Column) -> Mask:
        labels = column.value_labels.items()
        labelled = [code for code, label in labels if label and label.lower() in MISSING]
        return column.blank | column.among(self.rules(column.name).missing + labelled)

    def numbers(self, table: Table, name: str, cut_offs: list[CutOff]) -> Floats:
        """A column that must be numeric, whatever it is otherwise, to be compared with these."""
        changes = {"kind": "numeric", "calls": None, "cut_offs": cut_offs}
        rules = {name: self.rules(name).model_copy(update=changes)}
        reader = ColumnReader(rules, self.decimal, warnings=self.warnings)
        return np.asarray(reader.read(table, [name], printed=False)[name])

    def read(self, table: Table, names: list[str], printed: bool = True) -> pd.DataFrame:
        """Columns that will be `printed` or modelled must not identify anybody."""
        columns = {name: self._prepared(table[name]) for name in names}
        unclear = {name: indeterminate(c, self.rules(name)) for name, c in columns.items()}
        missing = {name: self.missing(c) | unclear[name] for name, c in columns.items()}
        kinds = {name: kind_of(c, missing[name], self.rules(name)) for name, c in columns.items()}
        numeric = [column for name, column in columns.items() if kinds[name] == "numeric"]
        notation = Notation.of(table, numeric, self.decimal)
        if notation == Notation(",") and table.separator in ("", ","):
            self.warnings.append(
                "Commas within numbers were read as decimal marks. If that is right, add "
                "`decimal: comma` to the study; if they separate codes, use `nominal`."
            )
        read: dict[str, Floats | pd.Categorical] = {}
        reach = {}
        for name, column in columns.items():
            rules, kind = self.rules(name), kinds[name]
            found: Findings = {"kind": kind, "settled": True, "label": self.label(column)}
            found["file_labels"] = column.value_labels
            if kind == "empty":
                read[name] = np.full(len(table.rows), np.nan)
            elif kind == "call":
                found["calls"] = words = call_words(table, column, missing[name], rules)
                read[name] = read_calls(table, column, missing[name], words, rules.settled)
            elif kind == "numeric":
                values = self._measurements(table, column, missing[name], notation, printed)
                found |= {"extent": values.extent, "counts_cycles": values.counts_cycles}
                read[name] = values.numbers[column.codes]
                unclear[name] = unclear[name] | values.straddling
                if rules.marker and values.reach:
                    reach[name] = values.reach
            else:
                read[name], levels = self._categories(table, column, missing[name], kind)
                found |= levels
            self.settled[name] = rules.model_copy(update=found)
        self.indeterminate |= unclear
        X = pd.DataFrame(read, pd.RangeIndex(len(table.rows)), copy=False)
        X.attrs = {REACH: reach} if reach else {}
        return X

    def beyond_range(self, rows: Rows) -> dict[str, BeyondRange]:
        """Among these rows, since a formula's sources are read before all rows are chosen."""
        return {
            name: beyond
            for name, (values, column, read) in self.limited.items()
            if (beyond := values.beyond_range(column, np.isin(read, rows)))
        }

    def _prepared(self, column: Column) -> Column:
        """True and false become 1 and 0, as the formats without booleans store them."""
        rules = self.rules(column.name)
        worded = np.isnan(column.numbers[column.filled])
        if rules.kind == "nominal" or len(worded) > MAX_LEVELS or not worded.any():
            return column
        if holds_genotypes(column):
            return replace(column, exact=True)
        true, false = column.matches(TRUE), column.matches(FALSE)
        others = ~(true | false | self.missing(column)) & (column.counts > 0)
        if rules.calls or column.value_labels.keys() & {"true", "false"}:
            return column
        if not (true | false).any() or not np.isin(column.numbers[others], (0, 1)).all():
            return column
        stored = np.select([true, false], [1, 0], column.stored)
        return replace(column, stored=stored, nominal=False, order=())

    def _measurements(
        self, table: Table, column: Column, missing: Mask, notation: Notation, printed: bool
    ) -> Measurements:
        rules = self.rules(column.name)
        if column.value_labels:
            vetting.refuse_unanswered(table, column, missing, rules)
        if numerals := grades.by_its_numerals(column, missing):
            if not np.array_equal(numerals.numbers[~missing], column.numbers[~missing], True):
                self.warnings.append(
                    f"The labels of {column.name!r} are numbers that differ from its codes. The "
                    "labels were analysed, and any cut-off applies to them."
                )
            column = numerals
        elif column.order and np.isnan(column.numbers[~missing]).all() and column.scale:
            in_order = grades.grades_in_file(column, missing, rules.missing) or {}
            ranks = [in_order.get(column.shown(value), np.nan) for value in range(len(missing))]
            column = replace(column, stored=np.array(ranks))
        if column.dates:
            check_levels(table, column, missing, declared=False)
        values = Measurements.read(table, column, missing, rules, notation)
        measured = (
            np.where(values.side == 0, values.numbers, np.nan)
            if values.side.any()
            else values.numbers
        )
        if printed and not rules.settled and not rules.declared:
            vetting.refuse_ids_and_dates(table, column, measured)
        vetting.refuse_missing_codes(table, column, measured, rules)
        self.warnings += vetting.doubts_of_numbers(column, measured, missing, rules)
        if values.side.any():
            self.limited[column.name] = values, column, table.rows
        if straddling := int(column.counts[values.straddling].sum()):
            self.warnings.append(
                f"In {column.name!r}, the limit of {counted(straddling, 'result')} lies "
                "on both sides of a cut-off, so no side is assumed."
            )
        return values

    def _categories(
        self, table: Table, column: Column, missing: Mask, kind: Kind
    ) -> tuple[pd.Categorical, Findings]:
        rules = self.rules(column.name)
        stated_by_file = kind == "ordered" and not rules.declared and bool(column.value_labels)
        check_levels(table, column, missing, rules.settled or rules.declared or stated_by_file)
        levels = read_levels(column, missing)
        if rules.settled:
            known = matched_levels(levels, rules.levels, kind == "ordered", column.exact)
            if unseen := int((known.isna() & ~levels.isna()).sum()):
                self.warnings.append(
                    f"{column.name!r} was read as missing for {counted(unseen, 'patient')}: the "
                    f"value is not one that the study has ({quoted(rules.levels)})."
                )
            return known, {}
        if not rules.levels and not (rules.declared and kind == "nominal"):
            vetting.refuse_unanswered(table, column, missing, rules)
        if kind == "nominal":
            self.warnings += vetting.doubts_of_levels(column, missing, rules)
            return levels, {"levels": list(levels.categories), "exact": column.exact}
        in_order = self._grades(table, column, missing)
        ordered = matched_levels(levels, list(in_order), True, column.exact)
        if (unlisted := ordered.isna() & ~levels.isna()).any():
            raise table.fault(
                column,
                np.bincount(column.codes[unlisted], minlength=len(missing)) > 0,
                "is not among the column's levels under `ordered`. Add it there, or to `missing`.",
            )
        return ordered, {"levels": list(in_order), "codes": list(in_order.values())}

    def _grades(self, table: Table, column: Column, missing: Mask) -> dict[str, float]:
        rules = self.rules(column.name)
        if rules.levels:
            labels = column.value_labels
            return grades.numbered([labels.get(level, level) for level in rules.levels], column)
        vetting.refuse_missing_codes(
            table, column, np.where(missing, np.nan, column.numbers), rules
        )
        in_order = grades.grades_in_file(column, missing, rules.missing)
        if in_order is None:
            levels = ", ".join(read_levels(column, missing).categories[:12])
            raise InputError(
                f"ordered: {table.source} gives the levels of {column.name!r} no order. List them "
                f"from the lowest, by rearranging `ordered: {{{column.name}: [{levels}]}}`."
            )
        return in_order
