"""The commented study file that `vestibstats init` writes."""

import os
import re
import textwrap
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from vestibstats.cohort.classes import POSITIVE, UNNAMED, classify, distinct_values
from vestibstats.cohort.rows import patient_rows
from vestibstats.drafting.proposal import (
    MOST_OUTCOME_VALUES,
    outcome_candidates,
    prefix,
    propose_id,
    propose_tests,
    why_left_out,
)
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Column
from vestibstats.tables.readers import read_table
from vestibstats.tables.spelling import NO_RESULT, counted, name_key, quoted, value_key
from vestibstats.tables.table import Names, Table

WIDTH = 98
FURTHER_OPTIONS = """\
# Further options. Remove the # to use one; the manual's study-file page lists them all.
# missing: [999, not done]      # codes for no result, besides blanks and NA
# nominal: [grade]              # numbers that stand for categories
# labels: {tsh: TSH (mU/L)}     # names and units in tables and figures
# statistics: {prevalence: 0.05, margin: 0.03}
"""


def draft_study(
    data: Path,
    folder: Path,
    outcome: str | None = None,
    positive: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> str:
    """The text of a study of `data`, to be saved in `folder`. It never guesses `positive`."""
    table, _ = patient_rows(read_table(data, [outcome] if outcome else [], sheet, encoding))
    candidates = _outcome_columns(table, outcome, positive)
    chosen = candidates[0] if len(candidates) == 1 else None
    others = [column for column in table.columns if column.name and column is not chosen]
    id_column = propose_id(others)
    times_named = Counter(table.names)
    reasons = {
        column: "several columns have this name"
        if times_named[column.name] > 1
        else why_left_out(column)
        for column in others
        if column is not id_column
    }
    predictors = [column for column, reason in reasons.items() if not reason]
    if not predictors:
        raise InputError(
            f"{table.source} has no column that could be a test's result. Its header was read as "
            f"{quoted(table.names)}."
        )
    lines = [
        "# A draft: the id, the outcome and the tests are proposals. Check each of them.",
        f"title: {_scalar('Diagnostic accuracy in ' + data.stem.replace('_', ' '))}",
        f"data: {_scalar(_path_from(folder, data))}",
        *([f"sheet: {_scalar(table.sheet)}"] if table.sheet else []),
        *([f"encoding: {_scalar(encoding)}"] if encoding else []),
        *_id_lines(id_column),
        "",
        "outcome:",
        *(_outcome_lines(table, chosen, positive) if chosen else _unknown_outcome(candidates)),
        "",
        *_test_lines(table, predictors, chosen),
    ]
    for reason in dict.fromkeys(filter(None, reasons.values())):
        names = [column.name for column in reasons if reasons[column] == reason]
        lines += _comment(f"Left out ({reason}): {quoted(names, 50)}.")
    return "\n".join([*lines, "", FURTHER_OPTIONS])


def _outcome_columns(table: Table, outcome: str | None, positive: str | None) -> list[Column]:
    if outcome:
        return [table[Names(table.names, f"a column of {table.source}").one(outcome, "--outcome")]]
    candidates = outcome_candidates(table)
    if positive is None or len(candidates) == 1:
        return candidates
    holding = [column for column in candidates if column.among([positive]).any()]
    if len(holding) != 1:
        names = quoted([column.name for column in holding or table.columns])
        raise InputError(f"Say with --outcome which column holds the diagnosis: {names}.")
    return holding


def _path_from(folder: Path, data: Path) -> str:
    try:
        return Path(os.path.relpath(data.parent.resolve() / data.name, folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return data.resolve().as_posix()


def _id_lines(column: Column | None) -> list[str]:
    if column is None:
        return ["# id: patient                   # a column of ids lets repeats be caught"]
    lines = [f"id: {_scalar(column.name)}"]
    if column.counts[column.filled].max() > 1:
        lines += [
            "# Some ids repeat. Name the column of visits, and keep first, last or one value:",
            "# visit: {column: visit, keep: first}",
        ]
    return lines


def _unknown_outcome(candidates: list[Column]) -> list[str]:
    maybe = f" Perhaps {quoted([column.name for column in candidates], 20)}." if candidates else ""
    return [
        *_comment(f"FILL IN the column of the diagnosis, and take it out of the tests.{maybe}", 2),
        "  column:",
        *_comment("FILL IN the value that means disease.", 2),
        "  positive:",
    ]


def _outcome_lines(table: Table, column: Column, positive: str | None) -> list[str]:
    values = distinct_values(column, ~column.blank)
    lines = [
        f"  column: {_scalar(column.name)}",
        "  # Its values (a blank is an unlabelled patient):",
    ]
    for value in values[:MOST_OUTCOME_VALUES]:
        rows = int(column.counts[column.among([value])].sum())
        lines.append(f"  #   {_scalar(value)}: {counted(rows, 'row')}")
    if len(values) > MOST_OUTCOME_VALUES:
        lines.append("  #   and more")
    others = []
    if positive is None:
        lines += ["  # FILL IN the value that means disease.", "  positive:"]
    else:
        classes = classify(table, column, column.blank, {POSITIVE: [positive]})
        if not (classes == POSITIVE).any():
            raise InputError(
                f"--positive: column {column.name!r} of {table.source} holds {quoted(values)}, "
                f"not {positive!r}.{did_you_mean(positive, values)}"
            )
        others = distinct_values(column, classes == UNNAMED)
        lines.append(f"  positive: {_scalar(positive)}")
    if len(others) == 1 and value_key(others[0]) not in NO_RESULT:
        lines.append(f"  negative: {_scalar(others[0])}")
    elif len(values) == 2:
        lines.append("  negative:                     # left empty, it is the other value")
    else:
        lines += [
            "  # FILL IN each other value under one of these. Several go in brackets: [a, b]",
            "  negative:",
            "  unlabelled:",
        ]
    return [*lines, "  # defined_by: []              # the tests' columns, if any, that decided it"]


def _test_lines(table: Table, predictors: list[Column], outcome: Column | None) -> list[str]:
    lines = [
        "# cotraining: a model for each test. pconf: one Gaussian model of chosen columns.",
        "# given: the columns already hold each test's calls.",
    ]
    if outcome and all(_holds_calls(column, outcome) for column in predictors):
        return [*lines, "model: given", "tests:", *(f"  - {_scalar(c.name)}" for c in predictors)]
    lines += [
        "model: cotraining",
        "",
        '# Grouped by prefix and by going missing together. "x_*" is every column that starts x_.',
        "tests:",
    ]
    for test, names in propose_tests(predictors).items():
        items = [_scalar(item) for item in _shortened(names, table.names)]
        line = f"  {_scalar(test)}: [{', '.join(items)}]"
        lines += (
            [line]
            if len(line) <= WIDTH
            else [f"  {_scalar(test)}:", *(f"    - {i}" for i in items)]
        )
    return lines


def _holds_calls(column: Column, outcome: Column) -> bool:
    """Whether a column has only the outcome's own words. Bare codes could be any finding."""
    words = {value_key(value) for value in distinct_values(outcome, ~outcome.blank)}
    return all(
        (key := value_key(column.shown(value))) in words and not key.isdecimal()
        for value in column.filled
    )


def _shortened(names: list[str], all_names: list[str]) -> list[str]:
    """A pattern in place of the names that it matches, if it matches no others."""
    pattern = prefix(names[0]) + "*"
    folded = name_key(pattern)
    matched = {name for name in all_names if fnmatchcase(name_key(name), folded)}
    if (
        len(matched) < 2
        or not matched <= set(names)
        or folded in map(name_key, all_names)
        or pattern == "*"
    ):
        return names
    return [pattern, *(name for name in names if name not in matched)]


def _scalar(text: str) -> str:
    """Bare where every YAML reader would take it as this text, and quoted otherwise."""
    if re.fullmatch(r"[^\W\d]([\w ./-]*\w)?", text) and yaml.safe_load(text) == text:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**6).strip()


def _comment(text: str, indent: int = 0) -> list[str]:
    margin = " " * indent + "# "
    return textwrap.wrap(text, WIDTH, initial_indent=margin, subsequent_indent=margin)
