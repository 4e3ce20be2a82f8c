"""What were the stacked models like, and what became of the unlabelled patients?"""

import numpy as np

from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import STACKED
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (stacked := fits.of(STACKED)):
        return Findings()
    models, calls = stacked.fold_models, fits.calls.overall(STACKED)

    def median(measure: Measure, test: str, values: list[float]) -> Row:
        key = Key(Family.STACKED_MODEL, STACKED, measure, test)
        return Row(key, float(np.median(values)), n=len(models), method="median of folds")

    rows = [median(quantities.THRESHOLD, OVERALL, [model.threshold_ for model in models])]
    for test in fits.cohort.tests:
        rows.append(median(quantities.WEIGHT, test, [model.weights_[test] for model in models]))
    if (unlabelled := (fits.cohort.y < 0) & calls.made).any():
        key = Key(Family.STACKED_MODEL, STACKED, quantities.UNLABELLED_POSITIVE)
        rows.append(inference.share(key, calls.values == 1, unlabelled))
    return Findings(rows)
