"""Each site in turn left out of training: a forest plot, the average site and a new one."""

from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import plotnine as p9

from vestibstats.render.cells import Cell, Number
from vestibstats.render.document import WIDTH_INCHES, Block, Figure, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import bare, cell, reasons
from vestibstats.report.figures.forest import HALF_LABEL, NUMBERS_SHARE, Point, forest_figure
from vestibstats.report.prose import Prose, joined
from vestibstats.report.topics.subjects import COMPARED, Subject, figures, groups_of, leading
from vestibstats.results.estimates import TOO_FEW, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import INTERCEPT, MEAN_RISK, OBSERVED, SLOPE
from vestibstats.results.quantities import FEWEST_FOR_SLOPE

SITE, SUMMARY, PREDICTION = Family.SITE, Family.SITE_SUMMARY, Family.SITE_PREDICTION
POOLED = {SUMMARY: "Average site", PREDICTION: "A new site"}
MOST_TABULATED = 10  # with more sites, their calibration is in the supplement
MOST_DRAWN = 40  # and with more than this, their accuracy too
# In the forest plot: a letter of a name, the gap between panels, their numbers, and a whole panel.
LETTER_INCHES, GAP_INCHES, NUMBERS_INCHES, NARROWEST_INCHES = 0.065, 0.2, 1.22, 2.0


def _prose(brief: Brief) -> Prose:
    sites = groups_of(brief, SITE)
    return brief.prose("sites", learns=brief.study.kind.learns, count=len(sites))


def _predicted(subject: Subject) -> list[Row]:
    return [row for row in subject.rows(PREDICTION) if row.conf_low <= row.conf_high]


def _finding(brief: Brief) -> str:
    subject = leading(brief, SITE)[0]
    if not (averages := subject.rows(SUMMARY)):
        return ""
    say = _prose(brief)
    ranges = [say("range", row=row) for row in _predicted(subject)]
    return say(
        "finding", subject=subject.phrase, figures=figures(brief, averages[-1:]), ranges=ranges
    )


def _summary(brief: Brief, say: Prose, subject: Subject) -> str:
    if not (averages := subject.rows(SUMMARY)):
        return say("no-summary", subject=subject.phrase)
    ranges = [say("range", row=row) for row in _predicted(subject)]
    return say("summary", subject=subject.phrase, figures=figures(brief, averages), ranges=ranges)


def _gaps(brief: Brief, say: Prose, subject: Subject) -> str:
    """Why some sites lack an estimate."""
    sizes = {site: subject.class_sizes(SITE, site) for site in groups_of(brief, SITE)}
    known = {site: own for site, own in sizes.items() if own}
    return say(
        "gaps",
        small=[site for site in sizes if site not in known],
        no_result=[site for site, own in known.items() if not any(own)],
        no_cases=[site for site, own in known.items() if own[1] and not own[0]],
        only_cases=[site for site, own in known.items() if own[0] and not own[1]],
    )


def _calibration(brief: Brief, say: Prose, subject: Subject) -> str:
    rows = [subject.row(SITE, INTERCEPT, site) for site in groups_of(brief, SITE)]
    if not (intercepts := [row for row in rows if row and row.estimable]):
        return ""
    return say(
        "calibration",
        high=[row.key.group for row in intercepts if row.conf_high < 0],
        low=[row.key.group for row in intercepts if row.conf_low > 0],
    )


def _sections(brief: Brief) -> list[Section]:
    say, subjects = _prose(brief), leading(brief, SITE)
    first, count = subjects[0], len(groups_of(brief, SITE))
    words = joined(
        say("opening"),
        *(_summary(brief, say, own) for own in subjects),
        _gaps(brief, say, first),
        _calibration(brief, say, first),
    )
    blocks: list[Block] = [words, _forest(brief, say, first)]
    if count <= MOST_TABULATED:
        blocks.append(sizes_table(brief))
    return [Section("sites", "Differences between sites", blocks)]


def _forest(brief: Brief, say: Prose, subject: Subject) -> Figure:
    sites = groups_of(brief, SITE)
    drawn = sites if len(sites) <= MOST_DRAWN else []
    lines = [(site, SITE, site) for site in drawn] + [(POOLED[own], own, "") for own in POOLED]
    wanted = [own for own in COMPARED if subject.row(SUMMARY, own)]
    longest = min(max(len(label) for label, _, _ in lines), 2 * HALF_LABEL + 1)
    width = WIDTH_INCHES["double"] - LETTER_INCHES * longest
    if crowded := width / len(wanted) < NARROWEST_INCHES:  # long names leave no room for the AUC
        wanted.pop()
    room = max(NUMBERS_INCHES / (width / len(wanted) - GAP_INCHES - NUMBERS_INCHES), NUMBERS_SHARE)
    caption, parts = say("forest", subject=subject.phrase, drawn=bool(drawn), crowded=crowded), []
    for measure in wanted:  # each has a scale of its own
        points = [
            Point(label, row, summary=family is not SITE)
            for label, family, group in lines
            if (row := subject.row(family, measure, group))
            and row.method != TOO_FEW
            and (family is not PREDICTION or len(sites) > 2)
        ]
        parts.append(forest_figure("sites", caption, say("forest-alt"), points, room=room))

    def in_a_row() -> Any:
        first, *others = (own.plot() for own in parts)
        unnamed = p9.theme(axis_text_y=p9.element_blank(), axis_ticks_major_y=p9.element_blank())
        return reduce(or_, (own + unnamed for own in others), first)

    return replace(parts[0], plot=in_a_row)


def sizes_table(brief: Brief) -> Table:
    """Each site's cases and non-cases and, where there are risks, their calibration."""
    say, subject, sites = _prose(brief), leading(brief, SITE)[0], groups_of(brief, SITE)
    risks = subject.row(SITE, MEAN_RISK, sites[0]) is not None
    fitted, shown = (INTERCEPT, SLOPE) if risks else (), list[Row | None]()
    lines: list[list[Cell]] = []
    for site in sites:
        if not (sizes := subject.class_sizes(SITE, site)):
            lines.append([site, *[None] * (3 + risks + len(fitted))])
            continue
        shares = [subject.row(SITE, own, site) for own in (OBSERVED, MEAN_RISK)[: 1 + risks]]
        shown += (rows := [subject.row(SITE, own, site) for own in fitted])
        lines.append([site, *map(Number, sizes), *map(bare, shares), *map(cell, rows)])
    for family in POOLED if risks else ():
        if family is SUMMARY or len(sites) > 2:
            shown += (rows := [subject.row(family, own) for own in fitted])
            lines.append([POOLED[family], *[""] * 4, *map(cell, rows)])
    header = ["Site", "Cases", "Non-cases", "Cases, %"]
    header += ["Predicted, %", "Intercept", "Slope"] if risks else []
    note = say("table-note", risks=risks, fewest=FEWEST_FOR_SLOPE)
    caption = say("table", subject=subject.phrase, risks=risks)
    return Table("sites", caption, header, lines, notes=[note, *reasons(shown)])


TOPIC = Topic(
    finding=_finding, statistics=lambda brief: [_prose(brief)("methods")], sections=_sections
).only_if(lambda brief: brief.cohort.sites is not None)
