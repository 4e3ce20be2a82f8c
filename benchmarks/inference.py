"""One report's intervals, paired tests and kappas, beside the R packages that check them.

Both sides get the same 2x2 tables and scores, from a simulated cohort's out-of-fold calls, and
are timed warm, on one thread. Statistics that no R package offers are left out of both. Our
kappas include the simulated limits of small tables, which R does not compute.
"""

import subprocess
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.timing import Timing, best_of
from benchmarks.trees import PAPER_SIZE, cohort
from vestibstats import CoTrainingClassifier, cross_predict, stats
from vestibstats.cohort.simulator import TESTS
from vestibstats.results.calls import RUNS

Tables = list[tuple[int, int, int, int]]

OF_ONE_TEST = (
    stats.sensitivity,
    stats.specificity,
    stats.accuracy,
    stats.ppv,
    stats.npv,
    stats.lr_positive,
    stats.lr_negative,
    stats.youden,
)
OF_TWO_RATERS = (stats.agreement, stats.positive_agreement, stats.negative_agreement, stats.kappa)


def report_inputs() -> tuple[Tables, Tables, Tables, pd.DataFrame]:
    """Calls against the truth, run2 against run1, test against test, and the scores."""
    X, y = cohort(PAPER_SIZE)
    model = CoTrainingClassifier(TESTS)
    calls = cross_predict(model, X, y)
    groups = [calls[y == 1], calls[y == 0], model.fit(X, y).calls(X[y < 0])]
    labelled, truth, tests = calls[y >= 0], y[y >= 0], [*TESTS, "Overall"]
    columns = [f"{run}:{test}" for run in RUNS for test in tests]
    confusions = [stats.pair_counts(labelled[column], truth) for column in columns]
    pairs = [
        stats.pair_counts(group[f"run2:{test}"], group[f"run1:{test}"])
        for group in groups[:2]
        for test in tests
    ]
    raters = [
        stats.pair_counts(group[f"{run}:{first}"], group[f"{run}:{second}"])
        for group in groups
        for run in RUNS
        for first, second in combinations(TESTS, 2)
    ]
    scores = {"truth": truth, **{column: labelled[f"{column}:score"] for column in columns}}
    return confusions, pairs, raters, pd.DataFrame(scores)


def r_seconds(**inputs: Tables | pd.DataFrame) -> list[float]:
    with TemporaryDirectory() as folder:
        for name, values in inputs.items():
            pd.DataFrame(values).to_csv(Path(folder, f"{name}.csv"), index=False)
        shown = subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), folder])
    return [float(line) for line in shown.split()]


def measure() -> list[Timing]:
    confusions, pairs, raters, scores = report_inputs()

    def intervals() -> None:
        for cells in confusions:
            table = stats.Confusion(*cells)
            for statistic in OF_ONE_TEST:
                statistic(table)
        for column in scores.columns[1:]:
            stats.auc(scores["truth"], scores[column])

    ours = [
        best_of(intervals),
        best_of(lambda: [stats.paired_difference(*cells) for cells in pairs]),
        best_of(lambda: [statistic(cells) for cells in raters for statistic in OF_TWO_RATERS]),
    ]
    theirs = r_seconds(confusions=confusions, pairs=pairs, raters=raters, scores=scores)
    parts = {
        "One report's intervals": "epiR, PropCIs, pROC",
        "One report's paired tests": "PropCIs, exact2x2",
        "One report's agreement and kappas": "epiR, psych",
    }
    whole = "The intervals, paired tests and kappas of one report"
    return [
        Timing(whole, sum(ours), "the R packages that check them", sum(theirs), 2),
        *(
            Timing(work, our_time, peer, their_time, None)
            for (work, peer), our_time, their_time in zip(parts.items(), ours, theirs, strict=True)
        ),
    ]
