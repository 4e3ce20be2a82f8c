"""Which tests can a patient skip?"""

from vestibstats.analysis.battery import WITHOUT
from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Section, Table, text
from vestibstats.report import numbers
from vestibstats.report.forest import Point, forest_figure
from vestibstats.report.models import name_list
from vestibstats.report.sections import battery_choice
from vestibstats.report.tables import PRIMARY, paired_table
from vestibstats.study.options import OVERALL


def headline(analysis: Analysis) -> list[Block]:
    if not _applies(analysis):
        return []
    if analysis.cohort.study.statistics.margin is None:
        return [f"**Fewer tests.** {_without_margin(analysis)} (@sec-battery)."]
    return [f"**Fewer tests.** {battery_choice.recommendation(analysis)} (@sec-battery)."]


def methods(analysis: Analysis) -> list[Block]:
    if not _applies(analysis):
        return []
    return [
        "For **battery reduction**, we dropped each test in turn and refitted the combiner and its "
        "threshold in every fold. All batteries were judged on the same patients: one who was left "
        "with no informative test (a test that alone explains at least 2% of the deviance) counted "
        "as wrongly called. Only if they had never taken such a test, and the dropped tests had "
        "moved their log odds by less than 0.2, did the full battery’s call stand."
        f"{battery_choice.methods(analysis)}"
    ]


def results(analysis: Analysis) -> list[Section]:
    if not _applies(analysis):
        return []
    blocks: list[Block] = [_drop_one_prose(analysis), _drop_one_table(analysis), _forest(analysis)]
    if "batteries" in analysis.details:
        blocks = [
            Section("drop-one", "Dropping one test", blocks),
            battery_choice.section(analysis),
        ]
    return [Section("battery", "Which tests can a patient skip?", blocks)]


def appendices(analysis: Analysis) -> list[Section]:
    if not _applies(analysis):
        return []
    table = paired_table(
        analysis.estimates,
        "drop-one-paired",
        "McNemar tests of each battery without one test against the full battery.",
        "Test dropped",
        [(test, ("drop-one", WITHOUT, test)) for test in analysis.cohort.tests],
        ("Smaller", "Full"),
        ["Differences are the smaller battery minus the full one."],
    )
    words = (
        "@tbl-drop-one-paired gives the counts behind @tbl-drop-one. A large p-value does not show "
        "that a test can be dropped; the confidence interval does."
    )
    return [Section("drop-one-counts", "Dropping one test: the paired counts", [words, table])]


def _applies(analysis: Analysis) -> bool:
    return bool(analysis.estimates.select("drop-one"))


def _row(analysis: Analysis, test: str, measure: str) -> Row:
    return analysis.estimates["drop-one", WITHOUT, test, measure]


def _assessed(analysis: Analysis) -> list[str]:
    """The tests that have a learner, the least missed first."""
    tests = [t for t in analysis.cohort.tests if _row(analysis, t, "fitted_folds").estimate]
    return sorted(tests, key=lambda test: _row(analysis, test, "smallest_margin").estimate)


def _without_margin(analysis: Analysis) -> str:
    words = "The study states no margin, so no smaller battery is recommended"
    if not (assessed := _assessed(analysis)):
        return words
    loss = numbers.percent(_row(analysis, assessed[0], "smallest_margin").estimate)
    return (
        f"{words}. The smallest margin that the data support for dropping one test is {loss} "
        f"percentage points, for {text(assessed[0])}"
    )


def _drop_one_prose(analysis: Analysis) -> str:
    assessed, margin = _assessed(analysis), analysis.cohort.study.statistics.margin
    sentences = [
        "@tbl-drop-one and @fig-drop-one show what is lost without each test. All intervals of "
        "this section describe the fitted combiners, and do not allow for other training sets."
    ]
    if assessed:
        worst = min(assessed, key=lambda t: sum(_row(analysis, t, m).estimate for m in PRIMARY))
        rows = [_row(analysis, worst, measure) for measure in PRIMARY]
        if any(row.conf_high < 0 for row in rows):
            changes = (f"{r.measure} by {numbers.in_prose(r, numbers.points)}" for r in rows)
            sentences.append(
                f"Dropping {text(worst)} lowered Youden’s J most: it changed "
                f"{' and '.join(changes)}."
            )
    if margin is None:
        sentences.append(f"{_without_margin(analysis)}.")
    else:
        sentences.append(_spare_tests(analysis, assessed, margin))
    if unfitted := [test for test in analysis.cohort.tests if test not in assessed]:
        sentences.append(
            f"No learner could be fitted for {name_list(unfitted)}, so these data cannot show "
            f"what {'it is' if len(unfitted) == 1 else 'they are'} worth."
        )
    if any(row.estimate for row in analysis.estimates.select("classifiers", measure="constant")):
        sentences.append(
            "These results rest on the combiner’s own scores: a constant classifier in the vote "
            "is no ground for dropping a test."
        )
    return " ".join(sentences)


def _spare_tests(analysis: Analysis, assessed: list[str], margin: float) -> str:
    spare = [
        test
        for test in analysis.cohort.tests
        if test in assessed and _row(analysis, test, "smallest_margin").estimate < margin
    ]
    within = f"the margin of {numbers.margin(margin)}"
    if not spare:
        return f"No test that could be assessed was shown to cost less than {within}."
    if len(spare) == 1:
        return f"The loss was shown to be within {within} for {name_list(spare)}."
    return (
        f"The loss was shown to be within {within} for each of {name_list(spare)}, dropped one at "
        "a time. Tests can cover for each other, so this does not show that all of them can go."
    )


def _drop_one_table(analysis: Analysis) -> Table:
    assessed = _assessed(analysis)
    level = numbers.stated(analysis.cohort.study.statistics.level)
    body = [
        [
            label + "*" * (test not in assessed),
            numbers.fixed(analysis.estimates["stacked-model", "stacked", test, "weight"].estimate),
            *(numbers.cell(_row(analysis, test, measure), numbers.points) for measure in PRIMARY),
            numbers.percent(_row(analysis, test, "smallest_margin").estimate),
            numbers.count(_row(analysis, test, "no_informative_test").k),
        ]
        for test, label in battery_choice.table_labels(analysis).items()
    ]
    patients = analysis.estimates["accuracy", "stacked", OVERALL, "accuracy"].n
    notes = [
        "Weight: of the test’s score when every test is taken, as the median over folds. "
        f"{battery_choice.COLUMN_NOTE} Every line is based on all "
        f"{numbers.counted(patients, 'patient')}."
    ]
    if len(assessed) < len(body):
        notes.append("\\* No learner could be fitted, so the line says nothing about the test.")
    return Table(
        "drop-one",
        "The stacked combiner refitted without each test, against the full battery.",
        ["Test dropped", "Weight", "Sensitivity", "Specificity", "Margin", "Uncalled"],
        body,
        [("", 2), (f"Change, points ({level} CI)", 2), ("", 2)],
        notes,
    )


def _forest(analysis: Analysis) -> Block:
    options = analysis.cohort.study.statistics
    return forest_figure(
        "drop-one",
        f"The change when one test is dropped, with {numbers.stated(options.level)} confidence "
        "intervals. Values left of zero are a loss."
        + " The dashed line is the non-inferiority margin."
        * bool(options.margin),
        "Forest plot of the change in sensitivity and specificity when each test is dropped; the "
        "table before it holds the same values.",
        [Point(test, _row(analysis, test, m)) for test in analysis.cohort.tests for m in PRIMARY],
        "Without the test minus full battery, percentage points",
        [0, -100 * options.margin] if options.margin else [0],
    )
