"""The STARD flow diagram: from the rows read to the index call against the reference standard."""

from dataclasses import dataclass, replace

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Figure, text
from vestibstats.report import numbers
from vestibstats.report.boxes import (
    GAP,
    SHADED,
    TINTED,
    WIDTH,
    Box,
    Point,
    box_figure,
    down,
    levelled,
    tally,
)
from vestibstats.report.models import flow_count, primary_model, primary_row, vote_rule
from vestibstats.report.sections.pconf_names import NAMES

TRUNK_WIDTH = 2.5
SIDE_LEFT = 5.1


@dataclass(frozen=True)
class Step:
    """Some patients, who either leave or pass on to the next steps."""

    title: str
    count: int
    details: tuple[str, ...] = ()
    leaving: "Step | None" = None
    onward: tuple["Step", ...] = ()


def steps(analysis: Analysis) -> list[Step]:
    """The trunk of the diagram, from top to bottom. The last step branches by call and class."""
    cohort, called = analysis.cohort, _called(analysis)

    def count(measure: str) -> int:
        return flow_count(analysis, measure)

    reasons = tuple(tally(reason, size) for reason, size in cohort.excluded.items() if size)
    classes = (tally(cohort.positive, count("positive")), tally(cohort.negative, count("negative")))
    hidden = _aside(count("hidden"), "hidden from training")
    untested = _aside(count("no_test_unlabelled"), "with no test")
    unlabelled = Step("No reference standard", count("unlabelled"), untested)
    trunk = [
        Step("Rows read", count("rows_read"), (), Step("Excluded", count("excluded"), reasons)),
        Step("Patients", count("patients"), (), unlabelled),
        Step("With a reference standard", count("labelled"), hidden + classes, _no_call(analysis)),
        called,
    ]
    trunk = [s if s.leaving and s.leaving.count else replace(s, leaving=None) for s in trunk]
    return trunk if count("excluded") else trunk[1:]


def _cell(analysis: Analysis, measure: str) -> int:
    return int(primary_row(analysis, measure).estimate)


def _called(analysis: Analysis) -> Step:
    positive, negative = analysis.cohort.positive, analysis.cohort.negative
    branches = []
    for call, cells in {
        "positive": (("tp", "True positive", positive), ("fp", "False positive", negative)),
        "negative": (("fn", "False negative", positive), ("tn", "True negative", negative)),
    }.items():
        leaves = tuple(
            Step(title, _cell(analysis, measure), (f"Reference: {truth}",))
            for measure, title, truth in cells
        )
        total = sum(leaf.count for leaf in leaves)
        branches.append(Step(f"Index call {call}", total, onward=leaves))
    return Step("With an index call", sum(step.count for step in branches), onward=tuple(branches))


def _no_call(analysis: Analysis) -> Step:
    cohort = analysis.cohort
    positive = flow_count(analysis, "positive") - _cell(analysis, "tp") - _cell(analysis, "fn")
    negative = flow_count(analysis, "negative") - _cell(analysis, "fp") - _cell(analysis, "tn")
    untested = sum(flow_count(analysis, f"no_test_{name}") for name in ("positive", "negative"))
    classes = (tally(cohort.positive, positive), tally(cohort.negative, negative))
    if positive + negative == untested:
        return Step("No test, so no index call", untested, classes)
    # The others took only tests whose classifier could not be fitted in their fold.
    return Step("No index call", positive + negative, _aside(untested, "with no test") + classes)


def _aside(count: int, words: str) -> tuple[str, ...]:
    return (f"({numbers.count(count)} {words})",) if count else ()


def figure(analysis: Analysis) -> Figure:
    trunk = steps(analysis)
    boxes: list[Box] = []
    exits: list[Box] = []
    arrows: list[list[Point]] = []
    top = 0.0
    for step in trunk:
        box = _box(step, (WIDTH - TRUNK_WIDTH) / 2, top, TRUNK_WIDTH)
        arrows += [down(above, box) for above in boxes[-1:]]
        boxes.append(box)
        top = box.bottom + GAP
        if step.leaving:
            side = _box(step.leaving, SIDE_LEFT, 0, WIDTH - SIDE_LEFT)
            # An exit is level with the gap that it leaves from, which grows to clear the last one.
            highest = exits[-1].bottom + GAP / 2 if exits else 0
            level = max(highest, box.bottom + GAP * 0.6 - side.height / 2)
            exits.append(side := replace(side, top=level, fill=SHADED))
            arrows.append([(box.centre, side.middle), (side.left, side.middle)])
            top = side.middle + GAP * 0.8

    parents = [(trunk[-1], boxes[-1])]
    for width in (TRUNK_WIDTH, WIDTH / 4 - 0.12):
        children = [(child, box) for step, box in parents for child in step.onward]
        top = max(box.bottom for box in boxes + exits) + GAP * 1.2
        pitch = WIDTH / len(children)
        row = levelled(
            [
                _box(child, (place + 0.5) * pitch - width / 2, top, width)
                for place, (child, _) in enumerate(children)
            ]
        )
        arrows += [down(parent, box) for (_, parent), box in zip(children, row, strict=True)]
        boxes += row
        parents = [(child, box) for (child, _), box in zip(children, row, strict=True)]
    return box_figure("flow", _caption(analysis), _alt(trunk), boxes + exits, arrows)


def _box(step: Step, left: float, top: float, width: float) -> Box:
    box = Box(left, top, width, step.title, (f"n = {numbers.count(step.count)}", *step.details))
    return replace(box, fill=TINTED) if step.title.startswith("True") else box


def _caption(analysis: Analysis) -> str:
    study = analysis.cohort.study
    if study.model != "given":
        model = primary_model(analysis)
        index = f"the overall out-of-fold call of {NAMES.get(model, model)}"
    elif len(analysis.cohort.tests) == 1:
        index = f"that of {text(next(iter(analysis.cohort.tests)))}"
    else:
        index = f"the vote of the tests: {vote_rule(analysis)}"
    return f"Flow of patients through the study. The index call is {index}."


def _alt(trunk: list[Step]) -> str:
    def said(step: Step) -> str:
        return f"{step.title.lower()} {numbers.count(step.count)}"

    stages = [said(s) + (f", less {said(s.leaving)}" if s.leaving else "") for s in trunk]
    cells = [said(leaf) for call in trunk[-1].onward for leaf in call.onward]
    return f"Flow diagram: {'; '.join(stages)}; of whom {', '.join(cells)}."
