"""What a fitted model may remember of its columns, without pointing to any patient."""

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

import numpy as np
import pandas as pd

from vestibstats.cohort.calls import USUAL_CALLS
from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.new_patients import load_new_patients
from vestibstats.cohort.schema import ColumnRules, Record, Schema
from vestibstats.fitting.plan import Plan
from vestibstats.models.encoding import Floats
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.tables.spelling import MISSING, value_key

# However few patients have one of these, it says nothing of who they are.
PLAIN_ANSWERS = {
    *("yes", "no", "y", "n", "true", "false", "present", "absent", "normal", "abnormal"),
    *("left", "right", "both", "male", "female", "m", "f"),
    *(word for calls in USUAL_CALLS for word in (*calls.positive, *calls.negative)),
}


class Seen(Record):
    """A column among the labelled training patients. It has no range or levels if it was empty."""

    test: str
    label: str = ""
    range: tuple[float, float] | None = None
    levels: list[str] | None = None
    rare_levels_withheld: int = 0

    def covers(self, values: pd.Series) -> pd.Series:
        return values.between(*self.range) if self.range else values.isin(self.levels or [])


@dataclass(frozen=True, eq=False)
class Description:
    schema: Schema
    columns: dict[str, Seen]


def describe(cohort: Cohort, data: pd.DataFrame | None = None) -> Description:
    """`data` is the table that took the place of the study's data file, if one did."""
    schema, cells = cohort.schema, _with_sources(cohort, data)
    rules = {}
    for name, own in schema.columns.items():
        if own.kind == "nominal" and name in cells:
            own = _without(own, _rare_levels(cohort, name, cells[name]))
        # Words such as "undetectable" take their numbers from the exact ends.
        if own.extent and name not in cohort.beyond_range:
            own = own.model_copy(update={"extent": rounded_outwards(*own.extent)})
        rules[name] = own

    training = cohort.X[Plan(cohort).labels >= 0] if cohort.study.kind.learns else cohort.X
    columns = {}
    for test, names in cohort.tests.items():
        for name in names:
            known, found = training[name].dropna(), dict[str, Any]()
            if isinstance(known.dtype, pd.CategoricalDtype):
                levels, held = rules[name].levels, set(known.unique())
                found["levels"] = [level for level in levels if level in held]
                found["rare_levels_withheld"] = len(schema.columns[name].levels) - len(levels)
            elif len(known):
                found["range"] = rounded_outwards(float(known.min()), float(known.max()))
            columns[name] = Seen(test=test, label=cohort.labels.get(name, ""), **found)
    return Description(schema.model_copy(update={"columns": rules}), columns)


def _with_sources(cohort: Cohort, data: pd.DataFrame | None) -> pd.DataFrame:
    """The predictors, and the nominal columns that serve only to derive some of them."""
    schema, table = cohort.schema, cohort.study.data if data is None else data
    nominal = [name for name, own in schema.columns.items() if own.kind == "nominal"]
    sources = [name for name in nominal if name not in (*cohort.X, *schema.derive)]
    if not sources or table is None:
        return cohort.X
    only_these = {"tests": {name: [name] for name in sources}, "derive": {}}
    read = load_new_patients(schema.model_copy(update=only_these), table)
    cells = read.X.set_axis(read.rows).reindex(cohort.rows)
    return pd.concat([cohort.X, cells.set_axis(cohort.X.index)], axis=1)


def _rare_levels(cohort: Cohort, name: str, cells: pd.Series) -> set[str]:
    """Those that only the data could have revealed, and that too few patients have."""
    schema, rules = cohort.schema, cohort.schema.columns[name]
    patients = np.arange(len(cells)) if cohort.clusters is None else cohort.clusters
    holders = pd.Series(patients).groupby(cells.array, observed=False).nunique()
    public = PLAIN_ANSWERS | {value_key(words) for words in rules.value_labels.values()}
    formulas = " ".join(schema.derive.values()).replace("'", '"').casefold()
    return {
        level
        for level in holders.index[holders < cohort.study.statistics.smallest_group]
        if value_key(level) not in public and f'"{level.casefold()}"' not in formulas
    }


def _without(rules: ColumnRules, rare: set[str]) -> ColumnRules:
    """A file's labels also name the values of patients whom the study left out."""
    levels = [level for level in rules.levels if level not in rare]
    kept = {*map(value_key, [*levels, *rules.missing]), *MISSING}
    labels = {code: words for code, words in rules.file_labels.items() if value_key(words) in kept}
    return rules.model_copy(update={"levels": levels, "file_labels": labels})


def rounded_outwards(low: float, high: float) -> tuple[float, float]:
    """To two significant digits, or finer if that would move an end by a tenth of the range."""
    lowest, highest = Decimal(repr(low)), Decimal(repr(high))
    tenth = (highest - lowest) / 10
    power = Decimal(1).scaleb(tenth.adjusted())
    finer = [step for step in (5 * power, 2 * power, power) if step <= tenth][:1]

    def moved(end: Decimal, direction: str) -> float:
        step = min([Decimal(1).scaleb(end.adjusted() - 1), *finer])
        return float((end / step).to_integral_value(direction) * step)

    return moved(lowest, ROUND_FLOOR), moved(highest, ROUND_CEILING)


def pool_sorted_values(model: ExtendedPConfClassifier, X: pd.DataFrame, fewest: int) -> None:
    """Normal scores are looked up among the values of `X`. Keep only means of several."""
    terms = []
    for term in model._terms.continuous:
        values, knots, scores = X.iloc[:, term.column].dropna(), term.knots, term.scores
        if model.scale_ == "asinh":
            knots, scores = knots[:0], scores[:0]
        elif not isinstance(values.dtype, pd.CategoricalDtype):
            knots, scores = _pooled(knots, scores, np.sort(values), fewest)
        terms.append(replace(term, knots=knots, scores=scores))
    model._terms = replace(model._terms, continuous=terms)


def _pooled(knots: Floats, scores: Floats, values: Floats, fewest: int) -> tuple[Floats, Floats]:
    """Join neighbouring knots until each stands for at least `fewest` of the sorted values."""
    reached = np.searchsorted(values, knots, side="right")
    starts, used = [0], 0
    for position, count in enumerate(reached, start=1):
        if min(count - used, reached[-1] - count) >= fewest:
            starts.append(position)
            used = count
    weights = np.diff(reached, prepend=0)
    sums = np.add.reduceat([weights, weights * knots, weights * scores], starts, axis=1)
    return sums[1] / sums[0], sums[2] / sums[0]
