"""Do two tests make the same calls?"""

from dataclasses import replace
from itertools import combinations

from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures
from vestibstats.results.analysis import Findings
from vestibstats.results.keys import Family, Patients


def findings(fits: Fits, inference: Inference) -> Findings:
    """Within each true class, and among those whose label training never saw."""
    rows = []
    for patients in (Patients.UNLABELLED, Patients.POSITIVE, Patients.NEGATIVE):
        among = inference.population(patients)
        if patients is Patients.UNLABELLED:
            among = replace(among, members=among.members | fits.plan.hidden)
        for model in fits.calls.models if among.members.any() else []:
            tests = [own for own in fits.calls.by_test(model) if own.test in fits.cohort.tests]
            for first, second in combinations([own for own in tests if not own.scores_only], 2):
                key = {"versus": "", "other_test": second.test, "patients": patients}
                rows += inference.compare(
                    Family.AGREEMENT, first, second, measures.AGREEMENTS, among, **key
                )
    return Findings(rows)
