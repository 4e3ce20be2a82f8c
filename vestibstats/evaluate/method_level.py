"""How well does each method do, whichever patients it happens to be trained on?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from math import nan

from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.resamples import resampled, resampled_calls
from vestibstats.evaluate.verdict import verdict_findings
from vestibstats.fitting.fits import Fits
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.measures import (
    AT_PREVALENCE,
    AUC,
    F2,
    NPV_AT_PREVALENCE,
    PPV_AT_PREVALENCE,
    RATES,
    SENSITIVITY,
    SPECIFICITY,
    YOUDEN,
    Measure,
    possible,
)
from vestibstats.stats import Estimate, method_limits
from vestibstats.stats import resampled as formulas
from vestibstats.stats.resampled import Mean, Resampled

FORMULAS = {
    SENSITIVITY: formulas.SENSITIVITY,
    SPECIFICITY: formulas.SPECIFICITY,
    AUC: formulas.AUC,
    F2: formulas.F2,
}
COMPARED = (*RATES, YOUDEN, AUC, F2)
ALL = (*COMPARED, *AT_PREVALENCE)


def findings(fits: Fits, inference: Inference) -> Findings:
    """Where both models have calls by test, those differences are adjusted as one family."""
    level, prevalence = inference.options.level, inference.prevalence
    calls = {(own.model, own.test): own for own in resampled_calls(fits)}
    judged = {(own.model, own.test) for own in fits.judged}
    # A model's arrays and means are large, so only those of one pair are kept at a time.
    data = lru_cache(maxsize=2)(lambda own: resampled(fits, own.model, own.test))

    @cache
    def rows_of(own: Calls) -> list[Row]:
        in_full = (own.model, own.test) in judged
        found = estimates(data(own), possible(ALL if in_full else RATES, own), level, prevalence)
        return _rows(found, inference, in_full, own)

    overall, by_test, identical = list[Row](), list[Row](), set()
    for contrast in fits.lineup.contrasts:
        for first in (own for own in calls.values() if own.model == contrast.first):
            if (second := calls.get((contrast.second, first.test))) is None:
                continue
            in_full, one, other = (first.model, first.test) in judged, data(first), data(second)
            wanted = possible(COMPARED if in_full else RATES, first, second)
            wanted = [own for own in wanted if not (own is AUC and contrast.counts_votes)]
            rows = _rows(differences(one, other, wanted, level), inference, in_full, first, second)
            (overall if in_full else by_test).extend(rows)
            if in_full and one.agrees_with(other):
                identical.add((first.model, second.model))
            for own in (first, second):
                rows_of(own)  # while its means are at hand
    rows = [row for own in calls.values() for row in rows_of(own)] + overall
    verdicts = verdict_findings(inference, rows, identical)
    return Findings.joined([Findings(rows + with_holm(by_test)), verdicts])


def estimates(
    data: Resampled, wanted: Sequence[Measure], level: float, prevalence: float
) -> dict[Measure, Estimate]:
    """One method's measures, averaged over the repeats. `wanted` includes both rates."""
    means = _means(data, wanted)
    return {own: _counted(_estimate(own, means, level, prevalence), own, data) for own in wanted}


def differences(
    first: Resampled, second: Resampled, wanted: Sequence[Measure], level: float
) -> dict[Measure, Estimate]:
    """The first method's measures minus the second's, among the rows that both called."""
    first, second = first.called_by(second), second.called_by(first)
    one, other = _means(first, wanted), _means(second, wanted)
    gains = {measure: one[measure].minus(other[measure]) for measure in one}
    gains[YOUDEN] = gains[SENSITIVITY].minus(gains[SPECIFICITY].complement())
    found = {}
    for measure in wanted:
        ours, theirs = _estimate(measure, one, level), _estimate(measure, other, level)
        gain = method_limits.difference(ours, theirs, gains[measure], level)
        found[measure] = _counted(gain, measure, first)
    return found


def _means(data: Resampled, wanted: Sequence[Measure]) -> dict[Measure, Mean]:
    return {measure: data.mean(own) for measure, own in FORMULAS.items() if measure in wanted}


def _estimate(
    measure: Measure, means: Mapping[Measure, Mean], level: float, prevalence: float = nan
) -> Estimate:
    sensitivity, specificity = means[SENSITIVITY], means[SPECIFICITY]
    if measure is YOUDEN:
        return method_limits.youden(sensitivity, specificity, level)
    if measure is PPV_AT_PREVALENCE:
        return method_limits.predictive_value(sensitivity, specificity, prevalence, level)
    if measure is NPV_AT_PREVALENCE:
        return method_limits.predictive_value(specificity, sensitivity, 1 - prevalence, level)
    return method_limits.share(means[measure], level)


def _counted(found: Estimate, measure: Measure, data: Resampled) -> Estimate:
    among = data.positive == (measure is SENSITIVITY) if measure in RATES else True
    return replace(found, n=data.called(among))


def _rows(
    found: Mapping[Measure, Estimate],
    inference: Inference,
    in_full: bool,
    first: Calls,
    second: Calls | None = None,
) -> list[Row]:
    # resamples.csv has only the calls that are judged in full, so R can check no others.
    recipe = {"first": first.column, "second": second.column if second else ""}
    recipe = recipe | {"among": Patients.LABELLED} if in_full else {}
    return [
        Row.of(
            Key(Family.METHOD, first.model, measure, first.test, second.model if second else ""),
            estimate,
            level=inference.options.level,
            prevalence=inference.prevalence if measure in AT_PREVALENCE else nan,
            **recipe,
        )
        for measure, estimate in found.items()
    ]
