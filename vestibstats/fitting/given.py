"""Calls or scores that other tests or models made. Nothing is learnt from the patients."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from vestibstats.errors import InputError
from vestibstats.fitting.procedure import Lineup, Output, Procedure
from vestibstats.results.calls import GIVEN
from vestibstats.study.given import Given
from vestibstats.study.options import OVERALL, Study


class GivenCalls(BaseEstimator):  # type: ignore[misc]
    """Reads each test's call off its column, and counts the positive ones."""

    def __init__(self, tests: dict[str, list[str]], options: Given) -> None:
        self.tests = tests
        self.options = options

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        if (self.options.min_votes or 1) > len(self.tests):
            raise InputError("given.min_votes is more than the number of tests. Lower it.")
        return self

    def calls(self, X: pd.DataFrame) -> pd.DataFrame:
        options, columns = self.options, {}
        for test, (column,) in self.tests.items():
            values = columns[test] = X[column].to_numpy(dtype=float)
            for sign, thresholds in ((1, options.above), (-1, options.below)):
                if test in thresholds:
                    positive = sign * values >= sign * thresholds[test][0]
                    columns[test] = np.where(np.isnan(values), np.nan, positive)
                    columns[f"{test}:score"] = sign * values
        frame = pd.DataFrame(columns, X.index)
        votes = frame[list(self.tests)].sum(axis=1, min_count=1)
        frame[OVERALL] = (votes >= (options.min_votes or 1)).astype(float).where(votes.notna())
        return frame


def lineup(study: Study) -> Lineup:
    scored = study.given.above | study.given.below
    outputs = [
        Output(GIVEN, test, test, f"{test}:score" if test in scored else None)
        for test in (*study.tests, OVERALL)
    ]
    return Lineup([Procedure(GivenCalls(study.tests, study.given), outputs, learns=False)])
