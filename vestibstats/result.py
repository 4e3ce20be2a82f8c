"""`analyze`, and the one object that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.render.document import Report, Table
from vestibstats.results.analysis import Analysis

if TYPE_CHECKING:
    from plotnine import ggplot


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A study's estimates, and the tables and figures made from them."""

    analysis: Analysis

    @property
    def estimates(self) -> pd.DataFrame:
        """Every statistic, one a row, as in estimates.csv."""
        return self.analysis.estimates.frame

    @property
    def predictions(self) -> pd.DataFrame:
        """Every patient's calls, as in predictions.csv."""
        return self.analysis.predictions

    @property
    def resamples(self) -> pd.DataFrame | None:
        """The calls of every repeat and halving, as in resamples.csv; None without any."""
        return self.analysis.resamples

    @property
    def external_predictions(self) -> pd.DataFrame | None:
        """The calls in the external cohorts, as in external-predictions.csv; None without any."""
        return self.analysis.external_predictions

    @property
    def warnings(self) -> list[str]:
        return self.analysis.warnings

    @cached_property
    def tables(self) -> dict[str, Table]:
        return self._report.tables()

    @cached_property
    def figures(self) -> dict[str, "ggplot"]:
        """plotnine objects, to show or restyle."""
        return {name: figure.sized_plot() for name, figure in self._report.figures().items()}

    def report(self, r_check: pd.DataFrame | None = None) -> Report:
        # Imported here, so that the estimates alone never load the plotting libraries.
        from vestibstats.report.outline import build_report

        return build_report(self.analysis, r_check)

    @cached_property
    def _report(self) -> Report:
        return self.report()

    def __repr__(self) -> str:
        cohort = self.analysis.cohort
        return f"<Result of {cohort.study.title!r}: {len(cohort.y):,} patients>"

    def _repr_html_(self) -> str:
        return "".join(
            table._repr_html_() for table in {t.name: t for t in self.tables.values()}.values()
        )


def analyze(
    study: str | Path | Mapping[str, Any],
    data: pd.DataFrame | None = None,
    n_jobs: int | None = None,
) -> Result:
    """Run a study.

    `study` is a study file, or its keys as a mapping. `data` stands in for the study's data
    file. `n_jobs` changes the time taken and never the result; by default all cores are used.
    """
    return Result(run_analysis(load_cohort(study, data), n_jobs))
