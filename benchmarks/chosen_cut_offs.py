"""Is the accuracy reported for a chosen cut-off honest? Simulated markers, 20 cases in 60.

./run python -m benchmarks.chosen_cut_offs [RUNS]

The marker is normal, and shifted in cases. The truth is the accuracy, in the population, of the
cut-off that each run would give to the clinic.
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import norm

from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate import accuracy, method_level
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import fit_study
from vestibstats.results.keys import Family
from vestibstats.results.measures import RATES, YOUDEN

CASES, OTHERS = 20, 40
SETTINGS = {
    "noise": (0.0, "youden"),
    "signal": (1.5, "youden"),
    "signal, target": (1.5, {"sensitivity": 0.9}),
}


def one_run(shift: float, rule: object, seed: int) -> list[dict[str, object]]:
    ill = np.repeat([1, 0], [CASES, OTHERS])
    table = pd.DataFrame({"ill": ill, "A": np.random.default_rng(seed).normal(shift * ill)})
    study = {"outcome": {"column": "ill", "positive": 1}, "model": "given", "tests": ["A"]}
    cohort = load_cohort(study | {"given": {"cut_off": {"A": rule}}, "seed": seed}, table)
    fits, inference, wanted = fit_study(cohort, 1), Inference(cohort), (*RATES, YOUDEN)
    (trained,) = fits.trained
    cut_off = trained.final.estimator.cut_offs_["A"]
    rates = norm.sf(cut_off - shift), norm.cdf(cut_off)
    truth = dict(zip(wanted, (*rates, sum(rates) - 1), strict=True))
    rows = [
        *method_level.findings(fits, inference).rows,
        *accuracy.of_calls(fits, inference, fits.calls["given", "A"]),
        *inference.measure(Family.APPARENT, trained.apparent["given", "A"], wanted),
    ]
    return [
        {
            "analysis": str(row.key.family),
            "measure": row.key.measure.name,
            "bias": row.estimate - truth[row.key.measure],
            "covers": row.conf_low <= truth[row.key.measure] + 1e-12 <= row.conf_high + 2e-12,
            "lies above": row.conf_low > truth[row.key.measure] + 1e-12,
        }
        for row in rows
        if row.key.test == "A" and row.key.measure in wanted
    ]


def main(runs: int = 400) -> None:
    for name, (shift, rule) in SETTINGS.items():
        found = pd.DataFrame([own for seed in range(runs) for own in one_run(shift, rule, seed)])
        print(f"\n{name}, {runs} runs")
        print(found.groupby(["analysis", "measure"]).mean().round(3).to_string(), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
