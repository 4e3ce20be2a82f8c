"""An external cohort's ROC, calibration and decision curves, in one row."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import cycle
from operator import or_
from typing import Any

import plotnine as p9

from vestibstats.render.document import Figure
from vestibstats.report.brief import Brief
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import Line, calibration_plot, decision_plot, roc_plot
from vestibstats.report.prose import joined
from vestibstats.report.topics.performance import PANEL_HEIGHT_INCHES
from vestibstats.report.topics.subjects import Subject, leading, subjects
from vestibstats.results.calls import BEST_TEST, LOGISTIC
from vestibstats.results.exhibits import Curves
from vestibstats.results.keys import Family
from vestibstats.results.measures import SENSITIVITY, SPECIFICITY
from vestibstats.study.options import OVERALL

BASELINES = (LOGISTIC, BEST_TEST)


def curves_of(subject: Subject, cohort: str) -> Curves | None:
    wanted = subject.model, subject.test, cohort
    found = subject.brief.analysis.every(Curves)
    return next((own for own in found if (own.model, own.test, own.group) == wanted), None)


def figures(brief: Brief, cohorts: Sequence[str]) -> list[Figure]:
    """None for a cohort with one class, or where no result has a score."""
    return [own for cohort in cohorts if (own := _figure(brief, cohort))]


def _lines(brief: Brief, cohort: str) -> dict[Subject, Line]:
    judged = subjects(brief, Family.EXTERNAL)
    baselines = [own for model in BASELINES for own in judged if own.model == model]
    drawn, lines = dict.fromkeys([*leading(brief, Family.EXTERNAL), *baselines]), {}
    for subject, colour in zip(drawn, cycle(theme.COLOURS), strict=False):
        if curves := curves_of(subject, cohort):
            x, y = (subject.row(Family.EXTERNAL, own, cohort) for own in (SPECIFICITY, SENSITIVITY))
            point = (x.estimate, y.estimate) if x and y else None
            colour = theme.colour_of(subject.model) if subject.test == OVERALL else colour
            lines[subject] = Line(subject.name, colour, curves, point)
    return lines


def _figure(brief: Brief, cohort: str) -> Figure | None:
    if not (by_subject := _lines(brief, cohort)):
        return None
    say, lines = brief.prose("external"), list(by_subject.values())
    subject, first = next(iter(by_subject.items()))
    plots: dict[str, Callable[[], Any]] = {say("roc"): lambda: roc_plot(lines)}
    if first.curves.calibration is not None:
        plots[say("calibration-panel", subject=subject.phrase)] = lambda: calibration_plot(first)
    if deciding := [own for own in lines if own.curves.decision["net_benefit"].notna().all()]:
        hidden = p9.theme(legend_position="none") if len(deciding) == len(lines) else None
        plots[say("decision")] = lambda: decision_plot(deciding) + hidden
    letters = dict(zip(plots, "ABC", strict=False))

    def panel() -> Any:
        return reduce(or_, (plot() + p9.labs(title=letters[own]) for own, plot in plots.items()))

    caption = joined(say("panel", name=cohort), *(f"**{letters[own]}:** {own}" for own in plots))
    number = list(brief.cohort.external).index(cohort) + 1
    name = "external" if number == 1 else f"external-{number}"
    return Figure(
        name,
        caption,
        say("alt"),
        panel,
        "double" if len(plots) > 1 else "single",
        PANEL_HEIGHT_INCHES,
    )
