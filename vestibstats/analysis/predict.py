"""What does this patient have? Fit on the whole study, then classify new patients."""

import numpy as np
import pandas as pd

from vestibstats.analysis.design import Design
from vestibstats.analysis.stacked import stacked_model
from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError
from vestibstats.models.c45 import C45Classifier
from vestibstats.study.options import OVERALL

MOST_COLUMNS_NAMED = 5
NO_TEST = "no test, so no call"
NO_INFORMATIVE_TEST = "no informative test, so the call says little"


def predict(cohort: Cohort, new: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A row for each patient in `new`, which has the cohort's columns, and any warnings."""
    if cohort.study.model == "given":
        raise InputError(
            "A study with `model: given` fits nothing, so it cannot classify new patients. "
            "Use `model: cotraining` or `model: pconf`."
        )
    design, new = Design(cohort), new[cohort.X.columns]
    if cohort.study.model == "pconf":
        from vestibstats.analysis.pconf_fits import predict_pconf

        rows, warnings = predict_pconf(cohort, new), list[str]()
        for column in rows.filter(regex=r"^[^:]+:call$"):
            rows[column] = _named(cohort, rows[column])
    else:
        stacked, warnings = _stacked_columns(design, new)
        rows = pd.concat([stacked, _vote_columns(design, new)], axis=1)
    flags, outside = outside_training_range(cohort.X[design.training_labels >= 0], new)
    return rows.assign(outside_training_range=flags.to_numpy()), warnings + outside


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


def _named(cohort: Cohort, calls: pd.Series) -> pd.Series:
    return calls.map({1.0: cohort.positive, 0.0: cohort.negative}).astype("str")


def _stacked_columns(design: Design, new: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    model = stacked_model(design.cohort).fit(design.cohort.X, design.training_labels)
    calls, taken = model.calls(new), model.evidence(new).taken
    tested, informed = taken.any(axis=1), taken[:, model.stack_.informative].any(axis=1)
    notes = np.select([~tested, ~informed], [NO_TEST, NO_INFORMATIVE_TEST], "")
    summary = pd.DataFrame(
        {
            "call": _named(design.cohort, calls["call"]),
            "probability": calls["score"],
            "threshold": model.threshold_,
            "tests_taken": taken.sum(axis=1),
            "note": notes,
            "baseline_log_odds": np.where(tested, model.intercept_, np.nan),
        }
    )
    contributions = model.contributions(new).add_prefix("contribution:")
    contributions.loc[~tested] = np.nan
    warnings = [
        f"{count:,} of {len(new):,} patients took {note}."
        for note in (NO_TEST, NO_INFORMATIVE_TEST)
        if (count := (notes == note).sum())
    ]
    return pd.concat([summary, contributions], axis=1), warnings


def _vote_columns(design: Design, new: pd.DataFrame) -> pd.DataFrame:
    cohort = design.cohort
    model = design.cotraining_model().fit(cohort.X, design.training_labels)
    calls = model.calls(new)
    columns = {
        "run2_vote": _named(cohort, calls[f"run2:{OVERALL}"]),
        "run2_positive_tests": calls[f"run2:{OVERALL}:score"].astype("Int64"),
    }
    for test, learner in model.learners_["run2"].items():
        own = calls[f"run2:{test}"]
        columns[f"run2_call:{test}"] = _named(cohort, own)
        if isinstance(learner, C45Classifier):
            measures = new[list(learner.encoding_.names)]
            rules = learner.explain(measures, cohort.labels, (cohort.negative, cohort.positive))
            columns[f"run2_rule:{test}"] = rules.where(own.notna())
    return pd.DataFrame(columns)
