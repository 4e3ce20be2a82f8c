"""One marker in sixty patients, and the accuracy that any file of them must give."""

import re

import numpy as np
import pandas as pd
import yaml
from sklearn.metrics import roc_auc_score

from vestibstats import stats

ILL = np.arange(60) < 24
RNG = np.random.default_rng(5)
MARKER = (RNG.lognormal(2.6 + ILL, 0.6)).round().clip(3, 90)
GRADE = np.repeat([1, 2, 3, 4, 5, 1, 2, 3, 4, 5], [1, 2, 4, 8, 9, 14, 10, 7, 4, 1])
GRADES = ["normal", "benign", "probably benign", "suspicious", "malignant"]
STUDY = {"outcome": {"column": "disease", "positive": "yes"}, "model": "given", "tests": "m"}
FITTED = {"model": "cotraining", "tests": {"A": "m"}}


def frame(values, **more):
    return pd.DataFrame({"disease": np.where(ILL, "yes", "no"), "m": values, **more})


def scores_of(cohort, test="m"):
    (column,) = cohort.tests[test]
    return cohort.schema.scores(cohort.X[column])


def result(cohort, test="m"):
    """True positives, cases, true negatives, controls and the AUC, as the study's options say."""
    given, scores = cohort.study.given, scores_of(cohort, test)
    sign = -1 if test in given.lower else 1
    y, scores = cohort.y[~np.isnan(scores)], sign * scores[~np.isnan(scores)]
    calls = scores >= sign * (given.above | given.below).get(test, [1])[0]
    counts = calls[y == 1].sum(), (y == 1).sum(), (~calls)[y == 0].sum(), (y == 0).sum()
    return *counts, round(stats.auc(y, scores).estimate, 9)


def expected(scores, cut_off, rows=slice(None)):
    ill, calls = ILL[rows], scores[rows] >= cut_off
    area = round(roc_auc_score(ill, scores[rows]), 9)
    return calls[ill].sum(), ill.sum(), (~calls)[~ill].sum(), (~ill).sum(), area


def above(cut_off, **more):
    return {"given": {"above": {"m": cut_off}, **more}}


def remedy(error, key):
    """The option that a refusal spells out in backticks."""
    return yaml.safe_load(re.search(f"`({key}: [^`]+)`", str(error.value))[1])
