"""What do the PConf models rest on, and how do they compare with what was published?"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats import stats
from vestibstats.errors import InputError
from vestibstats.evaluate import points
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits, Trained
from vestibstats.fitting.pconf import value_text
from vestibstats.models.encoding import Indices, Mask
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import ALL_POSITIVE, EXTENDED, PCONF, UPTAKE, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import ConfidenceScatter, PConfChoices
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import Measure
from vestibstats.study.options import OVERALL

MOST_POINTS = 2_000
MOST_EXPLAINED = 50_000
MOST_GROUPS = 6
SHORT = (*measures.BASIC, measures.PPV, measures.F2, measures.AUC, *measures.CLASS_WEIGHTED)


def findings(fits: Fits, inference: Inference) -> Findings:
    pconf, extended = fits.of(PCONF), fits.of(EXTENDED)
    if not (pconf and extended):
        return Findings()
    selection = _selection(fits, pconf)
    rows = selection + _over_repeats(inference, pconf) + _over_repeats(inference, extended)
    for calls in fits.calls.values():
        rows += inference.measure(Family.ACCURACY, calls, measures.CLASS_WEIGHTED)
    apparent = [
        _apart(inference, calls, Family.APPARENT)
        for own in fits.of_family(Family.ACCURACY)
        for calls in own.apparent.values()
        if calls.model not in (ALL_POSITIVE, UPTAKE)
    ]
    favourites = [row.key.test for row in selection if row.key.measure == quantities.CHOSEN]
    return Findings.joined(
        [
            Findings(rows + _drivers(fits, extended)),
            *apparent,
            _settings(pconf, extended),
            _claims(fits, inference),
            _plots(fits, pconf, favourites),
        ]
    )


def _apart(inference: Inference, calls: Calls, family: Family) -> Findings:
    """Further calls of a model, which need columns of their own in predictions.csv."""
    calls = replace(calls, variant=family)
    return Findings(inference.measure(family, calls, SHORT), [calls])


def _over_repeats(inference: Inference, trained: Trained) -> list[Row]:
    (model,), truth = trained.procedure.models, inference.cohort.y
    tables = [
        stats.Confusion.from_calls(truth, own.overall(model).values) for own in trained.repeats
    ]
    f2 = [stats.f_score(table, beta=2).estimate for table in tables]
    summaries: dict[Measure, Callable[..., float]] = {
        quantities.F2_MEAN: np.mean,
        quantities.F2_MIN: np.min,
        quantities.F2_MAX: np.max,
    }
    return [
        Row(Key(Family.REPEATS, model, measure), float(of(f2)), n=tables[0].n, method=of.__name__)
        for measure, of in summaries.items()
    ]


def _selection(fits: Fits, pconf: Trained) -> list[Row]:
    """How often each candidate was chosen, the commonest first. The training sets overlap."""
    final, subsets = pconf.final.estimator, [frozenset(own) for own in pconf.summaries]
    times = Counter(dict.fromkeys(final.medians_.index, 0))
    times.update(feature for subset in subsets for feature in sorted(subset))

    def share(measure: Measure, k: int, test: str = OVERALL) -> Row:
        key = Key(Family.SELECTION, PCONF, measure, test)
        return Row.fraction(key, k, len(subsets), "share of fits")

    rows = [share(quantities.CHOSEN, k, feature) for feature, k in times.most_common()]
    rows.append(share(quantities.SAME_AS_FINAL, subsets.count(frozenset(final.features_))))
    if (claims := fits.cohort.study.pconf.claims) and claims.features:
        rows.append(share(quantities.SAME_AS_PUBLISHED, subsets.count(frozenset(claims.features))))
    return [*rows, Row.counted(Key(Family.SELECTION, PCONF, quantities.SUBSETS), len(set(subsets)))]


def _settings(pconf: Trained, extended: Trained) -> Findings:
    first, second = pconf.final.estimator, extended.final.estimator
    settings = [
        (PCONF, quantities.MULTIPLE, first.k_),
        (EXTENDED, quantities.MULTIPLE, second.k_),
        (EXTENDED, quantities.SHRINKAGE, second.shrinkage_),
        (EXTENDED, quantities.BASELINE, second.baseline_),
    ]
    exhaustive = len(first.medians_) <= first.max_exhaustive
    return Findings(
        [
            Row(Key(Family.FITTED, model, own), value, method="fitted")
            for model, own, value in settings
        ],
        exhibits=[PConfChoices(first.features_, exhaustive, second.scale_, second.pooling_)],
    )


def _claims(fits: Fits, inference: Inference) -> Findings:
    """PConf held to the published features, and at the threshold that finds as many patients."""
    if not (claims := fits.cohort.study.pconf.claims):
        return Findings()
    cases = (fits.cohort.y == 1) & (fits.cohort.tests_taken > 0)
    for name, claimed in claims.true_positives.items():
        if not 0 < claimed <= cases.sum():
            raise InputError(
                f"pconf.claims.true_positives gives {name} {claimed}, but the data hold "
                f"{cases.sum()} positive patients. Give a number from 1 to {cases.sum()}."
            )
    parts = []
    if count := claims.true_positives.get(PCONF):
        best = stats.f_score(stats.Confusion(count, 0, int(cases.sum()) - count, 0), beta=2)
        key = Key(Family.CLAIMS, PCONF, quantities.F2_CEILING)
        parts.append(Findings([Row(key, best.estimate, method="bound")]))
    for published in fits.of_family(Family.PUBLISHED_FEATURES):
        apparent, nested = published.apparent.overall(PCONF), published.repeats[0].overall(PCONF)
        parts.append(_apart(inference, apparent, Family.PUBLISHED_FEATURES_APPARENT))
        parts.append(_apart(inference, nested, Family.PUBLISHED_FEATURES))
        if count:
            scores = np.asarray(apparent.scores)
            matched = replace(apparent, values=(scores >= np.sort(scores[cases])[-count]) * 1.0)
            parts.append(_apart(inference, matched.only(apparent.made), Family.PUBLISHED_MATCHED))
    return Findings.joined(parts)


def _sample(fits: Fits, most: int) -> Indices:
    trained = np.flatnonzero((fits.plan.labels >= 0) & (fits.cohort.tests_taken > 0))
    return np.sort(np.random.default_rng(fits.cohort.study.seed).permutation(trained)[:most])


def _drivers(fits: Fits, extended: Trained) -> list[Row]:
    """Each feature's mean contribution by value, the strongest feature first."""
    model, X = extended.final.estimator, fits.cohort.X.iloc[_sample(fits, MOST_EXPLAINED)]
    added, rows = model.contributions(X)[model.features_], []
    for feature, size in added.abs().mean().sort_values(ascending=False, kind="stable").items():
        key = Key(Family.DRIVERS, EXTENDED, quantities.CONTRIBUTION_SIZE, feature)
        rows.append(Row(key, size, n=len(X), method="mean"))
        key = Key(Family.DRIVERS_BY_VALUE, EXTENDED, quantities.CONTRIBUTION, feature)
        amounts = added[feature].to_numpy()
        rows += [
            Row(replace(key, level=name), own.mean(), n=len(own), method="mean")
            for name, group in _groups(X[feature]).items()
            if len(own := amounts[group]) >= fits.cohort.study.statistics.smallest_group
        ]
    return rows


