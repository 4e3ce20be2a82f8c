"""R recomputes every row about a study's markers, cut-offs and combinations."""

import numpy as np
import pytest

from tests.markers import panel
from tests.r.folders import write_analysis
from vestibstats import r
from vestibstats.cohort.load import load_cohort
from vestibstats.evaluate.questions import run_analysis

pytestmark = pytest.mark.usefixtures("needs_r")

RECOMPUTED = [
    "accuracy",
    "apparent",
    "auc-pairs",
    "calibration",
    "combination",
    "combination-pairs",
    "cut-off",
    "graded-agreement",
    "indeterminate",
    "intervals",
    "marker",
    "paired",
    "thresholds",
    "zones",
]


@pytest.mark.parametrize("clustered", [False, True])
def test_a_study_with_every_option(tmp_path, clustered):
    study, table = panel()
    if clustered:
        table["patient"] = np.arange(len(table)) // 2
        study |= {"cluster": "patient", "statistics": {"prevalence": 0.1, "level": 0.9}}
    check = r.check(write_analysis(tmp_path, run_analysis(load_cohort(study, table), 1)))
    assert check.agrees.all(), check[~check.agrees].to_string()
    assert set(RECOMPUTED) <= set(check.analysis)
    assert check[check.analysis.isin(RECOMPUTED)].checked.all()
    assert check.query("analysis == 'method' and test == 'Both'").checked.tolist() == [True] * 6
