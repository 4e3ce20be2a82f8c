"""The groups by which patients are described: everyone, each class, and the unlabelled."""

from typing import NamedTuple

from vestibstats.analysis.findings import Analysis
from vestibstats.report import numbers
from vestibstats.report.models import flow_count


class Group(NamedTuple):
    key: str  # the `model` of its estimates
    name: str  # plain text
    size: int

    @property
    def heading(self) -> str:
        return f"{self.name} (N\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{numbers.count(self.size)})"


def patient_groups(analysis: Analysis) -> list[Group]:
    """Everyone comes first. An empty group is left out."""
    cohort = analysis.cohort
    names = {"positive": cohort.positive, "negative": cohort.negative, "unlabelled": "Unlabelled"}
    groups = [Group(key, name, flow_count(analysis, key)) for key, name in names.items()]
    everyone = Group("all", "All patients", flow_count(analysis, "patients"))
    return [everyone, *(group for group in groups if group.size)]
