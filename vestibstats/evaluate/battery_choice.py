"""How many tests can go together? Each fold chooses, and its held-out patients test the choice."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import islice

import numpy as np

from vestibstats.evaluate.battery_trial import Judged, Trials, differences, smallest_margin
from vestibstats.evaluate.paired import non_inferior
from vestibstats.fitting.battery_rule import Battery, Tallies, Tally, changes, tally
from vestibstats.results import measures, quantities
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls, Floats
from vestibstats.results.estimates import Row
from vestibstats.results.exhibits import BatteryLine, Need, Recommendation
from vestibstats.results.keys import Family, Key
from vestibstats.study.options import OVERALL

RESAMPLES = 200
FRONTIER_STEP = 0.005  # the gain in Youden's J that makes a heavier battery worth listing


def findings(trials: Trials, can_go: Battery, named: list[Battery]) -> Findings:
    """`can_go` holds the tests that were shown to be dispensable one at a time."""
    rule, tallies = trials.rule, cache(lambda battery: tally(trials.places(battery)))
    tried = _batteries_to_show(trials, tallies)
    trials.batteries.refit(tried)
    if trials.inference.options.margin is None:
        return _lines(trials, tried, tallies, [], None)

    choices = trials.batteries.nested_choices(rule)
    calls = Calls(
        trials.full.model, OVERALL, trials.batteries.calls_by_fold(choices), variant="chosen"
    )
    rows = trials.compare(Family.BATTERY_CHOICE, calls)
    confirmed = non_inferior(differences(rows), trials.inference.options.margin)
    flag = Key(Family.BATTERY_CHOICE, calls.model, quantities.NON_INFERIOR)
    rows.append(Row(flag, int(confirmed), method="flag"))

    battery, advice = _recommend(trials, can_go, choices if confirmed else [], named, tallies)
    tried = list(dict.fromkeys([*tried, *choices, battery]))
    rows += _stability(trials, tried, choices)
    return Findings.joined(
        [Findings(rows, [calls]), advice, _lines(trials, tried, tallies, choices, battery)]
    )


def _batteries_to_show(trials: Trials, tallies: Tallies) -> list[Battery]:
    """Every subset, or those met while dropping the least missed tests one after another."""
    rule = trials.rule
    if rule.tries_every_subset:
        return [rule.full, *rule.subsets(rule.optional)]
    order = sorted(rule.optional, key=lambda test: -changes(tallies(rule.without(test))).sum())
    path = [rule.without(*order[:count]) for count in range(len(order) + 1)]
    return [battery for battery in dict.fromkeys([*path, *map(rule.without, order)]) if battery]


def _recommend(
    trials: Trials, can_go: Battery, choices: list[Battery], named: list[Battery], tallies: Tallies
) -> tuple[Battery, Findings]:
    """The lightest battery that was put to a fair test, and passed it in the whole cohort.

    That is the folds' commonest choice, a battery named in advance, or the full one less one test.
    """
    rule, votes = trials.rule, Counter(choices)

    def passes(battery: Battery) -> bool:
        agrees = battery != rule.full and set(rule.without(*can_go)) <= set(battery)
        return agrees and judged(battery).verdict.need is Need.CAN_GO

    @cache
    def judged(battery: Battery) -> Judged:
        return trials.judge(Family.BATTERY_RECOMMENDED, OVERALL, battery, "recommended")

    by_votes = sorted(votes, key=lambda battery: (-votes[battery], rule.size(battery)))
    less_one = map(rule.without, rule.in_order_of_dropping(can_go, tallies)[:1])
    sound = [*islice(filter(passes, by_votes), 1), *filter(passes, [*named, *less_one])]
    battery = min(sound, key=rule.size, default=rule.full)
    burdens = rule.burden(battery), rule.burden(rule.full)
    advice = Findings(exhibits=[Recommendation(rule.names(battery), *burdens, votes[battery])])
    return battery, Findings.joined([judged(battery).findings, advice] if sound else [advice])


def _stability(trials: Trials, tried: list[Battery], choices: list[Battery]) -> list[Row]:
    """How often each test is kept: by the folds, and in bootstrap samples of the patients."""
    places = np.column_stack([trials.places(battery) for battery in tried])
    # Patients on whom every battery does the same are interchangeable, and far fewer.
    keys = np.ascontiguousarray(places).view(f"V{len(tried)}").ravel()
    _, first, sizes = np.unique(keys, return_index=True, return_counts=True)
    kinds = dict(zip(tried, np.ascontiguousarray(places[first].T), strict=True))
    random = np.random.default_rng(trials.rule.study.seed)

    def in_sample(drawn: Floats, battery: Battery) -> Tally:
        """A battery that was not tried has no patients, so it is never chosen."""
        return tally(kinds[battery], drawn) if battery in kinds else np.zeros((2, 4), np.int64)

    samples = random.multinomial(len(keys), sizes / len(keys), RESAMPLES)
    resampled = [trials.rule.choose(partial(in_sample, drawn)) for drawn in samples]
    return [
        Row.fraction(
            Key(Family.BATTERY_STABILITY, trials.full.model, measure, test),
            sum(position in battery for battery in chosen),
            len(chosen),
        )
        for position, test in enumerate(trials.rule.study.tests)
        for measure, chosen in (
            (quantities.KEPT_IN_FOLDS, choices),
            (quantities.KEPT_IN_RESAMPLES, resampled),
        )
    ]


def _lines(
    trials: Trials,
    tried: list[Battery],
    tallies: Tallies,
    choices: list[Battery],
    recommended: Battery | None,
) -> Findings:
    """Every battery that was tried, from the lightest to the heaviest."""
    rule, found, best = trials.rule, Findings(), -np.inf
    for battery in sorted(tried, key=lambda own: (rule.size(own), -changes(tallies(own)).sum())):
        kept, change = tuple(test in battery for test in rule.full), changes(tallies(battery)).sum()
        frontier = bool(change > best + FRONTIER_STEP)
        best = change if frontier else best
        line = BatteryLine(
            rule.names(battery),
            kept,
            rule.burden(battery),
            frontier,
            choices.count(battery),
            battery == recommended,
        )
        found.exhibits.append(line)
        found.rows += _rows(
            trials, line, Calls(trials.full.model, line.name, trials.batteries.calls(battery))
        )
    return found


def _rows(trials: Trials, line: BatteryLine, calls: Calls) -> list[Row]:
    """Without a recipe for R, since predictions.csv cannot hold every battery's calls."""
    inference, family = trials.inference, Family.BATTERY
    key = Key(family, calls.model, quantities.NO_RESULT, calls.test, battery=line.kept)
    rows = inference.measure(family, calls, (*measures.RATES, measures.YOUDEN), battery=line.kept)
    changed = [
        replace(row, key=replace(key, measure=quantities.CHANGE_IN[row.key.measure]))
        for row in inference.compare(family, calls, trials.full, measures.RATES)
    ]
    rows += [
        *changed,
        inference.share(key, ~calls.made, trials.judged),
        smallest_margin(key, changed),
    ]
    return [replace(row, first="", second="", among="") for row in rows]
