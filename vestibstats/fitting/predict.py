"""What does this patient have? Fit on the whole study, then classify new patients."""

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.fitting.fits import lineup_of
from vestibstats.fitting.plan import Plan
from vestibstats.fitting.procedure import Fitted, Wording
from vestibstats.fitting.runner import Runner
from vestibstats.models.encoding import Mask

MOST_COLUMNS_NAMED = 5
NO_TEST = "no test, so no call"
NO_INFORMATIVE_TEST = "no informative test, so no call"


def predict(cohort: Cohort, new: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A row for each patient in `new`, which has the cohort's columns, and any warnings."""
    study, plan, new = cohort.study, Plan(cohort), new[cohort.X.columns]
    if not study.kind.learns:
        raise InputError(
            f"A study with `model: {study.model}` fits nothing, so it cannot classify new "
            "patients. Use another model, such as `model: stacked`."
        )
    primary, words = study.primary_model, Wording(cohort.labels, cohort.negative, cohort.positive)
    models = [
        Runner(procedure, plan).fit_on_everyone()
        for procedure in lineup_of(study).procedures
        if procedure.explain or (procedure.reported and primary in procedure.models)
    ]
    leader = next(fitted for fitted in models if primary in fitted.procedure.models)
    taken = pd.DataFrame({test: new[own].notna().any(axis=1) for test, own in study.tests.items()})
    summary, warnings = _summary(leader, primary, new, taken.sum(axis=1).to_numpy(), words)
    reasons = [
        own.procedure.explain(own.estimator, new, words) for own in models if own.procedure.explain
    ]
    flags, outside = outside_training_range(cohort.X[plan.labels >= 0], new)
    rows = pd.concat([summary, *reasons], axis=1)
    return rows.assign(outside_training_range=flags.to_numpy()), warnings + outside


def _summary(
    fitted: Fitted, model: str, new: pd.DataFrame, tests_taken: np.ndarray, words: Wording
) -> tuple[pd.DataFrame, list[str]]:
    """The primary model's call. A patient whose results all count for nothing gets none."""
    informed: Mask = fitted.informed(new)
    calls = fitted.predict(new).overall(model).only(informed)
    notes = np.select([tests_taken == 0, ~informed], [NO_TEST, NO_INFORMATIVE_TEST], "")
    columns = {
        "call": words.classes(calls.values).to_numpy(),
        "probability": calls.scores if calls.risks else np.nan,
        "threshold": getattr(fitted.estimator, "threshold_", np.nan),
        "tests_taken": tests_taken,
        "note": notes,
    }
    warnings = [
        f"{count:,} of {len(new):,} patients took {note}."
        for note in (NO_TEST, NO_INFORMATIVE_TEST)
        if (count := (notes == note).sum())
    ]
    return pd.DataFrame(columns, new.index), warnings


def outside_training_range(
    training: pd.DataFrame, new: pd.DataFrame
) -> tuple[pd.Series, list[str]]:
    """For each patient, the columns with a value unlike any in training; and a warning."""
    flags = np.full(len(new), "", dtype=object)
    counts = {}
    for name, known in training.items():
        values = new[name]
        if isinstance(known.dtype, pd.CategoricalDtype):
            inside = values.isin(known.dropna().unique())
        else:
            inside = values.between(known.min(), known.max())
        if (outside := (values.notna() & ~inside).to_numpy()).any():
            flags[outside] += f"; {name}"
            counts[name] = int(outside.sum())
    column = pd.Series([flag.removeprefix("; ") for flag in flags], new.index, dtype="str")
    if not counts:
        return column, []
    commonest = sorted(counts, key=lambda name: -counts[name])
    named = [f"{name} ({counts[name]:,})" for name in commonest[:MOST_COLUMNS_NAMED]]
    if len(counts) > MOST_COLUMNS_NAMED:
        named.append(f"and {len(counts) - MOST_COLUMNS_NAMED} more")
    return column, [
        f"Values lie outside the training range for {(flags != '').sum():,} of {len(new):,} "
        f"patients, in {', '.join(named)}. Check the units; the column outside_training_range "
        "marks each patient."
    ]
