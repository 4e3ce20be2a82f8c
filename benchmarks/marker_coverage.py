"""How often do a marker's 95% intervals cover the truth? Simulated, normal markers.

python -m benchmarks.marker_coverage [RUNS]
"""

import sys

import numpy as np
import pandas as pd
from scipy.integrate import quad
from scipy.stats import norm

from vestibstats import stats

SHIFT, DRAWS, COST_RATIO = 1.5, 400, 4
WITHIN_PATIENT = 0.6  # the correlation of a patient's two rows
# Patients who are cases, the other patients, and each one's rows.
SIZES = [(20, 40, 1), (100, 200, 1), (50, 100, 2)]


def true_sensitivity(specificity: float) -> float:
    return float(norm.sf(norm.ppf(specificity) - SHIFT))


def covered(cases: int, others: int, rows: int, seed: int) -> dict[str, bool]:
    random, patient = np.random.default_rng(seed), np.repeat(np.arange(cases + others), rows)
    ill, clusters = (patient < cases).astype(int), patient if rows > 1 else None
    shared = WITHIN_PATIENT**0.5 * random.normal(size=cases + others)[patient]
    scores = SHIFT * ill + shared + (1 - WITHIN_PATIENT) ** 0.5 * random.normal(size=len(ill))
    curve, found = stats.roc_curve(ill, scores, clusters=clusters), {}
    for specificity in (0.5, 0.8, 0.95):
        point = curve[curve["specificity"] >= specificity - 1e-9].iloc[-1]
        inside = point["conf_low"] <= true_sensitivity(specificity) <= point["conf_high"]
        found[f"band at specificity {specificity}"] = inside
    at_cost = SHIFT / 2 + np.log(others / (COST_RATIO * cases)) / SHIFT
    cut_offs = {
        "Youden": (stats.CutOffRule(), SHIFT / 2),
        "sensitivity 0.9": (stats.CutOffRule(sensitivity=0.9), SHIFT - norm.ppf(0.9)),
        "specificity 0.95": (stats.CutOffRule(specificity=0.95), norm.ppf(0.95)),
        "cost ratio": (stats.CutOffRule(cost_ratio=COST_RATIO), at_cost),
    }
    estimates = {
        f"cut-off, {name}": (stats.cut_off(ill, scores, rule, 0.95, clusters, DRAWS, seed), truth)
        for name, (rule, truth) in cut_offs.items()
    }
    estimates["partial AUC"] = stats.partial_auc(ill, scores, clusters=clusters), TRUE_PARTIAL_AUC
    return found | {
        name: own.conf_low <= truth <= own.conf_high for name, (own, truth) in estimates.items()
    }


TRUE_PARTIAL_AUC = quad(true_sensitivity, 0.8, 1)[0]


def main(runs: int = 300) -> None:
    shares = {
        f"{cases}+{others} patients, {rows} row(s)": pd.DataFrame(
            [covered(cases, others, rows, seed) for seed in range(runs)]
        ).mean()
        for cases, others, rows in SIZES
    }
    print((100 * pd.DataFrame(shares)).round(1).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
