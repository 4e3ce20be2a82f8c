"""Each marker in detail: areas, thresholds, intervals of its value, zones, pairs and risks."""

from collections.abc import Callable, Sequence
from functools import partial

from vestibstats.render.cells import Group
from vestibstats.render.document import Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, heading, p_cells, rate_cells, size
from vestibstats.report.figures import curves, theme
from vestibstats.report.figures.markers import precision_plot
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import given
from vestibstats.report.topics.performance import calibration_figure
from vestibstats.results import markers, measures
from vestibstats.results.keys import Family
from vestibstats.results.markers import GreyZone, MarkerView, Span
from vestibstats.results.measures import AUC, FP, LR_NEGATIVE, LR_POSITIVE, RATES, TP, Measure


def topic(brief: Brief) -> Topic:
    lines, say = Lines(brief), brief.prose("supplement/markers")
    parts = (_areas, _precision, _pairs, _thresholds, _intervals, _zones)
    details = section("markers", "The markers in detail", *(part(lines, say) for part in parts))
    return Topic(sections=[details, section("risks", "Predicted risks", *_risks(lines, say))])


def _areas(lines: Lines, say: Prose) -> Table | None:
    partial_auc = [markers.PARTIAL_AUC] if lines.panel.options.partial_auc else []
    columns = [markers.CASES, markers.NON_CASES, *partial_auc, markers.AVERAGE_PRECISION]
    body: list[Line] = []
    for test in lines.views:
        cells = [cell(lines.one(Family.MARKER, own, test)) for own in columns]
        body.append([lines.brief.test(test), *cells[:2], cell(lines.row(AUC, test)), *cells[2:]])
    header = ["Marker", *map(heading, [*columns[:2], AUC, *columns[2:]])]
    return table(say, "areas", header, body)


def _precision(lines: Lines, say: Prose) -> Figure | None:
    if not (shown := given.drawn(lines)):
        return None
    caption, alt, plot = say("precision"), say("precision-alt"), partial(precision_plot, shown)
    return given.square_panels("precision-recall", caption, alt, plot, len(shown))


def _pairs(lines: Lines, say: Prose) -> Table | None:
    brief = lines.brief
    body: list[Line] = [
        [" minus ".join(brief.pair(row)), size(row), cell(row), *p_cells(row)]
        for row in brief.estimates.select(Family.AUC_PAIRS)
    ]
    header = ["Pair", "n", f"Difference in AUC ({brief.level} CI)", "p", "Holm p"]
    return table(say, "auc-pairs", header, body, explain=True)


def _by_span(
    lines: Lines, family: Family, spans: Callable[[MarkerView], list[Span]], of: Sequence[Measure]
) -> list[Group]:
    """Under each marker, a line for each range of its values."""

    def line(test: str, span: Span) -> Line:
        rows = (lines.one(family, own, test, level=span.level) for own in of)
        return [lines.span(test, span), *map(cell, rows)]

    return [
        Group(lines.brief.test(test), [line(test, span) for span in spans(view)])
        for test, view in lines.views.items()
        if spans(view)
    ]


def _thresholds(lines: Lines, say: Prose) -> Table | None:
    columns = (*RATES, LR_POSITIVE, LR_NEGATIVE)
    body = _by_span(lines, Family.THRESHOLDS, lambda view: view.thresholds, columns)
    return table(say, "thresholds", ["Positive if", *map(heading, columns)], body)


def _intervals(lines: Lines, say: Prose) -> Table | None:
    body = _by_span(lines, Family.INTERVALS, lambda view: view.intervals, (TP, FP, LR_POSITIVE))
    header = ["Value", "Cases", "Non-cases", f"Likelihood ratio ({lines.brief.level} CI)"]
    return table(say, "intervals", header, body)


def _zones(lines: Lines, say: Prose) -> Table | None:
    body = []
    for zone in lines.brief.analysis.every(GreyZone):
        rows: list[Line] = [
            [pair[0].label, *rate_cells(lines.one(Family.ZONES, own, zone.test) for own in pair)]
            for pair in markers.ZONES.items()
        ]
        body.append(Group(" and ".join(map(lines.label, (zone.rule_out, zone.rule_in))), rows))
    share = ["n/N", f"% ({lines.brief.level} CI)"]
    return table(say, "zones", ["Zone", ("In the zone", share), ("Cases among them", share)], body)


def _risks(lines: Lines, say: Prose) -> list[Table | Figure | None]:
    brief, columns = lines.brief, measures.CALIBRATION
    if not (risks := {test: view.risks for test, view in lines.views.items() if view.risks}):
        return []
    drawn = [
        curves.Line(brief.test(test), colour, own)
        for (test, own), colour in zip(risks.items(), theme.COLOURS, strict=False)
    ]
    body: list[Line] = [
        [brief.test(test), *(cell(lines.one(Family.CALIBRATION, own, test)) for own in columns)]
        for test in risks
    ]
    words, figures = brief.prose("performance"), []
    for number, line in enumerate(drawn, start=1):
        name = "calibration" if number == 1 else f"calibration-{number}"
        figures.append(calibration_figure(brief, name, line, line.label))
    caption, plot = words("decision", fixed=""), partial(curves.decision_plot, drawn)
    figures.append(Figure("decision", caption, words("decision-alt"), plot, "single"))
    return [table(say, "calibration", ["Risk", *map(heading, columns)], body), *figures]
