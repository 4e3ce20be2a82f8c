"""The cut-offs of ordered markers, which a study may give as a level's name or as its number."""

from collections.abc import Mapping

from vestibstats.cohort.schema import ColumnRules
from vestibstats.errors import InputError
from vestibstats.study.options import Study
from vestibstats.tables.grades import misleading_numerals
from vestibstats.tables.spelling import number_text, quoted, value_key, yaml_text

SCORES = ("numeric", "ordered")


def with_numbered_cut_offs(study: Study, rules: Mapping[str, ColumnRules]) -> Study:
    """The study with a number under `above` or `below` for each level that it names.

    A `given` study also learns here which of its tests are markers.
    """
    given, changes = study.given, {}
    for side, numbers, names in (
        ("above", given.above, given.above_level),
        ("below", given.below, given.below_level),
    ):
        changes[side] = {
            test: _numbers(
                f"given.{side}", test, rules[column], numbers.get(test, []), names.get(test, [])
            )
            for test, (column, *_) in study.tests.items()
            if test in numbers or test in names
        }
    given = given.model_copy(update=changes)
    if not study.kind.learns:
        columns = {test: rules[column] for test, (column,) in study.tests.items()}
        scored = {t: own for t, own in columns.items() if own.marker or own.kind in SCORES}
        given = given.with_markers({test: own.codes for test, own in scored.items()})
    return study.model_copy(update={"given": given})


def _numbers(
    option: str, test: str, rules: ColumnRules, numbers: list[float], names: list[str]
) -> list[float]:
    if rules.kind != "ordered":
        if names:
            raise InputError(
                f"{option}.{test} must be a number, not {names[0]!r}. To name a level, list the "
                "column and its levels under `ordered`."
            )
        return numbers
    grades = dict(zip(rules.levels, rules.codes, strict=True))
    by_key = {value_key(level): code for level, code in grades.items()}
    if unknown := [name for name in names if value_key(name) not in by_key]:
        raise InputError(f"{option}.{test}: {unknown[0]!r} is none of {quoted(rules.levels, 12)}.")
    named = {by_key[value_key(name)] for name in names}
    if (unclear := set(numbers) - named) and misleading_numerals(grades):
        raise InputError(
            f"{option}.{test}: {number_text(min(unclear))} could be a level's place or the number "
            f"in its name. The levels are {quoted(rules.levels, 12)}. Name one in full, as in "
            f"`{option.removeprefix('given.')}_level: {{{yaml_text(test)}: "
            f"{yaml_text(rules.levels[-1])}}}`, in place of the number."
        )
    return sorted({*numbers, *named})