def _groups(values: pd.Series) -> dict[str, Mask]:
    """The patients at each of the commonest values, or in each third of a continuous measure."""
    if isinstance(values.dtype, pd.CategoricalDtype) or values.nunique() <= 3:
        commonest = values.value_counts().head(MOST_GROUPS).sort_index().index
        return {value_text(value): (values == value).to_numpy() for value in commonest}
    numbers = values.to_numpy()
    low, high = np.nanquantile(numbers, [1 / 3, 2 / 3], method="lower").tolist()
    return {
        f"≤ {value_text(low)}": numbers <= low,
        f"> {value_text(low)} to {value_text(high)}": (numbers > low) & (numbers <= high),
        f"> {value_text(high)}": numbers > high,
    }


def _plots(fits: Fits, pconf: Trained, favourites: list[str]) -> Findings:
    """The study's choice of columns, or else those that PConf chose most often."""
    cohort, options, rows = fits.cohort, fits.cohort.study.pconf, _sample(fits, MOST_POINTS)
    found = points.principal_components(cohort, rows)
    pairs = options.figure_pairs or list(zip(favourites[0:4:2], favourites[1:4:2], strict=False))
    found.exhibits += [points.scatter(cohort, rows, *pair) for pair in dict.fromkeys(pairs)]
    confidence = np.asarray(pconf.apparent.overall(PCONF).scores)[rows]
    for column in dict.fromkeys(options.confidence_against or favourites[:2]):
        values = cohort.schema.scores(cohort.X[column])[rows]
        drawn = points.points(cohort, rows, confidence, values, x_is_risk=True)
        found.exhibits.append(ConfidenceScatter(column, drawn))
    return found
