"""Co-training as a diagram, with this study's counts. After Figure 3 of Cao (2011)."""

from dataclasses import replace

from vestibstats.render.document import Figure
from vestibstats.report.brief import Brief
from vestibstats.report.figures.boxes import (
    GAP,
    SHADED,
    WIDTH,
    Box,
    box_figure,
    down,
    levelled,
    tally,
)
from vestibstats.report.prose import Prose, counted
from vestibstats.results import quantities
from vestibstats.results.calls import PSEUDO_LABEL
from vestibstats.results.keys import Family, Patients

LEFT, MAIN_WIDTH, SIDE_LEFT = 0.3, 3.7, 4.45


def figure(brief: Brief, say: Prose) -> Figure:
    cohort, hidden = brief.cohort, brief.count(quantities.HIDDEN)

    def row(top: float, main: list[str], side: list[str]) -> list[Box]:
        """Each is a title and its lines."""
        left = Box(LEFT, top, MAIN_WIDTH, main[0], main[1:])
        return levelled([left, Box(SIDE_LEFT, top, WIDTH - SIDE_LEFT, side[0], side[1:])])

    known, unknown = (brief.count(own) for own in (Patients.LABELLED, Patients.UNLABELLED))
    outcomes = {
        quantities.LABELLED_POSITIVE: cohort.positive,
        quantities.LABELLED_NEGATIVE: cohort.negative,
    }
    given = [
        tally(name, own.k)
        for measure, name in outcomes.items()
        if (own := brief.estimates.get(Family.PSEUDO_LABELS, PSEUDO_LABEL, measure))
    ]
    of_whom = [tally("Label hidden on purpose", hidden)] if hidden else []
    labelled, unlabelled = row(
        0,
        ["With a label", counted(known - hidden, brief.noun)],
        ["Without a label", counted(unknown + hidden, brief.noun), *of_whom],
    )
    run1, labels = row(
        labelled.bottom + GAP,
        ["1. Train run1", f"One classifier for each test, on the {brief.noun}s who took it"],
        ["2. Give pseudo-labels", *(given or ["Nobody to label"])],
    )
    again = f"The same, adding the pseudo-labelled {brief.noun}s" if given else "The same as run1"
    run2 = Box(LEFT, run1.bottom + GAP, MAIN_WIDTH, "3. Train run2", [again])
    vote, held_out = row(
        run2.bottom + GAP,
        ["4. Classify", "By the vote of the tests that were taken"],
        ["Held out", f"1 fold of {brief.study.folds}, unseen in steps 1 to 3"],
    )
    arrows = [
        down(labelled, run1),
        down(unlabelled, labels),
        [(run1.right, run1.middle), (labels.left, run1.middle)],
        [(LEFT, labelled.middle), (0, labelled.middle), (0, run2.middle), (LEFT, run2.middle)],
        [(labels.centre, labels.bottom), (labels.centre, run2.middle), (run2.right, run2.middle)],
        down(run2, vote),
        [(held_out.left, vote.middle), (vote.right, vote.middle)],
    ]
    patients = [replace(box, fill=SHADED) for box in (labelled, unlabelled, held_out)]
    boxes = [*patients, run1, labels, run2, vote]
    return box_figure("method", say("steps"), say("steps-alt"), boxes, arrows)
