"""The STARD flow diagram: from the rows read to the primary result against the reference."""

from dataclasses import dataclass, replace
from functools import partial

from vestibstats.render.document import Figure
from vestibstats.report.brief import Brief
from vestibstats.report.figures.boxes import (
    GAP,
    SHADED,
    WIDTH,
    Box,
    Point,
    box_figure,
    down,
    levelled,
    tally,
)
from vestibstats.report.prose import counted
from vestibstats.results import markers, measures, quantities
from vestibstats.results.keys import Family, Patients
from vestibstats.study.options import OVERALL
from vestibstats.units import COUNT

TRUNK_WIDTH = 2.7
SIDE_LEFT = 5.15
SEPARATOR = ";  "


@dataclass(frozen=True)
class Step:
    """Some patients, who either leave or pass on to the next steps."""

    title: str
    count: int
    details: tuple[str, ...] = ()
    leaving: "Step | None" = None
    onward: tuple["Step", ...] = ()
    people: int = 0  # the patients to whom these rows belong, where one may have several
    noun: str = "patient"

    @property
    def heading(self) -> str:
        if self.people:
            rows, people = counted(self.count, self.noun), counted(self.people, "patient")
            return f"{self.title} ({rows} of {people})"
        return f"{self.title} (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{COUNT(self.count)})"


def steps(brief: Brief) -> list[Step]:
    """The trunk of the diagram, from top to bottom. The last step branches by result and class."""
    cohort, reference = brief.cohort, brief.prose("patients")("reference")
    find = partial(brief.estimates.get, model=brief.primary, test=brief.study.primary_test)
    cases, others = brief.count(Patients.POSITIVE), brief.count(Patients.NEGATIVE)

    def counts(family: Family, *wanted: measures.Measure) -> list[int]:
        return [int(row.estimate) for own in wanted if (row := find(family, measure=own))]

    def by_class(positive: int, negative: int) -> tuple[str, ...]:
        return (
            SEPARATOR.join([tally(cohort.positive, positive), tally(cohort.negative, negative)]),
        )

    def branch(title: str, *leaves: Step) -> Step:
        return Step(title, sum(leaf.count for leaf in leaves), onward=leaves)

    reasons = tuple(tally(reason, size) for reason, size in cohort.excluded.items() if size)
    excluded = Step("Excluded", brief.count(quantities.EXCLUDED), reasons)
    unlabelled = Step(f"No {reference}", brief.count(Patients.UNLABELLED))
    if cells := counts(Family.ACCURACY, measures.TP, measures.FP, measures.FN, measures.TN):
        tp, fp, fn, tn = cells
        ill, well = tp + fn, fp + tn
        results = (
            branch("Positive result", Step("True positive", tp), Step("False positive", fp)),
            branch("Negative result", Step("False negative", fn), Step("True negative", tn)),
        )
    else:  # a marker without a cut-off
        ill, well = counts(Family.MARKER, markers.CASES, markers.NON_CASES)
        results = (Step("Cases", ill), Step("Non-cases", well))
    lacking, details = cases + others - ill - well, by_class(cases - ill, others - well)
    one_of_several = len(cohort.tests) > 1 and brief.study.primary_test != OVERALL
    untested = Step("Lacked this result" if one_of_several else "No test result", lacking, details)
    if unclear := find(Family.INDETERMINATE, measure=markers.INDETERMINATE):
        causes = [
            tally("Indeterminate", int(unclear.k)),
            tally("not done", lacking - int(unclear.k)),
        ]
        untested = Step("No usable result", lacking, (SEPARATOR.join(causes), *details))
    everyone = "Included" if brief.people() else "Patients"
    trunk = [
        Step("Records", brief.count(quantities.ROWS_READ), leaving=excluded),
        Step(everyone, brief.count(quantities.PATIENTS), leaving=unlabelled, people=brief.people()),
        Step(
            f"With a known {reference}",
            cases + others,
            by_class(cases, others),
            untested,
            people=brief.people(Patients.LABELLED),
        ),
    ]
    judged = find(Family.FLOW, measure=quantities.DISTINCT)
    analysed = Step("Analysed", ill + well, by_class(ill, well), onward=results)
    # A step that nobody leaves would repeat the next one's number.
    trunk = [step for step in trunk if step.leaving and step.leaving.count]
    trunk.append(replace(analysed, people=int(judged.estimate) if judged else 0))
    return [replace(step, noun=brief.noun) for step in trunk]


def figure(brief: Brief) -> Figure:
    trunk = steps(brief)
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
            highest = exits[-1].bottom + GAP / 3 if exits else 0
            level = max(highest, box.bottom + GAP / 2 - side.height / 2)
            exits.append(side := replace(side, top=level, fill=SHADED))
            arrows.append([(box.centre, side.middle), (side.left, side.middle)])
            top = side.middle + GAP * 0.7

    parents = [(trunk[-1], boxes[-1])]
    for width in (TRUNK_WIDTH, WIDTH / 4 - 0.04):
        if not (children := [(child, box) for step, box in parents for child in step.onward]):
            break
        top = max(box.bottom for box in boxes + exits) + GAP
        pitch = WIDTH / len(children)
        lefts = [(place + 0.5) * pitch - width / 2 for place in range(len(children))]
        row = levelled(
            [
                _box(child, left, top, width)
                for (child, _), left in zip(children, lefts, strict=True)
            ]
        )
        arrows += [down(parent, box) for (_, parent), box in zip(children, row, strict=True)]
        boxes += row
        parents = [(child, box) for (child, _), box in zip(children, row, strict=True)]
    repeated = brief.estimates.select(Family.METHOD, test=brief.study.primary_test)
    caption = brief.prose("patients")("flow", repeats=brief.analysis.repeats if repeated else 1)
    return box_figure("flow", caption, _alt(trunk), boxes + exits, arrows)


def _box(step: Step, left: float, top: float, width: float) -> Box:
    return Box(left, top, width, step.heading, step.details)


def _alt(trunk: list[Step]) -> str:
    stages = [s.heading + (f", less {s.leaving.heading}" if s.leaving else "") for s in trunk]
    cells = [leaf.heading for result in trunk[-1].onward for leaf in result.onward or [result]]
    return f"Flow diagram: {'; '.join(stages)}; of whom {', '.join(cells)}."
