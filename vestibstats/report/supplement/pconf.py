"""The PConf models in detail: their optimism, their variables, a paper's claims and its plots."""

from collections.abc import Sequence
from functools import partial

from vestibstats import units
from vestibstats.render.cells import Cell, Group, Number
from vestibstats.render.document import Block, Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.cells import bare, fraction, heading, size
from vestibstats.report.figures.charts import contribution_bars
from vestibstats.report.figures.scatter import Axis, scatter_plot
from vestibstats.report.prose import Prose, joined
from vestibstats.report.tables import Header, Line, table
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics.pconf import prose
from vestibstats.results import quantities
from vestibstats.results.calls import EXTENDED, PCONF
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import (
    Components,
    ConfidenceScatter,
    PConfChoices,
    Points,
    Scatter,
)
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, F2, RATES, TP, WEIGHTED_F2, Measure

MOST_CANDIDATES, MOST_DRAWN = 20, 8
ROUNDING = 0.005  # of a published F2
OWN_SEARCH = (Family.APPARENT, Family.ACCURACY)
CLAIMED = {
    "With its own search for variables": OWN_SEARCH,
    "Held to the published variables": (
        Family.PUBLISHED_FEATURES_APPARENT,
        Family.PUBLISHED_FEATURES,
    ),
    "The same, at the threshold that finds as many cases": (Family.PUBLISHED_MATCHED,),
}


def topic(brief: Brief) -> Topic:
    if PCONF not in brief.models:
        return Topic()
    say = prose(brief, "supplement/pconf")
    sections = [
        section("apparent", say("apparent-title"), _apparent(brief, say)),
        section("features", say("features-title"), _selection(brief, say), _drivers(brief, say)),
        section("claims", "Published claims", *_claims(brief, say)),
        section("exploratory", say("plots-title"), *_plots(brief, say)),
    ]
    return Topic(sections=sections, extras=[_drivers_table(brief, say)])


def _apparent(brief: Brief, say: Prose) -> Table | None:
    columns, find = (*RATES, AUC, F2), partial(brief.estimates.get, Family.APPARENT)
    lines: list[Line] = [
        [
            brief.name(model),
            *(bare(find(model, own)) for own in columns),
            bare(brief.row(model, F2)),
        ]
        for model in brief.models
        if find(model, F2)
    ]
    header: Header = ["Model", ("Apparent", list(map(heading, columns))), "Held-out F2"]
    return table(say, "apparent", header, lines)


def _selection(brief: Brief, say: Prose) -> Table | None:
    (choices,), claims = brief.analysis.every(PConfChoices), brief.study.pconf.claims
    marked = {"Whole cohort": choices.features}
    marked |= {"Published": claims.features} if claims and claims.features else {}
    rows = brief.estimates.select(Family.SELECTION, model=PCONF, measure=quantities.CHOSEN)
    lines: list[Line] = [
        [brief.cohort.label(row.key.test), fraction(row)]
        + ["yes" if row.key.test in own else "no" for own in marked.values()]
        for at, row in enumerate(rows)
        if at < MOST_CANDIDATES or any(row.key.test in own for own in marked.values())
    ]
    header, cut = ["Variable", "Training sets", *marked], len(rows) - len(lines)
    return table(say, "selection", header, lines, exhaustive=choices.exhaustive, cut=cut)


def _by_value(brief: Brief) -> dict[str, list[Row]]:
    """By the variable's label, the strongest first."""
    find = brief.estimates.select
    return {
        brief.cohort.label(row.key.test): find(Family.DRIVERS_BY_VALUE, test=row.key.test)
        for row in find(Family.DRIVERS)
    }


def _drivers(brief: Brief, say: Prose) -> Figure | None:
    groups = [
        {f"{name}: {row.key.level}": row for row in rows}
        for name, rows in _by_value(brief).items()
        if rows
    ][:MOST_DRAWN]
    # In a tiny cohort no value has enough patients to be shown, so each variable has one bar.
    sizes = brief.estimates.select(Family.DRIVERS)[:MOST_DRAWN]
    caption = say("drivers" if groups else "sizes")
    groups = groups or [{brief.cohort.label(row.key.test): row} for row in sizes]
    height = 0.6 + 0.135 * sum(len(group) + 0.6 for group in groups)
    plot = partial(contribution_bars, groups)
    return (
        Figure("drivers", caption, say("drivers-alt"), plot, "middle", height) if groups else None
    )


