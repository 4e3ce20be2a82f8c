"""What a report shows that is no single statistic: curves, points, rules and verdicts."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import pandas as pd

from vestibstats.results.calls import Floats
from vestibstats.results.keys import Family, Patients
from vestibstats.study.options import OVERALL


class Exhibit:
    """An `Analysis` finds its exhibits by their class."""


@dataclass(frozen=True, eq=False)
class Curves(Exhibit):
    """One model's curves. Calibration needs probabilities."""

    model: str
    roc: pd.DataFrame  # false_positive_rate, sensitivity
    decision: pd.DataFrame  # threshold, net_benefit, and that of acting on everyone
    calibration: pd.DataFrame | None  # predicted, observed, conf_low, conf_high
    histogram: pd.DataFrame | None  # low, high, and the positive and negative patients' shares
    group: str = ""
    test: str = OVERALL


@dataclass(frozen=True, eq=False)
class Equation(Exhibit):
    """The logistic model fitted on everyone."""

    intercept: float
    terms: pd.DataFrame  # as in `LogisticClassifier.terms_`


@dataclass(frozen=True)
class Pattern(Exhibit):
    """One of the commonest sets of tests that patients took."""

    taken: tuple[bool, ...]
    sizes: dict[Patients, int]


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    patients: list[Patients]  # each point's class


@dataclass(frozen=True, eq=False)
class Scatter(Exhibit):
    """Two columns against each other."""

    x_column: str
    y_column: str
    points: Points


@dataclass(frozen=True, eq=False)
class ConfidenceScatter(Exhibit):
    """PConf's confidence (x) against a column."""

    column: str
    points: Points


@dataclass(frozen=True, eq=False)
class Components(Exhibit):
    """The first two principal components."""

    points: Points


@dataclass(frozen=True, eq=False)
class TreeRules(Exhibit):
    run: str
    test: str
    tree: Any  # the fitted `C45Classifier`; the report asks for its `rules` in the study's words


@dataclass(frozen=True)
class Voters(Exhibit):
    """The tests that vote, in the fit to the whole cohort."""

    tests: tuple[str, ...]


@dataclass(frozen=True)
class PConfChoices(Exhibit):
    """What the two PConf models chose when fitted on everyone."""

    features: list[str]
    exhaustive: bool
    scale: str
    pooling: str


@dataclass(frozen=True)
class Subgroups(Exhibit):
    """One column's groups."""

    column: str
    groups: dict[str, str]  # from each level that is described to its rows' `group`
    too_small: int  # the levels that have patients, but too few to describe
    unknown: int  # the labelled rows without a value


class Comparison(StrEnum):
    """One model against another, judged on sensitivity and specificity together."""

    IDENTICAL = "identical"
    TRADE_OFF = "trade-off"
    BETTER = "better"
    NON_INFERIOR = "non-inferior"
    WORSE = "worse"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Verdict(Exhibit):
    model: str
    versus: str
    outcome: Comparison
    # If inconclusive, about how many labelled patients would settle it. That needs a margin.
    patients_needed: int | None = None


@dataclass(frozen=True)
class BatteryLine(Exhibit):
    """One of the smaller batteries that were tried."""

    tests: tuple[str, ...]
    kept: tuple[bool, ...]
    burden: float
    frontier: bool  # whether it is more accurate than every lighter battery
    folds_chosen: int
    recommended: bool

    @property
    def name(self) -> str:
        return " + ".join(self.tests)


class Need(StrEnum):
    """Whether the tests that a smaller battery lacks are needed."""

    CAN_GO = "can go"
    NEEDED = "needed"
    UNDECIDED = "too few patients"
    NO_OVERLAP = "no overlap"  # its takers had no other test to compare with
    NO_MARGIN = "no margin"  # no loss was shown, but the study does not say what it would accept
    REQUIRED = "required"  # by the study
    NOT_JUDGED = "not judged"  # the full battery itself does no better than chance


@dataclass(frozen=True)
class BatteryVerdict(Exhibit):
    family: Family
    model: str
    name: str  # of the test that was dropped, or of the battery
    tests: tuple[str, ...]  # those that remain
    need: Need
    patients_needed: int | None  # about how many labelled patients would settle an undecided one


@dataclass(frozen=True)
class Recommendation(Exhibit):
    tests: tuple[str, ...]
    burden: float
    full_burden: float
    folds_chosen: int  # 0 if it does not rest on the folds' choices
