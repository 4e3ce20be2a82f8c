"""A study's bundle, made with whatever of the last one an edit to the study has left true."""

import pickle
import shutil
import sys
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis
from vestibstats.publish.sources import fingerprint_of
from vestibstats.publish.study_bundle import write_study_bundle
from vestibstats.result import Result
from vestibstats.results.analysis import Analysis
from vestibstats.workers import Workers

# The study's keys that change no result. The tables count by their contents, not their paths.
NEUTRAL: dict[str, Any] = {
    "title": True,
    "n_jobs": True,
    "data": True,
    "external": {"__all__": {"data"}},
}
NOT_IN_ANALYSIS = NEUTRAL | {"labels": True, "report": True}
NOT_IN_FIGURES = NEUTRAL | {"report": {"authors", "about", "citation_style", "paper"}}


@dataclass(frozen=True)
class Kept:
    analysis: dict[str, Any]  # its fields, but for the cohort, which is read afresh
    r_check: pd.DataFrame | None
    figures_fingerprint: str


def write_reusing(study: Path, folder: Path, earlier: Path) -> bool:
    """Write the bundle in `folder`, and say whether R has checked it."""
    cohort = load_cohort(study)
    name = f"analysis-{_fingerprint(cohort, NOT_IN_ANALYSIS)}.pickle"
    figures = _fingerprint(cohort, NOT_IN_FIGURES)
    if (earlier / name).exists():
        print(f"Rewording the results of {study.name}", file=sys.stderr, flush=True)
        kept: Kept = pickle.loads((earlier / name).read_bytes())
        analysis, r_check = Analysis(cohort=cohort, **kept.analysis), kept.r_check
        if kept.figures_fingerprint == figures and (earlier / "figures").exists():
            shutil.copytree(earlier / "figures", folder / "figures")
    else:
        print(f"Computing the results of {study.name}", file=sys.stderr, flush=True)
        analysis, r_check = run_analysis(cohort, None), None
    for warning in analysis.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    with Workers(cohort.study.n_jobs) as workers:
        r_check = write_study_bundle(Result(analysis), folder, workers, r_check)
    parts = {f.name: getattr(analysis, f.name) for f in fields(analysis) if f.name != "cohort"}
    (folder / name).write_bytes(pickle.dumps(Kept(parts, r_check, figures)))
    return r_check is not None


def _fingerprint(cohort: Cohort, left_out: dict[str, Any]) -> str:
    # The analysis holds words that can quote a label: warnings and exclusions.
    quoted = [cohort.warnings, cohort.excluded]
    data = [table.data_sha256 for table in (cohort, *cohort.external.values())]
    return fingerprint_of([cohort.study.model_dump_json(exclude=left_out), quoted, data], [])
