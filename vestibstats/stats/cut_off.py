"""Choose a marker's cut-off. A value at or above it is positive."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vestibstats.errors import InputError
from vestibstats.stats.checks import check_count, check_level, check_scores, check_share
from vestibstats.stats.clusters import Floats, independent_rows
from vestibstats.stats.estimate import Estimate
from vestibstats.stats.roc import BOTH_CLASSES, steps

TINY = 1e-9  # more than rounding error, and less than any one patient's share


@dataclass(frozen=True, slots=True)
class CutOffRule:
    """Youden's J, unless a target or `cost_ratio` (a missed case in false alarms) is given."""

    sensitivity: float | None = None
    specificity: float | None = None
    cost_ratio: float | None = None
    prevalence: float | None = None  # for the cost ratio; the sample's by default

    def __post_init__(self) -> None:
        targets = [value for value in (self.sensitivity, self.specificity) if value is not None]
        if len(targets) + (self.cost_ratio is not None) > 1:
            raise InputError("Give only one of sensitivity, specificity and cost_ratio.")
        if not all(0 < target <= 1 for target in targets):
            raise InputError("A target must be above 0 and at most 1, such as 0.95.")
        if self.cost_ratio is not None and not 0 < self.cost_ratio < math.inf:
            raise InputError("cost_ratio must be a positive number, such as 5.")
        if self.prevalence is not None:
            check_share(self.prevalence, "The prevalence", 0.1)

    def best(self, true: Floats, false: Floats) -> NDArray[np.intp]:
        """The best of the falling thresholds along the last axis; of equals, the lowest."""
        cases, controls = true[..., -1:], false[..., -1:]
        if self.sensitivity is not None:
            met = true >= self.sensitivity * cases - TINY
            merit = np.where(met, true - false * (cases + 1), -np.inf)
        elif self.specificity is not None:
            met = controls - false >= self.specificity * controls - TINY
            merit = np.where(met, true * (controls + 1) - false, -np.inf)
        elif self.cost_ratio is None:
            merit = true * controls - false * cases
        else:
            ill = self.prevalence or cases / (cases + controls)
            merit = (self.cost_ratio * ill * true / cases - (1 - ill) * false / controls).round(12)
        return np.asarray(merit.shape[-1] - 1 - merit[..., ::-1].argmax(axis=-1))


YOUDEN = CutOffRule()


def cut_off(
    truth: ArrayLike,
    scores: ArrayLike,
    rule: CutOffRule = YOUDEN,
    level: float = 0.95,
    clusters: ArrayLike | None = None,
    draws: int = 2000,
    seed: int = 0,
) -> Estimate:
    """The best cut-off, with a percentile bootstrap interval unless `draws` is 0.

    Rows are drawn within each class, or whole patients with `clusters`. An infinite cut-off calls
    everyone alike. The interval is widened where few patients lie beyond the cut-off, and a limit
    is infinite where they are too few to bound it.

    >>> cut_off([1, 1, 0, 0], [4, 3, 2, 1], draws=0).estimate
    2.5
    """
    tail, method = (1 - check_level(level)) / 2, "bootstrap"
    positive, (values,), patients = check_scores(truth, clusters, scores=scores)
    if positive.all() or not positive.any():
        return Estimate.not_estimable(BOTH_CLASSES, len(values), method)
    thresholds, true, false, rank = steps(positive, values)
    best = int(rule.best(true, false))
    chosen = float(thresholds[best])
    if not check_count(draws, "draws"):
        return Estimate(chosen, n=len(values))
    # Only a threshold with a case just above it and a control just below can be the best.
    corner = np.r_[True, (np.diff(true)[:-1] > 0) & (np.diff(false)[1:] > 0), True]
    bins, width = (corner.cumsum() - 1)[rank] + 1, int(corner.sum())
    generator = np.random.default_rng(seed)
    found: list[NDArray[np.intp]] = []
    counts: list[NDArray[np.number]]
    units = None if patients is None else np.unique(patients, return_inverse=True)[1]
    classes = [(own, bins[own]) for own in (positive, ~positive)]
    while len(found) < draws:
        if units is None:
            counts = [
                np.bincount(b[generator.integers(len(b), size=len(b))], minlength=width)
                for _, b in classes
            ]
        else:
            size = units.max() + 1
            times = np.bincount(generator.integers(size, size=size), minlength=size)[units]
            counts = [np.bincount(b, times[own], width) for own, b in classes]
        hits, alarms = (count.cumsum(dtype=np.float64) for count in counts)
        if hits[-1] and alarms[-1]:
            found.append(rule.best(hits, alarms))
    drawn = np.flatnonzero(corner)[np.array(found)]
    # Thresholds fall, so the lower limit is at the later place.
    low, high = -np.quantile(-drawn, [tail, 1 - tail], method="inverted_cdf")
    sizes = independent_rows(positive, patients), independent_rows(~positive, patients)
    places = [best, low, high, *_beyond_the_draws(rule, true, false, (low, high), sizes, tail)]
    ends = float(thresholds[max(places)]), float(thresholds[min(places)])
    return Estimate(chosen, *ends, n=len(values), method=method)


def _beyond_the_draws(
    rule: CutOffRule,
    true: Floats,
    false: Floats,
    limits: tuple[int, int],
    sizes: tuple[float, float],
    tail: float,
) -> list[int]:
    """Further places that the cut-off could have, since no draw holds a patient who was not seen.

    A target is a quantile of one class, and so has binomial limits. Any other cut-off lies where
    the two classes are mixed in a known ratio, and a run of one class there can be chance.
    """
    hits, alarms, last = true / true[-1], false / false[-1], len(true) - 1
    if rule.sensitivity or rule.specificity:
        from scipy.stats import binom  # slow to import

        size = round(sizes[0] if rule.sensitivity else sizes[1])
        rate = rule.sensitivity or 1 - (rule.specificity or 0)
        least, most = binom.ppf([tail, 1 - tail], size, rate) / size
        if rule.sensitivity:
            return [
                int(hits.searchsorted(least - TINY)),
                min(int(hits.searchsorted(most + TINY)), last),
            ]
        return [max(int(alarms.searchsorted(own)) - 1, 0) for own in (least - TINY, most + TINY)]
    ill = rule.prevalence or true[-1] / (true[-1] + false[-1])
    slope = 1 if rule.cost_ratio is None else (1 - ill) / (ill * rule.cost_ratio)
    odds, (low, high), places = slope * sizes[0] / sizes[1], limits, []
    if hits[low] == 1:
        run = math.log(tail) / -math.log1p(odds) / sizes[1]
        places.append(int(alarms.searchsorted(alarms[hits == 1][0] + run, "right")) - 1)
    if alarms[high] == 0:
        run = math.log(tail) / -math.log1p(1 / odds) / sizes[0]
        places.append(int(hits.searchsorted(hits[alarms == 0][-1] - run)))
    return places
