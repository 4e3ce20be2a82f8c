"""The second document: full tables, the papers' other experiments, checks and provenance.

To add a subject, write a module with a `topic` that gives its `sections` (and `extras`, if any),
put its prose in templates/supplement/, and name it in `FITTED`, in `GIVEN` or in both.
"""

from collections.abc import Sequence

import pandas as pd

from vestibstats.render.document import Block, Figure, Section, Table, identifier, walk
from vestibstats.report.brief import Brief
from vestibstats.report.supplement import (
    agreement,
    batteries,
    bias,
    checklist,
    comparisons,
    cotraining,
    each_test,
    experiments,
    fitted,
    given,
    groups,
    markers,
    models,
    patients,
    pconf,
    provenance,
    r_check,
)
from vestibstats.report.topic import extras_of, sections_of

FITTED = [
    patients.topic,
    models.topic,
    comparisons.topic,
    groups.topic,
    each_test.topic,
    fitted.topic,
    pconf.topic,
    cotraining.topic,
    agreement.topic,
    experiments.topic,
    batteries.topic,
    bias.topic,
]
GIVEN = [patients.topic, groups.topic, markers.topic, given.topic, agreement.topic, bias.topic]


def build(
    brief: Brief, report: Sequence[Block], checked_in_r: pd.DataFrame | None
) -> tuple[list[Section], list[Block]]:
    """The supplement's sections, and the extras that stand in neither document."""
    topics = [write(brief) for write in (FITTED if brief.learns else GIVEN)]
    sections = sections_of(topics)
    checked, r_tables = r_check.build(brief, checked_in_r)
    last = provenance.section(brief)
    placed = _identifiers([*report, *sections, checked, last])
    # An extra stands in only for a name that neither document has.
    extras = [own for own in extras_of(topics) if not _identifiers([own]) & placed]
    return [*sections, checked, checklist.section(brief, placed), last], [*extras, *r_tables]


def _identifiers(blocks: Sequence[Block]) -> set[str]:
    return {identifier(own) for own in walk(blocks) if isinstance(own, Table | Figure | Section)}
