"""The accuracy of calls or scores that other tests or models made. Nothing is fitted."""

import numpy as np

from vestibstats.analysis.accuracy import COUNTS
from vestibstats.analysis.bias import without_defining_columns
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Estimates, Findings, Row
from vestibstats.analysis.paired import CLASS_OF, adjusted_comparisons, non_inferior, paired_rows
from vestibstats.analysis.per_test import per_test_findings
from vestibstats.models.cotraining.voting import positive_votes
from vestibstats.study.options import OVERALL

MODEL = "given"


def given_findings(design: Design) -> Findings:
    tests = _test_calls(design)
    reference = tests[design.study.given.reference or next(iter(tests))]
    comparisons = [
        row
        for calls in tests.values()
        if calls is not reference
        for row in paired_rows(design, calls, reference, model=MODEL, full=True)
    ]
    found = per_test_findings(design, list(tests.values()), _vote(design, tests))
    return (
        found
        + Findings(warnings=_implausible_calls(Estimates(found.rows), list(tests)))
        + Findings(adjusted_comparisons(comparisons) + _non_inferiority(design, comparisons))
        + without_defining_columns(design, _vote_if_possible)
    )


def _implausible_calls(estimates: Estimates, tests: list[str]) -> list[str]:
    """The usual signs of a threshold in the wrong units, or of calls the wrong way round."""
    warnings = []
    for test in tests:
        tp, fp, fn, tn = (estimates["accuracy", MODEL, test, cell].estimate for cell in COUNTS)
        if bool(tp + fp) != bool(fn + tn):
            warnings.append(
                f"{test!r} gives everyone the same call. Check its threshold or values."
            )
        elif estimates["accuracy", MODEL, test, "youden"].conf_high < 0:
            warnings.append(f"{test!r} does worse than chance. Check which side is positive.")
    return warnings


def _non_inferiority(design: Design, comparisons: list[Row]) -> list[Row]:
    """1 for each test whose sensitivity and specificity are both within the margin, else 0."""
    margin = design.study.statistics.margin
    if margin is None:
        return []
    by_test: dict[str, list[Row]] = {}
    for row in comparisons:
        if row.measure in CLASS_OF:
            by_test.setdefault(row.test, []).append(row)
    return [
        Row(
            "non-inferiority", MODEL, test, "shown", int(non_inferior(rows, margin)), method="count"
        )
        for test, rows in by_test.items()
    ]


def _test_calls(design: Design) -> dict[str, Calls]:
    options, tests = design.study.given, {}
    for test in design.cohort.tests:
        values = design.cohort.scores(test)
        if test in options.above:
            scores, threshold = values, options.above[test][0]
        elif test in options.below:
            scores, threshold = -values, -options.below[test][0]
        else:
            tests[test] = Calls(MODEL, test, values)
            continue
        calls = np.where(np.isnan(scores), np.nan, scores >= threshold)
        tests[test] = Calls(MODEL, test, calls, scores)
    return tests


def _vote(design: Design, tests: dict[str, Calls]) -> Calls:
    calls = np.column_stack([test.values for test in tests.values()])
    return Calls.from_votes(
        MODEL, OVERALL, positive_votes(calls), design.study.given.min_votes or 1
    )


def _vote_if_possible(design: Design) -> list[Calls]:
    tests = _test_calls(design)
    return [_vote(design, tests)] if len(tests) >= (design.study.given.min_votes or 1) else []
