"""Which tests can a patient skip?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vestibstats.evaluate.inference import Inference, with_holm
from vestibstats.evaluate.paired import MCNEMAR
from vestibstats.fitting.battery_choice import Chooser, Tally, youden_of
from vestibstats.fitting.battery_folds import Battery, Fold
from vestibstats.fitting.battery_trials import Trials
from vestibstats.fitting.fits import Fits
from vestibstats.models.encoding import Floats
from vestibstats.results import quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import STACKED, Calls
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine
from vestibstats.results.keys import Family, Key
from vestibstats.results.measures import RATES, YOUDEN
from vestibstats.study.options import OVERALL

FRONTIER_STEP = 0.005  # the gain in Youden's J that makes a heavier battery worth listing
UNFITTED = "no learner could be fitted for this test, so dropping it shows nothing about its worth"


def findings(fits: Fits, inference: Inference) -> Findings:
    study, tests = fits.cohort.study, fits.cohort.tests
    if not (stacked := fits.of(STACKED)):
        return Findings()
    folds = [
        Fold(model, rows, model.evidence(fits.cohort.X.iloc[rows]))
        for model, (_, rows) in zip(stacked.fold_models, fits.plan.repeats[0].splits, strict=True)
    ]
    trials = Trials(fits, folds, fits.calls.overall(STACKED))
    if len(tests) < 2 or len(np.unique(trials.positive)) < 2:
        return Findings()
    burdens = study.battery.burden or dict.fromkeys(tests, 1.0)
    chooser = Chooser(tuple(burdens[test] for test in tests), study.statistics)
    found = _drop_one(trials, chooser.full)
    if study.battery.subsets or study.statistics.margin is not None:
        found = Findings.joined([found, _smaller_batteries(trials, chooser)])
    return found


def _drop_one(trials: Trials, full: Battery) -> Findings:
    batteries = [full[:test] + full[test + 1 :] for test in full]
    trials.run(batteries)
    rows: list[Row] = []
    predictions = []
    for test, battery in zip(trials.design.cohort.tests, batteries, strict=True):
        calls = Calls(STACKED, test, trials.calls(battery), variant="without")
        own = _against_full(trials, calls, Family.DROP_ONE)
        fitted = sum(fold.model.scorers_[test] is not None for fold in trials.folds)
        if not fitted:
            own = [replace(row, note=UNFITTED) for row in own]
        key = Key(Family.DROP_ONE, STACKED, quantities.FITTED_FOLDS, test)
        rows += [*own, Row.counted(key, fitted, len(trials.folds))]
        predictions.append(calls)
    return Findings(with_holm(rows), predictions)


def _against_full(trials: Trials, calls: Calls, analysis: Family) -> list[Row]:
    """Smaller minus full. A patient left with no informative test counts as wrongly called."""
    design = trials.design
    stranded = trials.scored & ~calls.made
    penalised = replace(calls, values=np.where(stranded, 1 - design.cohort.y, calls.values))
    rows = Inference(design.cohort).compare(analysis, penalised, trials.full, MCNEMAR)
    if stranded.any():  # R would leave these patients out, so it is given no recipe
        rows = [replace(row, first="", second="") for row in rows]
    key = Key(analysis, calls.model, YOUDEN, calls.test)
    differences = [row for row in rows if row.key.measure in RATES]
    return [*rows, _stranded_row(trials, key, calls.values), _margin_row(key, differences)]


def _stranded_row(trials: Trials, key: Key, calls: Floats) -> Row:
    key = replace(key, measure=quantities.NO_INFORMATIVE_TEST)
    return Inference(trials.design.cohort).share(key, np.isnan(calls), trials.scored)


def _margin_row(key: Key, differences: Sequence[Row]) -> Row:
    """Any margin above this would show non-inferiority in sensitivity and specificity."""
    loss = max(0.0, *(-row.conf_low for row in differences))
    return Row(
        replace(key, measure=quantities.SMALLEST_MARGIN),
        loss,
        method="larger of the two lower limits' losses",
    )


def _smaller_batteries(trials: Trials, chooser: Chooser) -> Findings:
    study = trials.design.cohort.study
    tallies = chooser.explore(trials.tallies, study.battery.subsets)
    found, choices, recommended = Findings(), list[Battery](), None
    if study.statistics.margin is not None:
        choices, calls = trials.nested_choices(chooser, study.battery.subsets)
        tallies.update(zip(choices, trials.tallies(choices), strict=True))
        found = _judge_choices(
            trials, chooser, tallies, choices, Calls(STACKED, OVERALL, calls, variant="chosen")
        )
        confirmed = chooser.non_inferior(trials.tally(calls))
        recommended = _recommend(chooser, tallies, choices) if confirmed else chooser.full

    names = list(trials.design.cohort.tests)
    rows, lines, best = [], [], 0.0
    for battery in sorted(tallies, key=lambda own: (chooser.size(own), -youden_of(tallies[own]))):
        counts, kept = tallies[battery], tuple(names[test] for test in battery)
        flags = tuple(test in battery for test in chooser.full)
        key = Key(Family.BATTERY, STACKED, YOUDEN, " + ".join(kept), battery=flags)
        rows += _battery_rows(trials, chooser, key, counts)
        rows.append(_stranded_row(trials, key, trials.calls(battery)))
        youden = youden_of(counts)
        on_frontier = youden > best + FRONTIER_STEP
        lines.append(
            BatteryLine(
                kept,
                flags,
                chooser.burden(battery),
                on_frontier,
                battery != chooser.full and chooser.non_inferior(counts),
                choices.count(battery),
                battery == recommended,
            )
        )
        best = youden if on_frontier else best
    return Findings.joined([found, Findings(rows, exhibits=lines)])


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
    resampled = chooser.resampled_choices(trials.positive, right, trials.design.cohort.study.seed)
    rows = _against_full(trials, calls, Family.BATTERY_CHOICE)
    confirmed = int(chooser.non_inferior(trials.tally(calls.values)))
    rows.append(
        Row(Key(Family.BATTERY_CHOICE, STACKED, quantities.NON_INFERIOR), confirmed, method="flag")
    )
    for position, test in enumerate(trials.design.cohort.tests):
        for measure, chosen in (
            (quantities.KEPT_IN_FOLDS, choices),
            (quantities.KEPT_IN_RESAMPLES, resampled),
        ):
            k, n = sum(position in battery for battery in chosen), len(chosen)
            rows.append(Row.fraction(Key(Family.BATTERY_STABILITY, STACKED, measure, test), k, n))
    return Findings(rows, [calls])


def _battery_rows(trials: Trials, chooser: Chooser, key: Key, counts: Tally) -> list[Row]:
    shares = [
        Inference(trials.design.cohort).share(
            replace(key, measure=measure),
            np.arange(own.sum()) < own[:2].sum(),
            np.ones(own.sum(), bool),
        )
        for measure, own in zip(RATES, counts, strict=True)
    ]
    differences = [
        Row.of(
            replace(key, measure=quantities.CHANGE_IN[measure]),
            change,
            level=chooser.statistics.level,
        )
        for measure, change in zip(RATES, chooser.differences(counts), strict=True)
    ]
    return [
        *shares,
        *differences,
        Row(key, youden_of(counts), n=len(trials.positive), method="point estimate"),
        _margin_row(key, differences),
    ]
