"""Who are the patients, and which tests did they take?"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vestibstats import stats
from vestibstats.analysis.accuracy import proportion_row
from vestibstats.analysis.characteristics import characteristic_rows
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.study.options import OVERALL

FLOW = ("flow", "cohort", OVERALL)
CLASS_DIFFERENCE = "positive - negative"
MOST_PATTERNS = 10
MOST_POINTS_A_GROUP = 1500

Groups = dict[str, NDArray[np.bool_]]


def patient_findings(design: Design) -> Findings:
    """A patient whose label is hidden from training counts in their true class throughout."""
    y = design.cohort.y
    classes = {"positive": y == 1, "negative": y == 0, "unlabelled": y < 0}
    groups = {"all": np.ones(len(y), dtype=bool), **classes}
    return (
        Findings(_flow_rows(design, classes) + _missing_rows(design, groups))
        + Findings(characteristic_rows(design.cohort, groups))
        + _patterns(design, groups)
        + _scatter(design, classes)
    )


def _flow_rows(design: Design, classes: Groups) -> list[Row]:
    cohort = design.cohort
    taken = cohort.taken.to_numpy()
    no_test, patients, excluded = ~taken.any(axis=1), len(cohort.y), sum(cohort.excluded.values())
    counts = {
        "rows_read": patients + excluded,
        "excluded": excluded,
        "patients": patients,
        "labelled": int((cohort.y >= 0).sum()),
        **{name: int(members.sum()) for name, members in classes.items()},
        "hidden": int(design.hidden.sum()),
        "no_test": int(no_test.sum()),
        **{f"no_test_{name}": int(no_test[members].sum()) for name, members in classes.items()},
    }
    return [
        *(Row(*FLOW, measure, count, method="count") for measure, count in counts.items()),
        proportion_row(design, (*FLOW, "prevalence"), counts["positive"], counts["labelled"]),
        proportion_row(design, (*FLOW, "complete"), int(taken.all(axis=1).sum()), patients),
    ]


def _missing_rows(design: Design, groups: Groups) -> list[Row]:
    level, rows = design.study.statistics.level, []
    for test in design.cohort.tests:
        absent = ~design.cohort.taken[test].to_numpy()
        for group, members in groups.items():
            if size := int(members.sum()):
                key = ("missing", group, test, "not_taken")
                rows.append(proportion_row(design, key, int(absent[members].sum()), size))
        # A difference of independent shares is Youden's J of "not taken" as a call.
        labelled = ~groups["unlabelled"]
        table = stats.Confusion.from_calls(design.cohort.y[labelled], absent[labelled] * 1.0)
        difference = stats.youden(table, level=level)
        rows.append(Row.of("missing", CLASS_DIFFERENCE, test, "not_taken", difference, level=level))
    return rows


def _patterns(design: Design, groups: Groups) -> Findings:
    """The commonest sets of tests, a row each: `taken` has a flag a test, then a count a group."""
    taken = design.cohort.taken.to_numpy()
    packed = np.ascontiguousarray(np.packbits(taken, axis=1))
    _, example, pattern_of, sizes = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    commonest = np.argsort(-sizes, kind="stable")[:MOST_PATTERNS]
    frame = pd.DataFrame({"taken": taken[example[commonest]].tolist()})
    for group, members in groups.items():
        frame[group] = np.bincount(pattern_of[members], minlength=len(sizes))[commonest]
    count = Row(*FLOW, "patterns", len(sizes), method="count")
    return Findings([count], details={"patterns": frame})


def _scatter(design: Design, classes: Groups) -> Findings:
    """Each class is sampled on its own, so that a rare one stays visible in a large cohort."""
    if design.study.model != "cotraining" or not design.study.cotraining.scatter:
        return Findings()
    values = design.cohort.X[list(design.study.cotraining.scatter)].to_numpy(dtype=float)
    both = ~np.isnan(values).any(axis=1)
    random = np.random.default_rng(design.study.seed)
    rows, points = [], []
    for group, members in classes.items():
        candidates = np.flatnonzero(members & both)
        drawn = random.permutation(candidates)[:MOST_POINTS_A_GROUP]
        points.append(pd.DataFrame(values[drawn], columns=["x", "y"]).assign(group=group))
        rows.append(
            Row("scatter", group, OVERALL, "drawn", len(drawn), n=len(candidates), method="count")
        )
    return Findings(rows, details={"scatter": pd.concat(points, ignore_index=True)})
