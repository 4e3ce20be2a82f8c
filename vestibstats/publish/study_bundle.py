"""A study's bundle: its result files, checked in R, and its report."""

import sys
from concurrent.futures import wait
from pathlib import Path

import pandas as pd

from vestibstats import r
from vestibstats.errors import RenderError
from vestibstats.publish.results import draft_results
from vestibstats.render.bundle import write_bundle, write_figures
from vestibstats.result import Result
from vestibstats.results.keys import PublicKey
from vestibstats.workers import Workers

MOST_LISTED = 10
SILENT_SECONDS = 3


def write_study_bundle(
    result: Result, folder: Path, workers: Workers, check: pd.DataFrame | None = None
) -> pd.DataFrame | None:
    """Write the bundle, and return R's check of it, if R is there or `check` is one already."""
    draft_results(result, folder)
    if check is None:
        check = _check_while_drawing(result, folder, workers)
    report = result.report(check)
    write_figures(report, folder, workers)
    write_bundle(report, folder)
    return check


def _check_while_drawing(result: Result, folder: Path, workers: Workers) -> pd.DataFrame | None:
    has_r, checking = workers.submit(r.available), workers.submit(r.check, folder)
    write_figures(result.report(), folder, workers)
    if not has_r.result():
        return None
    if wait([checking], SILENT_SECONDS).not_done:
        print("Checking the estimates in R", file=sys.stderr, flush=True)
    check: pd.DataFrame = checking.result()
    _require_agreement(check)
    return check


def _require_agreement(check: pd.DataFrame) -> None:
    wrong = check[~check["agrees"]]
    if len(wrong):
        shown = (
            wrong[[*PublicKey._fields, "r_function", "difference"]]
            .head(MOST_LISTED)
            .to_string(index=False)
        )
        raise RenderError(
            f"R disagrees with {len(wrong)} of the estimates, so no report was written.\n{shown}\n"
            "`vestibstats analyze` writes the estimates and verify.R, to look into it."
        )
