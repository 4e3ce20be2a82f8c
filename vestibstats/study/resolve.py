"""Spelling a study's column and test names as its table does, and checking that they fit."""

from collections.abc import Mapping
from typing import Any, TypeVar

import pandas as pd

from vestibstats.errors import InputError
from vestibstats.study.base import Options
from vestibstats.study.options import OVERALL, Study
from vestibstats.tables.spelling import name_key, quoted, tidy
from vestibstats.tables.table import Names, Table

Value = TypeVar("Value")
Section = TypeVar("Section", bound=Options)


def resolve(study: Study, table: Table) -> Study:
    columns = Names(table.names, f"a column of {table.source}")
    outcome = _with(study.outcome, column=columns.one(study.outcome.column, "outcome.column"))
    study = _with(
        study,
        outcome=outcome,
        id=study.id and columns.one(study.id, "id"),
        visit=study.visit
        and _with(study.visit, column=columns.one(study.visit.column, "visit.column")),
        tests=_tests(study, columns),
        nominal=columns.matching(study.nominal, "nominal"),
        labels=_rekeyed(study.labels, columns, "labels"),
        missing=_missing_codes(study, table, columns),
    )
    _check_roles(study)
    return _resolve_test_options(_resolve_column_options(study, columns))


def check_against_values(study: Study, X: pd.DataFrame) -> None:
    plotted = {
        "cotraining.scatter": list(study.cotraining.scatter),
        "pconf.figure_pairs": [name for pair in study.pconf.figure_pairs for name in pair],
        "pconf.confidence_against": study.pconf.confidence_against,
    }
    for option, names in plotted.items():
        if nominal := [name for name in names if X[name].dtype != float]:
            raise InputError(f"{option} needs numeric columns, and {nominal[0]!r} is nominal.")


def _with(options: Section, **changes: Any) -> Section:
    return options.model_copy(update=changes)


def _rekeyed(by_name: Mapping[str, Value], known: Names, option: str) -> dict[str, Value]:
    rekeyed = {known.one(name, option): value for name, value in by_name.items()}
    if len(rekeyed) < len(by_name):
        raise InputError(f"{option} has two spellings of one name. Keep one of them.")
    return rekeyed


def _tests(study: Study, columns: Names) -> dict[str, list[str]]:
    tests: list[tuple[str, list[str]]] = []
    for test, patterns in study.tests.items():
        found = columns.matching(patterns, f"tests.{test}")
        if study.kind.plain_list and patterns == [test] and not columns.find(test):
            tests += [(name, [name]) for name in found]  # a pattern in a plain list
        else:
            tests.append((tidy(test), found))
    owners: dict[str, str] = {}
    for test, found in tests:
        if not test or name_key(test) == name_key(OVERALL) or test.endswith(":score"):
            raise InputError(
                f"tests: a test cannot be named {test!r}. The results use '{OVERALL}' and names "
                "that end in ':score'. Name it otherwise, as in `tests: {Combined: [column]}`."
            )
        if not study.kind.learns and len(found) > 1:
            raise InputError(
                f"tests.{test}: with `model: given` a test is one column, not {quoted(found)}. "
                "List the columns instead, as in `tests: [first, second]`."
            )
        for name in found:
            if owners.setdefault(name, test) != test:
                raise InputError(
                    f"Column {name!r} is in two tests, {owners[name]!r} and {test!r}. Keep it in "
                    "one of them; a pattern may match more than was meant."
                )
    if sum(map(len, dict(tests).values())) < len(owners):
        raise InputError("tests: two tests have the same name. Give each its own.")
    return dict(tests)


def _missing_codes(study: Study, table: Table, columns: Names) -> list[str] | dict[str, list[str]]:
    listed = {"*": study.missing} if isinstance(study.missing, list) else study.missing
    by_column: dict[str, list[str]] = {}
    for pattern, codes in listed.items():
        for name in columns.matching([pattern], "missing"):
            by_column.setdefault(name, []).extend(codes)
        for code in codes:
            if "," in code and not any(column.among([code]).any() for column in table.columns):
                raise InputError(
                    f"missing: no cell holds {code!r}. Several codes go in brackets: [{code}]."
                )
    return study.missing if isinstance(study.missing, list) else by_column


def _check_roles(study: Study) -> None:
    roles = {study.outcome.column: "outcome"}
    for name, role in ((study.id, "id"), (study.visit and study.visit.column, "visit")):
        if name and roles.setdefault(name, role) != role:
            raise InputError(f"Column {name!r} cannot be both the {roles[name]} and the {role}.")
    for test, names in study.tests.items():
        for name in roles.keys() & names:
            raise InputError(
                f"tests.{test} includes {name!r}, which is the {roles[name]} column and cannot be "
                "a predictor. Take it out, or narrow the pattern that matches it."
            )


def _resolve_column_options(study: Study, columns: Names) -> Study:
    predictors = Names(study.columns, "a column of any test")
    defined_by = study.outcome.defined_by
    if defined_by is not None:
        tests = Names(list(study.tests), "a test")
        named = []
        for name in defined_by:
            test = None if columns.find(name) else tests.find(name)
            named += study.tests[test] if test else columns.matching([name], "outcome.defined_by")
        defined_by = [name for name in dict.fromkeys(named) if name in predictors.names]
    pconf, claims = study.pconf, study.pconf.claims
    scatter = _rekeyed(study.cotraining.scatter, predictors, "cotraining.scatter")
    return _with(
        study,
        outcome=_with(study.outcome, defined_by=defined_by),
        cotraining=_with(study.cotraining, scatter=scatter),
        pconf=_with(
            pconf,
            figure_pairs=[
                tuple(predictors.one(name, "pconf.figure_pairs") for name in pair)
                for pair in pconf.figure_pairs
            ],
            confidence_against=predictors.matching(
                pconf.confidence_against, "pconf.confidence_against"
            ),
            claims=claims
            and _with(
                claims, features=predictors.matching(claims.features, "pconf.claims.features")
            ),
        ),
    )


def _resolve_test_options(study: Study) -> Study:
    tests = Names(list(study.tests), "one of the study's tests")
    cotraining, given = study.cotraining, study.given
    for option, votes in (
        ("cotraining.min_votes", cotraining.min_votes),
        ("cotraining.pseudo_label", cotraining.pseudo_label),
        ("given.min_votes", given.min_votes),
    ):
        if isinstance(votes, int) and votes > len(study.tests):
            raise InputError(
                f"{option} is {votes}, more than the number of tests ({len(study.tests)}), so "
                "nobody could be called positive. Lower it."
            )
    if isinstance(cotraining.learner, dict):
        learner = _rekeyed(cotraining.learner, tests, "cotraining.learner")
        cotraining = _with(cotraining, learner=learner)
    burden = _rekeyed(study.battery.burden, tests, "battery.burden")
    if burden and (absent := [test for test in study.tests if test not in burden]):
        raise InputError(f"battery.burden lacks {quoted(absent)}. Give it for every test or none.")
    above = _rekeyed(given.above, tests, "given.above")
    below = _rekeyed(given.below, tests, "given.below")
    if both := [test for test in above if test in below]:
        raise InputError(f"{both[0]!r} is under both given.above and given.below. Keep one.")
    reference = given.reference and tests.one(given.reference, "given.reference")
    return _with(
        study,
        cotraining=cotraining,
        battery=_with(study.battery, burden=burden),
        given=_with(given, above=above, below=below, reference=reference),
    )
