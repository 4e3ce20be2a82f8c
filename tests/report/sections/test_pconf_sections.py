import re
from dataclasses import replace

import numpy as np
import pytest

from tests.models.pconf_cases import ROOT, pconf_cohort, simulated
from tests.models.pconf_cases import hepatitis as hepatitis_data
from vestibstats.analysis.findings import Estimates
from vestibstats.analysis.run import run_analysis
from vestibstats.cohort.load import load_cohort
from vestibstats.render.document import Figure, Table, identifier, text, walk
from vestibstats.report.sections import methods, pconf
from vestibstats.report.sections.pconf_accuracy import DIFFERENCE, verdict


def blocks_of(analysis):
    parts = (pconf.headline, pconf.methods, pconf.results, pconf.appendices)
    return list(walk([block for part in parts for block in part(analysis)]))


def prose(blocks):
    return " ".join(block for block in blocks if isinstance(block, str))


@pytest.fixture(scope="module")
def hepatitis():
    cohort = load_cohort(ROOT / "reports" / "hepatitis.study.yml")
    return run_analysis(
        replace(cohort, study=cohort.study.model_copy(update={"folds": 2, "repeats": 2}))
    )


def test_the_bundled_study_shows_the_papers_figures_and_claims(hepatitis):
    blocks = blocks_of(hepatitis)
    figures = {block.name: block for block in blocks if isinstance(block, Figure)}
    assert {"pca", "pair-1", "pair-2", "confidence-1", "confidence-2"} <= set(figures)
    assert len(figures["pair-1"].plot().data) == 155 - 29  # alkaline phosphatase is not imputed
    (claims,) = (block for block in blocks if isinstance(block, Table) and block.name == "claims")
    assert [row[1] for row in claims.rows if row[0] in ("SVM", "Random forest")] == ["13", "13"]
    assert "cannot pass 0.68" in prose(blocks)
    assert "@cortes1995" in prose(blocks)


@pytest.mark.parametrize(
    ("sensitivity", "specificity", "expected"),
    [
        ((0.1, 0.3), (-0.2, -0.1), "more sensitive, .*, and less specific, "),
        (
            (-0.3, -0.1),
            (-0.1, 0.1),
            "less sensitive, .*; a difference in specificity is not shown",
        ),
        ((-0.1, 0.3), (np.nan, np.nan), "do not show that the two methods differ"),
    ],
)
def test_the_verdict_follows_the_method_level_limits(hepatitis, sensitivity, specificity, expected):
    rows = [
        replace(hepatitis.estimates["method", DIFFERENCE, "Overall", m], conf_low=a, conf_high=b)
        for m, (a, b) in {"sensitivity": sensitivity, "specificity": specificity}.items()
    ]
    assert re.search(expected, verdict(replace(hepatitis, estimates=Estimates(rows))))


def test_components_are_those_of_the_correlation_matrix_of_the_codes(hepatitis):
    codes = hepatitis_data()[0]
    eigenvalues = np.linalg.eigvalsh(codes.fillna(codes.median()).corr())[::-1]
    found = [row.estimate for row in hepatitis.estimates.select("pca")]
    assert found == pytest.approx(eigenvalues[:2] / 19)


def one_column():
    X, y = simulated(40, 1)
    return pconf_cohort(X[["x0"]], y, ["x0"])


def only_discrete_columns_remain():
    return pconf_cohort(*simulated(40, 1), ["x0"])


def noise():
    X, y = simulated(60, 2)
    return pconf_cohort(X, np.roll(y, 1), pconf={"claims": {"source": "A paper"}})


def separable():
    X, y = simulated(60, 2, missing=0)
    return pconf_cohort(X.assign(x1=X["x1"] + 100 * y), y)


def wide():
    return pconf_cohort(*simulated(60, 25))


def three_cases():
    return pconf_cohort(*simulated(12, 2, missing=0))


@pytest.mark.parametrize(
    "case", [one_column, only_discrete_columns_remain, noise, separable, wide, three_cases]
)
def test_any_data_give_whole_tables_and_references_that_resolve(case):
    analysis = run_analysis(case(), 1)
    blocks = blocks_of(analysis)
    labels = [identifier(b) for b in blocks if not isinstance(b, str)]
    words = prose(blocks)
    assert len(labels) == len(set(labels))
    assert set(re.findall(r"@((?:sec|tbl|fig)-[\w-]*\w)", words)) <= set(labels)
    assert not re.search(r"\bnan\b|@cortes1995", words)
    assert ("one at a time" in words) == (case is wide)
    inference = prose(walk([methods.section(analysis, [])]))
    assert ("too small to halve" in inference) == (case is three_cases)
    assert "not for the models used here" in inference
    for table in (block for block in blocks if isinstance(block, Table)):
        assert {len(row) for row in table.rows} <= {1, len(table.header)}


def test_labels_reach_prose_and_captions_as_text():
    label = "*gain* <b>[%]"
    blocks = blocks_of(run_analysis(pconf_cohort(*simulated(40, 1), labels={"x0": label}), 1))
    words = prose(blocks) + " ".join(b.caption for b in blocks if isinstance(b, Figure))
    assert text(label) in words
    assert label not in words
