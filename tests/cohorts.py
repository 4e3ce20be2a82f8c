"""Small simulated studies for the tests."""

import numpy as np
import pandas as pd

OUTCOME = {"column": "diagnosis", "positive": "ill", "negative": "well"}


def battery(strengths, n=400, unlabelled=0.25, skipped=0.15, seed=0):
    """A study and its table. Each test has a measure shifted by its strength, and a noise one."""
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.3
    columns = {"patient": [f"P{number:05}" for number in range(n)]}
    columns["diagnosis"] = np.where(rng.random(n) < unlabelled, "", np.where(ill, "ill", "well"))
    tests = {}
    for index, (test, strength) in enumerate(strengths.items()):
        tests[test] = [f"t{index}_signal", f"t{index}_noise"]
        values = np.column_stack([rng.normal(strength * ill), rng.normal(size=n)]).round(2)
        values[rng.random(n) < skipped] = np.nan
        columns.update(zip(tests[test], values.T, strict=True))
    study = {
        "title": "A small battery",
        "simulated": True,
        "id": "patient",
        "outcome": OUTCOME,
        "model": "cotraining",
        "tests": tests,
        "folds": 5,
        "repeats": 2,
    }
    return study, pd.DataFrame(columns)


def given(counts, tests=("A", "B")):
    """A study of given calls, from the number of patients with each (diagnosis, *calls)."""
    rows = [row for row, count in counts.items() for _ in range(count)]
    table = pd.DataFrame(rows, columns=["diagnosis", *tests])
    study = {
        "title": "Given calls",
        "simulated": True,
        "outcome": OUTCOME,
        "model": "given",
        "tests": {test: [test] for test in tests},
    }
    return study, table


class Rows(dict):
    """Estimates by the key that estimates.csv gives them; `group` is added only if it is set."""

    def __init__(self, estimates):
        keys = ((row.key.public, row) for row in estimates)
        super().__init__((tuple(key) if key.group else key[:4], row) for key, row in keys)

    def select(self, analysis, **wanted):
        wanted["analysis"] = analysis
        return [
            row
            for row in self.values()
            if all(getattr(row.key.public, name) == value for name, value in wanted.items())
        ]
