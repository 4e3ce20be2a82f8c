"""Each planned comparison of two models, in sensitivity and specificity."""

from dataclasses import replace

from vestibstats.render.document import Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import cell, discordant, p_cell
from vestibstats.report.prose import Prose
from vestibstats.report.tables import Header, Line, by_rate, run_once, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import accuracy, cotraining
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import AUC, F2, SENSITIVITY, YOUDEN, Measure
from vestibstats.study.options import OVERALL

FURTHER = (AUC, YOUDEN, F2)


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


def _paired(brief: Brief, say: Prose) -> Table | None:
    def line(rate: Measure, pair: Key) -> Line:
        fitted = brief.estimates[replace(pair, measure=rate)]
        change = cell(brief.difference(pair.model, pair.versus, rate) or fitted)
        return [_label(brief, pair), change, *discordant(brief, fitted), p_cell(fitted.p_value)]

    pairs = [own for own in _pairs(brief) if cotraining.PAIRS.get(own.model) != own.versus]
    mcnemar = "McNemar, first repeat", ["Gained", "Lost", "p"]
    header: Header = ["Models", f"Difference, points ({brief.level} CI)", mcnemar]
    once = run_once(brief, accuracy.shown_models(brief))
    return table(say, "model-pairs", header, by_rate(line, pairs), notes=once, explain=True)


def topic(brief: Brief) -> Topic:
    say = brief.prose("supplement/comparisons")
    lines: list[Line] = [
        [_label(brief, own), *(cell(brief.difference(own.model, own.versus, m)) for m in FURTHER)]
        for own in _pairs(brief)
    ]
    return Topic(
        sections=[section("paired", "Comparisons between models", _paired(brief, say))],
        extras=[table(say, "paired-further", ["Models", *(own.label for own in FURTHER)], lines)],
    )
