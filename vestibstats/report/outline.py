"""Which topics a study's report holds, and in what order."""

from dataclasses import replace

import pandas as pd

from vestibstats.render.document import Report
from vestibstats.report import abstract, methods, supplement
from vestibstats.report.brief import Brief
from vestibstats.report.supplement.aliases import aliases
from vestibstats.report.topic import extras_of, sections_of
from vestibstats.report.topics import (
    accuracy,
    battery,
    cotraining,
    cut_offs,
    equation,
    external,
    given,
    limitations,
    patients,
    pconf,
    rivals,
    sites,
    subgroups,
    unmeasured,
)
from vestibstats.report.values import live_values
from vestibstats.results.analysis import Analysis

OPENING = [patients.topic, unmeasured.topic, external.page_one]
COHORTS = [patients.clusters, external.topic, sites.topic, subgroups.topic]
FITTED = [
    *OPENING,
    accuracy.topic,
    *COHORTS,
    equation.topic,
    pconf.topic,
    cotraining.topic,
    accuracy.comparators,
    battery.topic,
    limitations.topic,
]
GIVEN = [*OPENING, given.topic, cut_offs.topic, rivals.topic, *COHORTS, limitations.topic]


def build_report(analysis: Analysis, checked_in_r: pd.DataFrame | None = None) -> Report:
    brief = Brief(analysis)
    brief.named_models(list(brief.study.report.names), "report.names")
    topics = [write(brief) for write in (FITTED if brief.learns else GIVEN)]
    summary = abstract.blocks(brief, topics)
    sections = [methods.build(brief, topics), *sections_of(topics)]
    second, extras = supplement.build(brief, [*summary, *sections], checked_in_r)
    report = Report(
        title=brief.study.title,
        subtitle=brief.prose("abstract")("subtitle"),
        summary=summary,
        sections=sections,
        supplement=second,
        simulated=brief.cohort.simulated,
        presentation=brief.study.report,
        values=live_values(analysis.estimates),
        extras=[*extras_of(topics), *extras],
    )
    return replace(report, aliases=aliases(report))
