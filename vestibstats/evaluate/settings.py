"""What did the fitted models settle on: thresholds, weights, the best test and the equation?"""

from collections import Counter

import numpy as np

from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits, Trained
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import BEST_TEST, LOGISTIC, STACKED
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Equation
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL


def findings(fits: Fits, inference: Inference) -> Findings:
    found = Findings()
    for model in fits.calls.models:
        if (own := fits.of(model)) and (threshold := getattr(own.final.estimator, "threshold_", 0)):
            key = Key(Family.FITTED, model, quantities.THRESHOLD)
            if model == own.procedure.models[0] and fits.calls.overall(model).risks:
                found.rows.append(Row(key, float(threshold), method="fitted"))
    if stacked := fits.of(STACKED):
        found.rows += _stacked(fits, inference, stacked)
    if best := fits.of(BEST_TEST):
        chosen = Counter(model.best_test_ for model in best.fold_models if model.best_test_)
        for test, times in chosen.most_common():
            key = Key(Family.SELECTION, BEST_TEST, quantities.CHOSEN, test)
            found.rows.append(Row.fraction(key, times, len(best.fold_models), "share of fits"))
    if (logistic := fits.of(LOGISTIC)) and hasattr(final := logistic.final.estimator, "terms_"):
        found.exhibits.append(Equation(final.intercept_, final.terms_))
    return found


def _stacked(fits: Fits, inference: Inference, stacked: Trained) -> list[Row]:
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
    return rows
