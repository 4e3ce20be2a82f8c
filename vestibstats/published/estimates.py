"""What do the vestibular paper's printed tables support, once their counts are recovered?"""

from collections.abc import Callable
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

from vestibstats import stats
from vestibstats.analysis.agreement import pair_name
from vestibstats.analysis.design import DIFFERENCE, RUNS
from vestibstats.analysis.findings import Estimates, Row
from vestibstats.errors import InputError
from vestibstats.study.options import OVERALL

LEVEL = 0.95
PAIRINGS = ("fewest-discordant", "most-discordant")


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
    def results(self) -> dict[tuple[str, str, str], Percentages]:
        """Tables 1 and 3, by the analysis, model and test of their estimates."""
        return {
            ("accuracy", run, test): printed
            for run, tests in self.table3.items()
            for test, printed in tests.items()
        } | {("missing-strategies", name, OVERALL): p for name, p in self.table1.items()}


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
        rows += _paired_rows(test, *(tables["accuracy", run, test] for run in RUNS))
    return Estimates(rows + _redundancy_rows(figures))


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
    key = ("class-sizes", "paper", OVERALL)
    return fits[0], [Row(*key, name, count, method="count") for name, count in counts.items()]


def _accuracy_rows(source: tuple[str, str, str], table: stats.Confusion) -> list[Row]:
    shares: dict[str, tuple[Callable[..., stats.Estimate], int]] = {
        "sensitivity": (stats.sensitivity, table.tp),
        "specificity": (stats.specificity, table.tn),
        "accuracy": (stats.accuracy, table.tp + table.tn),
        "ppv": (stats.ppv, table.tp),
        "npv": (stats.npv, table.tn),
    }
    rows = [
        Row.of(*source, name, measure(table, level=LEVEL), k=k, level=LEVEL)
        for name, (measure, k) in shares.items()
    ]
    rows += [
        Row.of(*source, measure.__name__, measure(table, level=LEVEL), level=LEVEL)
        for measure in (stats.lr_positive, stats.lr_negative, stats.youden)
    ]
    return rows + [
        Row(*source, cell, getattr(table, cell), n=table.n, method="count")
        for cell in ("tp", "fp", "fn", "tn")
    ]


def _paired_rows(test: str, run1: stats.Confusion, run2: stats.Confusion) -> list[Row]:
    """Run2 minus run1 at the two extreme pairings, and the net gain in right calls."""
    margins = {
        "sensitivity": (run2.tp, run1.tp, run1.positives),
        "specificity": (run2.tn, run1.tn, run1.negatives),
    }
    rows = []
    for measure, (after, before, n) in margins.items():
        extremes = stats.paired_range(after, before, n, level=LEVEL)
        rows += [
            Row.of(pairing, DIFFERENCE, test, measure, found, level=LEVEL)
            for pairing, found in zip(PAIRINGS, extremes, strict=True)
        ]
        rows.append(Row("net-gain", DIFFERENCE, test, measure, after - before, n=n, method="count"))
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
    key = ("redundancy-unlabelled", RUNS[1])
    rows = [Row(*key, test, "positive_rate", rates[test], method="printed") for test in rates]
    for (first, second), agreement in agreements.items():
        kappa = stats.kappa_from_rates(agreement, rates[first], rates[second])
        rows.append(Row(*key, pair_name(first, second), "agreement", agreement, method="printed"))
        rows.append(Row.of(*key, pair_name(first, second), "kappa", kappa, n=float("nan")))
    return rows
