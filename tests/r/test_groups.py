"""R recomputes the rows of subgroups, sites and external cohorts."""

import pytest

from tests.ears import ALL, KINDS, awkward, ears, run
from vestibstats import r
from vestibstats.publish.results import draft_results


@pytest.mark.parametrize("kind", KINDS)
def test_r_recomputes_every_group(tmp_path, kind, needs_r):
    result = run(tmp_path, awkward(), ears(50, seed=1), **ALL, **KINDS[kind])
    draft_results(result, tmp_path)
    check = r.check(tmp_path)
    assert check.agrees.all(), check[~check.agrees].to_string()
    grouped = check.analysis.str.match("site|subgroup|external(?!-patients)")
    assert check[grouped & (check.group != "H6")].checked.all()
    assert check[grouped].analysis.nunique() >= 7
