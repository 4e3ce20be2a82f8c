"""The second document: full tables, the papers' other experiments, checks and provenance.

To add a subject, write a module with a `TOPIC` that has `sections` (and `extras`, if any), put its
prose in templates/supplement/, and name the module in `TOPICS`.
"""

from collections.abc import Sequence

import pandas as pd

from vestibstats.render.document import Block, Section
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
from vestibstats.report.supplement.parts import identifiers

TOPICS = [
    patients.TOPIC,
    models.TOPIC,
    comparisons.TOPIC,
    groups.TOPIC,
    each_test.TOPIC,
    markers.TOPIC,
    given.TOPIC,
    fitted.TOPIC,
    pconf.TOPIC,
    cotraining.TOPIC,
    agreement.TOPIC,
    experiments.TOPIC,
    batteries.TOPIC,
    bias.TOPIC,
]


def build(
    brief: Brief, report: Sequence[Block], checked_in_r: pd.DataFrame | None
) -> tuple[list[Section], list[Block]]:
    """The supplement's sections, and the extras that stand in neither document."""
    sections = [section for topic in TOPICS for section in topic.sections(brief)]
    checked, r_tables = r_check.build(brief, checked_in_r)
    last = provenance.section(brief)
    placed = identifiers([*report, *sections, checked, last])
    # An extra stands in only for a name that neither document has.
    extras = [own for topic in TOPICS for own in topic.extras(brief)]
    extras = [own for own in extras if not identifiers([own]) & placed]
    return [*sections, checked, checklist.section(brief, placed), last], [*extras, *r_tables]