def _claims(brief: Brief, say: Prose) -> list[Block | None]:
    if not (claims := brief.study.pconf.claims):
        return []
    find, found = brief.estimates.get, claims.true_positives

    def line(
        label: str, claim: float | None, model: str, measure: Measure, families: Sequence[Family]
    ) -> list[Cell]:
        ours = [bare(find(family, model, measure)) for family in families]
        published = None if claim is None else Number(claim, units.STATED)
        return [label, published, *ours, *[None] * (len(OWN_SEARCH) - len(ours))]

    published = {TP: found.get(PCONF), F2: None, WEIGHTED_F2: None}
    body: list[Group] = [
        Group(name, [line(own.label, claim, PCONF, own, of) for own, claim in published.items()])
        for name, of in CLAIMED.items()
        if find(of[0], PCONF, TP)
    ]
    if claims.f2 is not None:
        stated = line("F2, of a kind not stated", claims.f2, PCONF, F2, ())
        body[0] = Group(body[0].heading, [*body[0].rows, stated])
    others = [
        line(brief.name(own), found[own], own, TP, OWN_SEARCH) for own in found if own != PCONF
    ]
    body += [Group("True positives of other models", others)] if others else []
    ceiling = find(Family.CLAIMS, PCONF, quantities.F2_CEILING)
    words = say(
        "claimed",
        claims=claims,
        features=list(map(brief.cohort.label, claims.features)),
        same=find(Family.SELECTION, PCONF, quantities.SAME_AS_PUBLISHED),
        ceiling=ceiling if ceiling and (claims.f2 or 0) > ceiling.estimate + ROUNDING else None,
        count=found.get(PCONF),
    )
    header: Header = ["Result", "Published", ("This study", ["Apparent", "Held out"])]
    return [words, table(say, "claims", header, body, claims=claims)]


def _plots(brief: Brief, say: Prose) -> list[Figure]:
    analysis, label = brief.analysis, brief.cohort.label
    views: list[tuple[str, str, Points, Axis, Axis]] = []
    for components in analysis.every(Components):
        x, y = (
            Axis(f"Component {number} ({row.unit.in_words(row.estimate)})")
            for number, row in enumerate(brief.estimates.select(Family.PCA), start=1)
        )
        views.append(("pca", "pca", components.points, x, y))
    for number, pair in enumerate(analysis.every(Scatter), start=1):
        x, y = Axis(label(pair.x_column)), Axis(label(pair.y_column))
        views.append((f"pair-{number}", "pair", pair.points, x, y))
    threshold = brief.estimates.get(Family.FITTED, PCONF, quantities.THRESHOLD)
    for number, own in enumerate(analysis.every(ConfidenceScatter), start=1):
        x = Axis("Positive confidence", threshold.estimate if threshold else None)
        views.append((f"confidence-{number}", "confidence", own.points, x, Axis(label(own.column))))
    pooled = brief.prose("supplement/patients")("pooled-ends")
    return [
        Figure(
            name,
            joined(say(passage, x=x, y=y, drawn=len(points.patients)), pooled),
            say("plot-alt"),
            partial(scatter_plot, points, x, y, brief.class_names),
            "middle",
            2.3,
        )
        for name, passage, points, x, y in views
        if points.patients
    ]


def _drivers_table(brief: Brief, say: Prose) -> Table | None:
    body = [
        Group(name, [[row.key.level, size(row), bare(row)] for row in rows])
        for name, rows in _by_value(brief).items()
        if rows
    ]
    baseline = brief.estimates.one(Family.FITTED, EXTENDED, quantities.BASELINE)
    header = ["Value", "n", "Mean contribution"]
    return table(say, "drivers", header, body, passage="drivers-table", baseline=baseline)
