"""Public data sets as batteries: a two-class outcome, and columns grouped into tests.

Weka's samples come with Debian's `weka` package. Where a source has no tests of its own,
neighbouring columns make them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import arff
import numpy as np
import pandas as pd
from sklearn import datasets
from statsmodels.datasets import anes96, fair

from vestibstats import simulate
from vestibstats.cohort.load import load_cohort

ROOT = Path(__file__).parents[1]
WEKA_SAMPLES = Path("/usr/share/doc/weka/examples")


@dataclass(frozen=True)
class Battery:
    name: str
    X: pd.DataFrame
    y: np.ndarray  # 1 or 0
    tests: dict[str, list[str]]


def grouped(name: str, X: pd.DataFrame, positive: pd.Series, n_tests: int) -> Battery:
    groups = np.array_split(X.columns.to_numpy(), n_tests)
    tests = {f"test {number}": list(group) for number, group in enumerate(groups, 1)}
    return Battery(name, X, np.asarray(positive, int), tests)


def weka(name: str, file: str, positive: list[str], n_tests: int) -> Battery:
    # The parser refuses a comment after a declaration, which one sample has.
    text = (WEKA_SAMPLES / f"{file}.arff").read_text(encoding="latin-1")
    read = arff.loads(re.sub("} *%.*", "}", text))
    types = {
        column: pd.CategoricalDtype(kind) if isinstance(kind, list) else float
        for column, kind in read["attributes"]
    }
    table = pd.DataFrame(read["data"], columns=list(types)).astype(types)
    return grouped(name, table.iloc[:, :-1], table.iloc[:, -1].isin(positive), n_tests)


def study(name: str, file: str, table: pd.DataFrame | None = None) -> Battery:
    """The labelled patients of a worked study, with its own tests."""
    cohort = load_cohort(ROOT / "reports" / f"{file}.study.yml", table)
    labelled = np.asarray(cohort.y) >= 0
    tests = {test: list(columns) for test, columns in cohort.tests.items()}
    return Battery(name, cohort.X[labelled], np.asarray(cohort.y)[labelled], tests)


def design_sets() -> Iterator[Battery]:
    """The sets on which the default vote was designed."""
    yield study("Vestibular (simulated)", "vestibular", simulate(3000, seed=1))
    yield study("Hypothyroid", "thyroid")
    X, benign = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    yield grouped("Breast cytology", X, benign == 0, 6)
    yield weka("Pima diabetes", "diabetes", ["tested_positive"], 4)
    yield weka("German credit", "credit-g", ["bad"], 5)
    yield weka("Soybean leaf spot", "soybean", ["alternarialeaf-spot", "frog-eye-leaf-spot"], 6)
    yield weka("Float glass", "glass", ["build wind float", "vehic wind float"], 3)
    table = anes96.load_pandas().data.drop(columns="logpopul")
    yield grouped("Election survey", table.drop(columns="vote"), table.vote == 1, 5)


def judging_sets() -> Iterator[Battery]:
    """The sets that were first run when the design was fixed."""
    table = pd.read_csv(ROOT / "data" / "hepatitis.csv")
    yield grouped("Hepatitis", table.drop(columns="outcome"), table.outcome == 1, 4)
    X, progression = datasets.load_diabetes(return_X_y=True, as_frame=True)
    yield grouped("Diabetes progression", X, progression > progression.median(), 5)
    X, cultivar = datasets.load_wine(return_X_y=True, as_frame=True)
    yield grouped("Wine", X, cultivar == 1, 4)
    yield weka("Breast recurrence", "breast-cancer", ["recurrence-events"], 3)
    yield weka("Ionosphere", "ionosphere", ["b"], 6)
    yield weka("Congress", "vote", ["republican"], 4)
    yield weka("Image segments", "segment-challenge", ["foliage", "window"], 5)
    table = fair.load_pandas().data
    yield grouped("Affairs survey", table.drop(columns="affairs"), table.affairs > 0, 4)
