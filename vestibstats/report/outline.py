"""Put a study's sections in order."""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Figure, Report, Section, Table, identifier, walk
from vestibstats.report.sections import (
    battery,
    bias,
    checklist,
    cotraining,
    given,
    methods,
    patients,
    pconf,
    provenance,
    r_check,
    stacked,
    summary,
)
from vestibstats.report.values import live_values


class Topic(Protocol):
    """A module that words one model's share of each part of the report."""

    def headline(self, analysis: Analysis) -> Sequence[Block]: ...
    def methods(self, analysis: Analysis) -> Sequence[Block]: ...
    def results(self, analysis: Analysis) -> Sequence[Section]: ...
    def appendices(self, analysis: Analysis) -> Sequence[Section]: ...


TOPICS: dict[str, list[Topic]] = {
    "cotraining": [cotraining, stacked, battery],
    "pconf": [pconf],
    "given": [given],
}


def build_report(analysis: Analysis, checked_in_r: pd.DataFrame | None = None) -> Report:
    cohort = analysis.cohort
    topics = TOPICS[cohort.study.model]
    first_page = summary.blocks(analysis, [b for t in topics for b in t.headline(analysis)])
    sections = [
        methods.section(analysis, [block for t in topics for block in t.methods(analysis)]),
        patients.section(analysis),
        *(section for topic in topics for section in topic.results(analysis)),
        bias.section(analysis),
    ]
    appendices = [
        *patients.appendices(analysis),
        *(section for topic in topics for section in topic.appendices(analysis)),
        r_check.section(checked_in_r),
    ]
    last = provenance.section(analysis)
    placed = {
        identifier(block)
        for block in walk([*first_page, *sections, *appendices, last])
        if isinstance(block, Section | Table | Figure)
    }
    return Report(
        title=cohort.study.title,
        subtitle="Diagnostic accuracy report" + " on simulated data" * cohort.simulated,
        summary=first_page,
        sections=sections,
        supplement=[*appendices, checklist.section(analysis, placed), last],
        simulated=cohort.simulated,
        presentation=cohort.study.report,
        values=live_values(analysis),
    )
