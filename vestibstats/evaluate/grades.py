"""Do two tests that share a scale of grades give the same grades?"""

from itertools import combinations

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.markers import WEIGHTED_KAPPAS


def findings(fits: Fits, inference: Inference) -> Findings:
    """Among everyone whom both graded. A grade counts by its place on the scale, from 1."""
    cohort, found = fits.cohort, Findings()
    scales: dict[tuple[str, ...], list[Calls]] = {}
    for test in cohort.markers:
        cells = cohort.X[cohort.tests[test][0]]
        if cells.dtype == "category" and len(cells.cat.categories) > 1:
            places = np.where(cells.isna(), np.nan, cells.cat.codes + 1.0)
            calls = Calls(GIVEN, test, places, places, variant="grade", scores_only=True)
            scales.setdefault(tuple(cells.cat.categories), []).append(calls)
    for levels, tests in scales.items():
        found.calls += tests if len(tests) > 1 else []
        for first, second in combinations(tests, 2):
            found.rows += _kappas(inference, first, second, len(levels))
    return found


def _kappas(inference: Inference, first: Calls, second: Calls, grades: int) -> list[Row]:
    level, patients = inference.options.level, inference.cohort.clusters
    table = stats.cross_table(first.values, second.values, patients, range(1, grades + 1))
    return [
        Row.of(
            Key(Family.GRADES, GIVEN, measure, first.test, other_test=second.test),
            stats.weighted_kappa(table, weights, level=level),
            level=level,
            first=first.column,
            second=second.column,
            among=Patients.ALL,
        )
        for weights, measure in WEIGHTED_KAPPAS.items()
    ]
