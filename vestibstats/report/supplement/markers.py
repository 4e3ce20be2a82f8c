"""Each marker in detail: areas, thresholds, intervals of its value, zones, pairs and risks."""

from functools import partial

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Figure, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, fraction, heading, p_cell, reasons, size
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import Line, calibration_plot, decision_plot
from vestibstats.report.figures.markers import precision_plot
from vestibstats.report.lines import Lines, is_given
from vestibstats.report.prose import Prose
from vestibstats.report.supplement.parts import section
from vestibstats.report.topics import given
from vestibstats.results import markers, measures
from vestibstats.results.keys import Family
from vestibstats.results.markers import GreyZone
from vestibstats.results.measures import AUC, FP, LR_NEGATIVE, LR_POSITIVE, RATES, TP


def _sections(brief: Brief) -> list[Section]:
    lines = Lines(brief)
    say = lines.prose("supplement/markers")
    parts = (_areas, _precision, _pairs, _thresholds, _intervals, _zones)
    blocks = [part(lines, say) for part in parts] if lines.views else [_zones(lines, say)]
    return [
        *section("markers", "The markers in detail", *blocks),
        *section("risks", "Predicted risks", *_risks(lines, say)),
    ]


def _areas(lines: Lines, say: Prose) -> Table:
    partial_auc = [markers.PARTIAL_AUC] if lines.panel.options.partial_auc else []
    columns = [markers.CASES, markers.NON_CASES, *partial_auc, markers.AVERAGE_PRECISION]
    body: list[list[Cell]] = []
    for test in lines.views:
        cells = [cell(lines.one(Family.MARKER, own, test)) for own in columns]
        body.append([lines.brief.test(test), *cells[:2], cell(lines.row(AUC, test)), *cells[2:]])
    header = ["Marker", *map(heading, [*columns[:2], AUC, *columns[2:]])]
    return Table("areas", say("areas"), header, body, notes=[say("areas-note")])


def _precision(lines: Lines, say: Prose) -> Figure:
    shown = given.drawn(lines)
    plot = partial(precision_plot, shown)
    return given.square_panels(
        "precision-recall", say("precision"), say("precision-alt"), plot, len(shown)
    )


def _pairs(lines: Lines, say: Prose) -> Table | None:
    rows, test = lines.brief.estimates.select(Family.AUC_PAIRS), lines.brief.test
    body: list[list[Cell]] = [
        [
            f"{test(row.key.test)} minus {test(row.key.other_test)}",
            size(row),
            cell(row),
            *map(p_cell, (row.p_value, row.p_adjusted)),
        ]
        for row in rows
    ]
    header = ["Pair", "n", f"Difference in AUC ({lines.brief.level} CI)", "p", "Holm p"]
    return Table("auc-pairs", say("pairs"), header, body, notes=reasons(rows)) if rows else None


def _thresholds(lines: Lines, say: Prose) -> Table | None:
    columns, body = (*RATES, LR_POSITIVE, LR_NEGATIVE), []
    for test, view in lines.views.items():
        find = partial(lines.one, Family.THRESHOLDS, name=test)
        rows: list[list[Cell]] = [
            [lines.span(test, span), *(cell(find(own, level=span.level)) for own in columns)]
            for span in view.thresholds
        ]
        body += [Group(lines.brief.test(test), rows)] if rows else []
    header, notes = ["Positive if", *map(heading, columns)], [say("thresholds-note")]
    return Table("thresholds", say("thresholds"), header, body, notes=notes) if body else None


def _intervals(lines: Lines, say: Prose) -> Table | None:
    body = []
    for test, view in lines.views.items():
        rows: list[list[Cell]] = []
        for span in view.intervals:
            find = partial(lines.one, Family.INTERVALS, name=test, level=span.level)
            rows.append(
                [lines.span(test, span), bare(find(TP)), bare(find(FP)), cell(find(LR_POSITIVE))]
            )
        body += [Group(lines.brief.test(test), rows)] if rows else []
    header = ["Value", "Cases", "Non-cases", f"Likelihood ratio ({lines.brief.level} CI)"]
    notes = [say("intervals-note")]
    return Table("intervals", say("intervals"), header, body, notes=notes) if body else None


def _zones(lines: Lines, say: Prose) -> Table | None:
    body = []
    for zone in lines.brief.analysis.every(GreyZone):
        rows: list[list[Cell]] = []
        for pair in markers.ZONES.items():
            inside, cases = (lines.one(Family.ZONES, own, zone.test) for own in pair)
            rows.append(
                [pair[0].label, fraction(inside), cell(inside), fraction(cases), cell(cases)]
            )
        body.append(Group(" and ".join(map(lines.label, (zone.rule_out, zone.rule_in))), rows))
    header = ["Zone", *["n/N", f"% ({lines.brief.level} CI)"] * 2]
    spanners = [("", 1), ("In the zone", 2), ("Cases among them", 2)]
    return Table("zones", say("zones"), header, body, spanners) if body else None


def _risks(lines: Lines, say: Prose) -> list[Table | Figure]:
    curves = {test: view.risks for test, view in lines.views.items() if view.risks}
    if not curves:
        return []
    drawn = [
        Line(lines.brief.test(test), colour, own)
        for (test, own), colour in zip(curves.items(), theme.COLOURS, strict=False)
    ]
    body: list[list[Cell]] = [
        [
            lines.brief.test(test),
            *(cell(lines.one(Family.CALIBRATION, own, test)) for own in measures.CALIBRATION),
        ]
        for test in curves
    ]
    words, header = lines.prose("performance"), ["Risk", *map(heading, measures.CALIBRATION)]
    found: list[Table | Figure] = [Table("calibration", say("calibration"), header, body)]
    for number, line in enumerate(drawn, start=1):
        name = "calibration" if number == 1 else f"calibration-{number}"
        caption, plot = words("calibration", primary=line.label), partial(calibration_plot, line)
        found.append(Figure(name, caption, words("calibration-alt"), plot, "single"))
    caption, plot = words("decision", fixed=""), partial(decision_plot, drawn)
    return [*found, Figure("decision", caption, words("decision-alt"), plot, "single")]


TOPIC = Topic(sections=_sections).only_if(is_given)
