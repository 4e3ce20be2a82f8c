"""The calls that a `given` study makes: by each test, at each cut-off, and in each combination."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vestibstats.errors import InputError
from vestibstats.study.combinations import Rule, read_rule, tests_in
from vestibstats.study.given import CutOffRule, Given
from vestibstats.tables.spelling import number_text, yaml_text


@dataclass(frozen=True)
class Cut:
    """One way to turn a marker into calls: a rule for choosing a cut-off, or a stated one."""

    name: str  # the marker's own for its first cut-off
    marker: str
    rule: CutOffRule | None = None
    stated: tuple[float, ...] = ()  # one number, or the two of `outside`

    @property
    def aim(self) -> str:
        """`52`, `youden` or `sensitivity 0.99`."""
        if self.rule is None:
            return " and ".join(map(number_text, self.stated))
        aims = self.rule.model_dump(exclude_none=True).items()
        words = [f"{aim.replace('_', ' ')} {number_text(value)}" for aim, value in aims]
        return words[0] if words else "youden"

    @property
    def long_name(self) -> str:
        return f"{self.marker} at {self.aim}"


@dataclass(frozen=True, eq=False)
class Panel:
    options: Given
    tests: Sequence[str]
    markers: Collection[str]  # the tests that are scores. The others are calls already.

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        cuts = [cut for test in self.tests for cut in self.cuts_of(test)]
        for cut in cuts:
            if cut.name != cut.marker and cut.name in (*self.tests, *self.options.combine):
                raise InputError(f"The name {cut.name!r} is taken by a cut-off. Choose another.")
        return {cut.name: cut for cut in cuts}

    def cuts_of(self, test: str) -> list[Cut]:
        """The chosen ones as listed, then the stated ones from the most sensitive."""
        given = self.options
        stated = [*given.above.get(test, []), *given.below.get(test, [])[::-1]]
        cuts = [
            *(Cut(test, test, rule) for rule in dict.fromkeys(given.cut_off.get(test, []))),
            *(Cut(test, test, stated=(value,)) for value in stated),
            *([Cut(test, test, stated=given.outside[test])] if test in given.outside else []),
        ]
        return cuts[:1] + [replace(cut, name=cut.long_name) for cut in cuts[1:]]

    @property
    def uncut(self) -> list[str]:
        """The markers that have scores but no calls."""
        return [test for test in self.tests if test in self.markers and test not in self.cuts]

    @property
    def voters(self) -> list[str]:
        uncut = self.uncut
        return [test for test in self.tests if test not in uncut]

    @cached_property
    def combinations(self) -> dict[str, Rule]:
        names = {cut.long_name: cut.name for cut in self.cuts.values()}
        names |= {test: test for test in self.tests}
        rules = {}
        for name, text in self.options.combine.items():
            rules[name] = rule = read_rule(f"given.combine.{name}", text, names)
            if uncut := [test for test in tests_in(rule) if test in self.uncut]:
                raise InputError(
                    f"given.combine.{name}: {uncut[0]!r} has no cut-off. Give it one under "
                    f"given.above or given.below, or add `cut_off: {{{yaml_text(uncut[0])}: "
                    "youden}` under `given`."
                )
        return rules

    @property
    def names(self) -> list[str]:
        """Each test, followed by its further cut-offs; then the combinations."""
        each = [[test, *(cut.name for cut in self.cuts_of(test)[1:])] for test in self.tests]
        return [*(name for own in each for name in own), *self.combinations]

    def is_chosen(self, name: str) -> bool:
        """Whether these calls rest on a cut-off that is chosen from the patients."""
        parts = tests_in(self.combinations.get(name, name))
        return any(part in self.cuts and self.cuts[part].rule is not None for part in parts)
