"""A `given` study's tests, cut-offs and combinations: their estimates, and the words for them."""

from dataclasses import dataclass
from functools import cached_property
from math import isfinite, isnan
from typing import Any

from vestibstats import units
from vestibstats.render.document import listed
from vestibstats.report.brief import Brief
from vestibstats.results.calls import GIVEN
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.markers import ChosenCutOff, MarkerView, Span
from vestibstats.results.measures import RATES, Measure
from vestibstats.study.combinations import AtLeast, Rule
from vestibstats.study.options import OVERALL
from vestibstats.study.panel import Cut, Panel

# By whether lower means disease, and then whether a result equal to the cut-off is negative.
SIGNS = {False: {False: "≥", True: ">"}, True: {False: "≤", True: "<"}}
NO_BREAK = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True, eq=False)
class Lines:
    """Each test, further cut-off and combination is one line of the report's tables."""

    brief: Brief

    @cached_property
    def panel(self) -> Panel:
        study = self.brief.study
        return Panel(study.given, list(study.tests), study.given.markers)

    @cached_property
    def names(self) -> list[str]:
        """The overall vote is among them only if the study asks for it."""
        return [*self.panel.names, *([OVERALL] if self.panel.options.min_votes else [])]

    @property
    def deciding(self) -> list[str]:
        """Those that give a positive or a negative result."""
        uncut = self.panel.uncut
        return [name for name in self.names if name not in uncut]

    @property
    def markers(self) -> list[str]:
        return [test for test in self.panel.tests if test in self.panel.markers]

    @property
    def primary(self) -> str:
        return self.brief.study.primary_test

    @cached_property
    def views(self) -> dict[str, MarkerView]:
        return {own.test: own for own in self.brief.analysis.every(MarkerView)}

    @cached_property
    def chosen(self) -> dict[str, ChosenCutOff]:
        return {own.name: own for own in self.brief.analysis.every(ChosenCutOff)}

    def get(self, family: Family, measure: Measure, name: str, **key: Any) -> Row | None:
        return self.brief.estimates.get(family, GIVEN, measure, name, **key)

    def one(self, family: Family, measure: Measure, name: str, **key: Any) -> Row:
        return self.brief.estimates.one(family, GIVEN, measure, name, **key)

    def row(self, measure: Measure, name: str) -> Row | None:
        return self.brief.quoted(GIVEN, measure, name)

    def rates(self, family: Family, name: str) -> list[Row]:
        """Sensitivity and specificity, if the family has them."""
        return [row for own in RATES if (row := self.get(family, own, name))]

    def label(self, name: str) -> str:
        """Plain text. A marker with several cut-offs is named with the one that is meant."""
        if name == OVERALL:
            return "Overall vote"
        if not (cut := self.panel.cuts.get(name)):
            return self.brief.test(name)
        several = len(self.panel.cuts_of(cut.marker)) > 1
        return self.with_cut_off(cut) if several else self.brief.test(name)

    def phrase(self, name: str) -> str:
        """For a sentence, in which a combination's name could pass for a list of tests."""
        return f"“{name}”" if name in self.panel.combinations else self.label(name)

    def with_cut_off(self, cut: Cut) -> str:
        return f"{self.brief.test(cut.marker)} {self.cut_off(cut)}"

    def cut_off(self, cut: Cut) -> str:
        """The results that are positive: `≥ 5`, `≤ −15 or ≥ 15`."""
        test, options = cut.marker, self.panel.options
        if cut.rule is None:
            values, strict = cut.stated, test in options.strict
        else:
            values, strict = (self.chosen[cut.name].value,), self.chosen[cut.name].strict
        if isnan(values[0]):
            return "no cut-off"
        if not isfinite(values[0]):
            return "any value" if (values[0] > 0) == (test in options.lower) else "no value"
        sides = (True, False) if len(values) == 2 else (test in options.lower,)
        ends = zip(values, sides, strict=True)
        return " or ".join(self._beyond(test, value, lower, strict) for value, lower in ends)

    def grades(self, test: str) -> dict[float, str]:
        rules = self.brief.cohort.schema.columns[self.brief.cohort.tests[test][0]]
        return dict(zip(rules.codes, rules.levels, strict=False))

    def value(self, test: str, cut_off: float) -> str:
        """The number, or on a scale of grades the first one that is positive."""
        lower = test in self.panel.options.lower
        return self._first_grade(test, cut_off, lower, False) or units.MEASUREMENT(cut_off)

    def _first_grade(self, test: str, value: float, lower: bool, strict: bool) -> str:
        sign = -1 if lower else 1
        grades = {sign * (code - value): level for code, level in self.grades(test).items()}
        beyond = [past for past in grades if past > 0 or (past == 0 and not strict)]
        return grades[min(beyond)] if beyond else ""

    def _beyond(self, test: str, value: float, lower: bool, strict: bool) -> str:
        if grade := self._first_grade(test, value, lower, strict):
            return f"{SIGNS[lower][False]}{NO_BREAK}{grade}"
        return f"{SIGNS[lower][strict]}{NO_BREAK}{units.STATED(value)}"

    def span(self, test: str, span: Span) -> str:
        """`≥ 1 and < 5`, or the grades that lie within it."""
        sign, grades = -1 if span.lower else 1, self.grades(test)
        if grades and span.start is not None and span.stop is not None:
            start, stop = sign * span.start, sign * span.stop
            return ", ".join(level for at, level in grades.items() if start <= sign * at < stop)
        ends = ((span.start, span.lower, False), (span.stop, not span.lower, True))
        return " and ".join(self._beyond(test, end, *how) for end, *how in ends if end is not None)

    def positive_if(self, name: str) -> str:
        """Blank for a test that is positive or negative as recorded, or that has no cut-off."""
        if name == OVERALL:
            return f"at least {self.panel.options.min_votes or 1} of the tests taken"
        if name in self.panel.combinations:
            return self.rule(self.panel.combinations[name])
        return self.cut_off(self.panel.cuts[name]) if name in self.panel.cuts else ""

    def rule(self, rule: Rule, inner: bool = False) -> str:
        if isinstance(rule, str):
            cut = self.panel.cuts.get(rule)
            return self.with_cut_off(cut) if cut and len(cut.stated) < 2 else self.label(rule)
        if isinstance(rule, AtLeast):
            parts = [self.rule(part, inner=True) for part in rule.parts]
            joins = {len(parts): " and ", 1: " or "}.get(rule.needed)
            words = joins.join(parts) if joins else f"at least {rule.needed} of {listed(parts)}"
        else:
            after = "positive" if rule.after_positive else "negative"
            words = f"{self.rule(rule.first, True)}, then if {after} {self.rule(rule.second, True)}"
        return f"({words})" if inner else words
