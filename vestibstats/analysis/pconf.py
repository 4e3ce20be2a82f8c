"""A PConf study: both models and their comparators on the same folds, nested and apparent."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats import stats
from vestibstats.analysis import pconf_fits as fits
from vestibstats.analysis.accuracy import BASIC, CLASS_WEIGHTED, STANDARD, accuracy_rows
from vestibstats.analysis.bias import verification_bounds, without_defining_columns
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import DIFFERENCE, RUNS, Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.method_level import (
    RIGHT_CALL,
    Outcomes,
    Resampled,
    count_outcomes,
    halvings,
)
from vestibstats.analysis.paired import adjusted_comparisons, paired_rows
from vestibstats.analysis.pconf_fits import EXTENDED, PCONF, Nested
from vestibstats.analysis.pconf_insight import check_figure_columns, insight_findings
from vestibstats.errors import InputError, did_you_mean
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.study.options import OVERALL

NESTED = (*STANDARD, *CLASS_WEIGHTED)
SHORT = (*BASIC, "ppv", "f2", "auc", *CLASS_WEIGHTED)


def pconf_findings(design: Design) -> Findings:
    cohort, study = design.cohort, design.study
    check_figure_columns(cohort)
    _check_claims(design)
    own, others = fits.pconf_models(study), fits.comparators(study)
    final = {name: fits.fit_on_everyone(design, model) for name, model in (own | others).items()}
    repeats = {
        name: [fits.nested(design, name, model, design.splits(r)) for r in range(design.repeats)]
        for name, model in own.items()
    }
    nested = [runs[0].calls[0] for runs in repeats.values()]
    nested += [c for name, model in others.items() for c in fits.nested(design, name, model).calls]
    nested.append(Calls("all-positive", OVERALL, np.where(nested[0].made, 1.0, np.nan)))
    apparent = [c for name, model in final.items() for c in fits.calls_of(name, model, cohort.X)]

    # Unlabelled patients are never held out, so their calls come from the fit on everyone.
    for position, late in enumerate(apparent):
        nested[position] = _filled(nested[position], late, cohort.y < 0)

    found = Findings()
    for calls in nested:
        found += Findings(accuracy_rows(design, calls, measures=NESTED), calls.predictions)
    for calls in apparent:
        found += _apart(design, calls, "apparent")
    paired = [row for calls in nested[1:] for row in paired_rows(design, calls, nested[0])]
    selection = _selection(final[PCONF], repeats[PCONF], design)
    rows = [
        *adjusted_comparisons(paired),
        *(row for calls in nested[: len(own)] for row in verification_bounds(design, calls)),
        *(row for name, runs in repeats.items() for row in _f2_over_repeats(design, name, runs)),
        *_method_level(design, repeats[PCONF], repeats[EXTENDED]),
        *selection,
    ]
    ranked = [row.test for row in selection if row.measure == "chosen"]
    return (
        found
        + Findings(rows)
        + insight_findings(design, final[PCONF], final[EXTENDED], ranked)
        + _claims(design)
        + without_defining_columns(design, _refit)
    )


def _filled(calls: Calls, late: Calls, rows: np.ndarray) -> Calls:
    scores = np.where(rows, np.asarray(late.scores), np.asarray(calls.scores))
    return replace(calls, values=np.where(rows, late.values, calls.values), scores=scores)


def _apart(design: Design, calls: Calls, analysis: str) -> Findings:
    """Rows under another analysis, whose calls need columns of their own in predictions.csv."""
    renamed = replace(calls, model=f"{calls.model}-{analysis}")
    rows = accuracy_rows(design, renamed, analysis, SHORT)
    return Findings([replace(row, model=calls.model) for row in rows], renamed.predictions)


def _f2_over_repeats(design: Design, name: str, repeats: Sequence[Nested]) -> list[Row]:
    scored = repeats[0].calls[0].made
    truth = design.cohort.y[scored]
    tables = [stats.Confusion.from_calls(truth, run.calls[0].values[scored]) for run in repeats]
    f2 = np.array([stats.f_score(table, beta=2).estimate for table in tables])
    summaries = {"mean": f2.mean(), "min": f2.min(), "max": f2.max()}
    return [
        Row("repeats", name, OVERALL, f"f2_{kind}", float(value), n=len(truth), method=kind)
        for kind, value in summaries.items()
    ]


def _method_level(design: Design, first: Sequence[Nested], second: Sequence[Nested]) -> list[Row]:
    """The two models are compared as co-training's two runs are."""
    level = design.study.statistics.level
    names = dict(zip((*RUNS, DIFFERENCE), (PCONF, EXTENDED, f"{EXTENDED} - {PCONF}"), strict=True))
    models = fits.pconf_models(design.study)

    def counted(rounds: Iterable[Sequence[Nested]]) -> Outcomes:
        """By measure, then as `Resampled` takes them."""
        counts = []
        for pair in rounds:
            calls = (own.calls[0].values for own in pair)
            frame = pd.DataFrame(
                dict(zip((f"{run}:{OVERALL}" for run in RUNS), calls, strict=True))
            )
            frame["fold"] = pair[0].folds
            counts.append([count_outcomes(frame, design.cohort.y, OVERALL, m) for m in RIGHT_CALL])
        return np.array(counts).swapaxes(0, 1)

    folds = counted(zip(first, second, strict=True))
    halves = counted(
        [fits.nested_if_possible(design, name, model, splits) for name, model in models.items()]
        for splits in halvings(design)
    )
    return [
        Row.of("method", name, OVERALL, measure, outcomes.estimate(run, level), level=level)
        for measure, outcomes in zip(RIGHT_CALL, map(Resampled, folds, halves), strict=True)
        for run, name in names.items()
    ]


