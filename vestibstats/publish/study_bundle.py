"""A study's bundle: its result files, checked in R, and its report."""

import os
from pathlib import Path

import pandas as pd
from joblib.externals.loky import ProcessPoolExecutor

from vestibstats import r
from vestibstats.results.keys import PublicKey
from vestibstats.errors import RenderError
from vestibstats.publish.results import draft_results
from vestibstats.render.bundle import write_bundle, write_figures
from vestibstats.result import Result

MOST_LISTED = 10


def write_study_bundle(result: Result, folder: Path) -> bool:
    """Write the bundle, and say whether R was there to check it."""
    draft_results(result, folder)
    # R works in a process of its own while the figures, which do not depend on it, are drawn.
    # Its own process group keeps Ctrl-C from it, which R would answer with a traceback.
    worker = ProcessPoolExecutor(max_workers=1, initializer=getattr(os, "setpgrp", None))
    try:
        checking = worker.submit(r.check, folder) if r.available() else None
        write_figures(result.report(), folder)
        check = checking.result() if checking else None
    except BaseException:
        worker.shutdown(kill_workers=True)
        raise
    worker.shutdown()
    if check is not None:
        _require_agreement(check)
    write_bundle(result.report(check), folder)
    return check is not None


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
