"""Every statistic against live R, to 1e-6, on tables with empty and with full cells."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import expit

from tests.r.folders import agreement_rows, assert_r_agrees, calls_of, inference_of
from vestibstats import stats
from vestibstats.evaluate.inference import with_holm
from vestibstats.evaluate.paired import IN_FULL
from vestibstats.r.session import script
from vestibstats.results.calls import Calls
from vestibstats.results.keys import Family
from vestibstats.results.measures import AUC, CALIBRATION, CLASS_WEIGHTED, STANDARD
from vestibstats.stats.fold_auc import fold_auc

pytestmark = pytest.mark.usefixtures("needs_r")

OPTIONS = [
    {"prevalence": 0.05},
    {"proportion": "clopper-pearson", "mcnemar": "exact", "difference": "newcombe", "level": 0.9},
    {"proportion": "jeffreys", "mcnemar": "asymptotic", "likelihood_ratio": "log", "level": 0.99},
    {"proportion": "mid-p", "level": 0.5, "prevalence": 0.7},
]
CELLS = (0, 1, 9)


def accuracy_case(inference, tables):
    calls = [
        calls_of(inference, f"{tp} {fp} {fn} {tn}", [1] * tp + [0] * fn, [1] * fp + [0] * tn)
        for tp, fp, fn, tn in tables
    ]
    wanted = (*STANDARD, *CLASS_WEIGHTED)
    return calls, [row for one in calls for row in inference.measure(Family.ACCURACY, one, wanted)]


def paired_case(inference, classes):
    calls, rows = [], []
    for name, tables in enumerate(classes):
        first, second = (
            calls_of(inference, f"{name}{side}", *(np.repeat(pattern, cells) for cells in tables))
            for side, pattern in (("a", [1, 1, 0, 0]), ("b", [1, 0, 1, 0]))
        )
        calls += [first, second]
        rows += inference.compare(Family.PAIRED, first, second, IN_FULL)
        rows += agreement_rows(inference, first, second)
    return calls, with_holm([row for row in rows if row.key.versus]) + [
        row for row in rows if not row.key.versus
    ]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_accuracy_on_every_small_table(tmp_path, options):
    inference = inference_of([1] * 18 + [0] * 18, **options)
    assert_r_agrees(tmp_path, inference, *accuracy_case(inference, product(CELLS, repeat=4)))


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_pairs_on_every_small_table(tmp_path, options):
    inference = inference_of([1] * 36 + [0] * 36, **options)
    tables = list(product(CELLS, repeat=4))
    partners = np.random.default_rng(round(100 * inference.options.level)).permutation(tables)
    assert_r_agrees(
        tmp_path, inference, *paired_case(inference, zip(tables, partners, strict=True))
    )


def test_up_to_a_million_patients_in_lopsided_classes():
    """Tables at which PropCIs' exactci and riskscoreci lose more digits than the tolerance."""
    from rpy2 import rinterface

    def limits_in_r(cells, **row):
        recipe = rinterface.baseenv["list"](level=0.99, **row)
        _, values, _ = script()["one_test"](rinterface.FloatSexpVector(cells), recipe)
        return list(values)[1:3]

    for cells in (
        (134, 850_432, 14, 19_731),
        (86_313, 306_992, 230_064, 49_210),
        (1, 6134, 14, 177),
    ):
        table = stats.Confusion(*cells)
        for measure, method in (("lr_positive", "koopman"), ("sensitivity", "clopper-pearson")):
            found = getattr(stats, measure)(table, method, level=0.99)
            expected = limits_in_r(cells, measure=measure, method=method)
            assert [found.conf_low, found.conf_high] == pytest.approx(expected, abs=1e-6)


def test_large_and_lopsided_tables(tmp_path):
    inference = inference_of([1] * 2_000 + [0] * 18_000, prevalence=0.01)
    tables = [
        (tp, fp, 2_000 - tp, 18_000 - fp)
        for tp, fp in product((0, 1, 40, 1_900, 2_000), (0, 2, 360, 17_999))
    ]
    calls, rows = accuracy_case(inference, tables)
    pairs = [((1_900, 60, 30, 10), (5, 400, 200, 17_395)), ((0, 0, 1, 1_999), (0, 18_000, 0, 0))]
    more_calls, more_rows = paired_case(inference, pairs)
    assert_r_agrees(tmp_path, inference, calls + more_calls, rows + more_rows)


