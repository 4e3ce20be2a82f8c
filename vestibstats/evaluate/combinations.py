"""Who is spared a second test, and who lacks a result that a combination needs?"""

import numpy as np

from vestibstats import units
from vestibstats.evaluate.given import flag_share, given_model
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.given import combined
from vestibstats.results import markers
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls, Floats
from vestibstats.results.keys import Family, Key
from vestibstats.study.combinations import Rule, Then, tests_in

NOTABLE_SHIFT = 0.01  # in sensitivity or specificity


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (model := given_model(fits)):
        return Findings()
    values = {own.test: own.values for own in fits.calls.by_test(GIVEN)}
    rules = model.panel.combinations
    return Findings.joined(_one(inference, name, rule, values) for name, rule in rules.items())


def _one(inference: Inference, name: str, rule: Rule, values: dict[str, Floats]) -> Findings:
    begun = ~np.isnan([values[test] for test in tests_in(rule)]).all(axis=0)
    flags = {markers.INCOMPLETE: np.where(begun, np.isnan(values[name]), np.nan)}
    found = Findings()
    if isinstance(rule, Then):
        first = combined(rule.first, values)
        flags[markers.SPARED] = np.where(np.isnan(first), np.nan, first != rule.after_positive)
        found.warnings += _skewed(inference, name, values[name], flags[markers.SPARED])
    for measure, flagged in flags.items():
        found.calls.append(calls := Calls(GIVEN, name, flagged, variant=measure.name))
        found.rows.append(
            flag_share(inference, Key(Family.COMBINATION, GIVEN, measure, name), calls)
        )
    return found


def _skewed(inference: Inference, name: str, calls: Floats, spared: Floats) -> list[str]:
    """Only those who need the second test can lack it, so leaving them out favours the first."""
    seen, filled = [], []
    for label in (1, 0):
        among = (inference.cohort.y == label) & ~np.isnan(spared)
        right, made = calls[among] == label, ~np.isnan(calls[among])
        if not (retested := made & (spared[among] == 0)).any():
            return []
        seen.append(right[made].mean())
        filled.append(np.where(made, right, right[retested].mean()).mean())
    if np.abs(np.subtract(seen, filled)).max() < NOTABLE_SHIFT:
        return []
    lacking = np.count_nonzero(inference.population().members & (spared == 0) & np.isnan(calls))
    sensitivity, specificity = map(units.PERCENT.in_words, filled)
    return [
        f"{name!r} leaves out {lacking:,} who needed its second test and lack it. Had their "
        f"results been like the others', its sensitivity would be {sensitivity} and its "
        f"specificity {specificity}."
    ]
