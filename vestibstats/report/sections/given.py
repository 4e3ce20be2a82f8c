"""The share of each part of the report for calls that other tests or models made."""

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, listed, text
from vestibstats.report import numbers
from vestibstats.report.models import name_list, shown_tests, vote_rule
from vestibstats.report.sections import accuracy, redundancy
from vestibstats.report.tables import (
    PRIMARY,
    further_comparisons_table,
    measures_table,
    paired_table,
    sensitivity_specificity_table,
)

MOST_TESTS_ON_THE_FIRST_PAGE = 8
TESTS_IN_A_TABLE = 3


def _main_result(analysis: Analysis) -> str:
    rates = accuracy.both_rates(analysis, "given")
    if len(analysis.cohort.tests) == 1:
        return f"The test had {rates}."
    return f"In the overall vote, {vote_rule(analysis)}. The vote had {rates}."


def headline(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = [f"**Main result.** {_main_result(analysis)}"]
    if 1 < len(analysis.cohort.tests) <= MOST_TESTS_ON_THE_FIRST_PAGE:
        lines = [(test, ("accuracy", "given", test)) for test in shown_tests(analysis)]
        caption = "Accuracy of each test among the labelled patients who took it."
        blocks.append(
            sensitivity_specificity_table(analysis.estimates, "headline", caption, "Test", lines)
        )
    if len(analysis.cohort.tests) > 1:
        blocks.append(f"**Comparison.** {_findings(analysis)}")
    return blocks


def methods(analysis: Analysis) -> list[Block]:
    options = analysis.cohort.study.given
    words = "Each test’s calls were taken from the data as they stand; nothing was fitted."
    if thresholds := [
        f"{text(test)} at {numbers.exact(value[0])} or {side}"
        for side, values in (("above", options.above), ("below", options.below))
        for test, value in values.items()
    ]:
        words += f" Scores were called positive at stated thresholds: {listed(thresholds)}."
    if len(analysis.cohort.tests) > 1:
        words += f" For the overall call, {vote_rule(analysis)}."
    return [
        f"{words} The intervals hold only if the calls and thresholds were fixed without using "
        "these patients’ labels."
    ]


def _pairs(analysis: Analysis) -> tuple[str, list[str]]:
    """The reference test, and those compared with it."""
    rows = analysis.estimates.select("paired", measure="sensitivity")
    others = [row.test for row in rows]
    return next(test for test in analysis.cohort.tests if test not in others), others


def _findings(analysis: Analysis) -> str:
    reference, others = _pairs(analysis)
    estimates, options = analysis.estimates, analysis.cohort.study.statistics
    differing = [
        f"{measure} was {word} for {name_list(tests)}"
        for measure in PRIMARY
        for word, sign in (("higher", 1), ("lower", -1))
        if (
            tests := [
                row.test
                for row in estimates.select("paired", measure=measure)
                if row.p_adjusted < 1 - options.level and sign * row.estimate > 0
            ]
        )
    ]
    found = "; ".join(differing) or "no difference in sensitivity or specificity was shown"
    words = f"Against {text(reference)}, and after Holm’s adjustment, {found}."
    if options.margin:
        within = [t for t in others if estimates["non-inferiority", "given", t, "shown"].estimate]
        words += (
            f" At a margin of {numbers.margin(options.margin)}, non-inferiority in both was shown "
            f"for {name_list(within) if within else 'no test'}."
        )
    return words


def results(analysis: Analysis) -> list[Section]:
    sections = [accuracy.section(analysis, _main_result(analysis))]
    if len(analysis.cohort.tests) > 1:
        reference, others = _pairs(analysis)
        lines = [(test, ("paired", "given", test)) for test in others]
        against = f"each test minus {text(reference)}"
        blocks: list[Block] = [
            f"{_findings(analysis)} @tbl-paired and @tbl-paired-further compare each pair on the "
            "patients who took both.",
            paired_table(
                analysis.estimates,
                "paired",
                f"McNemar tests and paired differences, {against}.",
                "Test",
                lines,
                ("This test", "Comparator"),
            ),
            further_comparisons_table(
                analysis.estimates, "paired-further", f"Further differences, {against}.", lines
            ),
        ]
        sections.append(Section("comparison", "Comparison of the tests", blocks))
    return [*sections, *redundancy.sections(analysis)]


def appendices(analysis: Analysis) -> list[Section]:
    tests = list(analysis.cohort.tests)
    groups = [tests[i : i + TESTS_IN_A_TABLE] for i in range(0, len(tests), TESTS_IN_A_TABLE)]
    tables = [
        measures_table(
            analysis.estimates,
            f"measures-{number}",
            f"All measures of {name_list(group)}.",
            {test: ("accuracy", "given", test) for test in group},
        )
        for number, group in enumerate(groups, start=1)
    ]
    return [
        *[Section("measures", "All measures of each test", tables)] * (len(tests) > 1),
        accuracy.denominators(analysis),
        *redundancy.appendices(analysis),
    ]
