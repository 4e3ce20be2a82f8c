"""What subgroups, sites and external cohorts share: one group's estimates, and who is too few."""

from dataclasses import replace
from math import nan

import numpy as np

from vestibstats.evaluate.inference import Inference, Population
from vestibstats.results import measures
from vestibstats.results.calls import Calls, Floats
from vestibstats.results.estimates import TOO_FEW, Row
from vestibstats.results.keys import Family
from vestibstats.results.measures import Measure

OF_RISKS = (*measures.CALIBRATION, measures.MEAN_RISK)
NO_RESULT = "not estimable: nobody in the group got a result"


def group_rows(inference: Inference, family: Family, calls: Calls, among: Population) -> list[Row]:
    """The measures of `accuracy`, the share of cases and, for risks, their calibration."""
    wanted = [*measures.STANDARD, *(OF_RISKS if calls.risks else ())]
    wanted = [*measures.possible(wanted, calls), measures.OBSERVED]
    rows = inference.measure(family, calls, wanted, among)
    if too_few(inference, among):
        return [Row.withheld(row.key, TOO_FEW) for row in rows]
    if not (among.members & calls.made).any():
        return [row if row.estimable else replace(row, note=NO_RESULT) for row in rows]
    return rows


def too_few(inference: Inference, among: Population) -> bool:
    return inference.count_patients(among.members) < inference.options.smallest_group


def compared(calls: Calls) -> list[Measure]:
    """The measures on which groups are compared or pooled."""
    return measures.possible([*measures.RATES, measures.AUC], calls)


def values_for(measure: Measure, calls: Calls) -> Floats:
    """The calls or the scores, whichever the measure reads, of the rows that `measure` counts."""
    values = calls.scores if measure.needs_scores and calls.scores is not None else calls.values
    return np.where(calls.made, values, nan)
