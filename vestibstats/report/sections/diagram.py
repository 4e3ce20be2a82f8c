"""Co-training as a diagram, with this study's options and counts. After Figure 3 of Cao (2011)."""

from dataclasses import replace

from vestibstats.analysis.findings import Analysis
from vestibstats.render.document import Figure
from vestibstats.report import numbers
from vestibstats.report.boxes import (
    GAP,
    PADDING,
    SHADED,
    TINTED,
    WIDTH,
    Box,
    box_figure,
    down,
    levelled,
    tally,
)
from vestibstats.report.models import flow_count, vote_rule
from vestibstats.report.theme import shortened
from vestibstats.study.options import OVERALL

LEARNERS = {
    "c45": "C4.5 tree",
    "logistic": "logistic regression",
    "random-forest": "random forest",
    "boosting": "boosted model",
    "svm": "support vector machine",
    "naive-bayes": "naive Bayes model",
    "knn": "nearest-neighbours model",
}
PSEUDO_LABEL_RULES = {
    "informative-majority": "By the majority of the tests taken, constant classifiers aside",
    "majority": "By the majority of the tests taken",
}
LEFT, MAIN_WIDTH, SIDE_LEFT = 0.3, 4.35, 5.1
MOST_ROWS_OF_TESTS = 2
HALF_NAME = 22  # a longer name keeps both of its ends


def figure(analysis: Analysis) -> Figure:
    study, hidden = analysis.cohort.study, flow_count(analysis, "hidden")
    labelled_count = flow_count(analysis, "labelled") - hidden
    unlabelled_count = flow_count(analysis, "unlabelled") + hidden

    def main(top: float, title: str, *lines: str) -> Box:
        return Box(LEFT, top, MAIN_WIDTH, title, lines, TINTED)

    def side(top: float, title: str, *lines: str) -> Box:
        return Box(SIDE_LEFT, top, WIDTH - SIDE_LEFT, title, lines, TINTED)

    of_whom = [tally("Of these, hidden", hidden)] if hidden else []
    labelled = main(0, "Labelled patients", f"n = {numbers.count(labelled_count)}")
    unlabelled = side(0, "Unlabelled patients", f"n = {numbers.count(unlabelled_count)}", *of_whom)
    top = unlabelled.bottom + GAP
    run1 = main(top, "1. Fit run1", _fitting(analysis))
    tests = _test_boxes(analysis, run1.bottom)
    votes = side(top, "2. Pseudo-label", *_pseudo_labelling(analysis))
    run1, votes = levelled([replace(run1, least_height=tests[-1].bottom + PADDING - top), votes])
    refit = "The same again, on labelled and pseudo-labelled patients"
    run2 = main(run1.bottom + GAP, "3. Fit run2", refit if unlabelled_count else "The same as run1")
    top = run2.bottom + GAP
    call = main(top, "4. Call", f"Each test taken votes; {vote_rule(analysis)}")
    held_out = side(top, "Held-out patients", f"1 fold of {study.folds}, unseen in steps 1 to 3")
    call, held_out = levelled([call, held_out])

    patients = [replace(box, fill=SHADED) for box in (labelled, unlabelled, held_out)]
    arrows = [
        down(labelled, run1),
        down(unlabelled, votes),
        [(run1.right, run1.middle), (votes.left, run1.middle)],
        [(LEFT, labelled.middle), (0, labelled.middle), (0, run2.middle), (LEFT, run2.middle)],
        [(votes.centre, votes.bottom), (votes.centre, run2.middle), (run2.right, run2.middle)],
        down(run2, call),
        [(held_out.left, call.middle), (call.right, call.middle)],
    ]
    caption = (
        "Per-test co-training. The numbered steps are repeated "
        "for each fold; run1 calls the held-out patients in the same way. Counts are those of the "
        "whole cohort."
    )
    alt = (
        f"Diagram in four steps. {numbers.counted(labelled_count, 'labelled patient')} train a "
        f"classifier for each test. These pseudo-label {numbers.count(unlabelled_count)} "
        "unlabelled patients. Both groups train the classifiers again, which then vote on the "
        "held-out patients."
    )
    return box_figure("method", caption, alt, [*patients, run1, *tests, votes, run2, call], arrows)


def _learners(analysis: Analysis) -> dict[str, str]:
    options = analysis.cohort.study.cotraining
    return {test: LEARNERS[options.learner_of(test)] for test in analysis.cohort.tests}


def _fitting(analysis: Analysis) -> str:
    learners = set(_learners(analysis).values())
    learner = learners.pop() if len(learners) == 1 else "classifier"
    resampled = {"none": "", "over": ", oversampled", "under": ", undersampled"}
    return (
        f"One {learner} for each test, on the patients who took it"
        + resampled[analysis.cohort.study.cotraining.resampling]
    )


def _test_boxes(analysis: Analysis, top: float) -> list[Box]:
    learners, cells = _learners(analysis), []
    mixed = len(set(learners.values())) > 1
    for test, columns in analysis.cohort.tests.items():
        name = shortened(test, HALF_NAME)
        cells.append((name, [numbers.counted(len(columns), "measure"), *[learners[test]] * mixed]))
    across = min(len(cells), 4 if max(len(name) for name, _ in cells) <= 20 else 2)
    if len(cells) > across * MOST_ROWS_OF_TESTS:
        kept = across * MOST_ROWS_OF_TESTS - 1
        cells[kept:] = [(f"{len(cells) - kept} more tests", [])]

    pitch = (MAIN_WIDTH - PADDING) / across
    boxes: list[Box] = []
    for start in range(0, len(cells), across):
        row = [
            Box(LEFT + PADDING + place * pitch, top, pitch - PADDING, name, lines)
            for place, (name, lines) in enumerate(cells[start : start + across])
        ]
        boxes += levelled(row)
        top = boxes[-1].bottom + PADDING
    return boxes


def _pseudo_labelling(analysis: Analysis) -> list[str]:
    cohort = analysis.cohort
    rows = analysis.estimates.select("pseudo-labels", test=OVERALL)
    if not rows:
        return ["Nobody to label"]
    counts, rule = {row.measure: row.k for row in rows}, cohort.study.cotraining.pseudo_label
    outcomes = [
        (cohort.positive, counts["positive"]),
        (cohort.negative, counts["negative"]),
        ("Left unlabelled", counts["tie"] + counts["no_vote"]),
    ]
    return [
        f"Positive from {numbers.counted(rule, 'positive vote')} up"
        if isinstance(rule, int)
        else PSEUDO_LABEL_RULES[rule],
        *(tally(name, size) for name, size in outcomes),
    ]
