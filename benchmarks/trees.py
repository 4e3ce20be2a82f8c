"""C4.5 and co-training beside Weka's J48 and scikit-learn's trees, on simulated cohorts.

    ./run python -m benchmarks.trees

Our time includes encoding, sorting, pseudo-labelling and prediction. The peers are handed each
tree's finished training set and timed on fitting alone; Weka's JVM is warm. They always fit the
140 trees of the paper's method, though the default vote fits more for its inner folds.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import Timing, best_of
from benchmarks.weka import j48
from vestibstats import C45Classifier, CoTrainingClassifier, LabelledKFold, cross_predict, simulate
from vestibstats.cohort.simulator import TESTS
from vestibstats.parallel import parallel_map

PAPER_SIZE = 9102
SEED = 2011  # not the bundled cohort's
PAPER = CoTrainingClassifier(
    TESTS, min_votes=1, pseudo_label="informative-majority", resampling="none"
)
DEFAULT = CoTrainingClassifier(TESTS)
TrainingSet = tuple[pd.DataFrame, np.ndarray]


def cohort(n_patients: int) -> TrainingSet:
    table = simulate(n_patients, SEED)
    X = table[[column for columns in TESTS.values() for column in columns]]
    y = np.select([table.diagnosis == "abnormal", table.diagnosis == "normal"], [1, 0], -1)
    return X.astype(dict.fromkeys(X.select_dtypes("str"), "category")), y


def training_sets(X: pd.DataFrame, y: np.ndarray) -> Iterator[TrainingSet]:
    """What each of the 140 trees is fitted on: 10 folds, run1 and run2, 7 tests."""
    for train, _ in LabelledKFold().split(X, y):
        patients, labels = X.iloc[train], y[train]
        pseudo = clone(PAPER).fit(patients, labels).pseudo_labels_
        for known in (labels, np.maximum(labels, pseudo)):
            for columns in TESTS.values():
                own = patients[list(columns)]
                used = own.notna().any(axis=1).to_numpy() & (known >= 0)
                yield own[used], known[used]


def weka_seconds(fit: Callable, sets: list[TrainingSet]) -> float:
    """The best of three passes; the first also warms the JVM."""
    model = C45Classifier()
    return min(sum(fit(model, X, y, X[:0]).seconds for X, y in sets) for _ in range(3))


def sklearn_seconds(sets: list[TrainingSet]) -> float:
    arrays = [(pd.get_dummies(X).to_numpy(np.float32), y) for X, y in sets]
    tree = partial(DecisionTreeClassifier, criterion="entropy", min_samples_leaf=2, random_state=0)
    return best_of(lambda: parallel_map(lambda pair: tree().fit(*pair), arrays, n_jobs=2))


def our_seconds(
    X: pd.DataFrame, y: np.ndarray, n_jobs: int, repeats: int, model: CoTrainingClassifier = PAPER
) -> float:
    return best_of(lambda: cross_predict(model, X, y, n_jobs=n_jobs), repeats)


def measure() -> list[Timing]:
    X, y = cohort(PAPER_SIZE)
    sets = list(training_sets(X, y))
    gappy, labels = X[y >= 0], y[y >= 0]
    gappy = gappy.mask(np.random.default_rng(SEED).random(gappy.shape) < 0.2)
    with j48() as fit:
        weka, weka_one = weka_seconds(fit, sets), weka_seconds(fit, [(gappy, labels)])
    two, one = our_seconds(X, y, 2, 5), our_seconds(X, y, 1, 5)
    default = our_seconds(X, y, 2, 5, DEFAULT)
    tenfold = our_seconds(*cohort(10 * PAPER_SIZE), 2, 1)
    single = best_of(lambda: C45Classifier().fit(gappy, labels))
    work = "cross_predict, 9,102 x 97, the paper's vote"
    return [
        Timing(
            "cross_predict, 9,102 x 97, the default vote, two threads",
            default,
            "J48, the paper's 140 trees",
            weka,
            6,
        ),
        Timing(f"{work}, two threads", two, "J48, the same 140 trees", weka, 15),
        Timing(f"{work}, one thread", one, "J48, the same 140 trees", weka, None),
        Timing(f"{work}, two threads", two, "scikit-learn, two threads", sklearn_seconds(sets), 5),
        Timing("One tree, 97 mixed columns, 20% of cells blanked", single, "J48", weka_one, 2),
        Timing("cross_predict, 91,020 patients", tenfold, "a tenth as many", two, 1 / 15),
    ]


if __name__ == "__main__":
    for timing in measure():
        print(
            f"{timing.work}: {timing.ours_seconds:.3f} s; "
            f"{timing.peer}: {timing.peer_seconds:.3f} s; speed-up {timing.speed_up:.3g}"
        )
