"""How accurate the PConf models and their comparators are, nested and apparent."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Section, Table, listed
from vestibstats.report import numbers
from vestibstats.report.forest import Point, forest_figure
from vestibstats.report.measures import MEASURES
from vestibstats.report.models import class_names
from vestibstats.report.sections.accuracy import both_rates
from vestibstats.report.sections.pconf_names import (
    ALL_POSITIVE,
    EXTENDED,
    NAMES,
    PCONF,
    TUNED_NOTE,
    in_sentence,
    models,
    row_of,
)
from vestibstats.report.tables import (
    PRIMARY,
    interval_heading,
    measures_table,
    paired_table,
    reasons,
    sensitivity_specificity_table,
)
from vestibstats.study.options import OVERALL

DIFFERENCE = f"{EXTENDED} - {PCONF}"


def sections(analysis: Analysis) -> list[Section]:
    return [_accuracy(analysis), _apparent(analysis), _paired(analysis), _method_level(analysis)]


def rates_table(
    analysis: Analysis, name: str, caption: str, shown: Sequence[str], notes: Sequence[str]
) -> Table:
    """Sensitivity, specificity and F2, a line for each model."""
    lines = [(NAMES[model], ("accuracy", model, OVERALL)) for model in shown]
    table = sensitivity_specificity_table(analysis.estimates, name, caption, "Model", lines, notes)
    f2 = [row_of(analysis, model, "f2") for model in shown]
    cells = [numbers.cell(row, numbers.coefficient) for row in f2]
    return replace(
        table,
        header=[*table.header, interval_heading(f2[0], "F2")],
        rows=[[*line, cell] for line, cell in zip(table.rows, cells, strict=True)],
        spanners=[*table.spanners, ("", 1)],
    )


def verdict(analysis: Analysis) -> str:
    """Extended against published PConf, by the method-level intervals."""
    findings, unclear = [], []
    for measure, adjective in zip(PRIMARY, ("sensitive", "specific"), strict=True):
        row = row_of(analysis, DIFFERENCE, measure, "method")
        if row.conf_low > 0 or row.conf_high < 0:
            direction = "more" if row.conf_low > 0 else "less"
            size = numbers.in_prose(row, numbers.points)
            findings.append(f"{direction} {adjective}, a difference of {size}")
        else:
            unclear.append(measure)
    if not findings:
        return "These data do not show that the two methods differ in sensitivity or specificity."
    rest = f"; a difference in {unclear[0]} is not shown" if unclear else ""
    basis = "Over repeated cross-validation" if analysis.repeats > 1 else "As a method"
    return f"{basis}, the extension was {', and '.join(findings)}{rest}."


def against_everyone_positive(analysis: Analysis) -> list[str]:
    floor = row_of(analysis, ALL_POSITIVE, "f2").estimate
    unproven = [m for m in (PCONF, EXTENDED) if row_of(analysis, m, "f2").conf_low <= floor]
    names = listed([in_sentence(model) for model in unproven])
    verb = "was" if len(unproven) == 1 else "were"
    sentence = f"By F2, {names} {verb} not clearly better than calling everyone positive."
    return [sentence] if unproven else []


def _f2(analysis: Analysis, model: str) -> str:
    return numbers.in_prose(row_of(analysis, model, "f2"), numbers.coefficient)


def _accuracy(analysis: Analysis) -> Section:
    shown = models(analysis)
    fitted = [model for model in shown if model not in (PCONF, EXTENDED, ALL_POSITIVE)]
    best = max(fitted, key=lambda model: row_of(analysis, model, "f2").estimate)
    level = numbers.stated(analysis.cohort.study.statistics.level)
    floor = numbers.coefficient(row_of(analysis, ALL_POSITIVE, "f2").estimate)
    return Section(
        "accuracy",
        "Diagnostic accuracy",
        [
            f"PConf had {both_rates(analysis, PCONF)}; its F2 was {_f2(analysis, PCONF)}. "
            f"Extended PConf had {both_rates(analysis, EXTENDED)}; its F2 was "
            f"{_f2(analysis, EXTENDED)}. No comparator that learns from the data had a higher F2 "
            f"than {in_sentence(best)}, at {_f2(analysis, best)}. Calling everyone positive "
            f"scores {floor}. @tbl-accuracy and @fig-accuracy give each model.",
            rates_table(
                analysis, "accuracy", "Nested accuracy of each model.", shown, [TUNED_NOTE]
            ),
            forest_figure(
                "accuracy",
                f"Nested accuracy of each fitted model, with {level} confidence intervals.",
                "Forest plot of each model's sensitivity, specificity and positive predictive "
                "value.",
                [
                    Point(NAMES[model], row_of(analysis, model, measure))
                    for model in shown
                    if model != ALL_POSITIVE
                    for measure in (*PRIMARY, "ppv")
                ],
                "Per cent",
            ),
            "@tbl-overall gives the further measures. F2, and predictive values unless a "
            "prevalence is stated, hold only at the prevalence among these patients.",
            measures_table(
                analysis.estimates,
                "overall",
                "All nested measures of the two PConf models and of tuned logistic regression.",
                {NAMES[m]: ("accuracy", m, OVERALL) for m in (PCONF, EXTENDED, "logistic-tuned")},
            ),
        ],
    )


def _apparent(analysis: Analysis) -> Section:
    shown = [model for model in models(analysis) if model != ALL_POSITIVE]
    positive, _ = class_names(analysis)
    kinds = {"Apparent": "apparent", "Nested": "accuracy"}

    def pair(model: str, measure: str) -> list[str]:
        rows = (row_of(analysis, model, measure, of) for of in kinds.values())
        return [numbers.coefficient(row.estimate) for row in rows]

    groups = {
        "Positive class": ("ppv", "sensitivity", "f2"),
        "Class-weighted": ("weighted_precision", "weighted_recall", "weighted_f2"),
    }
    body, rows = [], []
    for heading, measures in groups.items():
        body.append([heading])
        body += [[NAMES[m], *(c for name in measures for c in pair(m, name))] for m in shown]
        rows += [
            row_of(analysis, m, s, of) for m in shown for s in measures for of in kinds.values()
        ]
    cells = ("tp", "fn", "fp", "tn")
    counts = [
        [NAMES[m]]
        + [
            numbers.count(row_of(analysis, m, c, of).estimate)
            for of in kinds.values()
            for c in cells
        ]
        for m in shown
    ]
    (apparent, nested), extended = pair(PCONF, "f2"), pair(EXTENDED, "f2")
    return Section(
        "apparent",
        "Apparent and nested results",
        [
            "A search can fit the accidents of the patients that it sees, so only the nested "
            f"results say what to expect of new ones. PConf’s F2 was {apparent} apparent and "
            f"{nested} nested; extended PConf’s was {extended[0]} and {extended[1]}. Weighted by "
            f"class, PConf’s nested F2 reads {pair(PCONF, 'weighted_f2')[1]}; the larger class "
            f"counts most in that figure, so it does not say how well {positive} patients are "
            "found (@tbl-apparent). @tbl-two-by-two gives the counts.",
            Table(
                "apparent",
                "Precision, recall and F2, apparent beside nested.",
                ["Model", *[*kinds] * 3],
                body,
                [("", 1), ("Precision", 2), ("Recall", 2), ("F2", 2)],
                [f"The positive class is {positive}. {TUNED_NOTE}", *reasons(rows)],
            ),
            Table(
                "two-by-two",
                "The 2 × 2 table of each model.",
                ["Model", *[cell.upper() for cell in cells] * 2],
                counts,
                [("", 1), *((kind, len(cells)) for kind in kinds)],
                ["; ".join(f"{c.upper()}, {MEASURES[c].name.lower()}" for c in cells) + "."],
            ),
        ],
    )


def _paired(analysis: Analysis) -> Section:
    others = [model for model in models(analysis) if model != PCONF]
    alpha = round(1 - analysis.cohort.study.statistics.level, 10)
    sentences = []
    for measure in PRIMARY:
        rows = {m: row_of(analysis, f"{m} - {PCONF}", measure, "paired") for m in others}
        del rows[ALL_POSITIVE]  # it differs by construction
        clear = {m: row.estimate for m, row in rows.items() if row.p_adjusted < alpha}
        parts = [
            f"{word} than PConf’s for {listed(names)}"
            for word, sign in (("higher", 1), ("lower", -1))
            if (names := [in_sentence(m) for m, change in clear.items() if sign * change > 0])
        ]
        sentences.append(
            f"{MEASURES[measure].name} was {'; it was '.join(parts)}."
            if parts
            else f"No fitted model’s {measure} was shown to differ from PConf’s."
        )
    return Section(
        "paired",
        "Each model against PConf",
        [
            "@tbl-paired compares these fitted models with PConf on the same patients. A "
            f"difference counts as shown at a Holm-adjusted p below {alpha:g}. "
            + " ".join(sentences),
            paired_table(
                analysis.estimates,
                "paired",
                "Paired differences in nested accuracy: each model minus PConf.",
                "Model",
                [(NAMES[m], ("paired", f"{m} - {PCONF}", OVERALL)) for m in others],
                ("Model", "PConf"),
                [f"Holm’s adjustment covers all {2 * len(others)} tests of the table."],
            ),
        ],
    )


def _method_level(analysis: Analysis) -> Section:
    def f2(model: str) -> str:
        mean, low, high = (
            numbers.coefficient(row_of(analysis, model, f"f2_{kind}", "repeats").estimate)
            for kind in ("mean", "min", "max")
        )
        return f"{mean} (range {low} to {high})"

    words = (
        "The results above come from one division into folds and treat the fitted models as fixed. "
    )
    if analysis.repeats > 1:
        words += (
            f"Over {analysis.repeats} divisions, the mean F2 was {f2(PCONF)} for PConf and "
            f"{f2(EXTENDED)} for extended PConf. The ranges show the luck of the folds on these "
            "same patients and are not confidence intervals. "
        )
    words += (
        "The intervals of @tbl-method-level allow for the variation between training sets. "
        + verdict(analysis)
    )
    lines = {NAMES[PCONF]: PCONF, NAMES[EXTENDED]: EXTENDED, "Difference, points": DIFFERENCE}
    body, shown = [], []
    for label, model in lines.items():
        rows = [row_of(analysis, model, measure, "method") for measure in PRIMARY]
        style = numbers.points if model == DIFFERENCE else numbers.percent
        body.append([label, *(numbers.cell(row, style) for row in rows)])
        shown += rows
    body.append(
        ["p, unadjusted", *("–" if isnan(r.p_value) else numbers.p_value(r.p_value) for r in rows)]
    )
    table = Table(
        "method-level",
        "Method-level accuracy of the two PConf models.",
        ["Method", *(f"{MEASURES[m].name}, {interval_heading(shown[0])}" for m in PRIMARY)],
        body,
        notes=["The difference is extended PConf minus PConf.", *reasons(shown)],
    )
    return Section("method-level", "How good are the methods?", [words, table])
