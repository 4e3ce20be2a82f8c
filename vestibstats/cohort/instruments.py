"""A REDCap export's events and repeating instruments, joined into one row for each patient."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vestibstats.cohort.chance import Codes
from vestibstats.cohort.rows import (
    END_OF_VISITS,
    WITHOUT_VISIT,
    chosen_visit,
    patient_codes,
    visit_order,
)
from vestibstats.errors import InputError
from vestibstats.study.options import Visit
from vestibstats.tables import redcap
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.spelling import quoted, value_key
from vestibstats.tables.table import Table

JOINED = "Further REDCap rows of the same patients"


@dataclass(frozen=True, eq=False)
class Joined:
    table: Table
    excluded: dict[str, int]
    warnings: list[str]


def join_rows(
    table: Table, used: Collection[str], visit: Visit | None, keep_all: bool
) -> Joined | None:
    """None unless the table is such an export. With `keep_all`, each instance keeps its row."""
    if not redcap.has_events_or_instances(table):
        return None
    events, instruments, instances = (
        redcap.named(table, name) for name in (redcap.EVENT, redcap.INSTRUMENT, redcap.INSTANCE)
    )
    # REDCap always writes the record's id first.
    patients = patient_codes(table, table.names[0])
    if np.bincount(patients).max() == 1:
        return None
    kinds = np.zeros(len(patients), dtype=np.intp)  # one for each event and instrument
    for column in (*events, *instruments):
        kinds = kinds * len(column.stored) + column.codes
    kinds = pd.factorize(kinds)[0]
    # A column belongs to the rows of every kind in which it is ever filled. A patient's blank
    # there is a blank, and must not be filled from a later visit.
    homes = {c: np.isin(kinds, kinds[~c.blank[c.codes]]) for c in table.columns}
    order, wanted = _order(table, visit, events, instances)
    if wanted is not None:
        homes = {c: home & wanted if (home & wanted).any() else home for c, home in homes.items()}
    bookkeeping = {table.names[0], *redcap.bookkeeping(table)}
    repeating = [
        column
        for column, home in homes.items()
        if column.name in used
        and column.name not in bookkeeping
        and np.bincount(patients[home], minlength=1).max() > 1
    ]
    first_rows = _first(patients, order, np.ones(len(patients), dtype=bool))
    kept, warnings = np.isin(np.arange(len(patients)), first_rows), []
    if keep_all and repeating:
        kept = np.any([homes[column] for column in repeating], axis=0)
        kept[first_rows[np.bincount(patients, kept) == 0]] = True
    elif repeating:
        warnings = _check_choice(table, repeating, homes, visit, events, instances)
    seen = np.ones(len(patients), dtype=bool)
    if wanted is not None:
        seen = np.isin(patients, patients[wanted])
    rows = np.flatnonzero(kept & seen)
    columns = []
    for column, home in homes.items():
        source = _first(patients, order, home)[patients[rows]]
        if keep_all and np.bincount(patients[home], minlength=1).max() > 1:
            source = np.where(home[rows], rows, -1)
        cells = replace(column, rows=table.rows).take(np.where(source < 0, rows, source))
        columns.append(cells.blanked(source < 0))
    excluded = {JOINED: int(seen.sum()) - len(rows), WITHOUT_VISIT: int((~seen).sum())}
    return Joined(replace(table, columns=columns, rows=table.rows[rows]), excluded, warnings)


def _order(
    table: Table, visit: Visit | None, events: list[Column], instances: list[Column]
) -> tuple[Codes, Mask | None]:
    """The rows from the most wanted to the least, and those of the visit that the study names."""
    instance = np.zeros(len(table.rows))
    for column in instances:
        instance = np.nan_to_num(column.numbers[column.codes])
    by_instance = np.argsort(instance, kind="stable")
    if visit is None:
        return by_instance, None
    if value_key(visit.keep) not in END_OF_VISITS:
        return by_instance, chosen_visit(table, visit)
    column = table[visit.column]
    if column in events:  # each patient's events are exported in their order
        when = np.arange(len(instance), dtype=float)
    else:
        when = visit_order(table, visit, ~column.blank[column.codes])
    return np.argsort(when if value_key(visit.keep) == "first" else -when, kind="stable"), None


def _first(patients: Codes, order: Codes, rows: Mask) -> Codes:
    """For each patient, the most wanted of these rows; -1 if the patient has none."""
    first = np.full(patients.max() + 1, -1)
    candidates = order[rows[order]]
    found, at = np.unique(patients[candidates], return_index=True)
    first[found] = candidates[at]
    return first


def _check_choice(
    table: Table,
    repeating: list[Column],
    homes: dict[Column, Mask],
    visit: Visit | None,
    events: list[Column],
    instances: list[Column],
) -> list[str]:
    """The first instance is a fair default. Among events there is none."""
    every_row = f"or keep them all with `cluster: {table.names[0]}`."
    for event in events:
        by_end = visit and value_key(visit.keep) in END_OF_VISITS
        for column in repeating:
            held = np.unique(event.codes[homes[column]])
            if len(held) > 1 and not by_end:
                names = [event.written(value) for value in held]
                raise InputError(
                    f"{table.source} has {column.name!r} at several events: {quoted(names)}. "
                    f"Choose one with `id: {table.names[0]}` and "
                    f"`visit: {{column: {event.name}, keep: {names[0]}}}`, {every_row}"
                )
    if not instances or (visit and table[visit.column] not in events):
        return []
    if visit and value_key(visit.keep) == "last":
        return []
    return [
        f"Some patients have several instances of {quoted([c.name for c in repeating], 3)}, and "
        f"the first was used. Choose with `visit: {{column: {instances[0].name}, keep: first}}`, "
        f"{every_row}"
    ]
