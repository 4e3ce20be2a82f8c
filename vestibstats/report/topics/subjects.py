"""Whose results the report follows into subgroups, sites and external cohorts."""

from dataclasses import dataclass
from typing import Any

from vestibstats.report.brief import Brief
from vestibstats.report.lines import Lines
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import ACCURACY, AUC, OBSERVED, RATES, Measure
from vestibstats.study.options import OVERALL

COMPARED = (*RATES, AUC)
MOST_LEADING = 3


@dataclass(frozen=True)
class Subject:
    """One model's overall results, or one test's in a `given` study."""

    brief: Brief
    model: str
    test: str = OVERALL
    label: str = ""  # in place of its usual name

    @property
    def phrase(self) -> str:
        if self.test == OVERALL:
            return self.brief.phrase(self.model)
        return Lines(self.brief).phrase(self.test)

    @property
    def name(self) -> str:
        if self.test == OVERALL:
            return self.label or self.brief.name(self.model)
        return self.label or Lines(self.brief).label(self.test)

    def row(self, family: Family, measure: Measure, group: str = "", **key: Any) -> Row | None:
        return self.brief.estimates.get(family, self.model, measure, self.test, group=group, **key)

    def quoted(self, measure: Measure) -> Row | None:
        return self.brief.quoted(self.model, measure, self.test)

    @property
    def classified(self) -> int:
        """How many labelled patients got a result."""
        return int(self.brief.estimates.one(Family.ACCURACY, self.model, ACCURACY, self.test).n)

    def rows(self, family: Family, group: str = "") -> list[Row]:
        """Those of sensitivity, specificity and the AUC that could be estimated."""
        rows = (self.row(family, measure, group) for measure in COMPARED)
        return [row for row in rows if row and row.estimable]

    def class_sizes(self, family: Family, group: str) -> tuple[int, int] | None:
        """The cases and the non-cases who got a result; None if that is withheld."""
        share = self.row(family, OBSERVED, group)
        return (int(share.k), int(share.n - share.k)) if share and share.n >= 0 else None


def subjects(brief: Brief, family: Family) -> list[Subject]:
    """All that were judged, the primary model or test first."""
    keys = [row.key for row in brief.estimates.select(family, measure=OBSERVED)]
    if not brief.learns:
        reported = Lines(brief).names
        keys = [key for key in keys if key.test in reported]
    keys.sort(key=lambda key: (key.model, key.test) != (brief.primary, brief.study.primary_test))
    return [Subject(brief, *own) for own in dict.fromkeys((key.model, key.test) for key in keys)]


def leading(brief: Brief, family: Family) -> list[Subject]:
    """The primary model, or the first few given tests. The supplement has the others."""
    return [own for own in subjects(brief, family) if own.model == brief.primary][:MOST_LEADING]


def groups_of(brief: Brief, family: Family) -> list[str]:
    rows = brief.estimates.select(family, measure=OBSERVED)
    return list(dict.fromkeys(row.key.group for row in rows))


def figures(brief: Brief, rows: list[Row], in_full: bool = False) -> str:
    """`a sensitivity of … and a specificity of …`. In full, the first gives its counts."""
    say = brief.prose("subjects")
    clauses = [say("figure", row=row, in_full=in_full and row is rows[0]) for row in rows]
    return say("figures", clauses=clauses)
