"""Spelling a study's column and test names as its table does, and checking that they fit."""

from collections.abc import Collection, Mapping
from itertools import combinations
from typing import Any, TypeVar

import pandas as pd

from vestibstats.errors import InputError
from vestibstats.study.base import Options
from vestibstats.study.given import Given
from vestibstats.study.options import LISTS_OF_VALUES, OVERALL, Study
from vestibstats.tables import redcap
from vestibstats.tables.spelling import name_key, quoted, tidy
from vestibstats.tables.table import Names, Table

Value = TypeVar("Value")
Section = TypeVar("Section", bound=Options)

FIXED_CUT_OFFS = ("above", "below", "above_level", "below_level", "outside")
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
    outcome = _with(study.outcome, column=columns.one(study.outcome.column, "outcome.column"))
    study = _with(
        study,
        outcome=outcome,
        id=study.id and columns.one(study.id, "id"),
        visit=study.visit
        and _with(study.visit, column=columns.one(study.visit.column, "visit.column")),
        tests=_tests(study, columns, redcap.bookkeeping(table)),
        nominal=columns.matching(study.nominal, "nominal"),
        numeric=columns.matching(study.numeric, "numeric"),
        labels=_rekeyed(study.labels, columns, "labels"),
        value_labels={
            name: words
            for pattern, words in study.value_labels.items()
            for name in columns.matching([pattern], "value_labels")
        },
        derive=derive,
        exclude=_rekeyed(study.exclude, columns, "exclude"),
        describe=columns.matching(study.describe, "describe"),
        subgroups=_rekeyed(study.subgroups, columns, "subgroups"),
        cluster=study.cluster and columns.one(study.cluster, "cluster"),
        site=study.site and columns.one(study.site, "site"),
        ordered={
            name: levels
            for pattern, levels in study.ordered.items()
            for name in columns.matching([pattern], "ordered")
        },
        **{option: _values(option, study, table, columns) for option in LISTS_OF_VALUES},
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
        if _is_reserved(test):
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
    for name, role in ((study.id, "id"), (study.visit and study.visit.column, "visit")):
        if name and roles.setdefault(name, role) != role:
            raise InputError(f"Column {name!r} cannot be both the {roles[name]} and the {role}.")
    if study.cluster and roles.setdefault(study.cluster, "cluster") not in ("cluster", "id"):
        raise InputError(
            f"Column {study.cluster!r} cannot be both the {roles[study.cluster]} and the cluster."
        )
    for option, shown in (("describe", study.describe), ("subgroups", list(study.subgroups))):
        for name in shown:
            if roles.get(name) in ("outcome", "id", "cluster"):
                raise InputError(
                    f"{option} includes {name!r}, which is the {roles[name]} column. Take it out."
                )
    if study.site and roles.setdefault(study.site, "site") != "site":
        raise InputError(
            f"Column {study.site!r} cannot be both the {roles[study.site]} and the site."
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
    given, primary = _resolve_given(given, tests), study.primary
    if primary and not study.kind.learns:
        named = Names([*tests.names, *given.combine, OVERALL], "a test or a combination")
        by_model = primary in study.kind.primaries and not named.find(primary)
        primary = None if by_model else named.one(primary, "primary")
        if primary == OVERALL:
            given = _with(given, min_votes=given.min_votes or 1)
    return _with(
        study,
        primary=primary,
        cotraining=cotraining,
        battery=_with(study.battery.resolved(tests), burden=burden),
        given=given,
    )


def _resolve_given(given: Given, tests: Names) -> Given:
    by_test = {
        option: _rekeyed(getattr(given, option), tests, f"given.{option}")
        for option in (*FIXED_CUT_OFFS, "cut_off", "intervals", "indeterminate")
        if isinstance(getattr(given, option), dict)
    }
    listed = {
        option: tests.matching(getattr(given, option), f"given.{option}")
        for option in ("strict", "lower", "probability")
    }
    named: dict[str, Collection[str]] = {**by_test, **listed}
    named |= {side: [*named[side], *named[f"{side}_level"]] for side in ("above", "below")}
    for first, second in GIVEN_CONFLICTS:
        if both := [test for test in named[first] if test in named[second]]:
            raise InputError(
                f"{both[0]!r} is under both given.{first} and given.{second}. Keep one."
            )
    listed["lower"] = list(dict.fromkeys([*listed["lower"], *named["below"]]))
    combine = {tidy(name): rule for name, rule in given.combine.items()}
    for name in combine:
        if tests.find(name) or _is_reserved(name):
            raise InputError(f"given.combine: the name {name!r} is taken. Choose another.")
    compared = Names([*tests.names, *combine], tests.what)
    reference = given.reference and compared.one(given.reference, "given.reference")
    given = _with(given, **by_test, **listed, combine=combine, reference=reference)
    if idle := [test for test in given.strict if not any(test in named[o] for o in FIXED_CUT_OFFS)]:
        raise InputError(
            f"given.strict: {idle[0]!r} has no cut-off under given.above, given.below or "
            "given.outside. Give it one, or take it out."
        )
    return given


def _is_reserved(test: str) -> bool:
    return not test or name_key(test) == name_key(OVERALL) or test.endswith(":score")
