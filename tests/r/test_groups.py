"""R recomputes the rows of subgroups, sites and external cohorts."""

import numpy as np
import pytest

from tests.ears import ALL, KINDS, awkward, ears, run
from tests.r.folders import assert_r_agrees, inference_of
from vestibstats import r
from vestibstats.publish.results import draft_results
from vestibstats.results.calls import Calls
from vestibstats.results.keys import Family
from vestibstats.results.measures import CALIBRATION


@pytest.mark.parametrize("kind", KINDS)
def test_r_recomputes_every_group(tmp_path, kind, needs_r):
    result = run(tmp_path, awkward(), ears(50, seed=1), **ALL, **KINDS[kind])
    draft_results(result, tmp_path)
    check = r.check(tmp_path)
    assert check.agrees.all(), check[~check.agrees].to_string()
    grouped = check.analysis.str.match("site|subgroup|external(?!-patients)")
    assert check[grouped & (check.group != "H6")].checked.all()
    assert check[grouped].analysis.nunique() >= 7


def test_a_lone_case_among_the_others_does_not_separate_the_classes(tmp_path, needs_r):
    inference, risks = inference_of([0, 0, 0, 1, 0, 0]), np.linspace(0.1, 0.6, 6)
    calls = Calls("model", "test", risks.round(), risks, risks=True)
    rows = inference.measure(Family.SITE, calls, CALIBRATION)
    assert all(row.estimable for row in rows)
    assert_r_agrees(tmp_path, inference, [calls], rows)
