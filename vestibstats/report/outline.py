"""Which topics a study's report holds, and in what order."""

from dataclasses import replace

import pandas as pd

from vestibstats.render.document import Report
from vestibstats.report import abstract, methods, supplement
from vestibstats.report.brief import Brief
from vestibstats.report.supplement.aliases import aliases
from vestibstats.report.topics import (
    accuracy,
    battery,
    clusters,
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

TOPICS = [
    patients.TOPIC,
    unmeasured.TOPIC,
    external.PAGE_ONE,
    accuracy.TOPIC,
    given.TOPIC,
    cut_offs.TOPIC,
    rivals.TOPIC,
    clusters.TOPIC,
    external.TOPIC,
    sites.TOPIC,
    subgroups.TOPIC,
    equation.TOPIC,
    pconf.TOPIC,
    cotraining.TOPIC,
    accuracy.COMPARATORS,
    battery.TOPIC,
    limitations.TOPIC,
]


def build_report(analysis: Analysis, checked_in_r: pd.DataFrame | None = None) -> Report:
    brief = Brief(analysis)
    brief.named_models(list(brief.study.report.names), "report.names")
    summary = abstract.blocks(brief, TOPICS)
    sections = [methods.section(brief, TOPICS), *(own for t in TOPICS for own in t.sections(brief))]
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
        extras=[*(block for topic in TOPICS for block in topic.extras(brief)), *extras],
    )
    return replace(report, aliases=aliases(report))
