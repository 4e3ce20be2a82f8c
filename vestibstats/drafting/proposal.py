"""What a table's columns seem to be: the id, the outcome and the tests."""

import re

import numpy as np

from vestibstats.cohort.classes import distinct_values
from vestibstats.study.options import OVERALL
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.identifiers import named_like_an_id, numbers_the_patients
from vestibstats.tables.levels import (
    DATE,
    is_free_text,
    posing_as_measurements,
)
from vestibstats.tables.numbers import is_numeric
from vestibstats.tables.spelling import name_key
from vestibstats.tables.table import Table

MOST_OUTCOME_VALUES = 12
ALIKE = 0.8  # overlap, both of the patients who have two columns and of those who lack them
ROWS_COMPARED = 20_000
OUTCOME_WORDS = (  # the likelier first
    "diagnos[a-z]*|dx|outcome|gold|truth|reference",
    "disease|class|label|target|condition",
    "status|group|case",
)


def outcome_candidates(table: Table) -> list[Column]:
    """The columns with few values; of those, the ones named most like an outcome, if any are."""
    few = [
        column
        for column in table.columns
        if column.name
        and len(column.filled) <= 5 * MOST_OUTCOME_VALUES
        and 2 <= len(distinct_values(column, ~column.blank)) <= MOST_OUTCOME_VALUES
        and not why_left_out(column)
    ]
    for words in OUTCOME_WORDS:
        for pattern in (words, rf"(.*[_.])?({words})([_.].*)?"):
            if named := [c for c in few if re.fullmatch(pattern, name_key(c.name))]:
                return named
    return few


def propose_id(columns: list[Column]) -> Column | None:
    """The most varied column named like an id; else a first column that names or counts rows."""
    if not columns:
        return None
    named = [c for c in columns if named_like_an_id(c.name) and 20 * len(c.filled) > len(c.codes)]
    if named:
        return max(named, key=lambda column: len(column.filled))
    first = columns[0]
    coded = np.isnan(first.numbers).all() and not first.matches(rf"{DATE}|.*[0-9],[0-9].*").any()
    # Repeats must not disqualify it: catching them is what an id is for.
    names_rows = coded and 4 * len(first.filled) > 3 * len(first.codes)
    return first if names_rows or _counts_rows(first) or numbers_the_patients(first) else None


def _counts_rows(column: Column) -> bool:
    return bool((np.diff(column.numbers[column.codes]) == 1).all())


def why_left_out(column: Column) -> str | None:
    if len(column.filled) == 0:
        return "empty"
    if len(column.filled) == 1 and not column.blank[column.codes].any():
        return "the same for everybody"
    if name_key(column.name).startswith("redcap_") or _counts_rows(column):
        return "record keeping"
    if is_numeric(column, column.blank):
        return posing_as_measurements(column, column.numbers)
    if 2 * column.matches(DATE).sum() > len(column.filled):
        return "dates"
    return "identifiers or free text" if is_free_text(column, column.blank) else None


def prefix(name: str) -> str:
    """The first word of a name and the sign after it; empty if the name is one word."""
    found = re.match(r"[^\W_]+[_ .:-]", name)
    return found.group() if found else ""


def propose_tests(columns: list[Column]) -> dict[str, list[str]]:
    """Columns with one prefix are a test. Each other column joins those it goes missing with."""
    filled = {c.name: ~c.blank[c.codes[:: len(c.codes) // ROWS_COMPARED + 1]] for c in columns}
    by_prefix: dict[str, list[str]] = {}
    for name in filled:
        by_prefix.setdefault(name_key(prefix(name)[:-1]), []).append(name)
    shared = [names for key, names in by_prefix.items() if key and len(names) > 1]
    groups = [(prefix(names[0])[:-1].upper(), names) for names in shared]
    taken = [np.any([filled[name] for name in names], axis=0) for names in shared]
    grouped = {name for names in shared for name in names}
    complete = []
    for name in (name for name in filled if name not in grouped):
        likeness = [_likeness(filled[name], of) for of in taken]
        if filled[name].all():
            complete.append(name)
        elif likeness and max(likeness) >= ALIKE:
            groups[int(np.argmax(likeness))][1].append(name)
        else:
            groups.append((name, [name]))
            taken.append(filled[name])
    if complete:
        groups.append((complete[0] if len(complete) == 1 else "Other", complete))
    tests: dict[str, list[str]] = {}
    for test, names in groups:
        while name_key(test) in map(name_key, [*tests, OVERALL]) or test.endswith(":score"):
            test += " test"
        tests[test] = names
    return tests


def _likeness(first: Mask, second: Mask) -> float:
    overlaps = (
        (a & b).sum() / ((a | b).sum() or 1) for a, b in ((first, second), (~first, ~second))
    )
    return float(min(overlaps))
