"""Which cut-off should the clinic use, how flattering is its own fit, and who lies between two?"""

from dataclasses import replace
from math import isfinite, nan

import numpy as np

from vestibstats.evaluate.given import given_model
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.given import GivenCalls
from vestibstats.fitting.marker import Marker
from vestibstats.results import markers, measures
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.markers import ChosenCutOff, GreyZone
from vestibstats.study.panel import Cut

DRAWS = 2000
FIGURES = range(3, 13)  # the significant figures that a cut-off may be printed with


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (model := given_model(fits)):
        return Findings()
    panel, X = model.panel, fits.cohort.X
    parts = [_chosen(inference, cut, model.marker(X, cut.marker)) for cut in panel.cuts.values()]
    parts += [_zones(fits, inference, model, test) for test in panel.tests]
    for own in fits.trained[0].apparent.by_test(GIVEN):
        if panel.is_chosen(own.test):
            calls = replace(own, scores=None, variant=Family.APPARENT)
            rows = inference.measure(Family.APPARENT, calls, (*measures.BASIC, measures.YOUDEN))
            parts.append(Findings(rows, [calls]))
    return Findings.joined(parts)


def _chosen(inference: Inference, cut: Cut, marker: Marker) -> Findings:
    if cut.rule is None:
        return Findings()
    cohort, options = inference.cohort, inference.options
    how = {"level": options.level, "clusters": cohort.clusters, "seed": cohort.study.seed}
    found = marker.choose(cohort.y, cut.rule, options.prevalence, DRAWS, **how)
    row = Row.of(
        Key(Family.CUT_OFF, GIVEN, markers.CUT_OFF, cut.name),
        found,
        method=f"{found.method}; {cut.aim}; positive {'above' if marker.sign > 0 else 'below'}",
        level=options.level,
        prevalence=(cut.rule.cost_ratio and options.prevalence) or nan,
        first=f"{GIVEN}:{cut.marker}:score",
        among=inference.population().name,
    )
    return Findings([row], exhibits=[_in_few_digits(cut.name, found.estimate, marker)])


def _in_few_digits(name: str, value: float, marker: Marker) -> ChosenCutOff:
    calls = marker.calls([value])
    for figures in FIGURES if isfinite(value) else ():
        short = float(f"{value:.{figures}g}")
        for strict in (False, True) if figures == FIGURES[-1] else (False,):
            if np.array_equal(marker.calls([short], strict), calls, equal_nan=True):
                return ChosenCutOff(name, short, strict)
    return ChosenCutOff(name, value, False)


def _zones(fits: Fits, inference: Inference, model: GivenCalls, test: str) -> Findings:
    """Between a marker's outer cut-offs, one says positive and the other negative."""
    if len(cuts := model.panel.cuts_of(test)) < 2:
        return Findings()
    sign = -1 if test in model.options.lower else 1
    cuts.sort(key=lambda cut: sign * (cut.stated or [model.cut_offs_[cut.name]])[0])
    low, high = (fits.calls[GIVEN, cut.name] for cut in (cuts[0], cuts[-1]))
    among, positives, rows = inference.population(), low.values + high.values, []
    known = among.members & ~np.isnan(positives)
    for count, (zone, cases) in enumerate(markers.ZONES.items()):
        inside = positives == count
        rows += [
            inference.share(Key(Family.ZONES, GIVEN, zone, test), inside, known),
            inference.share(
                Key(Family.ZONES, GIVEN, cases, test), fits.cohort.y == 1, known & inside
            ),
        ]
    rows = [replace(own, first=low.column, second=high.column, among=among.name) for own in rows]
    return Findings(rows, exhibits=[GreyZone(test, low.test, high.test)])