def _selection(final: PConfClassifier, repeats: Sequence[Nested], design: Design) -> list[Row]:
    """How often each candidate was chosen, the commonest first; the training sets overlap."""
    subsets = [frozenset(model.features_) for run in repeats for model in run.models]
    times = Counter(dict.fromkeys(final.medians_.index, 0))
    times.update(feature for subset in subsets for feature in sorted(subset))

    def share(test: str, measure: str, k: int) -> Row:
        n = len(subsets)
        return Row("selection", PCONF, test, measure, k / n, n=n, k=k, method="share of fits")

    rows = [share(feature, "chosen", k) for feature, k in times.most_common()]
    rows.append(share(OVERALL, "same_as_final", subsets.count(frozenset(final.features_))))
    if (claims := design.study.pconf.claims) and claims.features:
        rows.append(share(OVERALL, "same_as_published", subsets.count(frozenset(claims.features))))
    distinct = len(set(subsets))
    return [*rows, Row("selection", PCONF, OVERALL, "subsets", distinct, method="count")]


def _check_claims(design: Design) -> None:
    if not (claims := design.study.pconf.claims):
        return
    run = [*fits.pconf_models(design.study), *fits.comparators(design.study)]
    positives = int(((design.cohort.y == 1) & fits.has_value(design.cohort)).sum())
    for name, count in claims.true_positives.items():
        if name not in run:
            raise InputError(
                f"pconf.claims.true_positives names {name!r}, which this study does not run."
                + (did_you_mean(name, run) or f" It runs {', '.join(run)}; see pconf.comparators.")
            )
        if not 0 < count <= positives:
            raise InputError(
                f"pconf.claims.true_positives gives {name} {count}, but the data hold "
                f"{positives} positive patients. Give a number from 1 to {positives}."
            )


def _claims(design: Design) -> Findings:
    """PConf held to the published features, and at the threshold that finds as many patients."""
    if not (claims := design.study.pconf.claims):
        return Findings()
    found, truth = Findings(), design.cohort.y
    if count := claims.true_positives.get(PCONF):
        positives = int(((truth == 1) & fits.has_value(design.cohort)).sum())
        best = stats.f_score(stats.Confusion(count, 0, positives - count, 0), beta=2).estimate
        found += Findings([Row("claims", PCONF, OVERALL, "f2_ceiling", best, method="bound")])
    if not claims.features:
        return found
    model = PConfClassifier(features=claims.features)
    (apparent,) = fits.calls_of(PCONF, fits.fit_on_everyone(design, model), design.cohort.X)
    found += _apart(design, apparent, "published-features-apparent")
    found += _apart(design, fits.nested(design, PCONF, model).calls[0], "published-features")
    if count:
        scores = np.asarray(apparent.scores)
        lowest = np.sort(scores[(truth == 1) & apparent.made])[-count]
        matched = replace(apparent, values=np.where(apparent.made, scores >= lowest, np.nan))
        found += _apart(design, matched, "published-matched")
    return found


def _refit(design: Design) -> list[Calls]:
    return [
        fits.nested_if_possible(design, name, model, design.splits()).calls[0]
        for name, model in fits.pconf_models(design.study).items()
    ]
