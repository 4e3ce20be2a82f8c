"""The stacked combiner, beside the vote and beside boosting on all columns."""

from functools import partial
from math import isnan

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.render.document import Block, Section, Table
from vestibstats.report import numbers
from vestibstats.report.measures import MEASURES
from vestibstats.report.models import class_names
from vestibstats.report.sections.accuracy import both_rates
from vestibstats.report.sections.stacked_figures import NAMES, curve_figures
from vestibstats.report.tables import (
    further_comparisons_table,
    measures_table,
    paired_table,
    reasons,
)
from vestibstats.study.options import OVERALL

# A limit is never rounded onto the ideal value, which would hide the side that it lies on.
STYLES: dict[str, numbers.Format] = {
    "slope": partial(numbers.fixed, digits=3, never=(1,)),
    "intercept": partial(numbers.fixed, digits=3, never=(0,)),
    "brier": partial(numbers.fixed, digits=3, never=(0,)),
}


def headline(analysis: Analysis) -> list[Block]:
    auc = analysis.estimates["accuracy", "stacked", OVERALL, "auc"]
    if isnan(auc.estimate):
        return []
    faults = _calibration_faults(analysis)
    return [
        "**One probability.** The stacked combiner weighs each test instead of counting votes. Its "
        f"area under the ROC curve was {numbers.in_prose(auc, numbers.area)}"
        f"{f', but its probabilities were {faults}' * bool(faults)} (@sec-stacked)."
    ]


def methods(analysis: Analysis) -> list[Block]:
    options = analysis.cohort.study.stacked
    skipped = (
        "Whether a test had been taken also counted as evidence, so the model holds only where "
        "tests are ordered as they were here."
        if options.use_missingness
        else "A skipped test contributed nothing, since who is sent for a test can itself reveal "
        "the diagnosis."
    )
    rule = "the training prevalence, where a calibrated model has its greatest Youden’s J"
    if options.target_sensitivity:
        rule = (
            f"the value that aimed at a sensitivity of {numbers.stated(options.target_sensitivity)}"
            " in the training patients"
        )
    elif options.cost_ratio:
        rule = (
            "the value that minimises the expected cost, with a ratio of "
            f"{numbers.exact(options.cost_ratio)} between a missed case and a false alarm"
        )
    comparator = (
        " Gradient boosting on all measures at once, with the defaults of scikit-learn "
        "[@pedregosa2011] and the same folds, served as a comparator."
    )
    return [
        "The **stacked combiner** [@wolpert1992] trained on no pseudo-label. Each test was "
        "scored by shallow boosted trees [@friedman2001] on top of a ridge logistic model. A "
        "second logistic model weighted these scores, which came from an inner five-fold "
        "cross-validation; where a test was skipped, those that overlap with it took over part of "
        f"its weight. {skipped} A patient was called positive from a threshold set inside each "
        f"training set: {rule}. We assessed the probabilities by the calibration slope and "
        "intercept [@cox1958; @vancalster2019] and by decision curves [@vickers2006]."
        + comparator
        * options.boosting
    ]


def results(analysis: Analysis) -> list[Section]:
    estimates, models = analysis.estimates, _probability_models(analysis)
    threshold = estimates["stacked-model", "stacked", OVERALL, "threshold"].estimate
    notes = ["The AUC of a vote is that of its number of positive tests."]
    if "boosting" in models:
        notes.append("Boosting calls a patient positive above a probability of 50%.")
    figures = curve_figures(analysis)
    blocks: list[Block] = [
        f"Calling a patient positive from a probability of {numbers.percent(threshold)}% (the "
        f"median over folds), the stacked combiner had {both_rates(analysis, 'stacked')} "
        f"(@tbl-stacked{', @fig-roc' * bool(figures)}). {_comparisons(analysis)}"
        f"{_unlabelled(analysis)}",
        measures_table(
            estimates,
            "stacked",
            "Out-of-fold accuracy of the stacked combiner and its comparators.",
            {NAMES[m]: ("accuracy", m, OVERALL) for m in ("stacked", "run1", "run2", *models[1:])},
            notes,
        ),
        *figures[:1],
        _calibration(analysis)
        + " @fig-calibration shows the calibration across the range of risk, and @fig-decision "
        "what acting on each model would gain." * bool(figures),
        _calibration_table(analysis),
        *figures[1:],
    ]
    return [Section("stacked", "One probability from all the tests", blocks)]


