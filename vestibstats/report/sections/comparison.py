"""run2 against run1, at both levels of inference, and the verdict."""

from math import isnan

from vestibstats.analysis.design import DIFFERENCE, RUNS
from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Section, Table
from vestibstats.report import numbers
from vestibstats.report.forest import Point, forest_figure
from vestibstats.report.measures import MEASURES
from vestibstats.report.models import class_names, shown_tests
from vestibstats.report.sections.accuracy import both_rates
from vestibstats.report.tables import (
    PRIMARY,
    further_comparisons_table,
    interval_heading,
    p_cells,
    paired_table,
    reasons,
)
from vestibstats.study.options import OVERALL

LEVELS = {"paired": "These fitted models", "method": "The method"}
VERDICTS = {
    "better": "Co-training was **better** than training on the labelled patients alone.",
    "worse": "Co-training was **worse** than training on the labelled patients alone.",
    "trade-off": "Co-training was **a trade-off**: it raised {gained} and lowered {lost}.",
    "non-inferior": "Co-training was **non-inferior** to training on the labelled patients alone.",
    "inconclusive": "The comparison of run2 with run1 is **inconclusive**.",
    "identical": "Co-training (run2) could not be judged: no missing label was guessed, so it "
    "equals run1.",
}


def verdict_of(analysis: Analysis) -> str:
    return str(analysis.details["verdict"].at[0, "verdict"])


def first_page_verdict(analysis: Analysis) -> str:
    if verdict_of(analysis) == "identical":
        return VERDICTS["identical"]
    return (
        f"{verdict_sentences(analysis)} This judges the method, with this study’s rule for "
        f"guessing labels, over {numbers.counted(analysis.repeats, 'division')} into folds and "
        "allowing for other training patients, so it is less certain than @tbl-headline suggests "
        "(@sec-comparison)."
    )


def verdict_sentences(analysis: Analysis) -> str:
    """The verdict, and what it means for 1,000 patients."""
    word = verdict_of(analysis)
    missed, alarms = (
        analysis.estimates["verdict", DIFFERENCE, OVERALL, f"{errors}_per_1000"]
        for errors in ("missed", "false_alarms")
    )
    if isnan(missed.conf_low) or isnan(alarms.conf_low):
        return VERDICTS[word]
    gained, lost = PRIMARY if missed.estimate < 0 else reversed(PRIMARY)
    options = analysis.cohort.study.statistics
    margin = options.margin
    within = (
        f" The margin was {numbers.margin(margin)}." if margin and word == "non-inferior" else ""
    )
    return (
        f"{VERDICTS[word].format(gained=gained, lost=lost)}{within} In 1,000 patients, "
        f"{numbers.count(1000 * missed.prevalence)} of them {class_names(analysis)[0]} "
        f"({'the stated' if options.prevalence else 'this cohort’s'} prevalence), co-training "
        "changes the number of missed cases by "
        f"{numbers.in_prose(missed, _patients)} and of false alarms by "
        f"{numbers.in_prose(alarms, _patients)}."
    )


def _patients(change: float) -> str:
    return numbers.fixed(change, 1, never=(0,), sign=True)


def sections(analysis: Analysis) -> list[Section]:
    if verdict_of(analysis) == "identical":
        return [Section("method-level", "How good is the method?", _one_run(analysis))]
    blocks = [
        Section("method-level", "How good is the method?", _method_level(analysis)),
        Section("fitted-level", "How good are these fitted models?", _fitted_level(analysis)),
    ]
    return [Section("comparison", "Does co-training help?", blocks)]


def _one_run(analysis: Analysis) -> list[Block]:
    rows = {
        test: [analysis.estimates["method", "run1", test, measure] for measure in PRIMARY]
        for test in shown_tests(analysis)
    }
    shown = [row for pair in rows.values() for row in pair]
    return [
        "The intervals above treat the fitted models as fixed. Averaged over "
        f"{numbers.counted(analysis.repeats, 'round')} of cross-validation, and allowing for the "
        "variation between training sets, the method had "
        f"{both_rates(analysis, 'run1', of='method')} (@tbl-method).",
        Table(
            "method",
            "The method level: accuracy over repeated folds.",
            ["Test", *(f"{MEASURES[m].name}, {interval_heading(shown[0])}" for m in PRIMARY)],
            [[test, *map(numbers.cell, pair)] for test, pair in rows.items()],
            notes=reasons(shown),
        ),
    ]


