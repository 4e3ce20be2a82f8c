"""Did the study have enough patients to develop its model?"""

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.inference import Inference
from vestibstats.evaluate.patients import candidate_predictors
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.stats import Estimate

METHOD = "riley"
HIGHEST_AUC = 0.99  # the criteria have no answer for a perfect model


def findings(fits: Fits, inference: Inference) -> Findings:
    """The estimate is the number needed, and `n` the number whose label training saw."""
    cohort, study = fits.cohort, fits.cohort.study
    if not study.kind.learns:
        return Findings()
    trained = (fits.plan.labels >= 0) & (cohort.tests_taken > 0)
    patients, labels = inference.count_patients(trained), cohort.y[trained]
    primary = fits.calls.overall(study.primary_model)
    (auc,) = inference.measure(Family.ACCURACY, primary, [measures.AUC])
    found = Estimate.not_estimable("the model did no better than chance", patients, METHOD)
    if auc.conf_low > 0.5:
        # The correlation between one patient's rows is the one that their diagnoses show.
        rows = len(labels) / patients
        effect = stats.rate_effect(labels, inference.patients_of(trained))
        icc = float(np.clip((effect - 1) / (rows - 1), 0, 1)) if rows > 1 else 1
        parameters, area = max(candidate_predictors(cohort.X), 1), min(auc.estimate, HIGHEST_AUC)
        needed = stats.size_for_model(parameters, float(labels.mean()), area, rows, icc)
        found = Estimate(needed, n=patients, method=METHOD)
    return Findings([Row.of(Key(Family.FLOW, "", quantities.MODEL_SIZE), found)])
