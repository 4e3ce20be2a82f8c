"""Does accuracy differ between kinds of patient? The calls are those of `accuracy`."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from vestibstats import stats
from vestibstats.evaluate.groups import compared, group_rows, too_few, values_for
from vestibstats.evaluate.inference import Inference, Population, with_holm
from vestibstats.fitting.fits import Fits
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import Subgroups
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import SENSITIVITY, SPECIFICITY, Measure

CLASSES_OF = {SENSITIVITY: (1,), SPECIFICITY: (0,)}  # the AUC needs both


def findings(fits: Fits, inference: Inference) -> Findings:
    """Groups are compared for the primary model alone, and its tests are adjusted as one family."""
    cohort, found = fits.cohort, Findings()
    # A subgroup has too few patients in each fold for an AUC within folds.
    judged = [replace(calls, folds=None) for calls in fits.judged]
    for column, levels in cohort.subgroups.items():
        exhibit, groups = _groups(inference, column, levels)
        found.exhibits.append(exhibit)
        for calls in judged:
            for among in groups:
                found.rows += group_rows(inference, Family.SUBGROUP, calls, among)
            for measure in compared(calls) if calls.model == cohort.study.primary_model else []:
                found.rows += _comparisons(inference, column, groups, calls, measure)
    found.rows = with_holm(found.rows, quantities.HETEROGENEITY_OF.values())
    return found


def _groups(
    inference: Inference, column: str, levels: pd.Categorical
) -> tuple[Subgroups, list[Population]]:
    """A group that is too small is not even named, since the name could point to a patient."""
    labelled, name = inference.population().members, f"{Family.SUBGROUP}={column}"
    groups = {
        str(level): Population(name, labelled & (levels.codes == code), f"{column}={level}")
        for code, level in enumerate(levels.categories)
    }
    kept = {level: own for level, own in groups.items() if not too_few(inference, own)}
    small = sum(bool(own.members.any()) for own in groups.values()) - len(kept)
    unknown = int((labelled & (levels.codes < 0)).sum())
    exhibit = Subgroups(column, {level: own.group for level, own in kept.items()}, small, unknown)
    return exhibit, list(kept.values())


def _comparisons(
    inference: Inference, column: str, groups: list[Population], calls: Calls, measure: Measure
) -> list[Row]:
    """Each group minus the largest, and the test that all are alike.

    A group takes part only if it has enough patients of the class that the measure is about.
    """
    cohort, level = inference.cohort, inference.options.level

    def enough(group: Population) -> bool:
        classes = (calls.made & (cohort.y == own) for own in CLASSES_OF.get(measure, (0, 1)))
        parts = (replace(group, members=group.members & own) for own in classes)
        return not any(map(partial(too_few, inference), parts))

    if len(groups := list(filter(enough, groups))) < 2:
        return []
    codes = np.select([own.members for own in groups], range(len(groups)), np.nan)
    data = measure.name, cohort.y, values_for(measure, calls), codes
    largest = int(np.argmax([own.members.sum() for own in groups]))
    recipe = {"first": calls.column, "among": groups[0].name}
    key = Key(Family.SUBGROUP_DIFFERENCE, calls.model, measure, calls.test, groups[largest].group)
    rows = [
        Row.of(
            replace(key, group=own.group),
            stats.group_difference(*data, at, largest, level, cohort.clusters),
            level=level,
            **recipe,
        )
        for at, own in enumerate(groups)
        if at != largest
    ]
    test = quantities.HETEROGENEITY_OF[measure]
    key = Key(Family.SUBGROUP_HETEROGENEITY, calls.model, test, calls.test, group=column)
    return [*rows, Row.of(key, stats.heterogeneity(*data, cohort.clusters), **recipe)]
