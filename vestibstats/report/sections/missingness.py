"""Who did not take which tests: a paragraph, a table by class, and a plot of the patterns."""

import pandas as pd
import plotnine as p9

from vestibstats.analysis.findings import Analysis, Row
from vestibstats.analysis.patients import CLASS_DIFFERENCE, FLOW
from vestibstats.render.document import Block, Figure, Table, text
from vestibstats.report import numbers, theme
from vestibstats.report.models import class_names, flow_count, name_list
from vestibstats.report.sections.groups import patient_groups
from vestibstats.report.tables import interval_heading

MOST_TESTS_DRAWN = 20
LABEL_WIDTH = 40
BAR_LINES = 3.0  # the tallest bar, in lines of the grid


def blocks(analysis: Analysis) -> list[Block]:
    shares = analysis.estimates.select("missing", model="all")
    incomplete = [row for row in shares if row.k]
    if not incomplete:
        which = "every" if len(shares) > 1 else "the"
        return [f"Every patient had {which} {_unit(analysis)}."]
    figures = [_pattern_figure(analysis, incomplete)] if len(incomplete) > 1 else []
    return [_paragraph(analysis, incomplete), _table(analysis, incomplete), *figures]


def _unit(analysis: Analysis) -> str:
    """PConf's tests may be no more than candidate columns."""
    cohort = analysis.cohort
    columns_only = cohort.study.model == "pconf" and len(cohort.tests) == cohort.X.shape[1]
    return "measure" if columns_only else "test"


def _name(analysis: Analysis, test: str) -> str:
    return analysis.cohort.label(test) if _unit(analysis) == "measure" else test


def _paragraph(analysis: Analysis, incomplete: list[Row]) -> str:
    unit, worst = _unit(analysis), max(incomplete, key=lambda row: row.k)
    complete = analysis.estimates[(*FLOW, "complete")]
    missed = f"{numbers.percent(worst.estimate)}% of patients ({numbers.fraction(worst)})"
    name = text(_name(analysis, worst.test))
    if len(incomplete) == 1:
        opening = f"The only {unit} ever missing was {name}, in {missed}."
    else:
        opening = (
            f"Every {unit} was available for {numbers.percent(complete.estimate)}% of patients "
            f"({numbers.fraction(complete)}); @fig-patterns shows the combinations. The {unit} "
            f"most often missing was {name}, in {missed}."
        )
    differences = [_difference(analysis, row.test) for row in incomplete]
    positive, negative = class_names(analysis)
    findings = []
    for group, rows in (
        (positive, [row for row in differences if row.conf_low > 0]),
        (negative, [row for row in differences if row.conf_high < 0]),
    ):
        names = [_name(analysis, row.test) for row in rows]
        if names:
            which = name_list(names, noun=f"{unit}s")
            verb = "was" if len(names) == 1 else "were"
            findings.append(f"{which} {verb} more often missing in the {group} class")
    if not findings:
        return (
            f"{opening} No interval for a difference in missingness between the classes excluded "
            "zero (@tbl-missing), which does not show that values were missing at random."
        )
    return (
        f"{opening} By unadjusted intervals, {', and '.join(findings)} (@tbl-missing), so the "
        f"patients who have such a {unit} may not stand for the whole cohort."
    )


def _difference(analysis: Analysis, test: str) -> Row:
    return analysis.estimates["missing", CLASS_DIFFERENCE, test, "not_taken"]


def _table(analysis: Analysis, incomplete: list[Row]) -> Table:
    unit, (_, *groups) = _unit(analysis), patient_groups(analysis)
    classes, unlabelled = groups[:2], groups[2:]
    body = []
    for test in (row.test for row in incomplete):
        line = [_name(analysis, test)]
        for group in classes:
            row = analysis.estimates["missing", group.key, test, "not_taken"]
            line += [numbers.count(row.k), numbers.cell(row)]
        line.append(numbers.cell(_difference(analysis, test), numbers.points))
        for group in unlabelled:
            row = analysis.estimates["missing", group.key, test, "not_taken"]
            line.append(f"{numbers.count(row.k)} ({numbers.percent(row.estimate)})")
        body.append(line)
    positive, negative = class_names(analysis)
    notes = [
        f"The difference is {positive} minus {negative}, in percentage points, with Newcombe’s "
        "interval [@newcombe1998independent], not adjusted for the number of comparisons."
    ]
    if any(len(columns) > 1 for columns in analysis.cohort.tests.values()):
        notes.append(f"A {unit} is missing when none of its values was recorded.")
    if whole := len(analysis.cohort.tests) - len(incomplete):
        notes.append(f"Not listed: {numbers.counted(whole, unit)} that no patient lacked.")
    share, points = (interval_heading(incomplete[0], unit) for unit in ("%", "Points"))
    return Table(
        "missing",
        f"Patients who lacked each {unit}, by reference standard.",
        [unit.capitalize(), *["n", share] * 2, points, *["n (%)"] * len(unlabelled)],
        body,
        [
            ("", 1),
            *((group.heading, 2) for group in classes),
            ("Difference", 1),
            *((group.heading, 1) for group in unlabelled),
        ],
        notes,
    )


