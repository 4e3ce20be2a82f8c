"""How does a model do at a site that it never saw, and what should a new site expect?"""

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.groups import compared, group_rows, too_few, values_for
from vestibstats.evaluate.inference import Inference, Population
from vestibstats.fitting.elsewhere import left_out_calls
from vestibstats.fitting.fits import Fits
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import INTERCEPT, SLOPE


def findings(fits: Fits, inference: Inference) -> Findings:
    if (sites := fits.cohort.sites) is None:
        return Findings()
    labelled, found = inference.population().members, Findings(calls=left_out_calls(fits))
    groups = [
        Population(Family.SITE, labelled & (sites.codes == code), str(sites.categories[code]))
        for code in np.unique(sites.codes)
    ]
    for calls in found.calls:
        for among in groups:
            found.rows += group_rows(inference, Family.SITE, calls, among)
        found.rows += _pooled(inference, calls, groups)
    return found


def _pooled(inference: Inference, calls: Calls, groups: list[Population]) -> list[Row]:
    """Over the sites that are large enough to have rows of their own."""
    cohort, level, rows = inference.cohort, inference.options.level, []
    codes = np.full(len(cohort.y), np.nan)
    for code, among in enumerate(groups):
        if not too_few(inference, among):
            codes[among.members] = code
    for measure in [*compared(calls), *((SLOPE, INTERCEPT) if calls.risks else ())]:
        values = values_for(measure, calls)
        pooled = stats.pool_sites(measure.name, cohort.y, values, codes, level, cohort.clusters)
        parts = {Family.SITE_SUMMARY: pooled.summary, Family.SITE_PREDICTION: pooled.prediction}
        for family, found in parts.items():
            key = Key(family, calls.model, measure, calls.test)
            rows.append(Row.of(key, found, level=level, first=calls.column, among=Family.SITE))
    return rows
