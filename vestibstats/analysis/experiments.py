"""The vestibular paper's side experiments: ways to treat missing tests, and to resample."""

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from vestibstats.analysis.accuracy import BASIC, accuracy_rows
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.learners import imputer
from vestibstats.study.options import OVERALL

RESAMPLINGS = ("none", "over", "under")


def experiment_findings(design: Design, votes: pd.DataFrame) -> Findings:
    options = design.study.cotraining
    if not (options.missing_strategies or options.resampling_sweep):
        return Findings()
    split = Calls.read(votes, "run1", OVERALL)

    def unsplit(name: str, model: object) -> Calls:
        calls = design.cross_predict(model)["call"].to_numpy(dtype=float)
        # A patient with no test gets no call here either, so that the denominators are the same.
        return Calls(name, OVERALL, np.where(split.made, calls, np.nan))

    spread = unsplit("spread", C45Classifier())
    found = Findings()
    if options.missing_strategies:
        replaced = unsplit("replace", make_pipeline(imputer(), C45Classifier()))
        found += _scored(design, "missing-strategies", [spread, replaced, split])
    if options.resampling_sweep:
        found += _scored(design, "resampling", [spread, *_sweep(design, votes)])
    return found


def sweep_name(resampling: str, min_votes: int) -> str:
    return f"{resampling}-{min_votes}"


def _sweep(design: Design, votes: pd.DataFrame) -> list[Calls]:
    sweep = []
    for resampling in RESAMPLINGS:
        calls = votes
        if resampling != design.study.cotraining.resampling:
            run1_only = design.cotraining_model().set_params(pseudo_label="none")
            calls = design.cross_predict(run1_only.set_params(resampling=resampling))
        counts = calls[f"run1:{OVERALL}:score"]
        sweep += [
            Calls.from_votes(sweep_name(resampling, needed), OVERALL, counts, needed)
            for needed in range(1, len(design.cohort.tests) + 1)
        ]
    return sweep


def _scored(design: Design, analysis: str, candidates: list[Calls]) -> Findings:
    found = Findings()
    for calls in candidates:
        predictions = {} if calls.model == "run1" else calls.predictions
        found += Findings(accuracy_rows(design, calls, analysis, BASIC), predictions)
    return found