def _changes(analysis: Analysis, level: str) -> str:
    rows = [analysis.estimates[level, DIFFERENCE, OVERALL, measure] for measure in PRIMARY]
    return " and ".join(
        f"{row.measure} by {numbers.in_prose(row, numbers.points, with_p=True)}" for row in rows
    )


def _method_level(analysis: Analysis) -> list[Block]:
    estimates, options = analysis.estimates, analysis.cohort.study.statistics
    body: list[list[str]] = []
    shown: list[Row] = []
    for measure in PRIMARY:
        body.append([MEASURES[measure].name])
        for test in shown_tests(analysis):
            runs = [estimates["method", run, test, measure] for run in RUNS]
            change = estimates["method", DIFFERENCE, test, measure]
            shown += [*runs, change]
            cells = [*map(numbers.cell, runs), numbers.cell(change, numbers.points)]
            body.append([test, *cells, *p_cells(change, adjusted=True)])
    level = numbers.stated(options.level)
    return [
        f"Averaged over {numbers.counted(analysis.repeats, 'round')} of cross-validation, "
        f"co-training changed the overall {_changes(analysis, 'method')} (@tbl-method, "
        f"@fig-differences). {verdict_sentences(analysis)} {_margin(analysis)}",
        Table(
            "method",
            "The method level: run1 and run2 over repeated folds.",
            ["Test", "run1, %", "run2, %", "run2 − run1, points", "p", "Holm p"],
            body,
            notes=[
                f"Parentheses hold {level} confidence intervals, which allow for the variation "
                "between training sets. The overall comparison is primary and is not adjusted.",
                *reasons(shown),
            ],
        ),
        forest_figure(
            "differences",
            f"run2 minus run1 at both levels of inference, with {level} confidence intervals. "
            "Values right of zero favour co-training."
            + " The dashed line is the non-inferiority margin."
            * bool(options.margin),
            "Forest plot of the change from run1 to run2 in each test's sensitivity and "
            "specificity; the two comparison tables hold the same values.",
            [
                Point(test, estimates[of, DIFFERENCE, test, measure], name)
                for test in shown_tests(analysis)
                for of, name in reversed(LEVELS.items())
                for measure in PRIMARY
            ],
            "run2 − run1, percentage points",
            [0, -100 * options.margin] if options.margin else [0],
        ),
    ]


def _margin(analysis: Analysis) -> str:
    key = ("verdict", DIFFERENCE, OVERALL, "smallest_margin")
    if key not in analysis.estimates or not (smallest := analysis.estimates[key].estimate):
        return ""
    loss = f"{numbers.percent(smallest)} points"
    worst = min(
        PRIMARY, key=lambda m: analysis.estimates["method", DIFFERENCE, OVERALL, m].conf_low
    )
    stated = analysis.cohort.study.statistics.margin
    if stated is None:
        return (
            "The study states no margin, so non-inferiority is not claimed; the data would "
            f"support any margin above {loss}."
        )
    side = "within" if smallest < stated else "beyond"
    margin = numbers.margin(stated)
    return f"The intervals allow a loss of up to {loss} of {worst}, {side} the margin of {margin}."


def _fitted_level(analysis: Analysis) -> list[Block]:
    estimates = analysis.estimates
    return [
        f"In the first round, the models of run2 differed from those of run1 in overall "
        f"{_changes(analysis, 'paired')} (@tbl-paired, @tbl-paired-further). These tests treat the "
        "models as fixed. They can find a difference that another training set would not "
        "repeat, so the verdict does not rest on them.",
        paired_table(
            estimates,
            "paired",
            "The fitted models: McNemar tests of run2 against run1.",
            "Test",
            [(test, ("paired", DIFFERENCE, test)) for test in shown_tests(analysis)],
            ("run2", "run1"),
            ["Differences are run2 minus run1. Where the runs never disagree, p is 1."],
        ),
        further_comparisons_table(
            estimates,
            "paired-further",
            "The fitted models: further differences in the overall call, run2 minus run1.",
            [("", ("paired", DIFFERENCE, OVERALL))],
        ),
    ]
