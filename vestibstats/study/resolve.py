"""Spelling a study's column and test names as its table does, and checking that they fit."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any, TypeVar

import pandas as pd

from vestibstats.errors import InputError
from vestibstats.study.base import Options
from vestibstats.study.options import LISTS_OF_VALUES, OVERALL, Study, is_reserved
from vestibstats.tables import redcap
from vestibstats.tables.spelling import quoted, tidy
from vestibstats.tables.table import Names, Table

Section = TypeVar("Section", bound=Options)

# The options that name columns of the table, and those that name predictors.
ROLES = ("outcome.column", "id", "visit.column", "cluster", "site")
OF_COLUMNS = (*ROLES, "nominal", "numeric", "labels", "exclude", "describe", "subgroups")
OF_PREDICTORS = (
    "cotraining.scatter",
    "pconf.figure_pairs",
    "pconf.confidence_against",
    "pconf.claims.features",
)
FIXED_CUT_OFFS = ("above", "below", "above_level", "below_level", "outside")
GIVEN_BY_TEST = (*FIXED_CUT_OFFS, "cut_off", "intervals", "strict", "lower", "probability")
GIVEN_CONFLICTS = (  # no test may be under both options of a pair
    ("above", "below"),
    ("above", "lower"),
    ("outside", "above"),
    ("outside", "below"),
    ("outside", "lower"),
    ("outside", "cut_off"),
    ("probability", "lower"),
    ("probability", "below"),
    ("probability", "outside"),
)


def resolve(study: Study, table: Table) -> Study:
    if table.headerless:
        raise InputError(
            f"{table.source} seems to have no header: its first row is like the others. Add one, "
            "or name every column in the study, in order, as in `header: [age, sex, diagnosis]`."
        )
    for name in study.derive:
        if Names(table.names, "").find(name):
            raise InputError(f"derive: {table.source} already has a column {name!r}. Rename yours.")
    derive = {tidy(name): formula for name, formula in study.derive.items()}
    columns = Names([*table.names, *derive], f"a column of {table.source}")
    study = _respelt(study, OF_COLUMNS, columns)
    study = _with(
        study,
        derive=derive,
        tests=_tests(study, columns, redcap.bookkeeping(table)),
        value_labels=_by_column("value_labels", study, columns),
        ordered=_by_column("ordered", study, columns),
        **{option: _values(option, study, table, columns) for option in LISTS_OF_VALUES},
    )
    _check_roles(study)
    study = _with(study, outcome=_with(study.outcome, defined_by=_defined_by(study, columns)))
    study = _respelt(study, OF_PREDICTORS, Names(study.columns, "a column of any test"))
    tests = Names(list(study.tests), "one of the study's tests")
    return _resolve_given(_resolve_test_options(study, tests), tests)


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


def _respelt(section: Section, options: Iterable[str], known: Names, within: str = "") -> Section:
    """With these options' names spelt as `known` has them. A dot leads into a group of options."""
    for option in options:
        key, _, inner = option.partition(".")
        if value := getattr(section, key):
            value = (
                _respelt(value, [inner], known, f"{within}{key}.")
                if inner
                else _spelt(value, known, within + key)
            )
            section = _with(section, **{key: value})
    return section


def _spelt(value: Any, known: Names, option: str) -> Any:
    """An option holds one name, a list of names and patterns, pairs, or a value for each name."""
    if isinstance(value, str):
        return known.one(value, option)
    if isinstance(value, dict):
        rekeyed = {known.one(name, option): own for name, own in value.items()}
        if len(rekeyed) < len(value):
            raise InputError(f"{option} has two spellings of one name. Keep one of them.")
        return rekeyed
    if isinstance(value[0], tuple):
        return [tuple(known.one(name, option) for name in pair) for pair in value]
    return known.matching(value, option)


def _by_column(option: str, study: Study, columns: Names) -> dict[str, Any]:
    by_pattern = getattr(study, option).items()
    return {name: own for key, own in by_pattern for name in columns.matching([key], option)}


def _tests(study: Study, columns: Names, bookkeeping: list[str]) -> dict[str, list[str]]:
    tests: list[tuple[str, list[str]]] = []
    for test, patterns in study.tests.items():
        found = columns.matching(patterns, f"tests.{test}")
        # A pattern passes over REDCap's own columns, but naming one is a mistake.
        named = [columns.find(pattern) for pattern in patterns]
        results = [name for name in found if name not in bookkeeping]
        if not results or set(named) & set(bookkeeping):
            raise InputError(
                f"tests.{test}: {quoted([name for name in found if name in bookkeeping])} is "
                "REDCap's bookkeeping, not a result. Take it out."
            )
        found = results
        if study.kind.plain_list and patterns == [test] and not columns.find(test):
            tests += [(name, [name]) for name in found]  # a pattern in a plain list
        else:
            tests.append((tidy(test), found))
    owners: dict[str, str] = {}
    for test, found in tests:
        if is_reserved(test):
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


