"""The default models beside common classifiers, on real data with half the labels hidden.

    ./run python -m benchmarks.defaults    # needs Debian's weka, for its sample tables

Each training fold is thinned to a low and to a high prevalence. Youden's J does not depend on
prevalence, so it is measured on the whole held-out fold, among those who took any test.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.real_data import Battery, design_sets, judging_sets
from vestibstats import CoTrainingClassifier, StackedClassifier
from vestibstats.models.learners import make_learner

PREVALENCES = (0.15, 0.65)
MOST_TRAINING_PATIENTS = 1500
FOLDS = RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=0)
PEERS = ("boosting", "random-forest", "logistic")
MOST_LOST_BY_RUN2, MOST_BEHIND_STACKED = 0.05, 0.10

Trial = tuple[np.ndarray, np.ndarray, np.ndarray]  # training rows, their labels, held-out rows


def trials(battery: Battery, prevalence: float) -> Iterator[Trial]:
    random = np.random.default_rng(0)
    tested = np.flatnonzero(battery.X.notna().any(axis=1))
    shares = np.array([1 - prevalence, prevalence])
    for train, test in FOLDS.split(tested, battery.y[tested]):
        pool = tested[train]
        size = min(MOST_TRAINING_PATIENTS, *(np.bincount(battery.y[pool]) / shares))
        rows, labels = [], []
        for label, count in enumerate((size * shares).astype(int)):
            rows.append(random.choice(pool[battery.y[pool] == label], count, replace=False))
            labels.append(np.where(np.arange(count) % 2, -1, label))
        yield np.concatenate(rows), np.concatenate(labels), tested[test]


def youden(calls: np.ndarray, truth: np.ndarray) -> float:
    """A patient without a call counts as a mistake."""
    return float(sum(np.mean(calls[truth == label] == label) for label in (0, 1)) - 1)


def calls_by_model(battery: Battery, trial: Trial) -> dict[str, np.ndarray]:
    train, labels, test = trial
    X, new, labelled = battery.X.iloc[train], battery.X.iloc[test], labels >= 0
    paper = CoTrainingClassifier(battery.tests, min_votes=1, pseudo_label="majority")
    votes = CoTrainingClassifier(battery.tests).fit(X, labels).calls(new)
    calls = {
        "paper's run2": paper.fit(X, labels).predict(new),
        "run1": votes["run1:Overall"].to_numpy(),
        "run2": votes["run2:Overall"].to_numpy(),
        "stacked": StackedClassifier(battery.tests).fit(X, labels).calls(new)["call"].to_numpy(),
    }
    for name in PEERS:
        peer = make_learner(name).fit(X[labelled], labels[labelled])
        calls[name] = peer.predict_proba(new)[:, 1] > labels[labelled].mean()
    return calls


def mean_youden(battery: Battery, prevalence: float) -> pd.Series:
    found = [
        {
            model: youden(calls, battery.y[trial[2]])
            for model, calls in calls_by_model(battery, trial).items()
        }
        for trial in trials(battery, prevalence)
    ]
    return pd.DataFrame(found).mean()


def print_half(title: str, batteries: Iterator[Battery]) -> None:
    rows = {
        f"{battery.name} | {prevalence:.0%}": mean_youden(battery, prevalence)
        for battery in batteries
        for prevalence in PREVALENCES
    }
    table = pd.DataFrame(rows).T
    print(f"| {title} | Prevalence | {' | '.join(table)} |\n|---|{'--:|' * (table.shape[1] + 1)}")
    for name, row in [*table.iterrows(), ("**Mean** |", table.mean())]:
        print(f"| {name} | {' | '.join(f'{value:z.2f}' for value in row)} |")
    lost, behind = (table.run1 - table.run2).max(), (table.stacked - table.run2).mean()
    print(
        f"\nrun2 is at most {lost:.3f} below run1 (target {MOST_LOST_BY_RUN2:.2f}), and on average "
        f"{behind:.3f} below stacked (target {MOST_BEHIND_STACKED:.2f}).\n",
        flush=True,
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        print_half("Sets used in the design", design_sets())
        print_half("Sets kept for judging", judging_sets())
