"""What lies behind the verdicts on smaller batteries. Nothing here gives a verdict of its own."""

from functools import partial

import pandas as pd

from vestibstats import units
from vestibstats.render.cells import Cell, Markdown, Number, Tally
from vestibstats.render.document import Block, Figure, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, fraction, heading
from vestibstats.report.figures import theme
from vestibstats.report.figures.charts import burden_plot
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.prose import Prose
from vestibstats.report.supplement.comparisons import mcnemar
from vestibstats.report.supplement.parts import present, prose, rates, section
from vestibstats.report.topics.battery import MOST_ROWS, verdict_words, verdicts
from vestibstats.results import quantities
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine, Recommendation
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import RATES, YOUDEN, Measure


def _model(brief: Brief) -> str:
    return verdicts(brief)[0].model


def _prose(brief: Brief) -> Prose:
    margin = brief.study.statistics.margin
    return prose(brief, "batteries", model=brief.phrase(_model(brief)), margin=margin)


def _burden(brief: Brief) -> str:
    options = brief.study.battery
    return f"Burden, {options.unit}" if options.burden else "Number of tests"


def _row(brief: Brief, line: BatteryLine, measure: Measure) -> Row:
    return brief.estimates.one(Family.BATTERY, _model(brief), measure, line.name, battery=line.kept)


def _sections(brief: Brief) -> list[Section]:
    say = _prose(brief)
    blocks = _drop_one(brief, say), _batteries(brief, say), *_choices(brief, say)
    return section("batteries", "Smaller batteries in detail", *blocks)


def _drop_one(brief: Brief, say: Prose) -> Table:
    """It also has the changes and the verdicts, if the report's table could not hold them all."""
    whole, lines = len(verdicts(brief)) > MOST_ROWS, list[list[Cell]]()
    for own in verdicts(brief):
        lines.append([brief.test(own.name)])
        lines[-1] += [Markdown(verdict_words(brief, own))] if whole else []
        for measure in RATES:
            pair = Key(own.family, own.model, measure, own.name, own.model)
            change, *alone = mcnemar(brief, pair, measure)
            lines[-1] += [cell(change) if whole else Number(change.n), *map(bare, alone)]
    stub = ["Test left out", "Verdict"] if whole else ["Test left out"]
    columns = [f"Points ({brief.level} CI)" if whole else "n", "Gained", "Lost"]
    spanners = [("", len(stub)), ("Cases", 3), ("Non-cases", 3)]
    header, notes = [*stub, *columns * len(RATES)], [say("drop-one-note")]
    return Table("drop-one-paired", say("drop-one"), header, lines, spanners, notes, len(stub))


def _batteries(brief: Brief, say: Prose) -> Table | None:
    tried, lines = brief.analysis.every(BatteryLine), list[list[Cell]]()
    for own in (own for own in tried if own.frontier or own.recommended or all(own.kept)):
        left = _row(brief, own, quantities.NO_RESULT)
        changes = [bare(_row(brief, own, quantities.CHANGE_IN[rate])) for rate in RATES]
        name = "All tests" if all(own.kept) else " + ".join(map(brief.test, own.tests))
        name += " (recommended)" if own.recommended and not all(own.kept) else ""
        burden = Number(own.burden, units.MEASUREMENT)
        lines.append([name, burden, *changes, Tally(int(left.k), int(left.n))])
    changed = (heading(own, difference=True) for own in RATES)
    header = ["Battery", _burden(brief), *changed, "Left with no test"]
    caption, notes = say("batteries", tried=len(tried)), [say("batteries-note")]
    spanners = [("", 2), ("Change from all tests", 2), ("", 1)]
    return Table("batteries", caption, header, lines, spanners, notes) if lines else None


def _choices(brief: Brief, say: Prose) -> list[Block | None]:
    """Only where the recommended battery rests on them; elsewhere they would seem to dispute it."""
    advice, model = brief.analysis.exhibit(Recommendation), _model(brief)
    if not (advice and advice.folds_chosen and verdicts(brief, Family.BATTERY_RECOMMENDED)):
        return []
    changes = rates(brief, Family.BATTERY_CHOICE, model, versus=model)
    return [say("choices", changes=changes), _stability(brief, say)]


def _stability(brief: Brief, say: Prose) -> Table | None:
    find = partial(brief.estimates.select, Family.BATTERY_STABILITY)
    kept = (find(measure=own) for own in (quantities.KEPT_IN_FOLDS, quantities.KEPT_IN_RESAMPLES))
    lines: list[list[Cell]] = [
        [brief.test(rows[0].key.test), *map(fraction, rows)] for rows in zip(*kept, strict=True)
    ]
    header, notes = ["Test", "Training sets", "Bootstrap samples"], [say("stability-note")]
    return Table("stability", say("stability"), header, lines, notes=notes) if lines else None


def _extras(brief: Brief) -> list[Block]:
    say, model, margin = _prose(brief), _model(brief), brief.study.statistics.margin
    points = [
        Point(brief.test(own.name), row)
        for own in verdicts(brief)
        for row in rates(brief, own.family, model, test=own.name, versus=model)
    ]
    references = [0, -margin] if margin else [0]
    found: list[Block] = [
        forest_figure("drop-one", say("forest"), say("forest-alt"), points, references)
    ]
    if tried := brief.analysis.every(BatteryLine):
        frame = pd.DataFrame(
            {**vars(own), "youden": _row(brief, own, YOUDEN).estimate} for own in tried
        )
        frame["recommended"] &= ~frame["kept"].map(all)
        plot = partial(burden_plot, frame, _burden(brief), theme.colour_of(model))
        caption = say("burden", ringed=frame["recommended"].any())
        found.append(Figure("burden", caption, say("burden-alt"), plot, "middle"))
    return present(*found, _stability(brief, say))


TOPIC = Topic(sections=_sections, extras=_extras).only_if(lambda brief: bool(verdicts(brief)))