def _values(
    option: str, study: Study, table: Table, columns: Names
) -> list[str] | dict[str, list[str]]:
    given: list[str] | dict[str, list[str]] = getattr(study, option)
    by_column: dict[str, list[str]] = {}
    for pattern, codes in ({"*": given} if isinstance(given, list) else given).items():
        for name in columns.matching([pattern], option) if codes else []:
            by_column.setdefault(name, []).extend(codes)
        for code in codes:
            if "," in code and not any(column.among([code]).any() for column in table.columns):
                raise InputError(
                    f"{option}: no cell holds {code!r}. Several codes go in brackets: [{code}]."
                )
    return given if isinstance(given, list) else by_column


def _check_roles(study: Study) -> None:
    roles = {study.outcome.column: "outcome"}
    visit = study.visit and study.visit.column
    others = {"id": study.id, "visit": visit, "cluster": study.cluster, "site": study.site}
    for role, name in others.items():
        first = roles.setdefault(name, role) if name else role
        if first != role and (first, role) != ("id", "cluster"):
            raise InputError(f"Column {name!r} cannot be both the {first} and the {role}.")
    for option, shown in (("describe", study.describe), ("subgroups", list(study.subgroups))):
        for name in shown:
            if roles.get(name) in ("outcome", "id", "cluster"):
                raise InputError(
                    f"{option} includes {name!r}, which is the {roles[name]} column. Take it out."
                )
    for first, second in combinations(("nominal", "numeric", "ordered"), 2):
        if both := [name for name in getattr(study, first) if name in getattr(study, second)]:
            raise InputError(f"{both[0]!r} is under both `{first}` and `{second}`. Keep one.")
    for test, names in study.tests.items():
        for name in roles.keys() & names:
            raise InputError(
                f"tests.{test} includes {name!r}, which is the {roles[name]} column and cannot be "
                "a predictor. Take it out, or narrow the pattern that matches it."
            )


def _defined_by(study: Study, columns: Names) -> list[str] | None:
    """The predictors among the columns and the tests that `outcome.defined_by` names."""
    if study.outcome.defined_by is None:
        return None
    tests, named = Names(list(study.tests), "a test"), []
    for name in study.outcome.defined_by:
        test = None if columns.find(name) else tests.find(name)
        named += study.tests[test] if test else columns.matching([name], "outcome.defined_by")
    return [name for name in dict.fromkeys(named) if name in study.columns]


def _resolve_test_options(study: Study, tests: Names) -> Study:
    for option, votes in (
        ("cotraining.min_votes", study.cotraining.min_votes),
        ("cotraining.pseudo_label", study.cotraining.pseudo_label),
        ("given.min_votes", study.given.min_votes),
    ):
        if isinstance(votes, int) and votes > len(study.tests):
            raise InputError(
                f"{option} is {votes}, more than the number of tests ({len(study.tests)}), so "
                "nobody could be called positive. Lower it."
            )
    if isinstance(study.cotraining.learner, dict):
        study = _respelt(study, ["cotraining.learner"], tests)
    battery = _respelt(study.battery, ["burden", "required"], tests, "battery.")
    if battery.burden and (absent := [test for test in study.tests if test not in battery.burden]):
        raise InputError(f"battery.burden lacks {quoted(absent)}. Give it for every test or none.")
    compare = {
        name: tests.matching([*own, *battery.required], f"battery.compare.{name}")
        for name, own in battery.compare.items()
    }
    return _with(study, battery=_with(battery, compare=compare))


def _resolve_given(study: Study, tests: Names) -> Study:
    if study.kind.learns:
        return study
    given = _respelt(study.given, GIVEN_BY_TEST, tests, "given.")
    if isinstance(given.indeterminate, dict):
        given = _respelt(given, ["indeterminate"], tests, "given.")
    named = {option: list(getattr(given, option)) for option in GIVEN_BY_TEST}
    for side in ("above", "below"):
        named[side] += named[f"{side}_level"]
    for first, second in GIVEN_CONFLICTS:
        if both := [test for test in named[first] if test in named[second]]:
            raise InputError(
                f"{both[0]!r} is under both given.{first} and given.{second}. Keep one."
            )
    combine = {tidy(name): rule for name, rule in given.combine.items()}
    for name in combine:
        if tests.find(name) or is_reserved(name):
            raise InputError(f"given.combine: the name {name!r} is taken. Choose another.")
    given = _respelt(given, ["reference"], Names([*tests.names, *combine], tests.what), "given.")
    if idle := [test for test in given.strict if not any(test in named[o] for o in FIXED_CUT_OFFS)]:
        raise InputError(
            f"given.strict: {idle[0]!r} has no cut-off under given.above, given.below or "
            "given.outside. Give it one, or take it out."
        )
    lower = list(dict.fromkeys([*given.lower, *named["below"]]))
    given, primary = _with(given, lower=lower, combine=combine), study.primary
    if primary:
        calls = Names([*tests.names, *combine, OVERALL], "a test or a combination")
        by_model = primary in study.kind.primaries and not calls.find(primary)
        primary = None if by_model else calls.one(primary, "primary")
        if primary == OVERALL:
            given = _with(given, min_votes=given.min_votes or 1)
    return _with(study, primary=primary, given=given)
