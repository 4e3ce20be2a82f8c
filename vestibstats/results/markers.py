"""The measures and exhibits of a `given` study's markers, cut-offs and combinations."""

from dataclasses import dataclass

import pandas as pd

from vestibstats import units
from vestibstats.results.calls import Floats
from vestibstats.results.exhibits import Curves, Exhibit
from vestibstats.results.measures import Measure, count, share
from vestibstats.tables.spelling import number_text

CUT_OFF = Measure("threshold", "Cut-off", units.MEASUREMENT)
PARTIAL_AUC = Measure("partial_auc", "Partial AUC", units.AREA)
AVERAGE_PRECISION = Measure("average_precision", "Average precision", units.AREA)
CASES, NON_CASES = count("cases"), count("non_cases", "Non-cases")  # of those with a score

# With two cut-offs: the share of patients in each zone, and the share of cases within it.
ZONES = {
    share(name, label): share(f"{name}_cases", "Cases")
    for name, label in (
        ("ruled_out", "Ruled out"),
        ("between", "Between"),
        ("ruled_in", "Ruled in"),
    )
}

SPARED = share("spared", "Spared the second test")
INCOMPLETE = share("incomplete")  # had some of a combination's results, but not all that it needs
INDETERMINATE = share("indeterminate")
WEIGHTED_KAPPAS = {
    weights: Measure(f"kappa_{weights}", f"Kappa, {weights} weights", units.COEFFICIENT)
    for weights in ("linear", "quadratic")
}


@dataclass(frozen=True)
class Span:
    """The values that are positive at the cut-off `start`, and negative at `stop`."""

    start: float | None
    stop: float | None
    lower: bool  # whether lower means disease

    @property
    def level(self) -> str:
        """What follows the measure's name in estimates.csv, as in `lr_positive>=1 <5`."""
        signs = ("<=", ">") if self.lower else (">=", "<")
        ends = zip(signs, (self.start, self.stop), strict=True)
        return " ".join(sign + number_text(end) for sign, end in ends if end is not None)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Each class's share in each bin. The outer bins hold everything beyond them too."""

    edges: Floats
    cases: Floats
    non_cases: Floats
    logarithmic: bool = False
    values: tuple[float, ...] = ()  # if there are few, each has a bin, and `edges` lie between


@dataclass(frozen=True, eq=False)
class MarkerView(Exhibit):
    test: str
    roc: pd.DataFrame  # sensitivity, specificity, and the sensitivity's conf_low and conf_high
    precision: pd.DataFrame  # recall, precision
    histogram: Histogram
    thresholds: list[Span]
    intervals: list[Span]
    risks: Curves | None  # for another model's probabilities


@dataclass(frozen=True)
class ChosenCutOff(Exhibit):
    """A cut-off chosen on everyone, in the fewest digits that call every patient as it does."""

    name: str
    value: float
    strict: bool  # whether a result equal to `value` is negative


@dataclass(frozen=True)
class GreyZone(Exhibit):
    """A marker's most sensitive and most specific cut-offs, by name."""

    test: str
    rule_out: str
    rule_in: str
