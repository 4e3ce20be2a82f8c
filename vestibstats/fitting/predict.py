"""What does this patient have? Fit on the whole study, then classify new patients."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from vestibstats.cohort.cohort import Cohort
from vestibstats.cohort.new_patients import NewPatients
from vestibstats.errors import InputError
from vestibstats.fitting.description import Description, Seen, describe, pool_sorted_values
from vestibstats.fitting.fits import lineup_of
from vestibstats.fitting.given import GivenCalls
from vestibstats.fitting.plan import Plan
from vestibstats.fitting.procedure import Fitted, Procedure, Wording
from vestibstats.fitting.runner import Runner
from vestibstats.models.cotraining.classifier import CoTrainingClassifier
from vestibstats.models.encoding import Mask
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.study.options import OVERALL, Study
from vestibstats.tables.spelling import quoted

MOST_COLUMNS_NAMED = 5
NO_TEST = "no test, so no call"
NO_INFORMATIVE_TEST = "no informative test, so no call"
NO_PRIMARY_CALL = "no test that gives the primary call, so no call"
NOTES = (NO_TEST, NO_INFORMATIVE_TEST, NO_PRIMARY_CALL)

Classified = tuple[pd.DataFrame, list[str]]  # a row for each patient, and any warnings


def predict(cohort: Cohort, new: pd.DataFrame) -> Classified:
    """For patients who have been read already, with the cohort's columns."""
    return Predictor.fit(cohort, describe(cohort)).classify(new)


def predicting_procedures(study: Study) -> list[Procedure]:
    """The primary model's procedure, and those that add columns of their own."""
    procedures = [
        own
        for own in lineup_of(study).procedures
        if own.explain or (own.reported and study.primary_model in own.models)
    ]
    if not study.kind.learns and not any(own.explain for own in procedures):
        raise InputError(
            "No test of this study has a cut-off, so it cannot classify new patients. Give one "
            "under given.above, given.below or given.cut_off."
        )
    return procedures


@dataclass(frozen=True, eq=False)
class Predictor:
    """All that classifies new patients, whether it was just fitted or read from a file."""

    study: Study
    description: Description
    models: list[Fitted]

    @classmethod
    def fit(cls, cohort: Cohort, description: Description) -> Self:
        study, plan = cohort.study, Plan(cohort)
        models = [Runner(own, plan).fit_on_everyone() for own in predicting_procedures(study)]
        for own in models:
            if isinstance(own.estimator, ExtendedPConfClassifier):
                training = cohort.X[plan.labels >= 0]
                pool_sorted_values(own.estimator, training, study.statistics.smallest_group)
        return cls(study, description, models)

    @property
    def leader(self) -> Fitted:
        return next(own for own in self.models if self.study.primary_model in own.procedure.models)

    @property
    def test(self) -> str:
        """Whose call is `call`. In a `given` study, the vote's if it has one and no `primary`."""
        study = self.study
        return OVERALL if study.given.min_votes and not study.primary else study.primary_test

    @property
    def threshold(self) -> float:
        """On the primary model's probability, or a marker's one cut-off. NaN for any other."""
        model = self.leader.estimator
        if isinstance(model, GivenCalls) and (cut := model.panel.cuts.get(self.test)):
            cut_offs = cut.stated or (model.cut_offs_[cut.name],)
            return float(cut_offs[0]) if len(cut_offs) == 1 else np.nan
        return float(getattr(model, "threshold_", np.nan))

    def table(self, new: NewPatients) -> Classified:
        """As `vestibstats predict` writes and prints."""
        rows, warnings = self.classify(new.X)
        if new.ids is not None:
            rows.insert(0, "id", new.ids.to_numpy())
        rows.insert(0, "row", new.rows)
        if self.study.simulated:
            warnings.append("The model was fitted on simulated data. Do not use it on patients.")
        return rows, [*new.warnings, *warnings]

    def classify(self, new: pd.DataFrame) -> Classified:
        """A patient whose results all count for nothing gets no call, from any model."""
        schema, columns = self.description.schema, self.description.columns
        new = new[schema.predictors]
        for name in new.select_dtypes("category"):
            new[name] = new[name].cat.set_categories(schema.columns[name].levels)
        labels = {name: seen.label for name, seen in columns.items() if seen.label}
        words, informed = Wording(labels, schema.negative, schema.positive), self._informed(new)
        summary, warnings = self._summary(new, informed, words)
        reasons = [
            explain(own.estimator, new, words).where(
                pd.Series(informed & own.informed(new), new.index), axis=0
            )
            for own in self.models
            if (explain := own.procedure.explain)
        ]
        flags, outside = outside_training_range(columns, new)
        rows = pd.concat([summary, *reasons], axis=1).assign(outside_training_range=flags)
        return rows, warnings + _of_rare_levels(columns, new) + outside

    def _informed(self, new: pd.DataFrame) -> Mask:
        model, tests = self.leader.estimator, self.description.schema.tests
        if not isinstance(model, CoTrainingClassifier):
            return self.leader.informed(new)
        voters = model.votes_[self.study.primary_model].voters  # each run has its own
        return np.asarray(
            new[[name for test in voters for name in tests[test]]].notna().any(axis=1)
        )

    def _summary(self, new: pd.DataFrame, informed: Mask, words: Wording) -> Classified:
        tests = self.description.schema.tests.values()
        tests_taken = np.sum([new[own].notna().any(axis=1) for own in tests], axis=0)
        calls = self.leader.predict(new)[self.study.primary_model, self.test].only(informed)
        notes = np.select([tests_taken == 0, ~informed, np.isnan(calls.values)], NOTES, "")
        columns = {
            "call": words.classes(calls.values).to_numpy(),
            "probability": calls.scores if calls.risks else np.nan,
            "threshold": self.threshold,
            "tests_taken": tests_taken,
            "note": notes,
        }
        warnings = [
            f"{count:,} of {len(new):,} patients took {note}."
            for note in NOTES
            if (count := (notes == note).sum())
        ]
        return pd.DataFrame(columns, new.index), warnings


def _of_rare_levels(columns: Mapping[str, Seen], new: pd.DataFrame) -> list[str]:
    names = [n for n, seen in columns.items() if seen.rare_levels_withheld and new[n].isna().any()]
    if not names:
        return []
    return [
        f"The model does not know the rarest categories of {quoted(names)}, which could identify "
        "a patient of the study. They count as missing."
    ]


def outside_training_range(
    columns: Mapping[str, Seen], new: pd.DataFrame
) -> tuple[pd.Series, list[str]]:
    """For each patient, the columns with a value unlike any in training; and a warning."""
    flags = np.full(len(new), "", dtype=object)
    counts = {}
    for name, seen in columns.items():
        if (outside := (new[name].notna() & ~seen.covers(new[name])).to_numpy()).any():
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
