"""A small simulated study of each kind. Run this module to write the files of a new format.

python -m tests.saving.studies
"""

import warnings
from pathlib import Path

import numpy as np

from tests.cohorts import battery
from vestibstats import fit
from vestibstats.saving.file import VERSION

FILES = Path(__file__).parent
KINDS = ("cotraining", "stacked", "logistic", "pconf", "given")
GRADES = ["low", "mid", "high"]
RARE = "Zanzibar palsy"


def study_of(kind, n=157, seed=0):
    """With a nominal column that has a rare category, an ordered one and a derived one."""
    study, table = battery(
        {"A": 1.2, "B": 0.8}, n=n, unlabelled=0.2 * (kind == "cotraining"), seed=seed
    )
    rng, ill = np.random.default_rng(seed), (table["diagnosis"] == "ill").to_numpy()
    signs = np.where(rng.random(n) < 0.2 + 0.4 * ill, "falls", rng.choice(["none", "sways"], n))
    table["sign"] = [RARE, RARE, *signs[2:]]
    table["grade"] = np.array(GRADES)[rng.binomial(2, 0.4 + 0.15 * ill)]
    table["t0_signal"] = np.exp(2 * table["t0_signal"] + rng.random(n) / 100).round(7)
    study |= {"model": kind, "folds": 2, "repeats": 1, "labels": {"t0_signal": "Signal (µV)"}}
    if kind == "given":
        given = {"above": {"t0_signal": 3}, "cut_off": {"t1_signal": "youden"}, "min_votes": 1}
        given["combine"] = {"Both": "t0_signal and t1_signal"}
        given["above_level"] = {"grade": "high"}
        study |= {"tests": ["t0_signal", "t1_signal", "t1_noise", "grade"], "given": given}
        return study | {"ordered": {"grade": GRADES}}, table
    study["tests"] |= {"B": ["t1_signal", "gap"], "Bedside": ["sign", "grade"]}
    study |= {
        "ordered": {"grade": GRADES},
        "derive": {"gap": "t1_signal - t1_noise"},
    }
    if kind == "pconf":
        del study["ordered"]
        table.loc[table["t0_signal"].idxmax(), "t0_signal"] *= 1e6  # this calls for normal scores
    return study, table


def new_patients(n=20):
    table = study_of("stacked", n, seed=1)[1].drop(columns="diagnosis")
    table.iloc[2, 1:] = np.nan
    table.loc[3, "t1_signal"] = 40
    return table


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    folder = FILES / f"format-{VERSION}"
    folder.mkdir(exist_ok=True)
    new_patients().to_csv(folder / "new.csv", index=False)
    for kind in KINDS:
        model = fit(*study_of(kind), n_jobs=1)
        model.save(folder / f"{kind}.json")
        model.predict(folder / "new.csv").to_csv(folder / f"{kind}.csv", index=False)
