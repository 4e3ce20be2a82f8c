"""What do the vestibular paper's printed tables support, once their counts are recovered?"""

from math import nan
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

from vestibstats import stats, units
from vestibstats.errors import InputError
from vestibstats.results import measures
from vestibstats.results.calls import RUN1, RUN2, RUNS
from vestibstats.results.estimates import Estimates, Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.measures import RATES, SENSITIVITY, SPECIFICITY, Measure
from vestibstats.study.options import OVERALL

LEVEL = 0.95
PAIRINGS = (Family.FEWEST_DISCORDANT, Family.MOST_DISCORDANT)
NET_GAIN = {rate: Measure(rate.name, rate.label, units.Unit(0, signed=True)) for rate in RATES}
POSITIVE_RATE = measures.share("positive_rate")

Source = tuple[Family, str, str]  # the family, model and test of some estimates


class Percentages(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    sensitivity: str
    specificity: str
    accuracy: str


class Figures(BaseModel):
    """The contents of reports/published.yml."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    labelled: int
    unlabelled: int
    folds: int
    table1: dict[str, Percentages]  # by strategy
    table3: dict[str, dict[str, Percentages]]  # by run, then test
    table4: dict[str, dict[str, float]]  # by the two tests
    always_negative: str

    @property
    def tests(self) -> list[str]:
        return [test for test in self.table3[RUNS[0]] if test != OVERALL]

    @property
    def results(self) -> dict[Source, Percentages]:
        """Tables 1 and 3."""
        return {
            (Family.ACCURACY, run, test): printed
            for run, tests in self.table3.items()
            for test, printed in tests.items()
        } | {(Family.MISSING_STRATEGIES, name, OVERALL): p for name, p in self.table1.items()}


def read_figures(path: Path) -> Figures:
    return Figures.model_validate(yaml.safe_load(path.read_bytes()))


def published_estimates(figures: Figures) -> Estimates:
    sizes, rows = _class_sizes(figures)
    tables = {
        source: stats.recover_counts(p.sensitivity, p.specificity, *sizes, p.accuracy).table
        for source, p in figures.results.items()
    }
    for source, table in tables.items():
        rows += _accuracy_rows(source, table)
    for test in (*figures.tests, OVERALL):
        rows += _paired_rows(test, *(tables[Family.ACCURACY, run, test] for run in RUNS))
    return Estimates(rows + _redundancy_rows(figures))


def redundancy_key(measure: Measure, test: str, other_test: str = "") -> Key:
    """Of an estimate from the paper's Table 4."""
    return Key(
        Family.AGREEMENT, RUN2, measure, test, other_test=other_test, patients=Patients.UNLABELLED
    )


def _class_sizes(figures: Figures) -> tuple[tuple[int, int], list[Row]]:
    """The one pair of class sizes, within the labelled patients, that fits every percentage."""
    printed = [(p.sensitivity, p.specificity, p.accuracy) for p in figures.results.values()]
    stated = figures.labelled
    fits = stats.recover_class_sizes(printed, range(stated + 1))
    if len(fits) != 1:
        raise InputError(
            f"{len(fits)} pairs of class sizes fit the printed percentages, so the counts cannot "
            "be recovered. Check the figures against the paper."
        )
    positives, negatives = fits[0]
    counts = {
        "positives": positives,
        "negatives": negatives,
        "patients": positives + negatives,
        "unaccounted": stated - positives - negatives,
        "percentages": 3 * len(printed),
        "pairs_tried": stated * (stated - 1) // 2,
    }
    return fits[0], [
        Row.counted(Key(Family.CLASS_SIZES, "paper", measures.count(name)), count)
        for name, count in counts.items()
    ]


def _accuracy_rows(source: Source, table: stats.Confusion) -> list[Row]:
    family, model, test = source
    numerators = {
        SENSITIVITY: table.tp,
        SPECIFICITY: table.tn,
        measures.ACCURACY: table.tp + table.tn,
        measures.PPV: table.tp,
        measures.NPV: table.tn,
    }
    rows = []
    for measure in (*numerators, measures.LR_POSITIVE, measures.LR_NEGATIVE, measures.YOUDEN):
        found = getattr(stats, measure.name)(table, level=LEVEL)
        key = Key(family, model, measure, test)
        rows.append(Row.of(key, found, k=numerators.get(measure, nan), level=LEVEL))
    return rows + [
        Row.counted(Key(family, model, cell, test), getattr(table, cell.name), table.n)
        for cell in (measures.TP, measures.FP, measures.FN, measures.TN)
    ]


def _paired_rows(test: str, run1: stats.Confusion, run2: stats.Confusion) -> list[Row]:
    """Run2 minus run1 at the two extreme pairings, and the net gain in correct results."""
    margins = {
        SENSITIVITY: (run2.tp, run1.tp, run1.positives),
        SPECIFICITY: (run2.tn, run1.tn, run1.negatives),
    }
    rows = []
    for measure, (after, before, n) in margins.items():
        extremes = stats.paired_range(after, before, n, level=LEVEL)
        rows += [
            Row.of(Key(pairing, RUN2, measure, test, RUN1), found, level=LEVEL)
            for pairing, found in zip(PAIRINGS, extremes, strict=True)
        ]
        gain = Key(Family.NET_GAIN, RUN2, NET_GAIN[measure], test, RUN1)
        rows.append(Row.counted(gain, after - before, n))
    return rows


def _redundancy_rows(figures: Figures) -> list[Row]:
    """Table 4 is a mean over folds and fits no whole counts, so nothing here has an interval."""
    agreements = {
        (first, second): percentage / 100
        for first, others in figures.table4.items()
        for second, percentage in others.items()
    }
    constant = figures.always_negative
    rates = {constant: 0.0} | {
        other: 1 - agreement
        for pair, agreement in agreements.items()
        if constant in pair
        for other in set(pair) - {constant}
    }
    rows = [
        Row(redundancy_key(POSITIVE_RATE, test), rates[test], method="printed") for test in rates
    ]
    for pair, agreement in agreements.items():
        kappa = stats.kappa_from_rates(agreement, *(rates[test] for test in pair))
        rows.append(Row(redundancy_key(measures.AGREEMENT, *pair), agreement, method="printed"))
        rows.append(Row.of(redundancy_key(measures.KAPPA, *pair), kappa, n=nan))
    return rows
