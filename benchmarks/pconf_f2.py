"""Nested F2 of the PConf models on three public data sets: `python -m benchmarks.pconf_f2`."""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import fbeta_score

from tests.models.pconf_cases import ROOT, hepatitis
from vestibstats.models.folds import cross_predict
from vestibstats.models.learners import make_learner
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.pconf.extended import ExtendedPConfClassifier
from vestibstats.models.pconf.threshold import TunedThresholdClassifier

N_SEEDS = 5


def data_sets() -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    yield "hepatitis", *hepatitis()
    # A repeated row could be both trained on and held out.
    thyroid = pd.read_csv(ROOT / "data" / "hypothyroid.csv").drop_duplicates()
    hypothyroid = (thyroid.pop("diagnosis") == "hypothyroid").to_numpy(int)
    yield "thyroid", thyroid, hypothyroid
    X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    yield "breast cancer", X, 1 - benign.to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=100, help="0 to 9 served development")
    first = parser.parse_args().first_seed
    logistic = make_learner("logistic")
    logistic[-1].set_params(class_weight="balanced")
    models = {
        "pconf, median": PConfClassifier(missing="median"),
        "pconf": PConfClassifier(),
        "pconf-extended": ExtendedPConfClassifier(),
        "logistic": logistic,
        "logistic-tuned": TunedThresholdClassifier(logistic),
    }
    for data, X, y in data_sets():
        for name, model in models.items():
            f2 = [
                fbeta_score(y, cross_predict(model, X, y, 10, 1, seed)["call"], beta=2)
                for seed in range(first, first + N_SEEDS)
            ]
            print(f"{data:14}{name:15}{np.mean(f2):.3f} ({min(f2):.3f} to {max(f2):.3f})")


if __name__ == "__main__":
    main()
