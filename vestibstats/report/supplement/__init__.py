"""The second document: the papers' other experiments, full tables, checks and provenance."""

from collections.abc import Sequence

import pandas as pd

from vestibstats.render.document import Block, Section
from vestibstats.report.brief import Brief


def build(
    brief: Brief, report: Sequence[Block], checked_in_r: pd.DataFrame | None
) -> tuple[list[Section], list[Block]]:
    """The supplement's sections, and the extras that stand in neither document."""
    return [], []