@pytest.mark.parametrize("sizes", [(15, 25), (2, 3), (1, 6), (0, 6)], ids=str)
@pytest.mark.parametrize("n_folds", [None, 4])
def test_scores(tmp_path, sizes, n_folds):
    truth = np.repeat([1, 0, -1], [*sizes, 3])
    noise = np.random.default_rng(0).normal(size=len(truth))
    scores = {
        "useful": truth + noise,
        "same order": np.exp(truth + noise),
        "noise": -noise,
        "tied": np.round(truth + noise),
        "constant": 0 * noise,
        "perfect": truth + noise / 100,
        "reversed": noise / 100 - truth,
        "gaps": np.where(np.arange(len(truth)) % 4 == 1, np.nan, truth - noise),
        "infinite": np.where(np.abs(noise) > 0.6, noise * np.inf, noise),
    }
    inference = inference_of(truth, level=0.9)
    folds = np.arange(len(truth)) % n_folds + 1.0 if n_folds else None
    calls = [
        Calls(name, name, np.where(np.isnan(own), np.nan, own > 0), own, folds=folds)
        for name, own in scores.items()
    ]
    rows = [row for one in calls for row in inference.measure(Family.ACCURACY, one, [AUC])]
    for first, second in combinations(calls, 2):
        rows += inference.compare(Family.PAIRED, first, second, [AUC])
    assert_r_agrees(tmp_path, inference, calls, rows)


@pytest.mark.parametrize("n", [30, 600])
def test_calibration(tmp_path, n):
    generator = np.random.default_rng(n)
    log_odds = generator.normal(-1, 2, n)
    truth = (generator.random(n) < expit(log_odds)).astype(int)
    risks = {
        "right": expit(log_odds),
        "extreme": expit(3 * log_odds + 1),
        "cautious": expit(log_odds / 5),
        "constant": np.full(n, 0.5),
        "separating": 0.1 + 0.8 * truth,
        "certain": np.round(expit(log_odds), 1),
    }
    calls = [Calls("model", name, 1.0 * (risk > 0.5), risk) for name, risk in risks.items()]
    inference = inference_of(truth)
    rows = [row for one in calls for row in inference.measure(Family.CALIBRATION, one, CALIBRATION)]
    assert_r_agrees(tmp_path, inference, calls, rows)


def in_r(code):
    from rpy2 import robjects

    return list(robjects.r(code))


@pytest.mark.parametrize(("k", "n"), [(0, 10), (1, 10), (7, 19), (38, 38)])
def test_what_verify_solves_itself_also_matches_propcis(k, n):
    mid_p = stats.proportion(k, n, "mid-p")
    # midPci searches a grid with a step of 0.0005 and keeps four digits.
    expected = in_r(f"PropCIs::midPci({k}, {n}, 0.95)$conf.int")
    assert [mid_p.conf_low, mid_p.conf_high] == pytest.approx(expected, abs=6e-4)
    ratio = stats.lr_positive(stats.Confusion(k, 4, n - k, 16))
    # At a full cell riskscoreci steps towards each limit by 0.01% at a time.
    expected = in_r(f"PropCIs::riskscoreci({k}, {n}, 4, 20, 0.95)$conf.int")
    tolerance = 2e-4 if k == n else 1e-6
    assert [ratio.conf_low, ratio.conf_high] == pytest.approx(expected, rel=tolerance)


def test_kappa_of_three_classes():
    found = stats.kappa([[30, 6, 5], [8, 25, 7], [5, 9, 40]])
    expected = in_r("psych::cohen.kappa(matrix(c(30, 8, 5, 6, 25, 9, 5, 7, 40), 3))$confid[1, ]")
    assert [found.conf_low, found.estimate, found.conf_high] == pytest.approx(expected, abs=1e-6)


def test_the_auc_within_folds_is_the_mean_of_procs_weighted_by_pairs():
    generator = np.random.default_rng(3)
    truth, folds = generator.integers(0, 2, 90), generator.integers(1, 4, 90)
    scores = np.round(truth + folds + generator.normal(size=90), 1)
    areas, pairs = [], []
    for fold in (folds == number for number in (1, 2, 3)):
        labels, own = (", ".join(map(str, values[fold])) for values in (truth, scores))
        areas += in_r(f'pROC::auc(c({labels}), c({own}), levels = 0:1, direction = "<")')
        pairs.append(truth[fold].sum() * (1 - truth[fold]).sum())
    expected = np.average(areas, weights=pairs)
    assert fold_auc(truth, scores, folds).estimate == pytest.approx(expected)
