"""A simulated study that uses every option of `model: given`."""

import numpy as np
import pandas as pd

from tests.cohorts import OUTCOME

GRADES = ["benign", "unsure", "suspicious", "malignant"]


def panel(n=240, seed=0):
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.35

    def gaps(values, share=0.1):
        return pd.Series(values).mask(rng.random(n) < share)

    def graded():
        return np.array(GRADES)[np.digitize(rng.normal(1.6 * ill), [0, 0.8, 1.6])]

    troponin = np.exp(rng.normal(2 + 1.8 * ill)).round()
    written = np.where(troponin < 3, "<3", troponin.astype(str))
    strip = np.where(rng.random(n) < np.where(ill, 0.8, 0.1), "pos", "neg")
    table = pd.DataFrame(
        {
            "diagnosis": np.where(rng.random(n) < 0.05, "", np.where(ill, "ill", "well")),
            "troponin": np.where(rng.random(n) < 0.04, "<60", written),
            "free T4": gaps(rng.normal(15 - 4 * ill, 3).round(1)),
            "age": rng.normal(60 + 3 * ill, 12).round(),
            "asymmetry": rng.normal(0, 8 + 20 * ill).round(),
            "risk": (1 / (1 + np.exp(1.3 - rng.normal(1.2 * ill)))).round(3),
            "strip": gaps(np.where(rng.random(n) < 0.06, "equivocal", strip)),
            "reader 1": graded(),
            "reader 2": graded(),
        }
    )
    study = {
        "simulated": True,
        "outcome": OUTCOME,
        "model": "given",
        "tests": list(table.columns[1:]),
        "ordered": {"reader *": GRADES},
        "folds": 5,
        "repeats": 2,
        "given": {
            "cut_off": {
                "troponin": [{"sensitivity": 0.9}, {"specificity": 0.95}],
                "free T4": "youden",
                "reader 2": {"cost_ratio": 3},
            },
            "above": {"reader 1": "suspicious", "risk": [0.1, 0.5]},
            "outside": {"asymmetry": 15},
            "lower": ["free T4"],
            "intervals": {"free T4": [10, 14]},
            "partial_auc": [0.8, 1],
            "probability": ["risk"],
            "combine": {
                "Both": "troponin and free T4",
                "Staged": "reader 1 then strip",
                "Most": "2 of (asymmetry, strip, risk at 0.5)",
            },
        },
    }
    return study, table
