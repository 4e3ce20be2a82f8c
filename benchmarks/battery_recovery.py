"""How often does battery reduction find the known answer? All the patients are simulated.

./run python -m benchmarks.battery_recovery --out data/validation/battery.csv
"""

import argparse
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from vestibstats import stats
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate import battery
from vestibstats.evaluate.inference import Inference
from vestibstats.fitting.fits import Fits, lineup_of, train
from vestibstats.fitting.plan import Plan
from vestibstats.parallel import parallel_map
from vestibstats.results.calls import Predictions
from vestibstats.results.exhibits import Recommendation

PATIENTS, PREVALENCE, MARGIN = 6663, 0.11, 0.03
TESTS = ("main", "duplicate", "subgroup", "noise", "referral")


@dataclass(frozen=True)
class Scenario:
    name: str
    subgroup: float  # the share of cases that only the test "subgroup" detects
    skipped: float  # the chance of skipping each test


SCENARIOS = (
    Scenario("subgroup of 15% of cases, no test skipped", 0.15, 0.0),
    Scenario("subgroup of 15% of cases, 10% of tests skipped", 0.15, 0.1),
    Scenario("subgroup of 6% of cases, no test skipped", 0.06, 0.0),
    Scenario("subgroup of 6% of cases, 10% of tests skipped", 0.06, 0.1),
)
# Each outcome's target, and whether a set of kept tests achieves it.
OUTCOMES = {
    "subgroup test kept": (0.95, lambda kept: "subgroup" in kept),
    "main test or its duplicate kept": (0.95, lambda kept: bool({"main", "duplicate"} & kept)),
    "one of the duplicates dropped": (0.8, lambda kept: not {"main", "duplicate"} <= kept),
    "noise test dropped": (0.8, lambda kept: "noise" not in kept),
    "noise test taken mostly by the ill dropped": (0.8, lambda kept: "referral" not in kept),
}


def simulate(scenario: Scenario, random: np.random.Generator) -> pd.DataFrame:
    """Three measures a test. The duplicate repeats the main test, in the same patients."""
    ill = random.random(PATIENTS) < PREVALENCE
    hidden = ill & (random.random(PATIENTS) < scenario.subgroup)
    values = {test: random.normal(size=(PATIENTS, 3)) for test in TESTS}
    values["main"] += np.outer(ill & ~hidden, [2.5, 1.5, 0])
    values["subgroup"] += np.outer(hidden, [3.5, 1.5, 0])
    for test in ("main", "subgroup", "noise"):
        values[test][random.random(PATIENTS) < scenario.skipped] = np.nan
    values["duplicate"] = values["main"] + 0.1 * values["duplicate"]
    values["referral"][random.random(PATIENTS) > np.where(ill, 0.8, 0.1)] = np.nan
    columns = {f"{test}_{j}": own[:, j] for test, own in values.items() for j in range(3)}
    return pd.DataFrame({"diagnosis": np.where(ill, "ill", "well"), **columns})


def recommended_tests(scenario: Scenario, seed: np.random.SeedSequence) -> set[str]:
    study = {
        "title": scenario.name,
        "simulated": True,
        "outcome": {"column": "diagnosis", "positive": "ill", "negative": "well"},
        "model": "stacked",
        "repeats": 1,
        "tests": {test: [f"{test}_*"] for test in TESTS},
        "statistics": {"margin": MARGIN},
        "battery": {"subsets": True},
    }
    cohort = load_cohort(study, simulate(scenario, np.random.default_rng(seed)))
    plan, lineup = Plan(cohort), lineup_of(cohort.study)
    stacked = train(replace(lineup.procedures[0], slow=True), plan, n_jobs=1)  # no baselines
    found = battery.findings(Fits(plan, lineup, [stacked], Predictions()), Inference(cohort))
    return set(next(own for own in found.exhibits if isinstance(own, Recommendation)).tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2011)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    command = f"./run python -m benchmarks.battery_recovery --runs {options.runs}"
    command += f" --seed {options.seed} --out FILE"

    lines = []
    for number, scenario in enumerate(SCENARIOS):
        seeds = np.random.SeedSequence([options.seed, number]).spawn(options.runs)
        work = partial(recommended_tests, scenario)
        batteries = parallel_map(work, seeds, options.jobs, scenario.name, prefer="processes")
        for outcome, (target, achieved) in OUTCOMES.items():
            successes = sum(map(achieved, batteries))
            share = stats.proportion(successes, options.runs)
            lines.append(
                {
                    "scenario": scenario.name,
                    "outcome": outcome,
                    "successes": successes,
                    "runs": options.runs,
                    "share": share.estimate,
                    "conf_low": share.conf_low,
                    "conf_high": share.conf_high,
                    "target": target,
                    "simulated_patients": PATIENTS,
                    "margin": MARGIN,
                    "seed": options.seed,
                    "command": command,
                }
            )
    pd.DataFrame(lines).round(4).to_csv(options.out, index=False)


if __name__ == "__main__":
    main()
