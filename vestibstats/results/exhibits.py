"""What a report shows that is no single statistic: curves, points, rules and verdicts."""

from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from vestibstats.results.calls import Floats
from vestibstats.results.keys import Patients


class Exhibit:
    """An `Analysis` finds its exhibits by their class."""


@dataclass(frozen=True, eq=False)
class Curves(Exhibit):
    """One model's curves. Calibration needs probabilities."""

    model: str
    roc: pd.DataFrame  # false_positive_rate, sensitivity
    decision: pd.DataFrame  # threshold, net_benefit
    calibration: pd.DataFrame | None  # predicted, observed, conf_low, conf_high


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
    leaves: pd.DataFrame  # as from `C45Classifier.rules`


@dataclass(frozen=True)
class PConfChoices(Exhibit):
    """What the two PConf models chose when fitted on everyone."""

    features: list[str]
    exhaustive: bool
    scale: str
    pooling: str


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
    non_inferior: bool
    folds_chosen: int
    recommended: bool
