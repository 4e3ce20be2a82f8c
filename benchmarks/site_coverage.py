"""Coverage of the 95% intervals over sites and between subgroups, on simulated patients.

./run python -m benchmarks.site_coverage [RUNS]
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from vestibstats import stats

SEPARATION, CUT_OFF, PREVALENCE = 2.0, 0.8, 0.35
SEPARATION_SD, INTERCEPT_SD = 0.3, 0.3  # between sites


def patients(generator, size, separation):
    truth = generator.random(size) < PREVALENCE
    return truth, separation * truth + generator.normal(size=size)


def true_values(separation):
    return {"sensitivity": ndtr(separation - CUT_OFF), "auc": ndtr(separation / 2**0.5)}


def covers(found, true):
    return found.conf_low <= true <= found.conf_high


def pooled(generator, sites, size):
    """The last site drawn is the new one."""
    site = np.repeat(np.arange(sites), generator.integers(size // 2, 3 * size // 2, sites))
    separations = generator.normal(SEPARATION, SEPARATION_SD, sites + 1)
    truth, scores = patients(generator, len(site), separations[site])
    cases = {"sensitivity": (truth, scores > CUT_OFF), "auc": (truth, scores)}
    new = true_values(separations[-1])
    average = {
        "sensitivity": ndtr((SEPARATION - CUT_OFF) / np.hypot(1, SEPARATION_SD)),
        "auc": ndtr(SEPARATION / np.hypot(2**0.5, SEPARATION_SD)),
    }
    log_odds = generator.normal(-0.7, 1.5, len(site))
    for name, ideal, sd in (("intercept", 0, INTERCEPT_SD), ("slope", 1, INTERCEPT_SD / 2)):
        own = generator.normal(ideal, sd, sites + 1)
        risks = expit(own[site] * log_odds if ideal else own[site] + log_odds)
        cases[name] = generator.random(len(site)) < risks, expit(log_odds)
        average[name], new[name] = ideal, own[-1]
    covered = {}
    for name, columns in cases.items():
        found = stats.pool_sites(name, *columns, site)
        if found.sites > 2:  # small sites have no slope to pool
            covered["average site", name] = float(covers(found.summary, average[name]))
            covered["new site", name] = float(covers(found.prediction, new[name]))
    return covered


def subgroups(generator, size):
    """Two groups, one twice the other, whose patients have two ears that mostly agree."""
    group = np.repeat(np.arange(size) % 3 == 0, 2)
    who, covered = np.repeat(np.arange(size), 2), {}
    truth = np.repeat(generator.random(size) < PREVALENCE, 2)
    noise = 0.8**0.5 * generator.normal(size=size)[who] + generator.normal(0, 0.2**0.5, 2 * size)
    for name in ("sensitivity", "auc"):
        for gap in (0, 0.7):
            scores = (SEPARATION - gap * group) * truth + noise
            values = scores if name == "auc" else scores > CUT_OFF
            found = stats.group_difference(name, truth, values, group, False, True, clusters=who)
            true = true_values(SEPARATION)[name] - true_values(SEPARATION - gap)[name]
            if gap:
                covered["difference", name] = covers(found, true)
            else:
                covered["equal groups not rejected", name] = not found.p_value < 0.05
    return covered


def table(study, designs, runs):
    generator = np.random.default_rng(0)
    shares = {
        str(own): pd.DataFrame([study(generator, *own) for _ in range(runs)]).mean()
        for own in designs
    }
    return (100 * pd.DataFrame(shares)).sort_index().round(1)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("Sites, patients a site", table(pooled, [(4, 150), (10, 100), (30, 40)], runs), sep="\n")
    print("Patients", table(subgroups, [(60,), (400,)], runs), sep="\n")
