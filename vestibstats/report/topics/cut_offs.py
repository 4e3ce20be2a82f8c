"""The cut-offs that were chosen, what choosing them cost, and the zone between two."""

from math import isfinite, isinf

from vestibstats import units
from vestibstats.render.cells import Cell
from vestibstats.render.document import Block, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell, heading
from vestibstats.report.lines import Lines
from vestibstats.report.prose import Prose, joined
from vestibstats.report.tables import Header, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.given import MOST_SENTENCES
from vestibstats.results import markers
from vestibstats.results.keys import Family
from vestibstats.results.markers import CUT_OFF, GreyZone
from vestibstats.results.measures import RATES, YOUDEN
from vestibstats.study.given import CutOffRule
from vestibstats.study.panel import Cut

SHORTFALL = 0.01  # of a target: less is not worth a sentence


def _chosen(lines: Lines) -> list[tuple[Cut, CutOffRule]]:
    return [(cut, cut.rule) for cut in lines.panel.cuts.values() if cut.rule is not None]


def _methods(lines: Lines, say: Prose) -> str:
    by_rule: dict[CutOffRule, list[str]] = {}
    for cut, rule in _chosen(lines):
        by_rule.setdefault(rule, []).append(lines.brief.test(cut.marker))
    aims = [say("aim", rule=rule, tests=tests) for rule, tests in by_rule.items()]
    return joined(*aims, say("validation")) if aims else ""


def topic(brief: Brief) -> Topic:
    lines, say, blocks = Lines(brief), brief.prose("cut_offs"), list[Block | None]()
    if lines.chosen:
        blocks += [joined(_opening(lines, say), *_shortfalls(lines, say)), _table(lines, say)]
    if zones := [_zone(lines, say, own) for own in brief.analysis.every(GreyZone)]:
        blocks.append(joined(*zones[:MOST_SENTENCES], say("zones-table")))
    return Topic(models=[_methods(lines, say)], sections=[section("cut-offs", "Cut-offs", *blocks)])


def _limits(lines: Lines, cut: Cut) -> str:
    """Of a cut-off's interval. A scale of grades gives the first positive grade at each."""
    row = lines.one(Family.CUT_OFF, CUT_OFF, cut.name)
    if not row.estimable:
        return units.NOT_ESTIMABLE
    ends = [
        lines.value(cut.marker, own) if isfinite(own) else "unbounded"
        for own in (row.conf_low, row.conf_high)
    ]
    return " to ".join(dict.fromkeys(ends))


def _opening(lines: Lines, say: Prose) -> str:
    cuts = [cut for cut, _ in _chosen(lines)]
    cut = next((own for own in cuts if own.name == lines.primary), cuts[0])
    return say(
        "opening",
        name=lines.brief.test(cut.marker),
        cut_off=lines.cut_off(cut),
        limits=_limits(lines, cut),
        honest=lines.row(YOUDEN, cut.name),
        apparent=lines.one(Family.APPARENT, YOUDEN, cut.name),
    )


def _shortfalls(lines: Lines, say: Prose) -> list[str]:
    found: list[str] = [
        say(
            "shortfall",
            name=lines.brief.test(cut.marker),
            rate=rate.label.lower(),
            target=target,
            row=row,
        )
        for cut, rule in _chosen(lines)
        for rate, target in zip(RATES, (rule.sensitivity, rule.specificity), strict=True)
        if target and (row := lines.row(rate, cut.name)) and row.estimate < target - SHORTFALL
    ]
    return found[:MOST_SENTENCES]


def _aim(rule: CutOffRule) -> str:
    for rate, target in zip(RATES, (rule.sensitivity, rule.specificity), strict=True):
        if target:
            return f"{rate.label} {units.STATED_PERCENT.in_words(target)}"
    return f"Cost ratio {units.STATED(rule.cost_ratio)}" if rule.cost_ratio else YOUDEN.label


def _table(lines: Lines, say: Prose) -> Table | None:
    body: list[list[Cell]] = []
    for cut, rule in _chosen(lines):
        stubs = [lines.brief.test(cut.marker), _aim(rule), lines.cut_off(cut), _limits(lines, cut)]
        pairs = [
            (lines.row(own, cut.name), lines.get(Family.APPARENT, own, cut.name))
            for own in (*RATES, YOUDEN)
        ]
        rates = [bare(row) for pair in pairs[:-1] for row in pair]
        body.append([*stubs, *rates, cell(pairs[-1][0]), bare(pairs[-1][1])])
    measured = [(heading(own), ["Held out", "Apparent"]) for own in (*RATES, YOUDEN)]
    header: Header = ["Marker", "Aim", ("Cut-off", ["Value", f"{lines.brief.level} CI"]), *measured]
    unbounded = any(
        isinf(row.conf_low) or isinf(row.conf_high)
        for row in lines.brief.estimates.select(Family.CUT_OFF)
    )
    return table(say, "cut-offs", header, body, text_columns=4, unbounded=unbounded)


def _zone(lines: Lines, say: Prose, zone: GreyZone) -> str:
    rows = {
        own.name: lines.one(Family.ZONES, own, zone.test)
        for pair in markers.ZONES.items()
        for own in pair
    }
    low, high = (lines.cut_off(lines.panel.cuts[own]) for own in (zone.rule_out, zone.rule_in))
    return say("zone", name=lines.brief.test(zone.test), low=low, high=high, **rows)
