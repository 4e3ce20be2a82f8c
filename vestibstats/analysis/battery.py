"""Which tests can a patient skip?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vestibstats.analysis.accuracy import proportion_row
from vestibstats.analysis.battery_choice import Chooser, Tally, youden_of
from vestibstats.analysis.battery_folds import STACKED, Battery, Fold
from vestibstats.analysis.battery_trials import Trials
from vestibstats.analysis.calls import Calls
from vestibstats.analysis.design import Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.analysis.paired import CLASS_OF, adjusted_comparisons, paired_rows
from vestibstats.models.encoding import Floats
from vestibstats.study.options import OVERALL

WITHOUT = "stacked-without"
CHOSEN = "stacked-chosen"
FRONTIER_STEP = 0.005  # the gain in Youden's J that makes a heavier battery worth listing
UNFITTED = "no learner could be fitted for this test, so dropping it shows nothing about its worth"


def battery_findings(design: Design, folds: Sequence[Fold], full: Calls) -> Findings:
    study, tests = design.study, design.cohort.tests
    trials = Trials(design, folds, full)
    if len(tests) < 2 or len(np.unique(trials.positive)) < 2:
        return Findings()
    burdens = study.battery.burden or dict.fromkeys(tests, 1.0)
    chooser = Chooser(tuple(burdens[test] for test in tests), study.statistics)
    found = _drop_one(trials, chooser.full)
    if study.battery.subsets or study.statistics.margin is not None:
        found += _smaller_batteries(trials, chooser)
    return found


def _drop_one(trials: Trials, full: Battery) -> Findings:
    batteries = [full[:test] + full[test + 1 :] for test in full]
    trials.run(batteries)
    rows: list[Row] = []
    predictions: dict[str, Floats] = {}
    for test, battery in zip(trials.design.cohort.tests, batteries, strict=True):
        calls = Calls(WITHOUT, test, trials.calls(battery))
        own = _against_full(trials, calls, "drop-one")
        fitted = sum(fold.model.scorers_[test] is not None for fold in trials.folds)
        if not fitted:
            own = [replace(row, note=UNFITTED) for row in own]
        key = ("drop-one", WITHOUT, test, "fitted_folds")
        rows += [*own, Row(*key, fitted, n=len(trials.folds), method="count")]
        predictions |= calls.predictions
    return Findings(adjusted_comparisons(rows), predictions)


def _against_full(trials: Trials, calls: Calls, analysis: str) -> list[Row]:
    """Smaller minus full. A patient left with no informative test counts as wrongly called."""
    design = trials.design
    stranded = trials.scored & ~calls.made
    penalised = replace(calls, values=np.where(stranded, 1 - design.cohort.y, calls.values))
    rows = paired_rows(design, penalised, trials.full, analysis, calls.model)
    if stranded.any():  # R would leave these patients out, so it is given no recipe
        rows = [replace(row, first="", second="") for row in rows]
    key = (analysis, calls.model, calls.test)
    differences = [row for row in rows if row.measure in CLASS_OF]
    return [*rows, _stranded_row(trials, key, calls.values), _margin_row(key, differences)]


def _stranded_row(trials: Trials, key: tuple[str, str, str], calls: Floats) -> Row:
    stranded = np.isnan(calls[trials.scored])
    return proportion_row(
        trials.design, (*key, "no_informative_test"), int(stranded.sum()), len(stranded)
    )


def _margin_row(key: tuple[str, str, str], differences: Sequence[Row]) -> Row:
    """Any margin above this would show non-inferiority in sensitivity and specificity."""
    loss = max(0.0, *(-row.conf_low for row in differences))
    return Row(*key, "smallest_margin", loss, method="larger of the two lower limits' losses")


def _smaller_batteries(trials: Trials, chooser: Chooser) -> Findings:
    study = trials.design.study
    tallies = chooser.explore(trials.tallies, study.battery.subsets)
    found, choices, recommended = Findings(), list[Battery](), None
    if study.statistics.margin is not None:
        choices, calls = trials.nested_choices(chooser, study.battery.subsets)
        tallies.update(zip(choices, trials.tallies(choices), strict=True))
        found = _judge_choices(trials, chooser, tallies, choices, Calls(CHOSEN, OVERALL, calls))
        confirmed = chooser.non_inferior(trials.tally(calls))
        recommended = _recommend(chooser, tallies, choices) if confirmed else chooser.full

    names = list(trials.design.cohort.tests)
    rows, lines, best = [], [], 0.0
    for battery in sorted(tallies, key=lambda own: (chooser.size(own), -youden_of(tallies[own]))):
        counts, kept = tallies[battery], tuple(names[test] for test in battery)
        model = f"{STACKED}-{''.join(str(int(test in battery)) for test in chooser.full)}"
        key = ("battery", model, " + ".join(kept))
        rows += _battery_rows(trials, chooser, key, counts)
        rows.append(_stranded_row(trials, key, trials.calls(battery)))
        youden = youden_of(counts)
        on_frontier = youden > best + FRONTIER_STEP
        lines.append(
            {
                "model": model,
                "test": key[2],
                "tests": kept,
                "burden": chooser.burden(battery),
                "frontier": on_frontier,
                "non_inferior": battery != chooser.full and chooser.non_inferior(counts),
                "folds_chosen": choices.count(battery),
                "recommended": battery == recommended,
            }
        )
        best = youden if on_frontier else best
    return found + Findings(rows, details={"batteries": pd.DataFrame(lines)})


def _recommend(
    chooser: Chooser, tallies: Mapping[Battery, Tally], choices: list[Battery]
) -> Battery:
    """The folds' commonest choice, so that the recommendation is one that was put to the test."""
    votes = Counter(choices)
    sound = [own for own in votes if own == chooser.full or chooser.non_inferior(tallies[own])]
    return min(sound, key=lambda own: (-votes[own], chooser.size(own)), default=chooser.full)


def _judge_choices(
    trials: Trials,
    chooser: Chooser,
    tallies: Mapping[Battery, Tally],
    choices: list[Battery],
    calls: Calls,
) -> Findings:
    """How the folds' choices did on their held-out patients, and how often each test is kept."""
    right = {battery: trials.right(trials.calls(battery)) for battery in tallies}
    resampled = chooser.resampled_choices(trials.positive, right, trials.design.study.seed)
    rows = _against_full(trials, calls, "battery-choice")
    confirmed = int(chooser.non_inferior(trials.tally(calls.values)))
    rows.append(Row("battery-choice", CHOSEN, OVERALL, "non_inferior", confirmed, method="flag"))
    for position, test in enumerate(trials.design.cohort.tests):
        for measure, chosen in (("kept_in_folds", choices), ("kept_in_resamples", resampled)):
            k, n = sum(position in battery for battery in chosen), len(chosen)
            rows.append(
                Row("battery-stability", CHOSEN, test, measure, k / n, n=n, method="share", k=k)
            )
    return Findings(rows, calls.predictions)


def _battery_rows(
    trials: Trials, chooser: Chooser, key: tuple[str, str, str], counts: Tally
) -> list[Row]:
    shares = [
        proportion_row(trials.design, (*key, measure), int(own[:2].sum()), int(own.sum()))
        for measure, own in zip(CLASS_OF, counts, strict=True)
    ]
    differences = [
        Row.of(*key, f"{measure}_change", change, level=chooser.statistics.level)
        for measure, change in zip(CLASS_OF, chooser.differences(counts), strict=True)
    ]
    return [
        *shares,
        *differences,
        Row(*key, "youden", youden_of(counts), n=len(trials.positive), method="point estimate"),
        _margin_row(key, differences),
    ]
