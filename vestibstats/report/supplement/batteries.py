"""What lies behind the verdicts on smaller batteries. Nothing here gives a verdict of its own."""

from functools import partial

import pandas as pd

from vestibstats import units
from vestibstats.render.cells import Number
from vestibstats.render.document import Block, Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, discordant, fraction, heading, size, tally
from vestibstats.report.figures import theme
from vestibstats.report.figures.charts import burden_plot
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Header, Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.battery import MOST_ROWS, changes, verdict_cell, verdicts
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine, Recommendation
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, YOUDEN, Measure


def _model(brief: Brief) -> str:
    return verdicts(brief)[0].model


def _burden(brief: Brief) -> str:
    options = brief.study.battery
    return f"Burden, {options.unit}" if options.burden else "Number of tests"


def _row(brief: Brief, line: BatteryLine, measure: Measure) -> Row:
    return brief.estimates.one(Family.BATTERY, _model(brief), measure, line.name, battery=line.kept)


def topic(brief: Brief) -> Topic:
    if not verdicts(brief):
        return Topic()
    say = brief.prose("supplement/batteries", model=brief.phrase(_model(brief)))
    blocks = _drop_one(brief, say), _batteries(brief, say), *_choices(brief, say)
    return Topic(
        sections=[section("batteries", "Smaller batteries in detail", *blocks)],
        extras=[_forest(brief, say), _frontier(brief, say), _stability(brief, say)],
    )


def _drop_one(brief: Brief, say: Prose) -> Table | None:
    """It also has the changes and the verdicts, if the report's table could not hold them all."""
    whole, lines = len(verdicts(brief)) > MOST_ROWS, list[Line]()
    for own in verdicts(brief):
        line: Line = [brief.test(own.name), *([verdict_cell(brief, own)] if whole else [])]
        for change in changes(brief, own):
            line += [cell(change) if whole else size(change), *discordant(brief, change)]
        lines.append(line)
    stub = ["Test left out", "Verdict"] if whole else ["Test left out"]
    columns = [f"Points ({brief.level} CI)" if whole else "n", "Gained", "Lost"]
    header: Header = [*stub, ("Cases", columns), ("Non-cases", columns)]
    return table(say, "drop-one-paired", header, lines, text_columns=len(stub))


def _batteries(brief: Brief, say: Prose) -> Table | None:
    tried, lines = brief.analysis.every(BatteryLine), list[Line]()
    for own in (own for own in tried if own.frontier or own.recommended or all(own.kept)):
        shifts = [bare(_row(brief, own, quantities.CHANGE_IN[rate])) for rate in RATES]
        name = "All tests" if all(own.kept) else " + ".join(map(brief.test, own.tests))
        name += " (recommended)" if own.recommended and not all(own.kept) else ""
        burden = Number(own.burden, units.MEASUREMENT)
        lines.append([name, burden, *shifts, tally(_row(brief, own, quantities.NO_RESULT))])
    changed = "Change from all tests", [heading(own, difference=True) for own in RATES]
    header: Header = ["Battery", _burden(brief), changed, "Left with no test"]
    recommended = bool(verdicts(brief, Family.BATTERY_RECOMMENDED))
    return table(say, "batteries", header, lines, tried=len(tried), recommended=recommended)


def _choices(brief: Brief, say: Prose) -> list[Block | None]:
    """Only where the recommended battery rests on them; elsewhere they would seem to dispute it."""
    advice, model = brief.analysis.exhibit(Recommendation), _model(brief)
    if not (advice and advice.folds_chosen and verdicts(brief, Family.BATTERY_RECOMMENDED)):
        return []
    found = brief.rates(Family.BATTERY_CHOICE, model, versus=model)
    return [say("choices", changes=found), _stability(brief, say)]


def _stability(brief: Brief, say: Prose) -> Table | None:
    find = partial(brief.estimates.select, Family.BATTERY_STABILITY)
    kept = (find(measure=own) for own in (quantities.KEPT_IN_FOLDS, quantities.KEPT_IN_RESAMPLES))
    lines: list[Line] = [
        [brief.test(rows[0].key.test), *map(fraction, rows)] for rows in zip(*kept, strict=True)
    ]
    return table(say, "stability", ["Test", "Training sets", "Bootstrap samples"], lines)


def _forest(brief: Brief, say: Prose) -> Figure:
    points = [
        Point(brief.test(own.name), row) for own in verdicts(brief) for row in changes(brief, own)
    ]
    references = [0, -margin] if (margin := brief.study.statistics.margin) else [0]
    return forest_figure("drop-one", say("forest"), say("forest-alt"), points, references)


def _frontier(brief: Brief, say: Prose) -> Figure | None:
    if not (tried := brief.analysis.every(BatteryLine)):
        return None
    frame = pd.DataFrame(
        {**vars(own), "youden": _row(brief, own, YOUDEN).estimate} for own in tried
    )
    frame["recommended"] &= ~frame["kept"].map(all)
    plot = partial(burden_plot, frame, _burden(brief), theme.colour_of(_model(brief)))
    caption = say("burden", ringed=frame["recommended"].any())
    return Figure("burden", caption, say("burden-alt"), plot, "middle")
