"""How many results were neither positive nor negative, and what if they had all been wrong?"""

import numpy as np

from vestibstats.evaluate.given import flag_share, given_model
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.given import combined
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls, Floats
from vestibstats.results.keys import Family, Key
from vestibstats.results.markers import INDETERMINATE
from vestibstats.results.measures import ACCURACY, RATES


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (model := given_model(fits)):
        return Findings()
    cohort, panel, found = fits.cohort, model.panel, Findings()
    wrong, worst = np.where(cohort.y < 0, np.nan, 1 - cohort.y), dict[str, Floats]()
    for calls in fits.calls.by_test(GIVEN):
        name = calls.test
        if name in panel.combinations:
            # The tests' wrong results say who would have had a call. That call counts as wrong.
            unclear = ~np.isnan(combined(panel.combinations[name], worst)) & ~calls.made
        else:
            test = panel.cuts[name].marker if name in panel.cuts else name
            unclear = cohort.taken[test].to_numpy() & ~calls.made & (cohort.y >= 0)
        worst[name] = np.where(unclear, wrong, calls.values)
        if not unclear.any():
            continue
        flagged = np.where(unclear | calls.made, unclear, np.nan)
        found.calls.append(flags := Calls(GIVEN, name, flagged, variant=INDETERMINATE.name))
        key = Key(Family.INDETERMINATE, GIVEN, INDETERMINATE, name)
        found.rows.append(flag_share(inference, key, flags))
        if not calls.scores_only:
            found.calls.append(filled := Calls(GIVEN, name, worst[name], variant="all-wrong"))
            found.rows += inference.measure(Family.INDETERMINATE, filled, (*RATES, ACCURACY))
    return found
