"""How often the method-level intervals cover a method's true performance, and how wide they are."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom

from vestibstats.evaluate.method_level import ALL, COMPARED, differences, estimates
from vestibstats.parallel import parallel_map
from vestibstats.results.measures import AT_PREVALENCE, RATES
from vestibstats.stats.limits import critical_z
from vestibstats.stats.resampled import Resampled
from vestibstats.validation.scoring import LEVEL
from vestibstats.validation.settings import Setting, settings
from vestibstats.validation.trials import Trial, run_trial

LEAST_COVERAGE = 0.9
PREVALENCE = 0.1  # at which the predictive values are judged
KEY = ["setting", "model", "versus", "measure"]


def simulate_intervals(data: Path, name: str, seeds: Iterable[int], n_jobs: int) -> pd.DataFrame:
    """`intervals_of` for each seed of the setting with this name."""
    task = partial(_one_cohort, data, name)
    return pd.concat(parallel_map(task, list(seeds), n_jobs, f"Cohorts of {name}", "processes"))


def _one_cohort(data: Path, name: str, seed: int) -> pd.DataFrame:
    # A task names its setting, so that each process loads the population only once.
    setting = settings(data)[name]
    return intervals_of(setting, seed, run_trial(setting, seed))


def intervals_of(setting: Setting, seed: int, trial: Trial) -> pd.DataFrame:
    """A row for each interval, with what the same models achieved on fresh patients."""

    def judged(calls: dict[str, Resampled], model: str, versus: str) -> dict[Any, Any]:
        if versus:
            return differences(calls[model], calls[versus], COMPARED, LEVEL)
        return estimates(calls[model], ALL, LEVEL, PREVALENCE)

    rows = []
    for model, versus in [*((own, "") for own in setting.models), *setting.contrasts]:
        fresh = judged(trial.fresh, model, versus)
        for measure, found in judged(trial.held_out, model, versus).items():
            key = dict(zip(KEY, (setting.name, model, versus, measure.name), strict=True))
            rows.append(key | {"seed": seed, "fresh": fresh[measure].estimate} | asdict(found))
    return pd.DataFrame(rows)[[*KEY, "seed", "estimate", "conf_low", "conf_high", "fresh"]]


def coverage(setting: Setting, intervals: pd.DataFrame) -> pd.DataFrame:
    """A row for each model or difference, and measure. The truth is the mean on fresh patients."""
    truths = intervals.groupby(KEY, sort=False)["fresh"].mean()
    about, rows = {"label": setting.label, "patients": setting.patients}, []
    for key, own in intervals.groupby(KEY, sort=False):
        truth = _truth(truths, *key)
        rows.append(dict(zip(KEY, key, strict=True)) | about | _summary(own, truth))
    return pd.DataFrame(rows)


def _truth(truths: pd.Series, setting: str, model: str, versus: str, measure: str) -> float:
    """A method's predictive values are those of its mean rates."""
    names = [own.name for own in AT_PREVALENCE]
    if measure not in names:
        return float(truths[setting, model, versus, measure])
    hit, clear = (float(truths[setting, model, versus, rate.name]) for rate in RATES)
    cases, others = PREVALENCE, 1 - PREVALENCE
    cells = (cases * hit, others * (1 - clear)), (others * clear, cases * (1 - hit))
    right, wrong = cells[names.index(measure)]
    return right / (right + wrong)


def _summary(intervals: pd.DataFrame, truth: float) -> dict[str, float]:
    """Of the cohorts that got an interval."""
    given = intervals.dropna(subset=["conf_low"])
    estimate, low, high = (given[name] for name in ("estimate", "conf_low", "conf_high"))
    covered = int(((low <= truth) & (truth <= high)).sum())
    error = float(np.sqrt(((estimate - truth) ** 2).mean()))
    ideal_reach = critical_z(LEVEL) * error
    return {
        "cohorts": len(intervals),
        "answered": len(given),
        "truth": truth,
        "mean_estimate": estimate.mean(),
        "coverage": covered / len(given),
        "p_below_least": binom.cdf(covered, len(given), LEAST_COVERAGE),
        "median_width": (high - low).median(),
        "ideal_width": 2 * ideal_reach,
        "excludes_zero": ((low > 0) | (high < 0)).mean(),
        "ideal_excludes_zero": (estimate.abs() > ideal_reach).mean(),
    }