def _pattern_figure(analysis: Analysis, incomplete: list[Row]) -> Figure:
    """A column for each pattern: its size as a bar, a mark for each test, its counts by class."""
    unit, patterns = _unit(analysis), analysis.details["patterns"]
    everyone, *groups = patient_groups(analysis)
    drawn = sorted(incomplete, key=lambda row: -row.k)[:MOST_TESTS_DRAWN]
    tests = list(analysis.cohort.tests)
    places = [tests.index(row.test) for row in incomplete if row in drawn]
    names = [_name(analysis, tests[place]) for place in places] + [g.name for g in groups]
    labels = [theme.label(name, LABEL_WIDTH) for name in names]
    line_inches = 0.07 + 0.12 * max(label.count("\n") + 1 for label in labels)

    counts = patterns[[group.key for group in (everyone, *groups)]].copy()
    rare = flow_count(analysis, "patterns") - len(patterns)
    if rare:
        counts.loc[len(counts)] = [g.size - counts[g.key].sum() for g in (everyone, *groups)]
    lines = [*range(len(places)), *(len(places) + 0.4 + i for i in range(len(groups)))]
    tallest = BAR_LINES * 0.19 / line_inches

    def plot() -> p9.ggplot:
        marks = pd.DataFrame(
            [
                (column, -line, "Recorded" if taken[place] else "Missing")
                for column, taken in enumerate(patterns["taken"])
                for line, place in enumerate(places)
            ],
            columns=["x", "y", "state"],
        )
        bars = pd.DataFrame(
            {
                "x": range(len(counts)),
                "y": 0.7 + tallest * counts["all"] / counts["all"].max(),
                "label": counts["all"].map(numbers.count),
            }
        )
        cells = [
            (column, -line, numbers.count(size))
            for line, group in zip(lines[len(places) :], groups, strict=True)
            for column, size in enumerate(counts[group.key])
        ]
        if rare:
            words = f"{numbers.count(rare)}\nother" + "s" * (rare > 1)
            cells.append((len(patterns), (1 - len(places)) / 2, words))
        small = theme.TEXT_SIZE - 1
        return (
            p9.ggplot(mapping=p9.aes("x", "y"))
            + p9.geom_tile(p9.aes(fill="state"), marks, width=0.9, height=0.8)
            + p9.geom_rect(
                p9.aes(xmin="x - 0.3", xmax="x + 0.3", ymin=0.7, ymax="y"), bars, fill=theme.GREY
            )
            + p9.geom_text(p9.aes(label="label"), bars, size=small, va="bottom", nudge_y=0.08)
            + p9.geom_text(
                p9.aes(label="label"), pd.DataFrame(cells, columns=["x", "y", "label"]), size=small
            )
            + p9.scale_fill_manual({"Recorded": "#E8E8E8", "Missing": theme.COLOURS[0]})
            + p9.scale_x_continuous(limits=(-0.55, len(counts) - 0.45), expand=(0, 0))
            + p9.scale_y_continuous(
                breaks=[0.7 + tallest / 2, *(-line for line in lines)],
                labels=[everyone.name, *labels],
                limits=(-lines[-1] - 0.5, tallest + 0.7 + 0.18 / line_inches),
                expand=(0, 0),
            )
            + theme.journal_theme()
            + p9.theme(
                axis_text_x=p9.element_blank(),
                axis_text_y=p9.element_text(ma="right"),
                axis_ticks=p9.element_blank(),
                axis_title=p9.element_blank(),
                panel_border=p9.element_blank(),
                panel_grid_major=p9.element_blank(),
                legend_key_size=10,
            )
        )

    caption = (
        f"Patterns of missing {unit}s. Each column is one combination, with its number of patients "
        "above and their reference standard below."
    )
    if rare:
        caption += " The last column pools the rarer combinations."
    if len(drawn) < len(incomplete):
        caption += f" Only the {len(drawn)} {unit}s most often missing are drawn."
    elif len(drawn) < len(tests):
        caption += f" {unit.capitalize()}s that no patient lacked are not drawn."
    alt = (
        f"Grid of recorded and missing {unit}s for the {len(patterns)} commonest of "
        f"{numbers.count(len(patterns) + rare)} combinations. The commonest holds "
        f"{numbers.count(counts['all'][0])} of {numbers.counted(everyone.size, 'patient')}."
    )
    height = min(1.35 + line_inches * (len(labels) + 0.6), 8.5)
    return Figure("patterns", caption, alt, plot, height_inches=height)
