"""The measures of every model that the report's own table has no room for."""

from collections.abc import Sequence

from vestibstats.render.cells import Cell
from vestibstats.render.document import Block, Figure, Section, Table
from vestibstats.report.brief import Brief, Topic
from vestibstats.report.cells import cell, heading, reasons, run_once
from vestibstats.report.figures import theme
from vestibstats.report.figures.curves import Line, calibration_plot
from vestibstats.report.figures.forest import Point, forest_figure
from vestibstats.report.supplement.parts import co_trained, models_by_test, prose, quoted, section
from vestibstats.report.topics import accuracy, performance
from vestibstats.results import calls, measures
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Curves
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, F2, RATES, Measure

COUNTS = (measures.TP, measures.FN, measures.FP, measures.TN)
RATIOS = (measures.LR_POSITIVE, measures.LR_NEGATIVE)


def _further_models(brief: Brief) -> list[str]:
    """Those that differ from every model in the report's table."""
    papers = (calls.PAPER_RUN1, *(calls.PAPER_READINGS if co_trained(brief) else ()))
    return [model for model in brief.models if model in (*papers, *brief.untuned)]


def _table(
    brief: Brief, name: str, models: list[str], columns: Sequence[Measure], family: Family | None
) -> Table | None:
    """From one family of estimates, or else from those that the report quotes."""

    def find(model: str, measure: Measure) -> Row | None:
        return (
            brief.estimates.get(family, model, measure) if family else quoted(brief, model, measure)
        )

    found = {model: [find(model, measure) for measure in columns] for model in models}
    lines: list[list[Cell]] = [
        [brief.name(model), *map(cell, rows)] for model, rows in found.items() if any(rows)
    ]
    say = prose(brief, "models", prevalence=brief.prevalence, explain_f2=F2 in columns)
    notes: list[str] = [say(f"{name}-note"), *([] if family else run_once(brief, models))]
    notes += reasons(row for rows in found.values() for row in rows)
    header = ["Model", *map(heading, columns)]
    return Table(name, say(name), header, lines, notes=notes) if lines else None


def _sections(brief: Brief) -> list[Section]:
    shown, further = accuracy.shown_models(brief), _further_models(brief)
    in_report, left = (F2, AUC) if accuracy.yardstick(brief) == F2 else (AUC, F2)
    overall = (*measures.AT_PREVALENCE, measures.YOUDEN, left)
    return section(
        "measures",
        "Further measures of accuracy",
        _table(brief, "overall", shown + further, overall, None),
        _table(brief, "other-models", further, (*RATES, in_report), None),
        _table(brief, "two-by-two", shown + further, (*COUNTS, *RATIOS), Family.ACCURACY),
        _table(brief, "calibration", shown, measures.CALIBRATION, Family.CALIBRATION),
    )


def _extras(brief: Brief) -> list[Block]:
    say, found = prose(brief, "models"), list[Block]()
    if not models_by_test(brief):
        points = [
            Point(brief.name(model), brief.row(model, measure))
            for model in accuracy.shown_models(brief)
            for measure in RATES
        ]
        found.append(forest_figure("accuracy", say("forest"), say("forest-alt"), points))
    risks = [own for own in brief.analysis.every(Curves) if own.calibration is not None]
    if risks and not performance.gives_risks(brief):
        line = Line(brief.name(risks[0].model), theme.colour_of(risks[0].model), risks[0])
        words = brief.prose("performance")
        caption = words("calibration", primary=brief.phrase(risks[0].model))
        alt = words("calibration-alt")
        found.append(Figure("calibration", caption, alt, lambda: calibration_plot(line), "single"))
    return found


TOPIC = Topic(sections=_sections, extras=_extras).only_if(lambda brief: brief.study.kind.learns)
