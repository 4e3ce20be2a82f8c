"""How well does each method do, whichever patients it happens to be trained on?"""

from dataclasses import replace

import numpy as np

from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.resamples import resampled as resampled_of
from vestibstats.evaluate.resamples import resampled_calls
from vestibstats.evaluate.verdict import verdict_findings
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures
from vestibstats.results.analysis import Findings
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import AUC, F2, SENSITIVITY, SPECIFICITY, YOUDEN, Measure
from vestibstats.stats import Estimate, resampled
from vestibstats.stats.resampled import Mean, Resampled
from vestibstats.study.options import OVERALL

FORMULAS = {
    SENSITIVITY: resampled.sensitivity_terms,
    SPECIFICITY: resampled.specificity_terms,
    F2: resampled.f2_terms,
    AUC: resampled.auc_terms,
}


def findings(fits: Fits, inference: Inference) -> Findings:
    level = inference.options.level
    calls = {(own.model, own.test): own for own in resampled_calls(fits)}

    judged = {(own.model, own.test) for own in fits.judged}

    def load(key: tuple[str, str]) -> Resampled:
        return resampled_of(fits, *key)

    def wanted(*keys: tuple[str, str]) -> list[Measure]:
        if keys[0] not in judged:
            return list(measures.RATES)
        scored = all(calls[key].scores is not None for key in keys)
        return [own for own in FORMULAS if scored or not own.needs_scores]

    def row(key: Key, found: Estimate, data: Resampled) -> Row:
        among = {SENSITIVITY: data.positive, SPECIFICITY: ~data.positive}.get(key.measure, True)
        made = ~np.isnan(data.repeats.calls)
        n = round(int((made & among).sum()) / max(int(made.any(axis=1).sum()), 1))
        own = Row.of(key, found, level=level, n=n)
        if (key.model, key.test) not in judged:
            return own
        second = calls[key.versus, OVERALL].column if key.versus else ""
        return replace(
            own, first=calls[key.model, key.test].column, second=second, among="labelled"
        )

    rows, by_test, identical = [], [], set()
    for model, test in calls:
        data = load((model, test))
        means = {own: data.mean(FORMULAS[own]) for own in wanted((model, test))}
        for measure, found in _estimates(means, level).items():
            rows.append(row(Key(Family.METHOD, model, measure, test), found, data))
        if (model, test) in judged:
            rates, p = [means[rate] for rate in measures.RATES], inference.prevalence
            for measure, found in (
                (measures.PPV_AT_PREVALENCE, resampled.predictive_value(*rates, p, level)),
                (
                    measures.NPV_AT_PREVALENCE,
                    resampled.predictive_value(*rates[::-1], 1 - p, level),
                ),
            ):
                rows.append(
                    replace(
                        row(Key(Family.METHOD, model, measure, test), found, data), prevalence=p
                    )
                )
    for contrast in fits.lineup.contrasts:
        for model, test in calls:
            if model != contrast.first or (contrast.second, test) not in calls:
                continue
            keys = (model, test), (contrast.second, test)
            one, other = map(load, keys)
            if test == OVERALL and one.agrees_with(other):
                identical.add((model, contrast.second))
            one, other = one.called_by(other), other.called_by(one)
            a, b = ({m: own.mean(FORMULAS[m]) for m in wanted(*keys)} for own in (one, other))
            first, second = _estimates(a, level), _estimates(b, level)
            gains = {measure: a[measure].minus(b[measure]) for measure in a}
            gains[YOUDEN] = gains[SENSITIVITY].minus(gains[SPECIFICITY].complement())
            for measure in first:
                floor = (0.1 if measure is AUC else 2) / (gains[measure].size + 2) ** 2
                found = resampled.difference(
                    first[measure], second[measure], gains[measure], floor, level
                )
                key = Key(Family.METHOD, model, measure, test, contrast.second)
                (rows if test == OVERALL else by_test).append(row(key, found, one))
    verdicts = verdict_findings(inference, rows, identical)
    return Findings.joined([Findings(rows + with_holm(by_test)), verdicts])


def _estimates(means: dict[Measure, Mean], level: float) -> dict[Measure, Estimate]:
    found = {measure: resampled.share(mean, level) for measure, mean in means.items()}
    if F2 in means:
        found[YOUDEN] = resampled.youden(means[SENSITIVITY], means[SPECIFICITY], level)
    return found
