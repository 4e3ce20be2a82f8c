"""Checks on a column that can be read, but whose values may not be what they seem."""

import numpy as np

from vestibstats.cohort.schema import ColumnRules
from vestibstats.errors import InputError
from vestibstats.tables import grades
from vestibstats.tables.column import Column, Floats, Mask
from vestibstats.tables.identifiers import posing_as_measurements
from vestibstats.tables.missing_codes import (
    codes_outside,
    could_be_real,
    impossible_zeros,
    suspect_codes,
    suspect_words,
)
from vestibstats.tables.numbers import NUMBER_LIKE
from vestibstats.tables.spelling import (
    NO_RESULT,
    counted,
    exact_text,
    number_text,
    quoted,
    value_key,
    yaml_list,
    yaml_text,
)
from vestibstats.tables.table import Table

MOST_CODES_WITHOUT_DOUBT = 3


def refuse_ids_and_dates(table: Table, column: Column, numbers: Floats) -> None:
    if what := posing_as_measurements(column, numbers):
        raise InputError(
            f"{table.source}, column {column.name!r} looks like {what}, which a report must not "
            "use. Take it out of the study, or list it under `numeric` if it is a measurement."
        )


def refuse_missing_codes(table: Table, column: Column, numbers: Floats, rules: ColumnRules) -> None:
    if rules.derived:
        return
    values = np.where(column.among(rules.real), np.nan, numbers) if rules.real else numbers
    if rules.extent:
        codes = codes_outside(values, column.counts, *rules.extent)
    else:
        codes = suspect_codes(values, column.counts)
    if codes := [code for code in codes if not could_be_real(column.name, code)]:
        _refuse(table, column, np.isin(numbers, codes), "stands apart from the column's values")


def refuse_unanswered(table: Table, column: Column, missing: Mask, rules: ColumnRules) -> None:
    if (suspect := suspect_words(column, missing) & ~column.among(rules.real)).any():
        first = column.first(suspect)
        label = column.value_labels.get(column.key(first))
        _refuse(table, column, suspect, f"is labelled {label!r}" if label else "is no answer")


def _refuse(table: Table, column: Column, suspect: Mask, why: str) -> None:
    codes = sorted({exact_text(column.written(value)) for value in np.flatnonzero(suspect)})
    line = f"{{{yaml_list(column.name, codes)}}}"
    raise table.fault(
        column,
        suspect,
        f"{why}, so it may be a code for no result. If so, add `missing: {line}` to the study. "
        f"If it is a result, add `real: {line}`.",
    )


def doubts_of_numbers(
    column: Column, numbers: Floats, missing: Mask, rules: ColumnRules
) -> list[str]:
    doubts = []
    zeros = 0 if rules.derived or rules.real_zero else impossible_zeros(numbers, column.counts)
    if zeros:
        line = f"{{{yaml_text(column.name)}: 0}}"
        doubts.append(
            f"{column.name!r} is 0 in {counted(zeros, 'row')}, but otherwise at least "
            f"{number_text(numbers[numbers > 0].min())}. The zeros were analysed as results. Add "
            f"`missing: {line}` if they mean not measured, or else `real: {line}`."
        )
    if column.value_labels and not rules.declared and not grades.fully_labelled(column, missing):
        unconfirmed = column.among(list(column.value_labels)) & ~column.among(rules.real)
        if unconfirmed[~np.isnan(numbers)].any():
            doubts.append(
                f"Only some values of {column.name!r} have labels, so it was read as numbers. List "
                "codes for no result under `missing`, or the column under `numeric` or `nominal`."
            )
    return doubts


def doubts_of_levels(column: Column, missing: Mask, rules: ColumnRules) -> list[str]:
    if rules.declared:
        return []
    name, doubts = column.name, []
    values = np.flatnonzero(column.present(missing))
    spellings = {
        column.value_labels.get(column.key(v)) or exact_text(column.written(v)) for v in values
    }
    if not column.exact and len(spellings) > len(set(map(value_key, spellings))):
        doubts.append(
            f"In {name!r}, values that differ only in letter case, zeros or a full stop were read "
            "as one. If they are different findings, list the column under `nominal`."
        )
    numeric = (~np.isnan(column.numbers) | column.matches(NUMBER_LIKE))[values].sum()
    unconfirmed = values[~column.among(rules.real)[values]]
    no_result = [shown for shown in map(column.shown, unconfirmed) if value_key(shown) in NO_RESULT]
    if column.value_labels and not rules.value_labels and numeric > MOST_CODES_WITHOUT_DOUBT:
        doubts.append(
            f"The labelled codes of {name!r} were read as categories without an order. Confirm the "
            "column under `nominal`, or list it under `ordered` if it is a scale."
        )
    elif not column.nominal and not column.value_labels and numeric > 2:
        doubts.append(
            f"{name!r} holds numbers, but half or more of its cells are not, so it was read as "
            "categories. List words for no result under `missing`, or the column under `numeric` "
            "or `nominal`."
        )
    elif no_result:
        doubts.append(
            f"In {name!r}, {quoted(no_result)} was read as a finding, so the test counts as taken. "
            "List it under `missing`, or confirm it under `real`."
        )
    return doubts
