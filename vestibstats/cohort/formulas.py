"""A study's formulas, worked out over whole columns. A formula can never run code.

simpleeval walks the formula. Only arithmetic, comparisons, logic and a few functions are left in
its tables, so attributes, subscripts and everything else are refused.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from simpleeval import InvalidExpression, SimpleEval

from vestibstats.cohort.schema import CutOff
from vestibstats.errors import InputError, did_you_mean
from vestibstats.tables.column import Floats, Mask
from vestibstats.tables.grades import misleading_numerals
from vestibstats.tables.numbers import rounded
from vestibstats.tables.spelling import NO, NUMBER, YES, quoted, value_key
from vestibstats.tables.table import Names

LONGEST = 1_000  # characters
MOST_PARTS = 400
LARGEST_POWER = 100
# Users write a power as ^, which in Python would bind more loosely than a sum.
SIGNS = {"^": "**", "≥": ">=", "≤": "<=", "−": "-", "×": "*"}
QUOTED_OR_SIGN = "|".join(['"[^"]*"', "'[^']*'", *map(re.escape, SIGNS)])
ARITHMETIC = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
COMPARISONS: dict[type[ast.cmpop], Callable[..., Any]] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
MIRRORED: dict[type[ast.cmpop], Callable[..., Any]] = {
    ast.Lt: np.greater,
    ast.LtE: np.greater_equal,
    ast.Gt: np.less,
    ast.GtE: np.less_equal,
}
OF_ONE = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
}
OF_SEVERAL: dict[str, Callable[..., Any]] = {
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "mean": lambda *values: sum(values) / len(values),
}
FUNCTIONS = (*OF_ONE, *OF_SEVERAL, "missing")
ALLOWED = (
    "Use numbers, columns, + - * / **, comparisons, and, or, not, `a if test else b` and the "
    f"functions {', '.join(FUNCTIONS)}. Put a column's name in `backticks` if it has signs in it."
)

Values: TypeAlias = Floats | pd.Categorical


class Formula:
    def __init__(self, name: str, text: str, columns: Names | None = None) -> None:
        """With `columns`, each of the formula's names must be one of them."""
        self.name = name
        if len(text) > LONGEST:
            raise self.fault(f"is longer than {LONGEST:,} characters. Split it into several.")
        in_backticks = re.findall("`([^`]*)`", text)
        text = re.sub("`([^`]*)`", lambda found: f" _{in_backticks.index(found[1])}_ ", text)
        text = re.sub(QUOTED_OR_SIGN, lambda found: SIGNS.get(found[0], found[0]), text)
        try:
            self._tree = ast.parse(" ".join(text.split()), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self.fault(f"cannot be read. Equality is ==. {ALLOWED}") from None
        parts = list(ast.walk(self._tree))
        if len(parts) > MOST_PARTS:
            raise self.fault("has too many parts. Split it into several.")
        called = [part.func for part in parts if isinstance(part, ast.Call)]
        for function in called:
            if not isinstance(function, ast.Name) or function.id not in FUNCTIONS:
                raise self.fault(f"has no function {ast.unparse(function)!r}. {ALLOWED}")
        written = {f"_{at}_": name for at, name in enumerate(in_backticks)}
        variables = [part for part in parts if isinstance(part, ast.Name) and part not in called]
        for variable in variables:
            variable.id = written.get(variable.id, variable.id)
            if columns:
                variable.id = columns.one(variable.id, f"derive.{name}")
        self.sources = list(dict.fromkeys(variable.id for variable in variables))
        if not self.sources:
            raise self.fault("uses no column, so it is the same for everybody.")

    def cut_offs(self, source: str) -> list[CutOff]:
        """The numbers that the formula compares this column with."""
        found = []
        for part in (part for part in ast.walk(self._tree) if isinstance(part, ast.Compare)):
            for sign, sides in zip(part.ops, pairwise([part.left, *part.comparators]), strict=True):
                for (column, other), signs in ((sides, COMPARISONS), (sides[::-1], MIRRORED)):
                    number = re.fullmatch(NUMBER, ast.unparse(other))
                    if number and isinstance(column, ast.Name) and column.id == source:
                        found.append(CutOff.of(signs.get(type(sign)), float(number[0])))
        return found

    def fault(self, problem: str) -> InputError:
        return InputError(f"derive.{self.name} {problem}")

    def evaluate(
        self, columns: Mapping[str, Values], codes: Mapping[str, list[float]], check_words: bool
    ) -> tuple[Floats, Mask]:
        """Each row's value, and the rows that are missing because the arithmetic is undefined.

        `codes` has the numbers of the ordered columns' levels.
        """
        evaluator = _Evaluator(self, columns, check_words)
        for name, numbers in codes.items():
            levels = pd.Categorical(columns[name])
            if not misleading_numerals(dict(zip(levels.categories, numbers, strict=True))):
                evaluator.graded[id(columns[name])] = np.append(numbers, np.nan)[levels.codes]
        try:
            with np.errstate(all="ignore"):
                values = evaluator.number(evaluator.eval(self.name, self._tree))
        except (InvalidExpression, TypeError, OverflowError):
            raise self.fault(f"holds something that a formula cannot. {ALLOWED}") from None
        return rounded(values), evaluator.undefined & np.isnan(values)


class _Evaluator(SimpleEval):  # type: ignore[misc]
    """True is 1 and false is 0. A missing value makes a result missing, unless it cannot matter."""

    def __init__(self, formula: Formula, columns: Mapping[str, Values], check_words: bool) -> None:
        operators = {sign: partial(self._apply, how) for sign, how in ARITHMETIC.items()}
        operators[ast.Pow] = partial(self._apply, self._power)
        operators[ast.Not] = partial(self._apply, lambda value: value == 0)
        # NumPy would take a second argument for the place to write the result.
        functions: dict[str, Callable[..., Any]] = {
            **{name: partial(self._of_one, how) for name, how in OF_ONE.items()},
            **{name: partial(self._apply, how) for name, how in OF_SEVERAL.items()},
            "missing": lambda values: np.asarray(pd.isna(values), dtype=float),
        }
        super().__init__(operators, functions, dict(columns))
        self.nodes: dict[type[ast.AST], Callable[[Any], Any]] = {
            ast.Name: self._eval_name,
            ast.UnaryOp: self._eval_unaryop,
            ast.BinOp: self._eval_binop,
            ast.Call: self._eval_call,
            ast.Constant: self._constant,
            ast.Compare: self._comparison,
            ast.BoolOp: self._logic,
            ast.IfExp: self._choice,
        }
        self.formula, self.check_words = formula, check_words
        self.undefined: Any = np.False_
        self.graded: dict[int, Floats] = {}  # an ordered column's numbers, by its identity

    def number(self, value: Any) -> Any:
        value = self.graded.get(id(value), value)
        if isinstance(value, pd.Categorical | str):
            words = [value] if isinstance(value, str) else list(value.categories)
            raise self.formula.fault(
                f"does arithmetic on words ({quoted(words, 3)}). Compare them, as in "
                'sex == "female", or list their column under `numeric`.'
            )
        return value

    def _apply(self, function: Callable[..., Any], *values: Any) -> Any:
        values = tuple(map(self.number, values))
        known = reduce(np.logical_and, [~np.isnan(value) for value in values])
        result = function(*values)
        self.undefined = self.undefined | (known & ~np.isfinite(result))
        return np.where(known & np.isfinite(result), result, np.nan)

    def _of_one(self, function: Callable[..., Any], value: Any) -> Any:
        return self._apply(function, value)

    def _power(self, base: Any, exponent: Any) -> Any:
        if np.ndim(exponent) == 0 and abs(exponent) > LARGEST_POWER:
            raise self.formula.fault(f"has a power above {LARGEST_POWER}. Use a smaller one.")
        return np.power(base, exponent)

    def _constant(self, node: ast.Constant) -> Any:
        if not isinstance(node.value, str | int | float):
            raise TypeError
        return node.value if isinstance(node.value, str) else np.float64(node.value)

    def _comparison(self, node: ast.Compare) -> Any:
        sides = pairwise(self._eval(side) for side in (node.left, *node.comparators))
        if any(type(sign) not in COMPARISONS for sign in node.ops):
            raise TypeError
        compared = [
            self._compare(COMPARISONS[type(sign)], *pair)
            for sign, pair in zip(node.ops, sides, strict=True)
        ]
        return _all(compared)

    def _compare(self, how: Callable[..., Any], left: Any, right: Any) -> Any:
        if not isinstance(left, str) and not isinstance(right, str):
            left, right = (self.graded.get(id(side), side) for side in (left, right))
        if isinstance(left, pd.Categorical):
            left, right = self._as_codes(how, left, right)
        elif isinstance(right, pd.Categorical):
            right, left = self._as_codes(how, right, left)
        left, right = (
            float(value_key(side) in YES)
            if isinstance(side, str) and value_key(side) in YES | NO
            else side
            for side in (left, right)
        )
        # Rounding keeps 0.1 + 0.2 equal to 0.3.
        return self._apply(lambda a, b: how(rounded(a), rounded(b)), left, right)

    def _as_codes(self, how: Callable[..., Any], levels: pd.Categorical, other: Any) -> Any:
        if how not in (np.equal, np.not_equal) and not levels.ordered:
            self.number(levels)
        names = list(levels.categories)
        keys = [value_key(name) for name in names]

        def place(word: str) -> float:
            if word in names:
                return names.index(word)
            return keys.index(value_key(word)) if value_key(word) in keys else -1

        codes = np.where(levels.isna(), np.nan, levels.codes)
        if isinstance(other, pd.Categorical):
            return codes, np.append([place(word) for word in other.categories], np.nan)[other.codes]
        if np.ndim(other):
            self.number(levels)
        if place(str(other)) < 0 and self.check_words:
            raise self.formula.fault(
                f"compares with {str(other)!r}, but the column holds {quoted(names)}."
                f"{did_you_mean(str(other), names)}"
            )
        return codes, np.float64(place(str(other)))

    def _logic(self, node: ast.BoolOp) -> Any:
        values = [np.sign(np.abs(self.number(self._eval(value)))) for value in node.values]
        return _all(values) if isinstance(node.op, ast.And) else 1 - _all([1 - v for v in values])

    def _choice(self, node: ast.IfExp) -> Any:
        test, yes, no = (self.number(self._eval(p)) for p in (node.test, node.body, node.orelse))
        return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


def _all(truths: list[Any]) -> Any:
    """False if any is false, even beside a missing value."""
    return np.where(reduce(np.fmin, truths) == 0, 0.0, reduce(np.minimum, truths))
