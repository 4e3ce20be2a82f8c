"""Tests that are calls or scores already. Only a marker's cut-off can be learnt from patients."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from vestibstats.errors import InputError
from vestibstats.fitting.marker import Marker
from vestibstats.fitting.procedure import Lineup, Output, Procedure, Wording
from vestibstats.results.calls import GIVEN, Floats
from vestibstats.study.combinations import AtLeast, Rule
from vestibstats.study.given import Given
from vestibstats.study.options import OVERALL, Study
from vestibstats.study.panel import Panel


class GivenCalls(BaseEstimator):  # type: ignore[misc]
    """Reads each test's call off its column, or off the side of a cut-off that its score is on.

    `markers` has the tests that are scores, each with the numbers of its grades if it has any.
    `prevalence` weighs the errors of a `cost_ratio`; the training patients' does by default.
    """

    def __init__(
        self,
        tests: dict[str, list[str]],
        options: Given,
        markers: dict[str, list[float]],
        prevalence: float | None = None,
    ) -> None:
        self.tests = tests
        self.options = options
        self.markers = markers
        self.prevalence = prevalence

    @property
    def panel(self) -> Panel:
        return Panel(self.options, list(self.tests), self.markers)

    def marker(self, X: pd.DataFrame, test: str) -> Marker:
        return Marker.of(X[self.tests[test][0]], test, self.options, self.markers[test])

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """`cut_offs_` are in each marker's own unit; NaN where a class has no result."""
        panel, votes = self.panel, self.options.min_votes or 0
        if votes > len(panel.voters):
            raise InputError(
                f"given.min_votes is {votes}, but {len(panel.voters)} of the tests give calls. "
                "Give the markers cut-offs, or lower or remove it."
            )
        self.cut_offs_ = {
            cut.name: self.marker(X, cut.marker).choose(y, cut.rule, self.prevalence).estimate
            for cut in panel.cuts.values()
            if cut.rule is not None
        }
        return self

    def calls(self, X: pd.DataFrame) -> pd.DataFrame:
        panel, columns = self.panel, dict[str, Floats]()
        for test, (column,) in self.tests.items():
            if test not in self.markers:
                columns[test] = X[column].to_numpy(dtype=float)
                continue
            marker = self.marker(X, test)
            columns[f"{test}:score"] = marker.scores
            for cut in panel.cuts_of(test):
                cut_off = cut.stated or (self.cut_offs_[cut.name],)
                strict = bool(cut.stated) and test in self.options.strict
                columns[cut.name] = marker.calls(cut_off, strict)
        columns |= {name: combined(rule, columns) for name, rule in panel.combinations.items()}
        if panel.voters:
            votes = np.array([columns[test] for test in panel.voters])
            enough = np.nansum(votes, axis=0) >= (self.options.min_votes or 1)
            columns[OVERALL] = np.where(np.isnan(votes).all(axis=0), np.nan, enough)
        return pd.DataFrame(columns, X.index)


def combined(rule: Rule, calls: Mapping[str, Floats]) -> Floats:
    """A patient gets a call only with a result from every test that the rule has them take.

    One positive would settle "A or B" without the other test, but a negative would not. Counting
    the first and dropping the second would overstate the sensitivity.
    """
    if isinstance(rule, str):
        return calls[rule]
    if isinstance(rule, AtLeast):
        positives = np.sum([combined(part, calls) for part in rule.parts], axis=0)
        return np.where(np.isnan(positives), np.nan, positives >= rule.needed)
    first = combined(rule.first, calls)
    return np.where(first == rule.after_positive, combined(rule.second, calls), first)


def explain(model: GivenCalls, new: pd.DataFrame, words: Wording) -> pd.DataFrame:
    """Each test's and each combination's call, and the cut-offs that were chosen."""
    calls, columns = model.calls(new), dict[str, Any]()
    for name in model.panel.names:
        if name in calls:
            columns[f"{name}:call"] = words.classes(calls[name])
        if name in model.cut_offs_:
            columns[f"{name}:cut_off"] = model.cut_offs_[name]
    return pd.DataFrame(columns, new.index)


def lineup(study: Study) -> Lineup:
    given = study.given
    model = GivenCalls(study.tests, given, given.markers, study.statistics.prevalence)
    panel = model.panel
    names, uncut, voters = panel.names, panel.uncut, panel.voters
    outputs = [
        Output(
            GIVEN,
            name,
            call=None if name in uncut else name,
            score=f"{name}:score" if name in model.markers else None,
            risks=name in given.probability,
            learnt=panel.is_chosen(name),
        )
        for name in names
    ]
    if voters:
        outputs.append(Output(GIVEN, OVERALL, OVERALL, None, learnt=bool(given.cut_off)))
    procedure = Procedure(
        model,
        outputs,
        learns=bool(given.cut_off),
        learns_scores=False,
        judged=[*names, OVERALL] if given.min_votes else names,
        explain=explain if voters else None,
    )
    return Lineup([procedure])
