"""The nested PConf search on hepatitis against plain loops: `python -m benchmarks.pconf`."""

from functools import partial

import numpy as np

from benchmarks.timing import Timing, best_of
from tests.models import pconf_oracle
from tests.models.pconf_cases import hepatitis
from vestibstats.models.folds import cross_predict
from vestibstats.models.pconf.classifier import PConfClassifier
from vestibstats.models.splits import LabelledKFold


def measure() -> list[Timing]:
    """One thread on each side, with the same array and folds. The calls must be the same."""
    table, y = hepatitis()
    X = table.loc[:, table.nunique() > 2].to_numpy(float)
    folds = list(LabelledKFold(10).split(X, y))

    def ours() -> np.ndarray:
        paper = PConfClassifier(missing="median")
        return cross_predict(paper, X, y, folds, n_jobs=1)["call"].to_numpy()

    def loop(share_densities: bool) -> np.ndarray:
        calls = np.empty(len(y))
        for train, test in folds:
            calls[test] = pconf_oracle.fit_and_call(X[train], y[train], X[test], share_densities)
        return calls

    np.testing.assert_array_equal(ours(), loop(True))
    seconds = best_of(ours, 10)
    peers = {
        "SciPy densities for each subset and threshold": (False, 20),
        "SciPy densities once a subset, then each threshold": (True, None),
    }
    return [
        Timing("Nested PConf search, hepatitis", seconds, peer, best_of(partial(loop, share)), aim)
        for peer, (share, aim) in peers.items()
    ]


if __name__ == "__main__":
    for timing in measure():
        print(
            f"{timing.ours_seconds:.3f} s against {timing.peer_seconds:.2f} s "
            f"({timing.speed_up:.0f}x): {timing.peer}"
        )
