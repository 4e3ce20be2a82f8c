"""What REDCap adds to an export: bookkeeping columns, and zeros for forms that nobody opened."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from vestibstats.errors import InputError
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.spelling import counted, name_key, quoted
from vestibstats.tables.table import Table

# Each pattern covers an export of raw data and one of labels.
EVENT = "redcap_event_name|event_name"
INSTRUMENT = "(redcap_)?repeat_instrument"
INSTANCE = "(redcap_)?repeat_instance"
STATUS = r".+_complete|complete\?(_\([0-9]+\))?"
CHECKBOX = r".+___\w+|.+\(choice=.*\)"
_BOOKKEEPING = (
    rf"redcap_.*|{EVENT}|{INSTRUMENT}|{INSTANCE}|data_access_group|survey_identifier"
    r"|.+_timestamp(_\([0-9]+\))?"
)
INCOMPLETE = ["0", "incomplete"]
STATUSES = [*INCOMPLETE, "1", "unverified", "2", "complete"]
TICKED = ["1", "checked"]


def named(table: Table, pattern: str) -> list[Column]:
    return [column for column in table.columns if re.fullmatch(pattern, name_key(column.name))]


def is_export(table: Table) -> bool:
    if named(table, rf"redcap_.*|{INSTANCE}|{CHECKBOX}"):
        return True
    return bool(named(table, "record_id") and named(table, rf"{STATUS}|{EVENT}"))


def has_events_or_instances(table: Table) -> bool:
    """Whether it is an export that may give a patient several rows."""
    return bool(named(table, f"{EVENT}|{INSTANCE}")) and is_export(table)


def bookkeeping(table: Table) -> list[str]:
    if not is_export(table):
        return []
    return [column.name for column in [*named(table, _BOOKKEEPING), *_statuses(table)]]


def _statuses(table: Table) -> list[Column]:
    return [c for c in named(table, STATUS) if c.among(STATUSES)[c.filled].all()]


def _forms(table: Table) -> Iterator[tuple[list[Column], Column | None]]:
    """Each form's columns end with its status."""
    statuses, fields = _statuses(table), list[Column]()
    for column in table.columns[1:]:
        if column in statuses:
            yield fields, column
            fields = []
        elif not re.fullmatch(_BOOKKEEPING, name_key(column.name)):
            fields.append(column)
    yield fields, None


def without_unfilled_forms(
    table: Table, used: Collection[str], outcome: str | None, zeros_are_real: Collection[str]
) -> tuple[Table, list[str]]:
    """The table with an unfilled form's boxes emptied, and what to tell the user of that."""
    checkboxes = named(table, CHECKBOX)
    if not checkboxes:
        return table, []
    changed, warnings = [], []
    for fields, status in _forms(table):
        boxes = [column for column in fields if column in checkboxes]
        asked = [box for box in boxes if box.name in used and box.name not in zeros_are_real]
        if not asked:
            continue
        others = [c for c in fields if c not in boxes and c.name != outcome]
        ticked = np.any([box.among(TICKED)[box.codes] for box in boxes], axis=0)
        untouched = ~ticked & ~asked[0].blank[asked[0].codes]
        unfilled = _unfilled(table, untouched, ticked, others, status, asked)
        if unfilled.any():
            changed += [box.blanked(unfilled) for box in asked]
            warnings.append(
                f"The form of {quoted([box.name for box in asked], 3)} was not filled in for "
                f"{counted(int(unfilled.sum()), 'row')}, so its empty boxes were read as missing."
            )
    return table.with_columns(changed), warnings


def _unfilled(
    table: Table,
    untouched: Mask,
    ticked: Mask,
    others: list[Column],
    status: Column | None,
    asked: list[Column],
) -> Mask:
    if status is not None:
        incomplete = (status.among(INCOMPLETE) | status.blank)[status.codes]
        untouched = untouched & incomplete
        # Where nobody sets the status, "incomplete" says nothing.
        if 2 * (ticked & incomplete).sum() <= ticked.sum():
            return untouched
        if others:
            return untouched & np.all([c.blank[c.codes] for c in others], axis=0)
    if not untouched.any():
        return untouched
    raise InputError(
        f"{table.source}, row {table.rows[np.argmax(untouched)]}: no box is ticked in the form of "
        f"{asked[0].name!r}, and nothing shows whether the form was filled in. Export its "
        "`_complete` column with filled forms marked Complete. If all were filled in, state "
        f"`real: {{{quoted([_group(asked[0].name)])}: 0}}`."
    )


def _group(box: str) -> str:
    return re.sub(r"(?<=___)\w+$|(?<=\(choice=).*", "*", box)
