"""Do two tests make the same calls?"""

from dataclasses import replace
from itertools import combinations, product

import numpy as np

from vestibstats import stats
from vestibstats.evaluate.inference import Inference, Population
from vestibstats.fitting.fits import Fits
from vestibstats.results import measures
from vestibstats.results.analysis import Findings
from vestibstats.results.calls import Calls
from vestibstats.results.estimates import Row
from vestibstats.results.keys import Family, Key, Patients
from vestibstats.results.quantities import FEWEST_PATIENTS, MOST_PAIRS
from vestibstats.stats.agreement import NO_PAIRS

ROUNDING = 1e-9

Tests = tuple[Calls, Calls]


def findings(fits: Fits, inference: Inference) -> Findings:
    """Within each true class, and among those whose label training never saw.

    Of many pairs, only those that agree most get every measure and its interval, since those are
    slow to simulate. The others get kappa alone.
    """
    unlabelled = inference.population(Patients.UNLABELLED)
    unlabelled = replace(unlabelled, members=unlabelled.members | fits.plan.hidden)
    classes = [inference.population(own) for own in (Patients.POSITIVE, Patients.NEGATIVE)]
    populations = [*classes, unlabelled] if unlabelled.members.any() else classes
    rows: dict[str, list[Row]] = {own.name: [] for own in (unlabelled, *classes)}
    for model in fits.calls.models:
        tests = [own for own in fits.calls.by_test(model) if own.test in fits.cohort.tests]
        pairs = list(combinations([own for own in tests if not own.scores_only], 2))
        bare, detailed = {}, set(range(len(pairs)))
        if len(pairs) > MOST_PAIRS:
            bare = {
                among.name: [_bare_kappa(pair, among) for pair in pairs] for among in populations
            }
            detailed = _most_alike([bare[among.name] for among in classes])
        for among, (at, pair) in product(populations, enumerate(pairs)):
            if at in detailed:
                rows[among.name] += _rows(inference, pair, among)
            else:
                rows[among.name].append(bare[among.name][at])
    fewest = inference.options.smallest_group
    return Findings([_unless_few(row, fewest) for own in rows.values() for row in own])


def _unless_few(row: Row, fewest: int) -> Row:
    """A coefficient from a handful of patients says nothing, and would colour a whole cell."""
    if row.key.measure not in (measures.KAPPA, measures.AC1) or not 0 < row.n < fewest:
        return row
    reason = f"fewer than {fewest} patients took both"
    return Row.of(row.key, stats.Estimate.not_estimable(reason, int(row.n), row.method))


def _rows(inference: Inference, pair: Tests, among: Population) -> list[Row]:
    first, second = pair
    key = {"versus": "", "other_test": second.test, "patients": Patients(among.name)}
    return inference.compare(Family.AGREEMENT, first, second, measures.AGREEMENTS, among, **key)


def _bare_kappa(pair: Tests, among: Population) -> Row:
    """Without a recipe, since R would recompute an interval too."""
    first, second = pair
    key = Key(
        Family.AGREEMENT,
        first.model,
        measures.KAPPA,
        first.test,
        other_test=second.test,
        patients=Patients(among.name),
    )
    both = among.members & first.made & second.made
    one, other = first.values[both], second.values[both]
    if not (n := len(one)):
        return Row.of(key, stats.Estimate.not_estimable(NO_PAIRS, 0))
    found = stats.kappa_from_rates(
        *(np.count_nonzero(own) / n for own in (one == other, one, other))
    )
    row = Row(key, found.estimate, n=n, method="no-interval", note=found.note)
    return replace(row, note="not among the pairs that agree most") if row.estimable else row


def _most_alike(by_class: list[list[Row]]) -> set[int]:
    """The positions of the pairs with the highest kappa in either class, and each class's best."""
    kappas = np.array([list(map(_merit, rows)) for rows in by_class])
    highest = kappas.max(axis=0)
    top = np.argsort(highest, kind="stable")[-MOST_PAIRS:]
    # Whatever ties with a chosen pair is chosen too, so rounding cannot promote a bare one.
    tied = (highest > highest[top[0]] - ROUNDING) & (highest > -1)
    best = (kappas > kappas.max(axis=1, keepdims=True) - ROUNDING) & (kappas > -1)
    return {*top.tolist(), *np.flatnonzero(tied | best.any(axis=0)).tolist()}


def _merit(row: Row) -> float:
    return row.estimate if row.estimable and row.n >= FEWEST_PATIENTS else -1
