"""What every part of a report needs to know: the study, its estimates and its words for things."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from vestibstats import units
from vestibstats.cohort.cohort import Cohort
from vestibstats.errors import InputError, did_you_mean
from vestibstats.report.prose import Prose, capital
from vestibstats.results import calls, measures, quantities
from vestibstats.results.analysis import Analysis
from vestibstats.results.estimates import Estimates, Row
from vestibstats.results.keys import Family, Patients
from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL, Study
from vestibstats.tables.table import Names

CLASSES = (Patients.POSITIVE, Patients.NEGATIVE, Patients.UNLABELLED)
# Each model within a sentence. A table drops the article.
PHRASES = {
    calls.STACKED: "the stacked model",
    calls.RUN1: "the run1 vote",
    calls.RUN2: "the run2 vote",
    calls.PAPER_RUN1: "the published run1 vote",
    calls.PAPER_MAJORITY: "the published run2 vote, majority labels",
    calls.PAPER_ANY: "the published run2 vote, any-vote labels",
    calls.BOOSTING: "gradient boosting",
    calls.LOGISTIC: "logistic regression",
    calls.BEST_TEST: "the best single test",
    calls.UPTAKE: "the missing-data baseline",
    calls.PCONF: "PConf",
    calls.EXTENDED: "extended PConf",
    calls.ALL_POSITIVE: "classing everyone as positive",
    calls.GIVEN: "the vote of the tests",
    "svm": "the support vector machine",
    "random-forest": "the random forest",
}


@dataclass(frozen=True, eq=False)
class Brief:
    analysis: Analysis

    @property
    def cohort(self) -> Cohort:
        return self.analysis.cohort

    @property
    def study(self) -> Study:
        return self.analysis.study

    @property
    def estimates(self) -> Estimates:
        return self.analysis.estimates

    @property
    def primary(self) -> str:
        return self.study.primary_model

    @property
    def learns(self) -> bool:
        return self.study.kind.learns

    @property
    def repeats(self) -> int:
        """Of the cross-validation; 1 where there is none."""
        return self.analysis.repeats if self.study.uses_folds else 1

    @property
    def co_trained(self) -> bool:
        """Whether anyone was unlabelled in a study of co-training. If not, run2 equals run1."""
        return bool(self.estimates.select(Family.PSEUDO_LABELS))

    @cached_property
    def models(self) -> list[str]:
        """Every model that was judged, the primary one first."""
        rows = self.estimates.select(Family.ACCURACY, measure=measures.SENSITIVITY)
        return list(dict.fromkeys([self.primary, *(row.key.model for row in rows)]))

    @cached_property
    def untuned(self) -> list[str]:
        """Comparators at their own default threshold, which also run at the study's."""
        return [model for model in self.models if calls.tuned_name(model) in self.models]

    def phrase(self, model: str) -> str:
        """The model's name within a sentence, as plain text."""
        if own := self.study.report.names.get(model):
            return own
        if model in self.untuned:
            return f"{PHRASES.get(model, model)} at its default threshold"
        tuned = {calls.tuned_name(own): own for own in self.untuned}
        return PHRASES.get(tuned.get(model, model), model)

    def name(self, model: str) -> str:
        """The model's name in a table or a legend, as plain text."""
        words = self.phrase(model).removeprefix("the ")
        kept = model in self.study.report.names or model in calls.RUNS
        return words if kept else capital(words)

    def named_models(self, names: Sequence[str], option: str) -> list[str]:
        for name in names:
            if name not in self.models:
                hint = did_you_mean(name, self.models) or f" It has {', '.join(self.models)}."
                raise InputError(f"{option}: the study has no model {name!r}.{hint}")
        return list(names)

    @cached_property
    def test_names(self) -> dict[str, str]:
        """The full names that the study gives."""
        tests, given = Names(list(self.cohort.tests), "a test"), self.study.report.test_names
        return {tests.one(test, "report.test_names"): name for test, name in given.items()}

    def test(self, test: str) -> str:
        """A test's short name. One that is named after its only column takes that one's label."""
        return self.cohort.label(test) if self.cohort.tests.get(test) == [test] else test

    def pair(self, row: Row) -> tuple[str, str]:
        """The short names of the two tests that an estimate compares."""
        return self.test(row.key.test), self.test(row.key.other_test)

    @property
    def class_names(self) -> dict[Patients, str]:
        """Of the classes that have patients, in plain text."""
        names = self.cohort.positive, self.cohort.negative, "unlabelled"
        named = zip(CLASSES, names, strict=True)
        return {own: capital(name) for own, name in named if self.count(own)}

    def quoted(self, model: str, measure: Measure, test: str = OVERALL) -> Row | None:
        """The estimate to quote: over all repeats for a fitted model or a chosen cut-off."""
        repeated = self.estimates.get(Family.METHOD, model, measure, test)
        return repeated or self.estimates.get(Family.ACCURACY, model, measure, test)

    def row(self, model: str, measure: Measure, test: str = OVERALL) -> Row:
        """As `quoted`, for a measure that the model must have."""
        if row := self.quoted(model, measure, test):
            return row
        raise KeyError((model, measure.name, test))

    def rates(self, family: Family, model: str, test: str = OVERALL, **key: Any) -> list[Row]:
        """Sensitivity and specificity."""
        return [self.estimates.one(family, model, own, test, **key) for own in measures.RATES]

    def beside(self, row: Row, measure: Measure) -> Row:
        """Another measure of the same thing."""
        return self.estimates[replace(row.key, measure=measure)]

    def significant(self, row: Row) -> bool:
        """Whether a difference holds after Holm's adjustment."""
        return row.p_adjusted < 1 - self.study.statistics.level

    def difference(self, model: str, versus: str, measure: Measure) -> Row | None:
        return self.estimates.get(Family.METHOD, model, measure, versus=versus)

    def flow(self, measure: Measure) -> Row:
        """A figure that describes the whole cohort."""
        return self.estimates.one(Family.FLOW, "", measure)

    def count(self, what: Measure | Patients) -> int:
        """A head count of the flow diagram."""
        measure = quantities.SIZE_OF[what] if isinstance(what, Patients) else what
        return int(self.flow(measure).estimate)

    def people(self, patients: Patients = Patients.ALL) -> int:
        """How many patients the rows belong to; 0 unless a patient may have several rows."""
        row = self.estimates.get(Family.FLOW, "", quantities.DISTINCT, patients=patients)
        return int(row.estimate) if row else 0

    @property
    def prevalence(self) -> float:
        """The one at which predictive values, decision curves and numbers in 1,000 are given."""
        return self.study.statistics.prevalence or self.flow(quantities.PREVALENCE).estimate

    @property
    def level(self) -> str:
        return units.STATED_PERCENT.in_words(self.study.statistics.level)

    @property
    def noun(self) -> str:
        """What one row of the table is."""
        return self.study.row_name if self.study.cluster else "patient"

    def prose(self, file: str, **shared: Any) -> Prose:
        """A file of templates. Its passages may use `shared`, and the names that all may."""
        return Prose(file, **self._vocabulary | shared)

    @cached_property
    def _vocabulary(self) -> dict[str, Any]:
        prognosis, test = self.study.report.purpose == "prognosis", self.study.primary_test
        names: dict[str, Any] = {
            "study": self.study,
            "about": self.study.report.about,
            "given": self.study.given,
            "margin": self.study.statistics.margin,
            "learns": self.learns,
            "repeats": self.repeats,
            "prevalence": self.prevalence,
            "unlabelled": self.count(Patients.UNLABELLED),
            "hidden": self.count(quantities.HIDDEN),
            "positive": self.cohort.positive,
            "negative": self.cohort.negative,
            "primary": self.phrase(self.primary) if test == OVERALL else self.test(test),
            "level": self.level,
            "noun": self.noun,
            "who": "that" if self.study.cluster else "who",
            "prognosis": prognosis,
            "reference": "outcome" if prognosis else "reference standard",
        }
        say = Prose("shared", **names)
        return names | {"first": say("first"), "averaged": say("averaged")}
