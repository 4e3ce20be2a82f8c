"""What a table's columns seem to be: the id, the outcome and the tests."""

import re

import numpy as np

from vestibstats.cohort.classes import distinct_values
from vestibstats.study.options import is_reserved
from vestibstats.tables.column import Column, Mask
from vestibstats.tables.identifiers import (
    named_like_an_id,
    numbers_the_patients,
    posing_as_measurements,
)
from vestibstats.tables.levels import DATE, holds_dates, is_free_text
from vestibstats.tables.numbers import is_numeric
from vestibstats.tables.spelling import name_key, words_of
from vestibstats.tables.table import Table

MOST_OUTCOME_VALUES = 12
ALIKE = 0.8  # overlap, both of the patients who have two columns and of those who lack them
ROWS_COMPARED = 20_000
MOST_LONE_TESTS, MOST_TESTS = 8, 15
ALL_BUT_EQUAL = 0.95  # Goodman and Kruskal's lambda
FEWEST_IN_OTHER_CLASSES = 10  # with fewer, chance alone can match the outcome
# Names that mean the outcome, and names that may.
SURELY_OUTCOME = (
    r"(.*_)?(diagnos[a-z]*|dx|outcome|gold|truth|biopsy|histology|pathology)(_.*)?"
    r"|reference(_standard)?|disease|class|label|target"
)
PERHAPS_OUTCOME = (
    r"(.*_)?(reference|disease|class[a-z]*|label|target|condition|status|group|case|result|death"
    r"|event|ill|sick|cancer|malignant)(_.*)?"
)
NOT_THE_OUTCOME = r"(.*_)?(family|prior|previous|past|history|hx|referral|admission|age)(_.*)?"


def outcome_candidates(table: Table, left_out: dict[Column, str]) -> list[Column]:
    """The columns that could be the outcome, the likelier first. One alone means little doubt."""
    few = [column for column in table.columns if column not in left_out and has_few_values(column)]
    surely, perhaps = (
        [
            column
            for column in few
            if re.fullmatch(words, words_of(column.name))
            and not re.fullmatch(NOT_THE_OUTCOME, words_of(column.name))
        ]
        for words in (SURELY_OUTCOME, PERHAPS_OUTCOME)
    )
    # Public tables usually end with their outcome.
    last = [column for column in perhaps if column is table.columns[-1]]
    if surely:
        rivals = [column for column in last if not all_but_equals(column, surely[0])]
        plain = [c for c in surely if words_of(c.name) in ("diagnosis", "outcome")]
        copies = len(plain) == 1 and all(all_but_equals(c, plain[0]) for c in surely)
        return list(dict.fromkeys((plain if copies else surely) + rivals))
    return last if len(perhaps) == 1 and last else list(dict.fromkeys(perhaps + few))


def has_few_values(column: Column) -> bool:
    return bool(
        column.name
        and len(column.filled) <= 5 * MOST_OUTCOME_VALUES
        and 2 <= len(distinct_values(column, ~column.blank)) <= MOST_OUTCOME_VALUES
    )


def all_but_equals(column: Column, outcome: Column, share: float = ALL_BUT_EQUAL) -> bool:
    """Whether knowing the column removes this share of the errors in guessing the outcome."""
    if column is outcome:
        return True
    if not has_few_values(column) or not has_few_values(outcome):
        return False
    counts = np.zeros((len(column.stored), len(outcome.stored)))
    np.add.at(counts, (column.codes, outcome.codes), 1)
    counts = counts[np.ix_(column.filled, outcome.filled)]
    errors = counts.sum() - counts.sum(axis=0).max()
    left = counts.sum() - counts.max(axis=1).sum()
    return bool(errors >= FEWEST_IN_OTHER_CLASSES and left <= (1 - share) * errors)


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
    if column.unreadable:
        return "lists"
    if len(column.filled) == 0:
        return "empty"
    if len(column.filled) == 1 and not column.blank[column.codes].any():
        return "the same for everybody"
    if _counts_rows(column):
        return "record keeping"
    if holds_dates(column):
        return "dates"
    if is_numeric(column, column.blank):
        return posing_as_measurements(column, column.numbers)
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
    for name in (name for name in filled if name not in grouped):
        likeness = [_likeness(filled[name], of) for of in taken]
        if filled[name].all():
            continue
        if likeness and max(likeness) >= ALIKE:
            groups[int(np.argmax(likeness))][1].append(name)
        else:
            groups.append((name, [name]))
            taken.append(filled[name])
    # Many columns that each go missing alone are scattered blanks, not tests that were skipped.
    lone = [group for group in groups if len(group[1]) == 1]
    if len(lone) > MOST_LONE_TESTS:
        groups = [group for group in groups if group not in lone]
    largest = sorted(groups, key=lambda group: -len(group[1]))[:MOST_TESTS]
    groups = [group for group in groups if group in largest]
    placed = {name for _, names in groups for name in names}
    if others := [name for name in filled if name not in placed]:
        # The name must read well in a sentence such as "The test “age and others” is needed".
        named = others if len(others) <= 2 else [others[0], "others"]
        groups.append((" and ".join(named), others))
    tests: dict[str, list[str]] = {}
    for test, names in groups:
        while name_key(test) in map(name_key, tests) or is_reserved(test):
            test += " test"
        tests[test] = names
    return tests


def _likeness(first: Mask, second: Mask) -> float:
    overlaps = (
        (a & b).sum() / ((a | b).sum() or 1) for a, b in ((first, second), (~first, ~second))
    )
    return float(min(overlaps))
