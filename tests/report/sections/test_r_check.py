from math import inf, nan

import pandas as pd

from vestibstats.render.document import Table
from vestibstats.report.sections.r_check import section

ROWS = [
    ("accuracy", "run1", "A", "sensitivity", True, "epiR::epi.conf", 1e-16),
    ("accuracy", "run1", "A", "lr_positive", True, "epiR::epi.conf", 0),
    ("paired", "run2 - run1", "A", "sensitivity", True, "PropCIs::x, stats::p.adjust", 3.2e-8),
    ("method", "run1", "A", "sensitivity", False, "", nan),
]


def parts(rows):
    names = ["analysis", "model", "test", "measure", "checked", "r_function", "difference"]
    check = pd.DataFrame(rows, columns=names).assign(tolerance=1e-6)
    check["agrees"] = (check.difference <= 1e-6).astype("boolean").where(check.checked)
    blocks = section(check).blocks
    return blocks[0], {block.name: block for block in blocks if isinstance(block, Table)}


def test_without_r_nothing_is_claimed():
    (words,) = section(None).blocks
    assert "not checked" in words and "agree" not in words


def test_what_was_and_was_not_checked():
    words, tables = parts(ROWS)
    assert "3 of the 4 estimates" in words and "All agree" in words and "3 × 10⁻⁸" in words
    assert tables["r-checked"].rows == [
        ["epiR::epi.conf", "sensitivity, lr positive", "2", "1 × 10⁻¹⁶"],
        ["PropCIs::x", "sensitivity", "1", "3 × 10⁻⁸"],
    ]
    assert tables["r-unchecked"].rows == [["method", "sensitivity", "1"]]


def test_a_disagreement_is_listed():
    words, tables = parts([*ROWS, ("accuracy", "run2", "B", "ppv", True, "epiR::epi.conf", inf)])
    assert "R disagrees on 1" in words and "All agree" not in words
    assert tables["r-disagreements"].rows == [["accuracy", "run2", "B", "ppv", "∞"]]
