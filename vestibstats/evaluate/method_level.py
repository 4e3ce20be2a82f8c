"""How well does each method do, whichever patients it happens to be trained on?"""

from collections.abc import Sequence

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.verdict import verdict_findings
from vestibstats.fitting.fits import Fits
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import SENSITIVITY, SPECIFICITY
from vestibstats.study.options import OVERALL

RIGHT_CALL = {SENSITIVITY: 1, SPECIFICITY: 0}


def findings(fits: Fits, inference: Inference) -> Findings:
    level, truth = inference.options.level, fits.cohort.y
    rounds = {
        key: [[own[key] for own in side] for side in (trained.repeats, trained.halvings)]
        for trained in fits.trained
        if trained.halvings
        for key in trained.apparent
    }

    def tally(calls: Sequence[Calls], flags: list[np.ndarray]) -> np.ndarray:
        parts = [np.nan_to_num(np.asarray(own.folds)).astype(int) for own in calls]
        return np.array(
            [
                np.bincount(p[f], minlength=p.max() + 1)[1:]
                for p, f in zip(parts, flags, strict=True)
            ]
        )

    rows, by_test = [], []
    for measure, right in RIGHT_CALL.items():
        among = truth == right
        for (model, test), sides in rounds.items():
            counts = [
                (
                    tally(side, [among & (own.values == right) for own in side]),
                    tally(side, [among & own.made for own in side]),
                )
                for side in sides
            ]
            found = stats.method_proportion(*counts[0], counts[1], level)
            rows.append(Row.of(Key(Family.METHOD, model, measure, test), found, level=level))
        for contrast in fits.lineup.contrasts:
            for (model, test), sides in rounds.items():
                if model != contrast.first or (contrast.second, test) not in rounds:
                    continue
                paired = []
                for side, other in zip(sides, rounds[contrast.second, test], strict=True):
                    pairs = [
                        (a.values[:] == right, b.values == right, among & a.made & b.made)
                        for a, b in zip(side, other, strict=True)
                    ]
                    paired.append(
                        (
                            tally(side, [both & a & ~b for a, b, both in pairs]),
                            tally(side, [both & b & ~a for a, b, both in pairs]),
                            tally(side, [both for _, _, both in pairs]),
                        )
                    )
                found = stats.method_difference(*paired[0], paired[1], level)
                key = Key(Family.METHOD, model, measure, test, contrast.second)
                (rows if test == OVERALL else by_test).append(Row.of(key, found, level=level))
    return Findings.joined([Findings(rows + with_holm(by_test)), verdict_findings(inference, rows)])
