"""Each planned comparison of two models, in sensitivity and specificity."""

from vestibstats.render.cells import Cell, Group
from vestibstats.render.document import Block, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, p_cell, reasons, run_once
from vestibstats.report.supplement.parts import prose, section
from vestibstats.report.topics import accuracy, cotraining
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import AUC, DISCORDANT, F2, RATES, SENSITIVITY, YOUDEN, Measure
from vestibstats.study.options import OVERALL

FURTHER = (AUC, YOUDEN, F2)


def mcnemar(brief: Brief, pair: Key, measure: Measure) -> list[Row]:
    """The difference, then the patients whom each side alone classified correctly."""
    return [
        brief.estimates.one(pair.family, pair.model, own, pair.test, versus=pair.versus)
        for own in (measure, *DISCORDANT[measure])
    ]


def _pairs(brief: Brief) -> list[Key]:
    """Each pair of the report's models once, whichever way round it comes first."""
    shown, pairs = set(accuracy.shown_models(brief)), dict[frozenset[str], Key]()
    for family in (Family.AGAINST_OTHERS, Family.PAIRED):
        for row in brief.estimates.select(family, measure=SENSITIVITY, test=OVERALL):
            pairs.setdefault(frozenset((row.key.model, row.key.versus)), row.key)
    return sorted(
        (key for models, key in pairs.items() if models <= shown),
        key=lambda key: key.model != brief.primary,
    )


def _label(brief: Brief, pair: Key) -> str:
    return f"{brief.name(pair.model)} minus {brief.phrase(pair.versus).removeprefix('the ')}"


def _sections(brief: Brief) -> list[Section]:
    pairs = [own for own in _pairs(brief) if cotraining.PAIRS.get(own.model) != own.versus]
    if not pairs:
        return []
    say, body, shown = prose(brief, "comparisons"), [], []
    for measure in RATES:
        lines: list[list[Cell]] = []
        for pair in pairs:
            fitted, *alone = mcnemar(brief, pair, measure)
            shown.append(change := brief.difference(pair.model, pair.versus, measure) or fitted)
            counts = map(bare, alone)
            lines.append([_label(brief, pair), cell(change), *counts, p_cell(fitted.p_value)])
        body.append(Group(measure.label, lines))
    header = ["Models", f"Difference, points ({brief.level} CI)", "Gained", "Lost", "p"]
    spanners = [("", 2), ("McNemar, first repeat", 3)]
    notes = [say("note"), *run_once(brief, accuracy.shown_models(brief)), *reasons(shown)]
    table = Table("model-pairs", say("table"), header, body, spanners, notes)
    return section("paired", "Comparisons between models", table)


def _extras(brief: Brief) -> list[Block]:
    lines: list[list[Cell]] = [
        [_label(brief, own), *(cell(brief.difference(own.model, own.versus, m)) for m in FURTHER)]
        for own in _pairs(brief)
    ]
    say, header = prose(brief, "comparisons"), ["Models", *(own.label for own in FURTHER)]
    return [Table("paired-further", say("further"), header, lines)] if lines else []


TOPIC = Topic(sections=_sections, extras=_extras)
