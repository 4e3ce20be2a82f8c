"""What did each test's classifier learn?"""

from collections.abc import Sequence

import pandas as pd

from vestibstats.analysis.design import RUNS, Design
from vestibstats.analysis.findings import Findings, Row
from vestibstats.models.c45 import C45Classifier
from vestibstats.models.cotraining.classifier import CoTrainingClassifier


def tree_findings(
    design: Design, final: CoTrainingClassifier, fold_models: Sequence[CoTrainingClassifier]
) -> Findings:
    """How often each classifier was constant, and the rules of the trees fitted on everyone."""
    cohort = design.cohort
    in_folds = [model.constant_ for model in fold_models]
    rows, rules = [], []
    for run in RUNS:
        for test in cohort.tests:
            learner = final.learners_[run][test]
            key = ("classifiers", run, test)
            folds = sum(int(constant.loc[test, run]) for constant in in_folds)
            rows.append(Row(*key, "constant_folds", folds, n=len(fold_models), method="count"))
            rows.append(Row(*key, "constant", int(final.constant_.loc[test, run]), method="count"))
            if isinstance(learner, C45Classifier):
                leaves = learner.rules(cohort.labels, (cohort.negative, cohort.positive))
                rows.append(Row(*key, "leaves", len(leaves), method="count"))
                rules.append(leaves.assign(run=run, test=test))
    return Findings(rows, details={"rules": pd.concat(rules, ignore_index=True)} if rules else {})
