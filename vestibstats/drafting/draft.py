"""The commented study file that `vestibstats init` writes."""

import os
import re
import textwrap
from fnmatch import fnmatchcase
from pathlib import Path

from vestibstats.cohort.classes import POSITIVE, UNNAMED, classify, distinct_values
from vestibstats.cohort.rows import patient_rows
from vestibstats.drafting.model_choice import (
    DEMOGRAPHIC,
    holds_calls,
    needs_cotraining,
    suits_given,
    suspected_codes,
)
from vestibstats.drafting.proposal import (
    MOST_OUTCOME_VALUES,
    all_but_equals,
    outcome_candidates,
    prefix,
    propose_id,
    propose_tests,
    why_left_out,
)
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables import redcap
from vestibstats.tables.column import Column
from vestibstats.tables.readers import read_table
from vestibstats.tables.spelling import (
    NO_RESULT,
    counted,
    name_key,
    quoted,
    value_key,
    words_of,
    yaml_list,
    yaml_text,
)
from vestibstats.tables.table import Names, Table

WIDTH = 98
FURTHER_OPTIONS = """\
# Further options. Remove the # to use one; the manual's study-file page lists them all.
# ordered: {grade: [mild, moderate, severe]}
# nominal: [grade]              # numbers that stand for categories
# exclude: {group: [pilot]}     # rows to leave out
# subgroups: {sex: null, age: [50, 65]}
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
    table, header = _read(data, outcome, sheet, encoding)
    reasons = {c: reason for c in table.columns if c.name and (reason := why_left_out(c))}
    reasons |= {table[name]: "REDCap's bookkeeping" for name in redcap.bookkeeping(table)}
    candidates = _outcome_columns(table, reasons, outcome, positive)
    chosen = candidates[0] if len(candidates) == 1 else None
    others = [column for column in table.columns if column.name and column is not chosen]
    joined = redcap.has_events_or_instances(table)
    id_column = table[table.names[0]] if joined else propose_id(others)
    others = [column for column in others if column is not id_column]
    reasons = {column: reason for column, reason in reasons.items() if column in others}
    predictors = [column for column in others if column not in reasons]
    if chosen:
        # A column of calls may be a very good test, so only a perfect one is doubted.
        twins = [
            column
            for column in predictors
            if all_but_equals(column, chosen)
            and (not holds_calls(column, chosen) or all_but_equals(column, chosen, share=1))
        ]
        if len(twins) < len(predictors):
            reasons |= dict.fromkeys(twins, "all but equal to the outcome, so it may restate it")
            predictors = [column for column in predictors if column not in twins]
    if not predictors:
        raise InputError(
            f"{table.source} has no column that could be a test's result. Its header was read as "
            f"{quoted(table.names)}."
        )
    lines = [
        "# A draft: the id, the outcome and the tests are proposals. Check each of them.",
        f"title: {yaml_text('Diagnostic accuracy in ' + data.stem.replace('_', ' '))}",
        f"data: {yaml_text(_path_from(folder, data))}",
        *([f"sheet: {yaml_text(table.sheet)}"] if table.sheet else []),
        *([f"encoding: {yaml_text(encoding)}"] if encoding else []),
        *header,
        *_id_lines(table, id_column),
        "",
        "outcome:",
        *(_outcome_lines(table, chosen, positive) if chosen else _unknown_outcome(candidates)),
        "",
        *_test_lines(table, predictors, chosen),
    ]
    for reason in dict.fromkeys(reasons.values()):
        names = [column.name for column in reasons if reasons[column] == reason]
        lines += _comment(f"Left out ({reason}): {quoted(names, 50)}.")
    return "\n".join([*lines, "", *_missing_lines(predictors), FURTHER_OPTIONS])


def _read(
    data: Path, outcome: str | None, sheet: str | None, encoding: str | None
) -> tuple[Table, list[str]]:
    """The table and, if it has no header, the lines that name its columns."""
    table, lines = read_table(data, [outcome] if outcome else [], sheet, encoding), []
    if table.headerless:
        width = max(at for at, column in enumerate(table.columns, 1) if len(column.filled))
        names = [f"column{at}" for at in range(1, width + 1)]
        if outcome not in names:
            raise InputError(
                f"{table.source} seems to have no header: its first row is like the others. Add a "
                f"row of names, or give the diagnosis by its place, as in --outcome {names[-1]}. "
                "The draft then has a `header` line, where you can name the columns."
            )
        table = read_table(data, [], sheet, encoding, names)
        lines = _comment("The file has no header. If you rename a column here, do so below too.")
        lines += textwrap.wrap(f"header: [{', '.join(names)}]", WIDTH, subsequent_indent="  ")
    return patient_rows(table)[0], lines


def _missing_lines(predictors: list[Column]) -> list[str]:
    lines = [
        f"  {yaml_list(column.name, codes)}"
        for column in predictors
        if (codes := suspected_codes(column))
    ]
    if not lines:
        return ["# missing: [999, not done]      # codes for no result, besides blanks and NA", ""]
    about = "CHECK: these look like codes for no result. Move any true result under `real:`."
    return [*_comment(about), "missing:", *lines, ""]


def _outcome_columns(
    table: Table, left_out: dict[Column, str], outcome: str | None, positive: str | None
) -> list[Column]:
    if outcome:
        return [table[Names(table.names, f"a column of {table.source}").one(outcome, "--outcome")]]
    candidates = outcome_candidates(table, left_out)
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


def _id_lines(table: Table, column: Column | None) -> list[str]:
    if column is None:
        return ["# id: patient                   # a column of ids lets repeats be caught"]
    name = yaml_text(column.name)
    if len(column.filled) == 0 or column.counts[column.filled].max() == 1:
        return [f"id: {name}"]
    visits = redcap.named(table, redcap.EVENT) or redcap.named(table, redcap.INSTANCE)
    return [
        f"id: {name}",
        "# Some ids repeat. Keep one visit for each (first, last or one value), or all their rows:",
        f"# visit: {{column: {yaml_text(visits[0].name) if visits else 'visit'}, keep: first}}",
        f"# cluster: {name}",
    ]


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
        f"  column: {yaml_text(column.name)}",
        "  # Its values (a blank is an unlabelled patient):",
    ]
    for value in values[:MOST_OUTCOME_VALUES]:
        rows = int(column.counts[column.among([value])].sum())
        lines.append(f"  #   {yaml_text(value)}: {counted(rows, 'row')}")
    if len(values) > MOST_OUTCOME_VALUES:
        lines.append("  #   and more")
    others = []
    if positive is None:
        lines += ["  # FILL IN the value that means disease.", "  positive:"]
    else:
        classes = classify(column, column.blank, {POSITIVE: [positive]})
        if not (classes == POSITIVE).any():
            raise InputError(
                f"--positive: column {column.name!r} of {table.source} holds {quoted(values)}, "
                f"not {positive!r}.{did_you_mean(positive, values)}"
            )
        others = distinct_values(column, classes == UNNAMED)
        lines.append(f"  positive: {yaml_text(positive)}")
    if len(others) == 1 and value_key(others[0]) not in NO_RESULT:
        lines.append(f"  negative: {yaml_text(others[0])}")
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
        "# given: each column is a test's calls or a marker, judged as it stands.",
        "# stacked: a model for each test, combined. cotraining: also learns from the unlabelled.",
        "# logistic: one equation. pconf: one Gaussian model of chosen columns.",
    ]
    described = [c for c in predictors if re.fullmatch(DEMOGRAPHIC, words_of(c.name))]
    results = [column for column in predictors if column not in described]
    if outcome and suits_given(results, outcome):
        lines += ["model: given", "tests:", *(f"  - {yaml_text(c.name)}" for c in results)]
        if described:
            lines.append(yaml_list("describe", [column.name for column in described]))
        return lines + _marker_lines([c for c in results if not holds_calls(c, outcome)])
    tests = propose_tests(predictors)
    cotraining = len(tests) > 1 and outcome and needs_cotraining(table, outcome)
    lines += [
        f"model: {'cotraining' if cotraining else 'stacked'}",
        "",
        '# Grouped by prefix and by going missing together. "x_*" is every column that starts x_.',
        "tests:",
    ]
    for test, names in tests.items():
        items = _shortened(names, table.names)
        if len(line := f"  {yaml_list(test, items)}") <= WIDTH:
            lines.append(line)
        else:
            lines += [f"  {yaml_text(test)}:", *(f"    - {yaml_text(item)}" for item in items)]
    return lines


def _marker_lines(markers: list[Column]) -> list[str]:
    if not markers:
        return []
    first = yaml_text(markers[0].name)
    return [
        "given:",
        "  # CHECK: higher is taken to mean disease. List the markers for which lower does.",
        "  lower: []",
        "  # A cut-off fixed in advance, or one chosen from these patients:",
        f"  # above: {{{first}: 10}}",
        f"  # cut_off: {{{first}: youden}}",
    ]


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


def _comment(text: str, indent: int = 0) -> list[str]:
    margin = " " * indent + "# "
    return textwrap.wrap(text, WIDTH, initial_indent=margin, subsequent_indent=margin)
