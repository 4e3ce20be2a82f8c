"""What an estimate is of, and how estimates.csv spells that."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL
from vestibstats.units import Unit


class Family(StrEnum):
    """The question that a row answers. docs/results.md describes each."""

    ACCURACY = "accuracy"
    METHOD = "method"
    WHOLE_COHORT = "whole-cohort"
    TESTS_TAKEN = "tests_taken"
    CALIBRATION = "calibration"
    PAIRED = "paired"
    AGAINST_OTHERS = "against-others"
    NON_INFERIORITY = "non-inferiority"
    VERDICT = "verdict"
    AGREEMENT = "redundancy"
    BEST_CASE = "best-case"
    WORST_CASE = "worst-case"
    WITHOUT_DEFINING = "without-defining"
    TRUE_STATE = "true-state"
    # Subgroups, sites and external cohorts
    SUBGROUP = "subgroup"
    SUBGROUP_DIFFERENCE = "subgroup-difference"
    SUBGROUP_HETEROGENEITY = "subgroup-heterogeneity"
    SITE = "site"
    SITE_SUMMARY = "site-summary"
    SITE_PREDICTION = "site-prediction"
    EXTERNAL = "external"
    EXTERNAL_PAIRED = "external-paired"
    EXTERNAL_PATIENTS = "external-patients"
    # The patients
    FLOW = "flow"
    MISSING = "missing"
    CHARACTERISTICS = "characteristics"
    SCATTER = "scatter"
    # Markers, and tests that were given
    MARKER = "marker"
    CUT_OFF = "cut-off"
    THRESHOLDS = "thresholds"
    INTERVALS = "intervals"
    ZONES = "zones"
    AUC_PAIRS = "auc-pairs"
    COMBINATION = "combination"
    COMBINATION_PAIRS = "combination-pairs"
    INDETERMINATE = "indeterminate"
    GRADES = "graded-agreement"
    # Co-training
    CLASSIFIERS = "classifiers"
    PSEUDO_LABELS = "pseudo-labels"
    MISSING_STRATEGIES = "missing-strategies"
    RESAMPLING = "resampling"
    # Stacking and batteries
    STACKED_MODEL = "stacked-model"
    DROP_ONE = "drop-one"
    BATTERY = "battery"
    BATTERY_COMPARE = "battery-compare"
    BATTERY_RECOMMENDED = "battery-recommended"
    BATTERY_CHOICE = "battery-choice"
    BATTERY_STABILITY = "battery-stability"
    # PConf
    APPARENT = "apparent"
    REPEATS = "repeats"
    SELECTION = "selection"
    FITTED = "fitted"
    DRIVERS = "drivers"
    DRIVERS_BY_VALUE = "drivers-by-value"
    PCA = "pca"
    CLAIMS = "claims"
    PUBLISHED_FEATURES = "published-features"
    PUBLISHED_FEATURES_APPARENT = "published-features-apparent"
    PUBLISHED_MATCHED = "published-matched"
    # The vestibular paper's printed tables
    CLASS_SIZES = "class-sizes"
    FEWEST_DISCORDANT = "fewest-discordant"
    MOST_DISCORDANT = "most-discordant"
    NET_GAIN = "net-gain"


class Patients(StrEnum):
    """Patients by their reference standard."""

    ALL = "all"
    LABELLED = "labelled"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    UNLABELLED = "unlabelled"


class PublicKey(NamedTuple):
    """The columns that identify a row of estimates.csv."""

    analysis: str
    model: str
    test: str
    measure: str
    group: str


@dataclass(frozen=True)
class Key:
    family: Family
    model: str  # blank for a description of the patients
    measure: Measure
    test: str = OVERALL  # or a column, where the row describes one
    versus: str = ""  # in a difference, the model or the `Patients` subtracted
    other_test: str = ""  # in an agreement, the second test
    patients: Patients | None = None
    group: str = ""  # a subgroup, a site or an external cohort
    tests_taken: int | None = None
    level: str = ""  # the category or the range of values described
    battery: tuple[bool, ...] = ()  # whether each of the study's tests is kept

    @property
    def unit(self) -> Unit:
        unit = self.measure.unit
        return unit.difference if self.versus and self.measure.subtracts else unit

    @property
    def public(self) -> PublicKey:
        test = f"{self.test} vs {self.other_test}" if self.other_test else self.test
        measure = self.measure.name + self.level
        return PublicKey(self._analysis(), self._model(), test, measure, self.group)

    def _analysis(self) -> str:
        match self.family:
            case Family.AGREEMENT | Family.TRUE_STATE:
                return f"{self.family}-{self.patients}"
            case Family.TESTS_TAKEN:
                return f"{self.family}={self.tests_taken}"
            case Family.AGAINST_OTHERS:
                return f"{Family.PAIRED}-{self.model}"
        return str(self.family)

    def _model(self) -> str:
        match self.family:
            case Family.DROP_ONE:
                return f"{self.model}-without"
            case Family.BATTERY_CHOICE | Family.BATTERY_STABILITY:
                return f"{self.model}-chosen"
            case Family.BATTERY:
                return f"{self.model}-{''.join(str(int(kept)) for kept in self.battery)}"
        subject = str(self.model or self.patients or "cohort")
        return subject if self.versus in ("", subject) else f"{subject} - {self.versus}"
