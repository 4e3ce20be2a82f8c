"""The columns that a study computes from others."""

from collections.abc import Iterable, Mapping

import pandas as pd

from vestibstats.cohort.columns import ColumnReader
from vestibstats.cohort.formulas import Formula
from vestibstats.errors import InputError
from vestibstats.study.options import Study
from vestibstats.tables.column import Column
from vestibstats.tables.table import Names, Rows, Table


class Derivation:
    def __init__(self, formulas: Mapping[str, str], columns: Iterable[str]) -> None:
        """A formula may use the table's `columns`, and those derived before it."""
        known = [name for name in columns if name not in formulas]
        self.formulas: dict[str, Formula] = {}
        for name, text in formulas.items():
            names = Names([*known, *self.formulas], "a column, or derived earlier")
            self.formulas[name] = Formula(name, text, names)

    def behind(self, names: Iterable[str]) -> list[str]:
        """These columns and all that they are computed from."""
        found = dict.fromkeys(names)
        for name, formula in reversed(self.formulas.items()):
            if name in found:
                found |= dict.fromkeys(formula.sources)
        return list(found)

    def apply(self, table: Table, reader: ColumnReader) -> tuple[Table, dict[str, Rows]]:
        """The table with the derived columns, and for each the rows where it is undefined.

        A further table may bring a derived column ready made, in place of its sources.
        """
        undefined = {}
        for name, formula in self.formulas.items():
            if not set(formula.sources) <= set(table.names):
                continue
            own_table = not any(reader.rules(source).settled for source in formula.sources)
            sources = reader.read(table, formula.sources, printed=False)
            for source in sources:
                # A limit or a word must fall on the right side of the formula's own cut-offs.
                if source in reader.limited and (cut_offs := formula.cut_offs(source)):
                    sources[source] = reader.numbers(table, source, cut_offs)
            values, lost = formula.evaluate(
                {n: c.to_numpy() if c.dtype == float else c.array for n, c in sources.items()},
                {n: reader.settled[n].codes for n in sources if reader.settled[n].codes},
                check_words=own_table,
            )
            table = table.with_columns([Column.from_series(name, pd.Series(values))])
            undefined[name] = table.rows[lost]
        return table, undefined

    def checked(self, study: Study) -> Study:
        """The study, with the predictors that a derived outcome rests on under `defined_by`."""
        outcome = study.outcome
        barred = {outcome.column: "outcome", study.id: "id", study.cluster: "cluster"}
        for name in (name for name in study.columns if name in self.formulas):
            for source in barred.keys() & self.behind([name]):
                raise InputError(
                    f"derive.{name} uses {source!r}, which is the {barred[source]} column, so it "
                    "cannot be a predictor. Take it out of `tests`."
                )
        if outcome.column not in self.formulas:
            return study
        sources = set(self.behind([outcome.column]))
        sharing = [name for name in study.columns if sources & set(self.behind([name]))]
        if not sharing:
            return study
        defined_by = list(dict.fromkeys([*(outcome.defined_by or []), *sharing]))
        outcome = outcome.model_copy(update={"defined_by": defined_by})
        return study.model_copy(update={"outcome": outcome})
