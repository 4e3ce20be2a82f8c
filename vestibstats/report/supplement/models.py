"""The measures of every model that the report's own table has no room for."""

from collections.abc import Sequence

from vestibstats.render.document import Figure, Table
from vestibstats.report.brief import Brief
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import Line
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.supplement.parts import TWO_BY_TWO, measures_table, models_by_test
from vestibstats.report.tables import run_once
from vestibstats.report.topic import Topic, section
from vestibstats.report.topics import accuracy, performance
from vestibstats.report.topics.subjects import Subject
from vestibstats.results import calls, measures
from vestibstats.results.exhibits import Curves
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, F2, RATES, Measure


def _further_models(brief: Brief) -> list[str]:
    """Those that differ from every model in the report's table."""
    papers = (calls.PAPER_RUN1, *(calls.PAPER_READINGS if brief.co_trained else ()))
    return [model for model in brief.models if model in (*papers, *brief.untuned)]


def _table(
    brief: Brief, name: str, models: list[str], columns: Sequence[Measure], family: Family | None
) -> Table | None:
    say = brief.prose("supplement/models", explain_f2=F2 in columns)
    subjects, notes = [Subject(brief, own) for own in models], run_once(brief, models)
    return measures_table(say, name, "Model", subjects, columns, family, [] if family else notes)


def topic(brief: Brief) -> Topic:
    shown, further = accuracy.shown_models(brief), _further_models(brief)
    in_report, left = (F2, AUC) if accuracy.yardstick(brief) == F2 else (AUC, F2)
    overall = (*measures.AT_PREVALENCE, measures.YOUDEN, left)
    tables = (
        _table(brief, "overall", shown + further, overall, None),
        _table(brief, "other-models", further, (*RATES, in_report), None),
        _table(brief, "two-by-two", shown + further, TWO_BY_TWO, Family.ACCURACY),
        _table(brief, "calibration", shown, measures.CALIBRATION, Family.CALIBRATION),
    )
    details = section("measures", "Further measures of accuracy", *tables)
    return Topic(sections=[details], extras=_extras(brief, shown))


def _extras(brief: Brief, shown: list[str]) -> list[Figure]:
    say, found = brief.prose("supplement/models"), []
    if not models_by_test(brief):
        points = [Point(brief.name(own), brief.row(own, rate)) for own in shown for rate in RATES]
        found.append(forest_figure("accuracy", say("forest"), say("forest-alt"), points))
    risks = [own for own in brief.analysis.every(Curves) if own.calibration is not None]
    if risks and not performance.gives_risks(brief):
        model = risks[0].model
        line = Line(brief.name(model), theme.colour_of(model), risks[0])
        found.append(
            performance.calibration_figure(brief, "calibration", line, brief.phrase(model))
        )
    return found