def appendices(analysis: Analysis) -> list[Section]:
    others = ("run1", "run2", *_probability_models(analysis)[1:])
    lines = [(NAMES[m], ("paired-stacked", f"stacked - {m}", OVERALL)) for m in others]
    blocks: list[Block] = [
        "@tbl-stacked-paired and @tbl-stacked-further compare the fitted models on the patients "
        "whom both called. They do not allow for variation between training sets, and are not "
        "adjusted for multiplicity.",
        paired_table(
            analysis.estimates,
            "stacked-paired",
            "McNemar tests of the stacked combiner against each comparator.",
            "Comparator",
            lines,
            ("Stacked", "Other"),
            ["Differences are the stacked combiner minus the comparator."],
        ),
        further_comparisons_table(
            analysis.estimates,
            "stacked-further",
            "Further differences: the stacked combiner minus each comparator.",
            lines,
        ),
    ]
    return [Section("stacked-comparisons", "The stacked combiner against its comparators", blocks)]


def _probability_models(analysis: Analysis) -> list[str]:
    return [row.model for row in analysis.estimates.select("calibration", measure="slope")]


def _comparisons(analysis: Analysis) -> str:
    wanted = {
        "youden": {"run1": "the run1 vote", "run2": "the run2 vote"},
        "auc": {"boosting": "boosting on all measures"},
    }
    sentences = []
    for measure, others in wanted.items():
        clauses = []
        for model, name in others.items():
            row = analysis.estimates.get(("paired-stacked", f"stacked - {model}", OVERALL, measure))
            if row and not isnan(row.estimate):
                relation = _side(row, 0, "lower than", "higher than", "not clearly different from")
                change = numbers.in_prose(row, numbers.coefficient_change)
                clauses.append(f"{relation} that of {name}, with a difference of {change}")
        if clauses:
            sentences.append(f"Its {MEASURES[measure].name} was {', and '.join(clauses)}.")
    return " ".join([*sentences, "@sec-stacked-comparisons has every paired comparison."])


def _side(row: Row, ideal: float, below: str, above: str, neither: str) -> str:
    return below if row.conf_high < ideal else above if row.conf_low > ideal else neither


def _unlabelled(analysis: Analysis) -> str:
    row = analysis.estimates.get(
        ("stacked-model", "stacked", OVERALL, "unlabelled_called_positive")
    )
    if not row:
        return ""
    return (
        f" Of the unlabelled patients with a test, it called {numbers.in_prose(row)} "
        f"{class_names(analysis)[0]}; no reference standard can confirm these calls."
    )


def _calibration_line(analysis: Analysis) -> list[Row]:
    return [
        analysis.estimates["calibration", "stacked", OVERALL, m] for m in ("slope", "intercept")
    ]


def _calibration_faults(analysis: Analysis) -> str:
    slope, intercept = _calibration_line(analysis)
    faults = [
        _side(slope, 1, "too extreme", "too cautious", ""),
        _side(intercept, 0, "too high on average", "too low on average", ""),
    ]
    return " and ".join(filter(None, faults))


def _calibration(analysis: Analysis) -> str:
    slope, intercept = _calibration_line(analysis)
    reading = ""
    if faults := _calibration_faults(analysis):
        reading = f" The probabilities were {faults}."
    elif not isnan(slope.estimate):
        reading = " Both intervals include the ideal value."
    return (
        f"The calibration slope was {numbers.in_prose(slope, STYLES['slope'])} and the intercept "
        f"{numbers.in_prose(intercept, STYLES['intercept'])} (@tbl-calibration).{reading}"
    )


def _calibration_table(analysis: Analysis) -> Table:
    rows = analysis.estimates.select("calibration")
    return Table(
        "calibration",
        "Calibration of the out-of-fold probabilities.",
        ["Model", "Slope (ideal 1)", "Intercept (ideal 0)", "Brier score"],
        [
            [NAMES[model], *(numbers.cell(r, STYLES[r.measure]) for r in rows if r.model == model)]
            for model in _probability_models(analysis)
        ],
        notes=[
            f"Parentheses hold {numbers.stated(rows[0].level)} confidence intervals. The Brier "
            "score is the mean squared error of the probabilities; lower is better.",
            *reasons(rows),
        ],
    )
