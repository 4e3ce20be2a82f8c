"""Accuracy of each test and of their vote, with the right denominators."""

from math import isnan

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Block, Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.forest import Point, forest_figure
from vestibstats.report.models import (
    RUN_NAMES,
    class_names,
    primary_model,
    shown_tests,
    voting_models,
)
from vestibstats.report.tables import (
    PRIMARY,
    Lines,
    interval_heading,
    measures_table,
    sensitivity_specificity_table,
)
from vestibstats.study.options import OVERALL


def both_rates(analysis: Analysis, model: str, test: str = OVERALL, of: str = "accuracy") -> str:
    """`a sensitivity of ... and a specificity of ...`"""
    rows = [analysis.estimates[of, model, test, measure] for measure in PRIMARY]
    return " and ".join(
        f"no estimable {row.measure}"
        if isnan(row.estimate)
        else f"a {row.measure} of {numbers.in_prose(row)}"
        for row in rows
    )


def section(analysis: Analysis, opening: str) -> Section:
    estimates, models = analysis.estimates, voting_models(analysis)
    tests = shown_tests(analysis)
    level = numbers.stated(analysis.cohort.study.statistics.level)
    several = len(tests) > 1
    blocks: list[Block] = [
        f"{opening} {_best_test(analysis)}@tbl-accuracy and @fig-accuracy give each test among "
        "the patients who took it; @sec-denominators gives the same for the whole cohort.",
        sensitivity_specificity_table(
            estimates,
            "accuracy",
            "Accuracy of each test among the labelled patients who took it.",
            "Test",
            _lines(analysis, "accuracy"),
            ["Overall is the vote of the tests taken."] * several,
            (*PRIMARY, "accuracy") if max(map(len, tests)) <= 12 else PRIMARY,
        ),
        forest_figure(
            "accuracy",
            f"Sensitivity and specificity of each test, with {level} confidence intervals.",
            "Forest plot of each test's sensitivity and specificity; the accuracy table holds "
            "the same values.",
            [
                Point(test, estimates["accuracy", model, test, measure], RUN_NAMES.get(model, ""))
                for test in tests
                for model in models
                for measure in PRIMARY
            ],
            "Per cent",
        ),
        "@tbl-overall gives the further measures. Unless a prevalence is stated, predictive "
        "values hold only at that of the labelled patients.",
        measures_table(
            estimates,
            "overall",
            "All measures of the overall call." if several else "All measures of the test.",
            {RUN_NAMES.get(m, "Estimate"): ("accuracy", m, OVERALL) for m in models},
            ["The AUC ranks patients by their number of positive votes."] * (len(models) > 1),
        ),
    ]
    return Section("accuracy", "Diagnostic accuracy", blocks)


def _best_test(analysis: Analysis) -> str:
    model = primary_model(analysis)
    rows = [analysis.estimates["accuracy", model, t, "youden"] for t in analysis.cohort.tests]
    informative = [row for row in rows if row.estimate > 0]
    if len(rows) == 1 or not informative:
        return ""
    best = max(informative, key=lambda row: row.estimate)
    within = f" in {model}" if model in RUN_NAMES else ""
    return (
        f"No single test{within} had a higher Youden’s J than {text(best.test)}, with "
        f"{both_rates(analysis, model, best.test)}. "
    )


def _lines(analysis: Analysis, of: str) -> Lines:
    lines: list[tuple[str, tuple[str, str, str] | None]] = []
    for model in voting_models(analysis):
        lines += [(RUN_NAMES[model], None)] if model in RUN_NAMES else []
        lines += [(test, (of, model, test)) for test in shown_tests(analysis)]
    return lines


def denominators(analysis: Analysis) -> Section:
    estimates, model = analysis.estimates, primary_model(analysis)
    positive, negative = class_names(analysis)
    shares = {"detected": "Detected", "cleared": "Cleared", "false_alarms": "False alarms"}
    body = []
    for label, source in _lines(analysis, "whole-cohort"):
        rows = [estimates[(*source, measure)] for measure in shares] if source else []
        body.append([label, *(c for r in rows for c in (numbers.fraction(r), numbers.cell(r)))])
    detected, cleared = (estimates["whole-cohort", model, OVERALL, m] for m in list(shares)[:2])
    groups = [
        row.analysis
        for row in estimates
        if row.analysis.startswith("tests_taken=")
        and (row.model, row.measure) == (model, PRIMARY[0])
    ]
    blocks: list[Block] = [
        f"A test cannot detect a patient who did not take it. @tbl-whole-cohort therefore counts "
        f"all {numbers.count(detected.n)} {positive} and all {numbers.count(cleared.n)} {negative} "
        "patients, whether or not they took the test.",
        Table(
            "whole-cohort",
            "Each test’s calls as shares of all labelled patients of a class.",
            ["Test", *["n/N", interval_heading(detected)] * len(shares)],
            body,
            [("", 1), *((name, 2) for name in shares.values())],
            notes=[
                f"Detected: {positive} patients called positive. Cleared and false alarms: "
                f"{negative} patients called negative and positive; the rest got no call."
            ],
        ),
    ]
    if len(groups) > 1:
        blocks += [
            "Each further test is another chance of a positive vote, right or wrong. "
            "@tbl-tests-taken divides the overall call by the number of tests taken.",
            sensitivity_specificity_table(
                estimates,
                "tests-taken",
                f"Accuracy of the overall call{f' of {model}' * (model in RUN_NAMES)} by the "
                "number of tests taken.",
                "Tests taken",
                [(group.partition("=")[2], (group, model, OVERALL)) for group in groups],
            ),
        ]
    return Section("denominators", "Whole-cohort accuracy", blocks)
