"""How do the tests of a `given` study compare with the reference test, and with each other?"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.paired import IN_FULL, non_inferior
from vestibstats.fitting.fits import Fits
from vestibstats.fitting.given import GivenCalls
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import GIVEN, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import AUC, RATES, YOUDEN
from vestibstats.study.panel import Panel

MOST_MARKERS_PAIRED = 30  # beyond it, each is compared with the reference test alone


def given_model(fits: Fits) -> GivenCalls | None:
    """As fitted on everyone; None in a study of another model."""
    trained = fits.of(GIVEN)
    return trained.final.estimator if trained else None


def findings(fits: Fits, inference: Inference) -> Findings:
    if not (model := given_model(fits)):
        return Findings()
    tests = {own.test: own for own in fits.calls.by_test(GIVEN)}
    reference = tests[fits.cohort.study.reference_test]
    rows = _against(inference, [own for own in tests.values() if own is not reference], reference)
    rows += _marker_pairs(inference, [own for own in tests.values() if own.scores is not None])
    rows += _combination_pairs(inference, tests, model.panel)
    warnings = [_implausible(inference, own, model.panel) for own in tests.values()]
    return Findings(rows, warnings=list(filter(None, warnings)))


def _against(inference: Inference, tests: list[Calls], reference: Calls) -> list[Row]:
    comparisons, flags = [], []
    for calls in tests:
        if not calls.scores_only and not reference.scores_only:
            wanted = [own for own in IN_FULL if not own.needs_scores]
            comparisons += (rows := inference.compare(Family.PAIRED, calls, reference, wanted))
            if (margin := inference.options.margin) is not None:
                shown = non_inferior([row for row in rows if row.key.measure in RATES], margin)
                key = Key(Family.NON_INFERIORITY, GIVEN, quantities.SHOWN, calls.test)
                flags.append(Row.counted(key, int(shown)))
        comparisons += inference.compare(Family.PAIRED, calls.ranking, reference.ranking, [AUC])
    return with_holm(comparisons) + flags


def _marker_pairs(inference: Inference, markers: list[Calls]) -> list[Row]:
    pairs = list(combinations([own.ranking for own in markers], 2))
    if len(markers) > MOST_MARKERS_PAIRED:
        reference = inference.cohort.study.reference_test
        pairs = [pair for pair in pairs if reference in (pair[0].test, pair[1].test)]
    rows = [
        row
        for first, second in pairs
        for row in inference.compare(Family.AUC_PAIRS, first, second, [AUC], other_test=second.test)
    ]
    return with_holm(rows, [AUC])


def _combination_pairs(inference: Inference, tests: dict[str, Calls], panel: Panel) -> list[Row]:
    """Each combination minus each test, and minus each combination before it."""
    rows, wanted, family = [], (*RATES, YOUDEN), Family.COMBINATION_PAIRS
    for earlier, later in combinations(tests.values(), 2):
        if later.test in panel.combinations:
            rows += inference.compare(family, later, earlier, wanted, other_test=earlier.test)
    return with_holm(rows)


def _implausible(inference: Inference, calls: Calls, panel: Panel) -> str:
    """The usual signs of a threshold in the wrong units, or of results the wrong way round."""
    name, labelled = calls.test, inference.population().members
    if calls.scores is not None and name not in panel.options.outside:
        (auc,) = inference.measure(Family.ACCURACY, calls.ranking, [AUC])
        if auc.conf_high < 0.5:
            lower = name in panel.options.lower
            return (
                f"{name!r} does worse than chance, taking {'lower' if lower else 'higher'} values "
                f"to mean disease. If {'higher' if lower else 'lower'} ones do, "
                f"{'take it out of' if lower else 'list it under'} given.lower or given.below."
            )
    if calls.scores_only:
        return ""
    if len(np.unique(calls.values[labelled & calls.made])) == 1:
        return f"{name!r} gives everyone the same result. Check its threshold or values."
    (youden,) = inference.measure(Family.ACCURACY, calls, [measures.YOUDEN])
    if youden.conf_high < 0 and not panel.is_chosen(name):
        return f"{name!r} does worse than chance. Check which side is positive."
    return ""


def flag_share(inference: Inference, key: Key, flags: Calls) -> Row:
    """The share of ones among the labelled rows that have a flag, with R's recipe for it."""
    among = inference.population()
    row = inference.share(key, flags.values == 1, among.members & flags.made)
    return replace(row, first=flags.column, among=among.name)
