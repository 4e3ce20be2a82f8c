"""A study's bundle: its result files, checked in R, and its report."""

import os
import sys
from concurrent.futures import wait
from pathlib import Path

import pandas as pd
from joblib.externals.loky import ProcessPoolExecutor

from vestibstats import r
from vestibstats.errors import RenderError
from vestibstats.publish.results import draft_results
from vestibstats.render.bundle import write_bundle, write_figures
from vestibstats.result import Result
from vestibstats.results.keys import PublicKey

MOST_LISTED = 10
IDLE_SECONDS = 3


def write_study_bundle(
    result: Result, folder: Path, check: pd.DataFrame | None = None
) -> pd.DataFrame | None:
    """Write the bundle, and return R's check of it, if R is there or `check` is one already."""
    draft_results(result, folder)
    if check is None and r.available():
        check = _check_while_drawing(result, folder)
        _require_agreement(check)
    write_bundle(result.report(check), folder)
    return check


def _check_while_drawing(result: Result, folder: Path) -> pd.DataFrame:
    # R works in a process of its own while the figures, which do not depend on it, are drawn.
    # Its own process group keeps Ctrl-C from it, which R would answer with a traceback.
    # The timeout ends it if this process is killed outright.
    own_group = getattr(os, "setpgrp", None)
    worker = ProcessPoolExecutor(max_workers=1, timeout=IDLE_SECONDS, initializer=own_group)
    try:
        checking = worker.submit(r.check, folder)
        write_figures(result.report(), folder)
        if wait([checking], IDLE_SECONDS).not_done:
            print("Checking the estimates in R", file=sys.stderr, flush=True)
        return checking.result()
    except BaseException:
        worker.shutdown(kill_workers=True)
        raise
    finally:
        worker.shutdown()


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
