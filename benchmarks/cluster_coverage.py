"""Coverage of 95% intervals on simulated patients with several strongly correlated rows.

./run python -m benchmarks.cluster_coverage [RUNS]
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

from vestibstats import stats
from vestibstats.stats.fold_auc import fold_auc

OF_A_TABLE = (
    stats.sensitivity,
    stats.specificity,
    stats.ppv,
    stats.lr_positive,
    stats.youden,
    stats.f_score,
)
EARS, MANY = (1, 2, 2, 4), (10, 30, 60)  # a patient's rows; the second gives design effects over 20


def estimates(generator, patients, rows=EARS, clustered=True):
    who = np.repeat(np.arange(patients), generator.choice(rows, patients))

    def noise():
        return 0.9**0.5 * generator.normal(size=patients)[who] + 0.1**0.5 * generator.normal(
            size=len(who)
        )

    truth = noise() > 0.25
    first, second = 1.8 * truth + noise(), 1.4 * truth + noise()
    calls, others, clusters = first > 0.9, second > 0.7, who if clustered else None
    risks = expit(1.8 * first - 2)
    table = stats.Confusion.from_calls(truth, calls, clusters)
    return {statistic.__name__: statistic(table) for statistic in OF_A_TABLE} | {
        "auc": stats.auc(truth, first, clusters=clusters),
        "auc within folds": fold_auc(truth, first, who % 5, patients=clusters),
        "calibration intercept": stats.calibration_intercept(truth, risks, clusters=clusters),
        "calibration slope": stats.calibration_slope(truth, risks, clusters=clusters),
        "auc difference": stats.auc_difference(truth, first, second, clusters=clusters),
        "kappa": stats.kappa(stats.cross_table(calls, others, clusters)),
        **{
            f"{name} difference": stats.call_difference(
                name, truth, calls, others, clusters=clusters
            )
            for name in ("sensitivity", "ppv", "youden")
        },
    }


def coverage(patients, rows, runs, true):
    generator = np.random.default_rng(patients)
    studies = (estimates(generator, patients, rows) for _ in range(runs))
    covered = [
        {name: e.conf_low <= true[name].estimate <= e.conf_high for name, e in study.items()}
        for study in studies
    ]
    return 100 * pd.DataFrame(covered).mean()


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    true = estimates(np.random.default_rng(0), 300_000, clustered=False)
    designs = {
        "40": (40, EARS),
        "100": (100, EARS),
        "400": (400, EARS),
        "60, many rows": (60, MANY),
    }
    print(
        pd.DataFrame({name: coverage(*own, runs, true) for name, own in designs.items()}).round(1)
    )
