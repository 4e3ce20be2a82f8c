"""Each site in turn left out of training: a forest plot, the average site and a new one."""

from collections.abc import Sized
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import plotnine as p9

from vestibstats.render.cells import Number
from vestibstats.render.document import WIDTH_INCHES, Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, cell
from vestibstats.report.figures.forest import HALF_LABEL, NUMBERS_SHARE, Point, forest_figure
from vestibstats.report.prose import Prose, joined
from vestibstats.report.tables import Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.subjects import COMPARED, Subject, figures, groups_of, leading
from vestibstats.results.estimates import TOO_FEW, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import INTERCEPT, MEAN_RISK, OBSERVED, SLOPE
from vestibstats.results.quantities import FEWEST_FOR_SLOPE

SITE, SUMMARY, PREDICTION = Family.SITE, Family.SITE_SUMMARY, Family.SITE_PREDICTION
MOST_TABULATED = 10  # with more sites, their calibration is in the supplement
MOST_DRAWN = 40  # and with more than this, their accuracy too
# In the forest plot: a letter of a name, the gap between panels, their numbers, and a whole panel.
LETTER_INCHES, GAP_INCHES, NUMBERS_INCHES, NARROWEST_INCHES = 0.065, 0.2, 1.22, 2.0


def pooled(sites: Sized) -> dict[Family, str]:
    """The lines below the sites' own. Two sites are too few to predict a new one from."""
    return {SUMMARY: "Average site", **({PREDICTION: "A new site"} if len(sites) > 2 else {})}


def _summary(say: Prose, passage: str, subject: Subject, averages: list[Row]) -> str:
    predicted = [row for row in subject.rows(PREDICTION) if row.conf_low <= row.conf_high]
    ranges, found = [say("range", row=row) for row in predicted], figures(subject.brief, averages)
    return say(passage, subject=subject.phrase, figures=found, ranges=ranges)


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


def _forest(brief: Brief, say: Prose, subject: Subject) -> Figure:
    sites = groups_of(brief, SITE)
    drawn = sites if len(sites) <= MOST_DRAWN else []
    lines = [(site, SITE, site) for site in drawn]
    lines += [(label, family, "") for family, label in pooled(sites).items()]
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
            if (row := subject.row(family, measure, group)) and row.method != TOO_FEW
        ]
        parts.append(forest_figure("sites", caption, say("forest-alt"), points, room=room))

    def in_a_row() -> Any:
        first, *others = (own.plot() for own in parts)
        unnamed = p9.theme(axis_text_y=p9.element_blank(), axis_ticks_major_y=p9.element_blank())
        return reduce(or_, (own + unnamed for own in others), first)

    return replace(parts[0], plot=in_a_row)


def sizes_table(brief: Brief) -> Table | None:
    """Each site's cases and non-cases and, where there are risks, their calibration."""
    subject, sites = leading(brief, SITE)[0], groups_of(brief, SITE)
    risks = subject.row(SITE, MEAN_RISK, sites[0]) is not None
    shares, fitted = ((OBSERVED, MEAN_RISK), (INTERCEPT, SLOPE)) if risks else ((OBSERVED,), ())
    header = ["Site", "Cases", "Non-cases", "Cases, %"]
    header += ["Predicted, %", "Intercept", "Slope"] if risks else []

    def line(site: str) -> Line:
        if not (sizes := subject.class_sizes(SITE, site)):
            return [site, *[None] * (len(header) - 1)]
        cells = [bare(subject.row(SITE, own, site)) for own in shares]
        cells += [cell(subject.row(SITE, own, site)) for own in fitted]
        return [site, *map(Number, sizes), *cells]

    lines = list(map(line, sites))
    for family, label in pooled(sites).items() if risks else ():
        lines.append([label, *[""] * 4, *(cell(subject.row(family, own)) for own in fitted)])
    say = brief.prose("sites", subject=subject.phrase, risks=risks, fewest=FEWEST_FOR_SLOPE)
    return table(say, "sites", header, lines, explain=True)


def topic(brief: Brief) -> Topic:
    if brief.cohort.sites is None:
        return Topic()
    subjects, count = leading(brief, SITE), len(groups_of(brief, SITE))
    say = brief.prose("sites", count=count)
    first, averages = subjects[0], subjects[0].rows(SUMMARY)
    summaries = [
        _summary(say, "summary" if own.rows(SUMMARY) else "no-summary", own, own.rows(SUMMARY))
        for own in subjects
    ]
    gaps, calibration = _gaps(brief, say, first), _calibration(brief, say, first)
    blocks = (
        joined(say("opening"), *summaries, gaps, calibration),
        _forest(brief, say, first),
        sizes_table(brief) if count <= MOST_TABULATED else None,
    )
    return Topic(
        finding=_summary(say, "finding", first, averages[-1:]) if averages else "",
        statistics=[say("methods")],
        sections=[section("sites", "Differences between sites", *blocks)],
    )
